package behaviour

import (
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
)

// Setting returns the behaviour of rancher2_setting.
func Setting() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store:  func(call *lifecycle.Call) shared.Store { return identity.Settings(call.Clients) },
		Import: &lifecycle.Import{Form: "<name>"},
		Lookup: byName(),
	}
}

// DefaultIsInForce reports whether an empty `value` asks for the default that a setting already has.
func DefaultIsInForce(prior, planned mapping.Values) bool {
	return wire.IsZero(planned["value"]) && prior.String("source") == "default"
}

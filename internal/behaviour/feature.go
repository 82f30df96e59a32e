package behaviour

import (
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/access"
)

// Feature returns the behaviour of rancher2_feature.
func Feature() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store:  func(call *lifecycle.Call) shared.Store { return access.Features(call.Clients) },
		Import: &lifecycle.Import{Form: "<name>"},
	}
}

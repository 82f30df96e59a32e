package behaviour

import (
	"context"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
)

// Token returns the behaviour of rancher2_token.
func Token() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store: func(call *lifecycle.Call) shared.Store { return identity.Tokens(call.Clients) },
		Import: &lifecycle.Import{
			Form: "<token id>, or <token id>:<secret> to keep the secret in the state", Parse: parseTokenImport,
		},
		View: keepConfiguredTTL,
		Plan: planToken,
	}
}

func parseTokenImport(importID string) (id string, values mapping.Values, ok bool) {
	id, secret := identity.SplitToken(importID)
	values = mapping.Values{"access_key": id}
	if secret != "" {
		values["token"], values["secret_key"] = importID, secret
	}
	return id, values, id != ""
}

// HasNoOwnLabels is the KeepWhen test of a token's labels. The incumbent never stored the configured labels, so a state
// without them must not cause an update.
func HasNoOwnLabels(prior, _ mapping.Values) bool {
	return wire.OnlyServerKeys(prior.StringMap("labels"))
}

// HasNoOwnAnnotations is HasNoOwnLabels for annotations.
func HasNoOwnAnnotations(prior, _ mapping.Values) bool {
	return wire.OnlyServerKeys(prior.StringMap("annotations"))
}

// keepConfiguredTTL keeps the requested ttl in the state, even if Rancher granted less. An import reads Rancher's.
func keepConfiguredTTL(call *lifecycle.Call, token wire.Object) {
	if asked := call.Values["ttl"]; asked != nil && (call.Op != lifecycle.OpRead || call.Values.String("name") != "") {
		token["ttl"] = asked
	}
}

func planToken(ctx context.Context, plan *lifecycle.Plan) error {
	// A state can hold the lifetime that was granted, and not the one that was asked for.
	if want, known := plan.Config["ttl"].(int); known && plan.Changes("ttl") {
		stands, err := identity.TTLStands(ctx, plan.Clients, int64(plan.Prior.Int("ttl")), int64(want),
			plan.Prior.String("token"))
		if err != nil {
			return err
		}
		if stands {
			plan.Keep("ttl")
		}
	}
	if plan.ID != "" && plan.Config["renew"] != false && (plan.Prior.Bool("expired") || !plan.Prior.Bool("enabled")) {
		plan.Set("name", mapping.Unknown{})
		plan.Replace("name")
	}
	return nil
}

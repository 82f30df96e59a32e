package behaviour

import (
	"context"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/auth"
	"terraform-provider-rancher2/shared/wire"
)

// OIDCClient returns the behaviour of rancher2_oidc_client.
func OIDCClient() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store:  func(call *lifecycle.Call) shared.Store { return auth.OIDCClients(call.Clients) },
		Import: &lifecycle.Import{Form: "<id>"},
		Validate: func(config mapping.Values) mapping.Problems {
			if uris, known := config["redirect_uris"].([]any); known && len(uris) == 0 {
				return mapping.Problems{
					{
						Path:    "redirect_uris",
						Summary: "Invalid redirect_uris",
						Detail:  "redirect_uris must have at least 1 URL.",
					},
				}
			}
			return nil
		},
		Plan: func(_ context.Context, plan *lifecycle.Plan) error {
			if plan.ID != "" && rotatesSecret(plan.Prior, plan.Config) {
				plan.Set("client_secret", mapping.Unknown{})
			}
			return nil
		},
		Update: func(ctx context.Context, call *lifecycle.Call) error {
			// The secret is regenerated first, so that the state never has a generation that was not carried out.
			if rotatesSecret(call.Prior, call.Planned) {
				if err := auth.OIDCClients(call.Clients).RegenerateSecret(ctx, call.ID()); err != nil {
					return err
				}
				call.Values["client_secret"] = ""
			}
			return call.UpdateObject(ctx)
		},
		Decode: func(ctx context.Context, call *lifecycle.Call, client wire.Object, values mapping.Values) error {
			secret, err := auth.OIDCClients(call.Clients).Secret(ctx, client)
			if secret != "" {
				values["client_secret"] = secret
			}
			return err
		},
	}
}

func rotatesSecret(prior, planned mapping.Values) bool {
	const name = "client_secret_generation"
	return planned[name] == (mapping.Unknown{}) || planned.Int(name) > prior.Int(name)
}

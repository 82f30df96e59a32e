package behaviour

import (
	"context"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/identity"
)

// Principal returns the behaviour of the data source rancher2_principal.
func Principal() lifecycle.Behaviour {
	return lifecycle.Behaviour{Lookup: func(ctx context.Context, call *lifecycle.Call) error {
		name, kind := strings.TrimSpace(call.Values.String("name")), strings.ToLower(call.Values.String("type"))
		principal, err := identity.FindPrincipal(ctx, call.Clients, name, kind, call.Values.Bool("exact_match"))
		if err == nil {
			call.Save(principal.String("id"), mapping.Values{
				"name": principal.String("name"), "type": principal.String("principalType"),
			})
		}
		return err
	}}
}

package identity

import (
	"context"
	"math"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func token() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_token",
		Description: "An API token of the provider's own user.",
		Timeouts:    resource.Minutes(5),
		Store:       func(c *shared.Clients, _ fields.Values) shared.Store { return c.Tokens() },
		Import:      &resource.Import{Form: "<token id>, or <token id>:<secret> to keep the secret in the state", Parse: shared.ParseTokenImport},
		Fields:      tokenFields(),
		View:        keepConfiguredTTL,
		Plan:        planToken,
	}
}

func tokenFields() fields.Object {
	all := fields.WithMetadata(fields.Object{
		"description": fields.String("What the token is for.").ForceNew(),
		"cluster_id":  fields.String("Cluster to limit the token to.").ForceNew().Check(check.ClusterID),
		"ttl": fields.Int("Lifetime in seconds. When omitted or 0 the token gets the server's default, and above the server's maximum it gets that. Neither is a change.").
			Computed().ForceNew().Between(0, math.MaxInt32),
		"renew":      fields.Bool("Replace the token once it has expired or been disabled.").Default(true).Local(),
		"name":       fields.String("Name of the token, which is its id.").ReadOnly(),
		"user_id":    fields.String("User whom the token acts as.").ReadOnly(),
		"enabled":    fields.Bool("Whether the token is enabled.").ReadOnly(),
		"expired":    fields.Bool("Whether the token has expired.").ReadOnly(),
		"expires_at": fields.String("When the token expires, in RFC 3339 form; empty if never.").ReadOnly(),
		"token":      fields.String("The whole token, `<access_key>:<secret_key>`.").ReadOnly().Sensitive().Hidden(),
		"access_key": fields.String("First half of the token.").ReadOnly().Hidden(),
		"secret_key": fields.String("Second half of the token.").ReadOnly().Sensitive().Hidden(),
	})
	for _, name := range []string{"labels", "annotations"} {
		all[name] = all[name].Local().Describe("Kept in the state alone: Rancher stores no " + name + " of yours on a token.").
			KeepWhen(func(prior, _ fields.Values) bool { return shared.OnlyServerKeys(prior.StringMap(name)) })
	}
	return all
}

// keepConfiguredTTL leaves in the state what was asked for, when Rancher granted less.
func keepConfiguredTTL(call *resource.Call, token shared.Object) {
	if asked := call.Values["ttl"]; asked != nil && (call.Op != resource.OpRead || call.Values.String("name") != "") {
		token["ttl"] = asked
	}
}

func planToken(ctx context.Context, diff *schema.ResourceDiff, meta any) error {
	if diff.Id() == "" {
		return nil
	}
	// A state can hold the lifetime that was granted, and not the one that was asked for.
	clients, _ := meta.(*shared.Clients)
	have, want := diff.GetChange("ttl")
	if diff.HasChange("ttl") && diff.NewValueKnown("ttl") {
		stands, err := clients.TTLStands(ctx, int64(shared.AsInt(have)), int64(shared.AsInt(want)), shared.AsString(diff.Get("token")))
		if stands {
			err = diff.Clear("ttl")
		}
		if err != nil {
			return err
		}
	}
	if diff.GetRawConfig().GetAttr("renew").RawEquals(cty.False) || diff.Get("expired") == false && diff.Get("enabled") == true {
		return nil
	}
	if err := diff.SetNewComputed("name"); err != nil {
		return err
	}
	return diff.ForceNew("name")
}

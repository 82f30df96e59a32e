package identity

import (
	"math"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func token() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_token",
		Description: "An API token of the provider's own user.",
		Timeouts:    lifecycle.Minutes(5),
		Behaviour:   behaviour.Token(),
		Fields:      tokenFields(),
	}
}

func tokenFields() fields.Object {
	all := fields.WithMetadata(fields.Object{
		"description": fields.String("What the token is for.").ForceNew(),
		"cluster_id":  fields.String("Cluster to limit the token to.").ForceNew().Check(check.ClusterID),
		"ttl": fields.Int("Lifetime in seconds. When omitted or 0 the token gets the server's default, and above the "+
			"server's maximum it gets that. Neither is a change.").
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
	for name, kept := range map[string]func(_, _ mapping.Values) bool{
		"labels": behaviour.HasNoOwnLabels, "annotations": behaviour.HasNoOwnAnnotations,
	} {
		all[name] = all[name].Local().
			Describe("Kept in the state alone: Rancher stores no " + name + " of yours on a token.").KeepWhen(kept)
	}
	return all
}

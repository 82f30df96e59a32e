package projects

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func secret() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_secret",
		Description: "An opaque secret in one namespace, or in all the namespaces of a project.",
		Timeouts:    lifecycle.Minutes(10),
		Behaviour:   behaviour.Secret(),
		Fields: projectSecretFields("secret").With(fields.Object{
			"data": fields.Map("Values of the secret, each already in base64.").Required().Sensitive().
				Check(check.Base64).As(mapping.Base64()),
		}),
	}
}

func secretLookup() resource.Lookup {
	lookup := projectSecretLookup(secret(), "secret")
	lookup.Fields["data"] = fields.Map("Values of the secret, in base64.").ReadOnly().Sensitive()
	return lookup
}

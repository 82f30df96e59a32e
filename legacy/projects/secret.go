package projects

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func secret() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_secret",
		Description: "An opaque secret in one namespace, or in all the namespaces of a project.",
		Timeouts:    resource.Minutes(10),
		Fields: projectSecretFields("secret").With(fields.Object{
			"data": fields.Map("Values of the secret, each already in base64.").Required().Sensitive().
				Check(check.Base64).Tidy(check.CleanBase64),
		}),
		Store: func(clients *shared.Clients, values fields.Values) shared.Store {
			return clients.OpaqueSecrets(values.String("project_id"), values.String("namespace_id"))
		},
		Import:   projectSecretImport(),
		Validate: requireName,
	}
}

func secretLookup() resource.Lookup {
	lookup := projectSecretLookup(secret(), "secret")
	lookup.Fields["data"] = fields.Map("Values of the secret, in base64.").ReadOnly().Sensitive()
	return lookup
}

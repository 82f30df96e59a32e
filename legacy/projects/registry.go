package projects

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func registry() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_registry",
		Description: "Credentials for pulling images from container registries, in one namespace or in all the namespaces of a project.",
		Timeouts:    resource.Minutes(10),
		Fields: projectSecretFields("registry secret").With(fields.Object{
			"name": fields.String("Name of the registry secret, which pods give in `imagePullSecrets`.").Required().ForceNew().Check(check.DNSSubdomain),
			"registries": fields.Blocks("A registry and its account. Each address may appear once, and their order does not count.", fields.Object{
				"address":  fields.String("Host of the registry, such as `registry.example.com:5000`.").Required(),
				"username": fields.String("User to sign in as."),
				"password": fields.String("Password or token of that user. Rancher never returns it, so it is empty after an import.").Sensitive().Hidden(),
			}).Required().KeyedBy("address").Unique(),
		}),
		Store: func(clients *shared.Clients, values fields.Values) shared.Store {
			return clients.Registries(values.String("project_id"), values.String("namespace_id"))
		},
		Import: projectSecretImport(),
	}
}

func registryLookup() resource.Lookup {
	lookup := projectSecretLookup(registry(), "registry secret")
	// To Terraform a block of results is one attribute, in which a password cannot be marked alone.
	lookup.Fields["registries"] = lookup.Of.Fields.Results()["registries"].Sensitive().
		Describe("The registries and their accounts. Rancher never returns a password, so each is empty.")
	return lookup
}

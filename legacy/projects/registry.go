package projects

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func registry() resource.Definition {
	return resource.Definition{
		Name: "rancher2_registry",
		Description: "Credentials for pulling images from container registries, in one namespace or in all the " +
			"namespaces of a project.",
		Timeouts:  lifecycle.Minutes(10),
		Behaviour: behaviour.Registry(),
		Fields: projectSecretFields("registry secret").With(fields.Object{
			"name": fields.String("Name of the registry secret, which pods give in `imagePullSecrets`.").Required().
				ForceNew().Check(check.DNSSubdomain),
			"registries": fields.Blocks("A registry and its account. Each address may appear once, and their order "+
				"does not count.", fields.Object{
				"address":  fields.String("Host of the registry, such as `registry.example.com:5000`.").Required(),
				"username": fields.String("User to sign in as."),
				"password": fields.String("Password or token of that user. " +
					"Rancher never returns it, so it is empty after an import.").Sensitive().Hidden(),
			}).Required().KeyedBy("address"),
		}),
	}
}

func registryLookup() resource.Lookup {
	lookup := projectSecretLookup(registry(), "registry secret")
	// To Terraform a block of results is one attribute, in which a password cannot be marked alone.
	lookup.Fields["registries"] = fields.Field{Spec: lookup.Of.Fields.Mapping().Results()["registries"]}.Sensitive().
		Describe("The registries and their accounts. Rancher never returns a password, so each is empty.")
	return lookup
}

package projects

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

// projectSecretFields is what a secret, a registry and a certificate share.
func projectSecretFields(what string) fields.Object {
	return fields.WithMetadata(fields.Object{
		"name": fields.String("Name of the " + what + ". Rancher requires it. When omitted, the plan fails.").
			ForceNew().Check(check.DNSSubdomain),
		"description": fields.String("What the " + what + " is for."),
		"project_id": fields.String("Project that holds the " + what +
			". With `namespace_id` it follows the namespace, and only another cluster is a change.").
			Required().ForceNew().Check(check.ProjectID).KeepWhen(behaviour.FollowsNamespace),
		"namespace_id": fields.String("Namespace that holds the " + what +
			". When omitted, Rancher copies it into every namespace of the project.").
			ForceNew().Check(check.DNSLabel),
	})
}

func projectSecretLookup(of resource.Definition, what string) resource.Lookup {
	return resource.Lookup{
		Of: of, Description: "Finds a " + what + " of a project, or of one of its namespaces, by name.",
		Required: []string{"project_id", "name"},
		Optional: []string{"namespace_id"},
		Fields: fields.Object{
			"project_id": fields.String("Project that holds the " + what + ".").Required().Check(check.ProjectID),
			"name":       fields.String("Name of the " + what + ".").Required(),
			"namespace_id": fields.String("Namespace that holds the " + what +
				". When omitted, it is looked for among the project-wide ones.").Check(check.DNSLabel),
		},
	}
}

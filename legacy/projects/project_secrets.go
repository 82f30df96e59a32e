package projects

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

// projectSecretFields is what a secret, a registry and a certificate share.
func projectSecretFields(what string) fields.Object {
	return fields.WithMetadata(fields.Object{
		"name":        fields.String("Name of the " + what + ". Rancher requires it. When omitted, the plan fails.").ForceNew().Check(check.DNSSubdomain),
		"description": fields.String("What the " + what + " is for."),
		"project_id": fields.String("Project that holds the " + what + ". With `namespace_id` it follows the namespace, and only another cluster is a change.").
			Required().ForceNew().Check(check.ProjectID).KeepWhen(shared.FollowsNamespace),
		"namespace_id": fields.String("Namespace that holds the " + what + ". When omitted, Rancher copies it into every namespace of the project.").
			ForceNew().Check(check.DNSLabel),
	})
}

func projectSecretImport() *resource.Import {
	return &resource.Import{Form: shared.ProjectSecretIDForm, Parse: shared.ParseProjectSecretID}
}

func requireName(config fields.Values) diag.Diagnostics {
	if config["name"] == nil || config["name"] == "" {
		return diag.Diagnostics{{Severity: diag.Error, Summary: "Missing name", Detail: "Rancher requires a name for this object: set name."}}
	}
	return nil
}

func projectSecretLookup(of resource.Definition, what string) resource.Lookup {
	return resource.Lookup{
		Of: of, Description: "Finds a " + what + " of a project, or of one of its namespaces, by name.",
		Required: []string{"project_id", "name"},
		Optional: []string{"namespace_id"},
		Fields: fields.Object{
			"project_id":   fields.String("Project that holds the " + what + ".").Required().Check(check.ProjectID),
			"name":         fields.String("Name of the " + what + ".").Required(),
			"namespace_id": fields.String("Namespace that holds the " + what + ". When omitted, it is looked for among the project-wide ones.").Check(check.DNSLabel),
		},
	}
}

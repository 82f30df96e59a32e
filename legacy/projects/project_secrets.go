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
	const form = "<namespace>.<project_id>.<namespace>:<name> for one in a namespace, as in shop.local:p-abcde.shop:db. " +
		"For a project-wide one it is <project_id>.<the project's backing namespace>:<name>, as in local:p-abcde.local-p-abcde:db, " +
		"or local:p-abcde.p-abcde:db in an older project"
	return &resource.Import{Form: form, Parse: shared.ParseProjectSecretID}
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

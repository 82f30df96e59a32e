package access

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
)

func binding(target, importForm string, targetID fields.Field) resource.Definition {
	subject := func(description string) fields.Field { return fields.String(description).Computed().ForceNew() }
	return resource.Definition{
		Name:        "rancher2_" + target + "_role_template_binding",
		Description: "Grants a role in one " + target + " to a user or a group.",
		Timeouts:    resource.Minutes(10),
		Import: &resource.Import{Form: importForm, Parse: func(id string) (string, fields.Values, bool) {
			namespace, name, _ := strings.Cut(id, ":")
			return id, nil, namespace != "" && name != "" && !strings.Contains(name, ":")
		}},
		Fields: fields.WithMetadata(fields.Object{
			target + "_id":       targetID.Required().ForceNew(),
			"name":               fields.String("Name of the binding, unique in its " + target + ".").Required().ForceNew().Check(check.DNSLabel),
			"role_template_id":   fields.String("Role to grant, such as `" + target + "-member`.").Required().ForceNew().Check(check.ID),
			"user_id":            subject("Id of the user who gets the role, such as `u-abcde`. Rancher fills it in from `user_principal_id`.").Check(check.ID),
			"user_principal_id":  subject("Principal of the user who gets the role. Rancher fills it in from `user_id`.").Check(check.PrincipalID),
			"group_id":           subject("Name of the Kubernetes group that gets the role, in place of a user."),
			"group_principal_id": subject("Principal of the group that gets the role, in place of a user.").Check(check.PrincipalID),
		}),
		Validate: refuseTwoSubjects,
		Plan:     customdiff.Sequence(requireSubject, resource.CheckNewUser),
	}
}

const subjectAdvice = "Set user_id or user_principal_id for a user, or else group_id or group_principal_id for a group"

func refuseTwoSubjects(config fields.Values) diag.Diagnostics {
	given := func(kind string) bool { return config.String(kind+"_id")+config.String(kind+"_principal_id") != "" }
	if given("user") && given("group") {
		return diag.Diagnostics{{Severity: diag.Error, Summary: "A binding is for one user or one group", Detail: subjectAdvice + "."}}
	}
	if config.String("group_id") != "" && config.String("group_principal_id") != "" {
		return diag.Diagnostics{{
			Severity: diag.Error, Summary: "A binding is for one group",
			Detail: "Rancher stores a binding with both group_id and group_principal_id, and gives neither the role. Remove one: a group of an authentication provider needs only group_principal_id.",
		}}
	}
	return nil
}

// requireSubject holds only for a new binding: an imported one has its subject in the state.
func requireSubject(_ context.Context, diff *schema.ResourceDiff, _ any) error {
	for _, name := range []string{"user_id", "user_principal_id", "group_id", "group_principal_id"} {
		if subject := diff.GetRawConfig().GetAttr(name); diff.Id() != "" || !subject.IsKnown() || !subject.IsNull() && subject.AsString() != "" {
			return nil
		}
	}
	return fmt.Errorf("a new binding needs a subject. %s", subjectAdvice)
}

func bindingLookup(of resource.Definition, target string) resource.Lookup {
	return resource.Lookup{
		Of:          of,
		Description: "Finds a binding of a role in a " + target + " by name.",
		Required:    []string{target + "_id", "name"},
		Optional:    []string{"role_template_id"},
	}
}

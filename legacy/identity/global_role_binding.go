package identity

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func globalRoleBinding() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_global_role_binding",
		Description: "Grants a global role to a user or a group.",
		Timeouts:    resource.Minutes(5),
		Store:       func(c *shared.Clients, _ fields.Values) shared.Store { return c.GlobalRoleBindings() },
		Import:      &resource.Import{Form: "<name>"},
		Fields: fields.WithMetadata(fields.Object{
			"global_role_id":     fields.String("Role to grant, such as `user-base`.").Required().ForceNew().Check(check.ID),
			"name":               fields.String("Name of the binding. When omitted, Rancher makes one up.").Computed().ForceNew().Check(check.DNSLabel),
			"user_id":            fields.String("User who gets the role.").Computed().ForceNew().Check(check.ID),
			"user_principal_id":  fields.String("Principal of the user who gets the role, in place of `user_id`.").Computed().ForceNew().Check(check.PrincipalID),
			"group_principal_id": fields.String("Group that gets the role, in place of a user.").Computed().ForceNew().Check(check.PrincipalID),
		}),
		Plan: resource.CheckNewUser,
		Validate: func(config fields.Values) diag.Diagnostics {
			isSet := func(name string) bool { return config.String(name) != "" }
			if isSet("group_principal_id") && (isSet("user_id") || isSet("user_principal_id")) {
				return diag.Errorf("A global role binding is for a user or for a group: set group_principal_id, or user_id or user_principal_id, and not both")
			}
			return nil
		},
	}
}

func globalRoleBindingLookup() resource.Lookup {
	return resource.Lookup{
		Of:          globalRoleBinding(),
		Description: "Finds a global role binding by name.",
		Required:    []string{"name"},
		Optional:    []string{"global_role_id"},
	}
}

package identity

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func globalRoleBinding() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_global_role_binding",
		Description: "Grants a global role to a user or a group.",
		Timeouts:    lifecycle.Minutes(5),
		Behaviour:   behaviour.GlobalRoleBinding(),
		Fields: fields.WithMetadata(fields.Object{
			"global_role_id": fields.String("Role to grant, such as `user-base`.").Required().ForceNew().
				Check(check.ID),
			"name": fields.String("Name of the binding. When omitted, Rancher makes one up.").Computed().
				ForceNew().Check(check.DNSLabel),
			"user_id": fields.String("User who gets the role.").Computed().ForceNew().Check(check.ID),
			"user_principal_id": fields.String("Principal of the user who gets the role, in place of `user_id`.").
				Computed().ForceNew().Check(check.PrincipalID),
			"group_principal_id": fields.String("Group that gets the role, in place of a user.").Computed().ForceNew().
				Check(check.PrincipalID),
		}),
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

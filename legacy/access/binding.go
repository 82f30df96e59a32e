package access

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func binding(target string, of lifecycle.Behaviour, targetID fields.Field) resource.Definition {
	subject := func(description string) fields.Field { return fields.String(description).Computed().ForceNew() }
	return resource.Definition{
		Name:        "rancher2_" + target + "_role_template_binding",
		Description: "Grants a role in one " + target + " to a user or a group.",
		Timeouts:    lifecycle.Minutes(10),
		Behaviour:   of,
		Fields: fields.WithMetadata(fields.Object{
			target + "_id": targetID.Required().ForceNew(),
			"name": fields.String("Name of the binding, unique in its " + target + ".").Required().
				ForceNew().Check(check.DNSLabel),
			"role_template_id": fields.String("Role to grant, such as `" + target + "-member`.").Required().ForceNew().
				Check(check.ID),
			"user_id": subject("Id of the user who gets the role, such as `u-abcde`. " +
				"Rancher fills it in from `user_principal_id`.").Check(check.ID),
			"user_principal_id": subject("Principal of the user who gets the role. " +
				"Rancher fills it in from `user_id`.").Check(check.PrincipalID),
			"group_id": subject("Name of the Kubernetes group that gets the role, in place of a user."),
			"group_principal_id": subject("Principal of the group that gets the role, in place of a user.").
				Check(check.PrincipalID),
		}),
	}
}

func bindingLookup(of resource.Definition, target string) resource.Lookup {
	return resource.Lookup{
		Of:          of,
		Description: "Finds a binding of a role in a " + target + " by name.",
		Required:    []string{target + "_id", "name"},
		Optional:    []string{"role_template_id"},
	}
}

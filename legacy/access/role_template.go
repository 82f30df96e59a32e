package access

import (
	"context"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/wire"
)

func externalRules() fields.Object {
	return fields.Object{
		"external_rules": ruleBlocks("A permission of an `external` role, used in place of the Kubernetes role's " +
			"own. It is sent only while `external` is true."),
	}
}

func roleTemplate() resource.Definition {
	return resource.Definition{
		Name: "rancher2_role_template",
		Description: "A role that can be granted in a cluster or in a project. " +
			"Destroying an imported built-in role only takes it out of the state.",
		Timeouts: lifecycle.Minutes(10),
		Fields: fields.WithMetadata(externalRules().With(fields.Object{
			"name":        fields.String("Display name of the role, which need not be unique.").Required(),
			"description": fields.String("What the role is for.").Clearable(),
			"context": fields.String("Where the role can be granted.").OneOf("cluster", "project").
				Default("cluster"),
			"default_role": fields.Bool("Whether whoever creates a cluster or a project, as `context` says, " +
				"gets the role in it.").Default(false).Local(),
			"administrative": fields.Bool("Whether the role counts as administering its cluster. " +
				"Only for the context `cluster`.").Default(false),
			"external": fields.Bool("Whether the permissions are those of a Kubernetes cluster role with " +
				"the same id.").Default(false),
			"hidden": fields.Bool("Whether Rancher's UI leaves the role out of its lists.").Default(false),
			"locked": fields.Bool("Whether new bindings to the role are refused. Existing ones stay.").
				Default(false),
			"role_template_ids": fields.List("Ids of the roles whose permissions this one inherits. " +
				"`[]` removes them all.").Clearable().Check(check.ID),
			"rules":   ruleBlocks("A permission that the role gives."),
			"builtin": fields.Bool("Whether the role comes with Rancher.").ReadOnly(),
		})),
		Behaviour: lifecycle.Behaviour{
			Store:    func(call *lifecycle.Call) shared.Store { return access.RoleTemplates(call.Clients) },
			Import:   &lifecycle.Import{Form: "<id>"},
			Validate: validateRoleTemplate,
			Plan:     warnOfKeptRules("rules", "external_rules"),
			Encode:   encodeRoleTemplate,
			Decode:   decodeRoleTemplate,
		},
	}
}

func validateRoleTemplate(config mapping.Values) (diags mapping.Problems) {
	for _, argument := range []string{"rules", "external_rules"} {
		diags = append(diags, warnOfUnknownVerbs(argument, config.Objects(argument))...)
	}
	if config.Bool("administrative") && strings.EqualFold(config.String("context"), "project") {
		diags = append(diags, mapping.Problem{
			Path:    "administrative",
			Summary: "A project role cannot be administrative",
			Detail:  `Remove administrative, or set context = "cluster".`,
		})
	}
	external := config["external"]
	if (external == nil || external == false) && len(config.Objects("external_rules")) > 0 {
		diags = append(diags, mapping.Problem{
			Warning: true, Path: "external_rules",
			Summary: "external_rules are not sent", Detail: "Rancher accepts external_rules only on a role with " +
				"external = true. For any other role, use rules.",
		})
	}
	return diags
}

func encodeRoleTemplate(_ context.Context, call *lifecycle.Call, role wire.Object) error {
	if call.Op == lifecycle.OpCreate || call.Changed("default_role") || call.Changed("context") {
		for _, where := range []string{"cluster", "project"} {
			role[where+"CreatorDefault"] = call.Values.Bool("default_role") && role.String("context") == where
		}
	}
	switch {
	case !role.Bool("external"):
		// The webhook refuses even an empty list here.
		delete(role, "externalRules")
	case role["externalRules"] == nil:
		// The rules were kept in the state until the role became external, so the mapper sees no change in them.
		if err := externalRules().Mapping().Write(role, nil, call.Planned, true); err != nil {
			return err
		}
	}
	omitEmptyLists(append(role.Objects("rules"), role.Objects("externalRules")...))
	return nil
}

func decodeRoleTemplate(_ context.Context, call *lifecycle.Call, role wire.Object, values mapping.Values) error {
	values["default_role"] = role.Bool(role.String("context") + "CreatorDefault")
	unsent := call.Prior
	if call.Planned != nil {
		unsent = call.Planned
	}
	if !role.Bool("external") && len(unsent.Objects("external_rules")) > 0 {
		values["external_rules"] = unsent["external_rules"]
	}
	return nil
}

func roleTemplateLookup() resource.Lookup {
	role := roleTemplate()
	role.Fields["context"] = role.Fields["context"].Default(nil)
	return resource.Lookup{
		Of:          role,
		Description: "Finds a cluster or project role by its display name.",
		Required:    []string{"name"},
		Optional:    []string{"context"},
		Fields: fields.Object{
			"external_rules": role.Fields["external_rules"].Describe("Permissions of an `external` role. " +
				"Setting them does not narrow the search."),
		},
	}
}

package access

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/wire"
)

func globalRole() resource.Definition {
	inherited, local := inheritedRules(), localRules()
	return resource.Definition{
		Name: "rancher2_global_role",
		Description: "A role that applies to all of Rancher. Destroying an imported built-in role only takes it out " +
			"of the state.",
		Timeouts: lifecycle.Minutes(10),
		Fields: fields.WithMetadata(fields.Object{
			"name":        fields.String("Display name of the role, which need not be unique.").Required(),
			"description": fields.String("What the role is for.").Clearable(),
			"new_user_default": fields.Bool("Whether a user of an external provider gets the role at their " +
				"first login.").Default(false),
			"inherited_cluster_roles": fields.List("Ids of role templates whose permissions the role gives in every " +
				"cluster but `local`.").Check(check.ID),
			"rules": ruleBlocks("A permission in the cluster that Rancher runs in."),
			inherited.name: inherited.field("Permissions in one namespace of every cluster but `local`.").
				Since("2.15"),
			local.name:       local.field("Permissions in one namespace of the cluster that Rancher runs in."),
			fleetPermissions: inWorkspaces(),
			"builtin":        fields.Bool("Whether the role comes with Rancher.").ReadOnly(),
			"uuid":           fields.String("Unique id that Kubernetes gave the role.").ReadOnly(),
		}),
		Behaviour: lifecycle.Behaviour{
			Store:  func(call *lifecycle.Call) shared.Store { return access.GlobalRoles(call.Clients) },
			Import: &lifecycle.Import{Form: "<id>"},
			Validate: func(config mapping.Values) mapping.Problems {
				workspaceRule := mapping.Values{"verbs": config.Get(fleetPermissions + ".0.workspace_verbs")}
				return slices.Concat(
					warnOfUnknownVerbs("rules", config.Objects("rules")),
					inherited.validate(config),
					local.validate(config),
					warnOfUnknownVerbs(fleetPermissions, config.Objects(fleetPermissions+".0.resource_rules")),
					warnOfUnknownVerbs(fleetPermissions, []mapping.Values{workspaceRule}),
				)
			},
			Plan: warnOfKeptRules("rules"),
			Encode: func(_ context.Context, call *lifecycle.Call, role wire.Object) error {
				omitEmptyLists(role.Objects("rules"))
				omitEmptyLists(role.Objects("inheritedFleetWorkspacePermissions.resourceRules"))
				return errors.Join(inherited.encode(call, role), local.encode(call, role))
			},
			View: func(_ *lifecycle.Call, role wire.Object) {
				inherited.view(role)
				local.view(role)
			},
		},
	}
}

const fleetPermissions = "inherited_fleet_workspace_permissions"

func inWorkspaces() fields.Field {
	return fields.Block("Permissions in every Fleet workspace but `fleet-local`.", fields.Object{
		"resource_rules": resourceRules("A permission on what is in a workspace, such as `gitrepos`."),
		"workspace_verbs": fields.List("What is allowed on the workspaces themselves, such as `get` and `list`.").
			As(mapping.Form{Tidy: spellVerb}).ClearsToNull(),
	}).Clearable()
}

func globalRoleLookup() resource.Lookup {
	role := globalRole()
	return resource.Lookup{
		Of:          role,
		Description: "Finds a global role by its display name.",
		Required:    []string{"name"},
		Fields: fields.Object{
			"inherited_cluster_roles": fields.List("Ids of role templates that the role gives in every cluster but " +
				"`local`. Setting it does not narrow the search.").Computed(),
		},
	}
}

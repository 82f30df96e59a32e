package access

import (
	"context"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/shared"
)

const (
	// Rancher maps a namespace straight to its list of rules. The mapper wants an object there, and gets one under a
	// key of its own, which is never sent.
	namespacedRulesWire   = "inheritedNamespacedRules"
	namespacedRulesBlocks = "inheritedNamespacedRuleBlocks"
)

func namespaceRules() fields.Object {
	return fields.Object{"rules": ruleBlocks("A permission in that namespace.").Optional()}
}

func globalRole() resource.Definition {
	inNamespaces := fields.Blocks("Permissions in one namespace of every cluster but `local`.", namespaceRules().With(fields.Object{
		"namespace": fields.String("Namespace in which the rules apply.").Required(),
	})).Clearable().KeyedBy("namespace").Wire(namespacedRulesBlocks).Since("2.15")
	inNamespaces.Spec.Set = true
	return resource.Definition{
		Name:        "rancher2_global_role",
		Description: "A role that applies to all of Rancher. Destroying an imported built-in role only takes it out of the state.",
		Timeouts:    lifecycle.Minutes(10),
		Fields: fields.WithMetadata(fields.Object{
			"name":                       fields.String("Display name of the role, which need not be unique.").Required(),
			"description":                fields.String("What the role is for.").Clearable(),
			"new_user_default":           fields.Bool("Whether a user of an external provider gets the role at their first login.").Default(false),
			"inherited_cluster_roles":    fields.List("Ids of role templates whose permissions the role gives in every cluster but `local`.").Check(check.ID),
			"rules":                      ruleBlocks("A permission in the cluster that Rancher runs in."),
			"inherited_namespaced_rules": inNamespaces,
			"builtin":                    fields.Bool("Whether the role comes with Rancher.").ReadOnly(),
			"uuid":                       fields.String("Unique id that Kubernetes gave the role.").ReadOnly(),
		}),
		Behaviour: lifecycle.Behaviour{
			Store:  func(call *lifecycle.Call) shared.Store { return call.Clients.GlobalRoles() },
			Import: &lifecycle.Import{Form: "<id>"},
			Validate: func(config mapping.Values) mapping.Problems {
				diags := warnOfUnknownVerbs("rules", config.Objects("rules"))
				for _, block := range config.Objects("inherited_namespaced_rules") {
					diags = append(diags, warnOfUnknownVerbs("inherited_namespaced_rules", block.Objects("rules"))...)
					if block["namespace"] == "" {
						return mapping.Errorf("The namespace of an inherited_namespaced_rules block must not be empty")
					}
				}
				return diags
			},
			Plan:   warnOfKeptRules("rules"),
			Encode: encodeGlobalRole,
			View: func(_ *lifecycle.Call, role shared.Object) {
				blocks := shared.Object{}
				for namespace, rules := range role.Object(namespacedRulesWire) {
					blocks[namespace] = shared.Object{"rules": rules}
				}
				role.Set(namespacedRulesBlocks, blocks)
			},
		},
	}
}

func encodeGlobalRole(_ context.Context, call *lifecycle.Call, role shared.Object) error {
	omitEmptyLists(role.Objects("rules"))
	if _, changed := role[namespacedRulesBlocks]; !changed {
		return nil
	}
	delete(role, namespacedRulesBlocks)
	byNamespace, had := role.Object(namespacedRulesWire).Clone(), map[string]mapping.Values{}
	for _, block := range call.Prior.Objects("inherited_namespaced_rules") {
		had[block.String("namespace")] = block
		delete(byNamespace, block.String("namespace"))
	}
	for _, block := range call.Planned.Objects("inherited_namespaced_rules") {
		namespace := block.String("namespace")
		if had[namespace] != nil && !namespaceRules().Mapping().Changed("rules", had[namespace], block) {
			// As Rancher has it, in case somebody else has changed it since the plan.
			if held := role.Object(namespacedRulesWire)[namespace]; held != nil {
				byNamespace[namespace] = held
			}
			continue
		}
		entry := shared.Object{"rules": append([]any{}, shared.AsList(role.Object(namespacedRulesWire)[namespace])...)}.Clone()
		if err := namespaceRules().Mapping().Write(entry, namespaceRules().Mapping().Read(entry, nil), block, true); err != nil {
			return err
		}
		omitEmptyLists(entry.Objects("rules"))
		byNamespace[namespace] = entry["rules"]
	}
	role.Set(namespacedRulesWire, byNamespace)
	return nil
}

func globalRoleLookup() resource.Lookup {
	role := globalRole()
	return resource.Lookup{
		Of:          role,
		Description: "Finds a global role by its display name.",
		Required:    []string{"name"},
		Fields: fields.Object{
			"inherited_cluster_roles": fields.List("Ids of role templates that the role gives in every cluster but `local`. Setting it does not narrow the search.").Computed(),
		},
	}
}

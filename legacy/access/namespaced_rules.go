package access

import (
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

// namespacedRules is a global role's rules by namespace.
type namespacedRules struct {
	name, wire string
	rules      fields.Object
}

func inheritedRules() namespacedRules {
	return namespacedRules{
		"inherited_namespaced_rules", "inheritedNamespacedRules",
		fields.Object{"rules": ruleBlocks("A permission in that namespace.").Optional()},
	}
}

func localRules() namespacedRules {
	return namespacedRules{
		"namespaced_rules", "namespacedRules", fields.Object{"rules": resourceRules("A permission in that namespace.")},
	}
}

// resourceRules declares rules that apply in a namespace, where Rancher refuses non_resource_urls.
func resourceRules(description string) fields.Field {
	f := ruleBlocks(description).Optional().Describe(description)
	f.Spec.Fields = f.Spec.Fields.Without("non_resource_urls")
	return f
}

// blocksKey names a field that is never sent. Rancher maps each namespace straight to a list of rules, but the mapper
// needs an object for each block. So view and encode convert between the two forms.
func (n namespacedRules) blocksKey() string { return n.wire + "Blocks" }

func (n namespacedRules) field(description string) fields.Field {
	f := fields.Blocks(description, n.rules.With(fields.Object{
		"namespace": fields.String("Namespace in which the rules apply.").Required(),
	})).Clearable().KeyedBy("namespace").Wire(n.blocksKey())
	f.Spec.Set = true
	return f
}

func (n namespacedRules) validate(config mapping.Values) (diags mapping.Problems) {
	for _, block := range config.Objects(n.name) {
		diags = append(diags, warnOfUnknownVerbs(n.name, block.Objects("rules"))...)
		if block["namespace"] == "" {
			return mapping.Errorf("In %s, the namespace of a block must not be empty: "+
				"set namespace, or remove the block", n.name)
		}
	}
	return diags
}

func (n namespacedRules) view(role wire.Object) {
	blocks := wire.Object{}
	for namespace, rules := range role.Object(n.wire) {
		blocks[namespace] = wire.Object{"rules": rules}
	}
	role.Set(n.blocksKey(), blocks)
}

func (n namespacedRules) encode(call *lifecycle.Call, role wire.Object) error {
	if _, changed := role[n.blocksKey()]; !changed {
		return nil
	}
	delete(role, n.blocksKey())
	rules, byNamespace, had := n.rules.Mapping(), role.Object(n.wire).Clone(), map[string]mapping.Values{}
	for _, block := range call.Prior.Objects(n.name) {
		had[block.String("namespace")] = block
		delete(byNamespace, block.String("namespace"))
	}
	for _, block := range call.Planned.Objects(n.name) {
		namespace := block.String("namespace")
		if had[namespace] != nil && !rules.Changed("rules", had[namespace], block) {
			// Unchanged rules stay as Rancher has them, in case somebody else has changed them since the plan.
			if held := role.Object(n.wire)[namespace]; held != nil {
				byNamespace[namespace] = held
			}
			continue
		}
		entry := wire.Object{"rules": append([]any{}, wire.AsList(role.Object(n.wire)[namespace])...)}.Clone()
		if err := rules.Write(entry, rules.Read(entry, nil), block, true); err != nil {
			return err
		}
		omitEmptyLists(entry.Objects("rules"))
		byNamespace[namespace] = entry["rules"]
	}
	role.Set(n.wire, byNamespace)
	return nil
}

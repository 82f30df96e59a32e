package access

import (
	"context"
	"maps"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// ruleBlocks declares Kubernetes policy rules.
func ruleBlocks(description string) fields.Field {
	return fields.Blocks(description+" One empty block removes all rules, whoever made them.", fields.Object{
		"api_groups": fields.List(
			"API groups of the resources, with `\"\"` for the core group and `*` for all."),
		"resources": fields.List("Resources that the rule covers, in the plural, or `*` for all."),
		"resource_names": fields.List(
			"Names of the only objects that the rule covers. When omitted, it covers all."),
		"non_resource_urls": fields.List("URL paths that the rule covers, such as `/healthz`, in place of resources.").
			Wire("nonResourceURLs"),
		"verbs": fields.List("What the rule allows, such as `get`, `list` or `*`. " +
			"The verbs of Kubernetes and Rancher are sent in lower case, and any other verb gives a warning.").
			As(mapping.Form{Tidy: spellVerb}),
	}).Clearable()
}

// omitEmptyLists removes the empty lists from rules. Rancher replaces a list of rules whole, so what is left out is
// cleared.
func omitEmptyLists(rules []wire.Object) {
	for _, rule := range rules {
		maps.DeleteFunc(rule, func(_ string, value any) bool { return wire.IsZero(value) })
	}
}

// warnOfKeptRules warns of rules that this provider never applied, and so does not remove.
func warnOfKeptRules(names ...string) func(context.Context, *lifecycle.Plan) error {
	return func(ctx context.Context, plan *lifecycle.Plan) error {
		for _, name := range names {
			held := len(plan.Prior.Objects(name))
			inUse := name != "external_rules" || plan.Config.Bool("external")
			if wire.IsZero(plan.Config[name]) && inUse && !applied.From(ctx).Has(name) && held > 0 &&
				!plan.Prior.Bool("builtin") {
				shared.Warn(ctx, "The role keeps rules that are not in the configuration",
					"The configuration of role %q has no %s block, so the %d rules that were made some other way "+
						"stay in force. Add them to the configuration, or remove them with one empty block: %s {}",
					plan.ID, name, held, name)
			}
		}
		return nil
	}
}

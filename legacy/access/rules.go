package access

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// ruleBlocks declares Kubernetes policy rules.
func ruleBlocks(description string) fields.Field {
	return fields.Blocks(description+" One empty block removes all rules, whoever made them.", fields.Object{
		"api_groups":        fields.List("API groups of the resources, with `\"\"` for the core group and `*` for all."),
		"resources":         fields.List("Resources that the rule covers, in the plural, or `*` for all."),
		"resource_names":    fields.List("Names of the only objects that the rule covers. When omitted, it covers all."),
		"non_resource_urls": fields.List("URL paths that the rule covers, such as `/healthz`, in place of resources.").Wire("nonResourceURLs"),
		"verbs":             fields.List("What the rule allows, such as `get`, `list` or `*`. Those of Kubernetes and Rancher are sent in lower case, and any other earns a warning.").Tidy(spellVerb),
	}).Clearable()
}

// omitEmptyLists tidies rules that have been written over Rancher's. A list of rules is replaced whole, so what is
// left out is cleared.
func omitEmptyLists(rules []shared.Object) {
	for _, rule := range rules {
		maps.DeleteFunc(rule, func(_ string, value any) bool { return shared.IsZero(value) })
	}
}

// warnOfKeptRules tells of permissions that this provider never applied, and so does not remove.
func warnOfKeptRules(names ...string) schema.CustomizeDiffFunc {
	return func(ctx context.Context, diff *schema.ResourceDiff, _ any) error {
		for _, name := range names {
			configured := diff.GetRawConfig().GetAttr(name)
			omitted := configured.IsKnown() && (configured.IsNull() || configured.LengthInt() == 0)
			held, _ := diff.GetChange(name)
			inUse := name != "external_rules" || diff.Get("external") == true
			if omitted && inUse && !applied.From(ctx).Has(name) && len(shared.AsList(held)) > 0 && diff.Get("builtin") != true {
				shared.Warn(ctx, "The role keeps rules that are not in the configuration",
					"The role %q has no %s block, which leaves in force the %d that were made some other way. Write them down, or remove them with one empty block: %s {}",
					diff.Id(), name, len(shared.AsList(held)), name)
			}
		}
		return nil
	}
}

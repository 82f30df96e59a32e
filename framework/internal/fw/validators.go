package fw

import (
	"context"
	"fmt"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

// Check validates a string with the rules that the SDK half uses too. It sees the string as Text gives it, so use that.
func Check(rules ...check.Rule) validator.String { return ruleValidator(rules) }

type ruleValidator []check.Rule

func (ruleValidator) Description(context.Context) string {
	return "value must have the form that Rancher accepts"
}

func (v ruleValidator) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (v ruleValidator) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if err := check.All(Text(req.ConfigValue), v...); err != nil {
		var name path.PathStepAttributeName
		for _, step := range req.Path.Steps() {
			if attribute, ok := step.(path.PathStepAttributeName); ok {
				name = attribute
			}
		}
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid "+string(name), fmt.Sprintf("%s %v.", name, err))
	}
}

// NotBlank refuses a string of which Text leaves nothing.
func NotBlank() validator.String {
	return stringvalidator.RegexMatches(regexp.MustCompile(`\S`), "must have at least 1 character that is not space")
}

// UniqueBy refuses two blocks with the same value of an attribute.
func UniqueBy(key string) validator.List { return uniqueBy(key) }

type uniqueBy string

func (u uniqueBy) Description(context.Context) string {
	return "each " + string(u) + " may appear once"
}

func (u uniqueBy) MarkdownDescription(ctx context.Context) string { return u.Description(ctx) }

func (u uniqueBy) ValidateList(_ context.Context, req validator.ListRequest, resp *validator.ListResponse) {
	seen := map[string]bool{}
	for i, block := range shared.AsList(plain(req.ConfigValue)) {
		key, known := shared.AsObject(block)[string(u)].(string)
		if key = check.TrimLine(key); known && seen[key] {
			resp.Diagnostics.AddAttributeError(req.Path.AtListIndex(i), fmt.Sprintf("Duplicate %s block", req.Path),
				fmt.Sprintf("Two %s blocks have the %s %q, and Rancher holds one for each: merge them.", req.Path, string(u), key))
		}
		seen[key] = seen[key] || known
	}
}

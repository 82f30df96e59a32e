package fw

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-rancher2/internal/check"
)

// Check validates a string with the rules that the SDK half uses too.
func Check(rules ...check.Rule) validator.String { return ruleValidator(rules) }

type ruleValidator []check.Rule

func (ruleValidator) Description(context.Context) string {
	return "value must have the form that Rancher accepts"
}

func (v ruleValidator) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (v ruleValidator) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if err := check.All(req.ConfigValue.ValueString(), v...); err != nil {
		var name path.PathStepAttributeName
		for _, step := range req.Path.Steps() {
			if attribute, ok := step.(path.PathStepAttributeName); ok {
				name = attribute
			}
		}
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid "+string(name), fmt.Sprintf("%s %v.", name, err))
	}
}

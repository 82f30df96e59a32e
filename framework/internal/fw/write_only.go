package fw

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/internal/check"
)

// Twin validates a write-only attribute, or its version, against the others of the three.
type Twin check.WriteOnly

// Description implements validator.Describer.
func (Twin) Description(context.Context) string { return "must fit its write-only twin" }

// MarkdownDescription implements validator.Describer.
func (t Twin) MarkdownDescription(ctx context.Context) string { return t.Description(ctx) }

// ValidateString implements validator.String.
func (t Twin) ValidateString(ctx context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	t.validate(ctx, req.Path, req.ConfigValue, req.Config, &resp.Diagnostics)
}

// ValidateInt64 implements validator.Int64.
func (t Twin) ValidateInt64(ctx context.Context, req validator.Int64Request, resp *validator.Int64Response) {
	t.validate(ctx, req.Path, req.ConfigValue, req.Config, &resp.Diagnostics)
}

func (t Twin) validate(ctx context.Context, at path.Path, value attr.Value, whole tfsdk.Config, diags *diag.Diagnostics) {
	if value.IsNull() || value.IsUnknown() {
		return
	}
	config := take(ctx, tfsdk.State(whole), diags).values
	isUnset := func(name string) bool { return config[name].IsNull() }
	isSet := func(name string) bool { return !isUnset(name) && !config[name].IsUnknown() }
	if problem := check.WriteOnly(t).Problem(at.String(), isSet, isUnset); problem != "" {
		diags.AddAttributeError(at, "Invalid "+at.String(), problem)
	}
}

// NeededToCreate refuses to plan a create without the attribute or its write-only twin.
func NeededToCreate() Modifier {
	return Modifier{description: "A create needs this or its write-only twin.", onCreate: true, run: func(ctx context.Context, c *change) {
		rules := check.WriteOnly{Of: c.path.String()}
		var twin types.String
		if c.diags.Append(c.wholeConfig.GetAttribute(ctx, path.Root(rules.Twin()), &twin)...); c.config.IsNull() && twin.IsNull() {
			c.diags.AddAttributeError(c.path, "Missing "+rules.Of, rules.Missing().Error()+".")
		}
	}}
}

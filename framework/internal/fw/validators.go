package fw

import (
	"context"
	"errors"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
)

// Validator checks a string, or each string of a list or a map, as the SDK half does.
type Validator struct{ declare func(*mapping.Field) }

// Check validates a value with rules. The rules see the string as Text returns it, so a type that does not embed Stored
// must also read the value with Text.
func Check(rules ...check.Rule) Validator {
	return Validator{func(f *mapping.Field) { f.Rules = append(f.Rules, rules...) }}
}

// OneOf allows these values in any letter case, and Stored sends them as they are spelt here.
func OneOf(values ...string) Validator {
	return Validator{func(f *mapping.Field) { f.OneOf, f.Form = values, mapping.CaseBlind() }}
}

// NotBlank refuses a string that is empty or has only white space.
func NotBlank() validator.String {
	return stringvalidator.RegexMatches(regexp.MustCompile(`\S`),
		"must have at least 1 character that is not white space")
}

// Description implements validator.Describer.
func (Validator) Description(context.Context) string {
	return "value must have the form that Rancher accepts"
}

// MarkdownDescription implements validator.Describer.
func (v Validator) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

// ValidateString implements validator.String.
func (v Validator) ValidateString(ctx context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	v.validate(ctx, req.Config, req.Path, req.ConfigValue, &resp.Diagnostics)
}

// ValidateList implements validator.List.
func (v Validator) ValidateList(ctx context.Context, req validator.ListRequest, resp *validator.ListResponse) {
	v.validate(ctx, req.Config, req.Path, req.ConfigValue, &resp.Diagnostics)
}

// ValidateSet implements validator.Set.
func (v Validator) ValidateSet(ctx context.Context, req validator.SetRequest, resp *validator.SetResponse) {
	v.validate(ctx, req.Config, req.Path, req.ConfigValue, &resp.Diagnostics)
}

// ValidateInt64 implements validator.Int64, for a validator that only declares something. No rule is for numbers.
func (Validator) ValidateInt64(context.Context, validator.Int64Request, *validator.Int64Response) {}

// ValidateMap implements validator.Map.
func (v Validator) ValidateMap(ctx context.Context, req validator.MapRequest, resp *validator.MapResponse) {
	v.validate(ctx, req.Config, req.Path, req.ConfigValue, &resp.Diagnostics)
}

func (v Validator) validate(
	ctx context.Context, config tfsdk.Config, at path.Path, value attr.Value, diags *diag.Diagnostics,
) {
	if value.IsNull() || value.IsUnknown() {
		return
	}
	var name string
	for _, step := range at.Steps() {
		if attribute, is := step.(path.PathStepAttributeName); is {
			name = string(attribute)
		}
	}
	f := mapping.Field{Optional: true}
	err := declareType(ctx, &f, value.Type(ctx))
	// The element of a list has no attribute of its own.
	if declared, missing := config.Schema.AttributeAtPath(ctx, at); !missing.HasError() {
		f.Form, f.Sensitive = formOf(declared.GetType()), declared.IsSensitive()
	}
	v.declare(&f)
	raw, unpackErr := unpackValue(ctx, value)
	err = errors.Join(err, unpackErr)
	if err != nil {
		diags.AddAttributeError(at, "Invalid "+name, err.Error())
		return
	}
	alone := mapping.Object{name: f}.Trimmed(false)
	for _, problem := range alone.CheckValues(alone.Values(mapping.Raw{name: raw})) {
		diags.AddAttributeError(at, problem.Summary, problem.Detail)
	}
}

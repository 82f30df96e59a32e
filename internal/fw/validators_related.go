package fw

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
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
		if known && seen[key] {
			resp.Diagnostics.AddAttributeError(req.Path.AtListIndex(i), fmt.Sprintf("Duplicate %s block", req.Path),
				fmt.Sprintf("Two %s blocks have the %s %q, and Rancher holds one for each: merge them.", req.Path, string(u), key))
		}
		seen[key] = seen[key] || known
	}
}

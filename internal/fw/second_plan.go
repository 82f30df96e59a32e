package fw

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// warnOfSecondPlan foretells the one failure that a framework resource cannot avoid. A partly unknown value must be
// planned as it is configured. If it turns out to be no change, the plan at apply keeps the prior value, since nothing
// tells it from an ordinary plan, and Terraform refuses that wherever the two are spelt differently.
func (s *Stored[M]) warnOfSecondPlan(ctx context.Context, name string, prior, planned attr.Value, configured configuredKeys, diags *diag.Diagnostics) {
	hoped := hope(ctx, planned, prior)
	if planned.IsUnknown() || prior.IsNull() || hoped.Equal(planned) || hoped.Equal(prior) {
		return
	}
	mayBeKept := same(hoped, prior) || isKeys(name) && keysAreKept(prior, hoped, configured[name]) ||
		slices.Contains(s.AnyOrder, name) && mayBeReordered(ctx, prior, planned)
	if !mayBeKept {
		return
	}
	cure := "make the whole value unknown, as in `" + name + " = jsondecode(jsonencode({ ... }))`"
	if slices.Contains(s.AnyOrder, name) {
		cure = "write the blocks in the order that `terraform state show` gives"
	}
	diags.AddAttributeWarning(path.Root(name), "This apply may have to be run twice", fmt.Sprintf(
		"Part of %s is known only at apply. If it turns out unchanged, Terraform stops with \"Provider produced inconsistent final plan\" "+
			"and leaves this %s as it is: apply again. To rule that out, %s.", name, s.Type, cure))
}

// mayBeReordered reports whether each planned block may turn out to be one of the prior ones.
func mayBeReordered(ctx context.Context, prior, planned attr.Value) bool {
	before, _ := prior.(types.List)
	after, _ := planned.(types.List)
	isNew := func(block attr.Value) bool {
		return !slices.ContainsFunc(before.Elements(), func(old attr.Value) bool { return same(hope(ctx, block, old), old) })
	}
	return len(before.Elements()) == len(after.Elements()) && !slices.ContainsFunc(after.Elements(), isNew)
}

// hope returns what a planned value would be if its unknown parts turned out unchanged.
func hope(ctx context.Context, planned, prior attr.Value) attr.Value {
	// Neither conversion fails for a value that the framework made.
	raw, _ := planned.ToTerraformValue(ctx)
	before, _ := prior.ToTerraformValue(ctx)
	value, _ := planned.Type(ctx).ValueFromTerraform(ctx, fillUnknown(raw, before))
	return value
}

// fillUnknown replaces each unknown part of a value with what another has in that place, or else with null.
func fillUnknown(value, from tftypes.Value) tftypes.Value {
	filled, _ := tftypes.Transform(value, func(at *tftypes.AttributePath, part tftypes.Value) (tftypes.Value, error) {
		if part.IsKnown() {
			return part, nil
		}
		found, _, _ := tftypes.WalkAttributePath(from, at)
		if other, ok := found.(tftypes.Value); ok && other.IsFullyKnown() && other.Type().Equal(part.Type()) {
			return other, nil
		}
		return tftypes.NewValue(part.Type(), nil), nil
	}) // It fails only when a type changes.
	return filled
}

package fw

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/shared"
)

// Unset is for an attribute that was plain optional in the SDK, whose state may
// hold an empty value where the configuration has none. Only a computed
// attribute may keep that, so it is declared computed, and this plans null otherwise.
func Unset() Modifier {
	return Modifier{description: "An omitted value is unset.", onCreate: true, onUpdate: true, run: func(_ context.Context, c *change) {
		if !c.config.IsNull() {
			return
		}
		if c.proposed = c.config; empty(c.prior) {
			c.keep()
		}
	}}
}

// EmptyKeeps is for an optional and computed string, which the SDK left alone when it was set to "".
func EmptyKeeps() planmodifier.String {
	return Modifier{description: "An empty string keeps the current value.", onUpdate: true, emptyForNull: true, run: func(_ context.Context, c *change) {
		if empty(c.config) {
			c.keep()
		}
	}}
}

// SameIf plans no change when the configuration only spells the value another way.
func SameIf(equality Equality) Modifier {
	return Modifier{description: "Another spelling is no change.", onUpdate: true, run: func(_ context.Context, c *change) {
		if equality.holds(plain(c.proposed), plain(c.prior)) {
			c.keep()
		}
	}}
}

// KeepWhen plans no change to a top-level attribute when the test, which sees the whole state and configuration, passes.
func KeepWhen(satisfied func(prior, config shared.Object) bool) Modifier {
	return Modifier{description: "The current value may already be what is asked for.", onUpdate: true, run: func(ctx context.Context, c *change) {
		values := func(of tfsdk.State) shared.Object { return Values(take(ctx, of, c.diags).trimmed(ctx, false).object()) }
		if !c.config.IsUnknown() && satisfied(values(c.wholeState), values(tfsdk.State(c.wholeConfig))) {
			c.keep()
		}
	}}
}

// Replace replaces the resource when the value changes. Unlike the framework's
// RequiresReplace it takes null for an empty value, and for the default. It goes last.
func Replace() Modifier { return ReplaceWhile("") }

// ReplaceWhile is Replace while a top-level boolean is true in the state.
func ReplaceWhile(attribute string) Modifier {
	return Modifier{description: "A change replaces the resource.", onUpdate: true, run: func(ctx context.Context, c *change) {
		frozen := types.BoolValue(true)
		if attribute != "" {
			c.diags.Append(c.wholeState.GetAttribute(ctx, path.Root(attribute), &frozen)...)
		}
		prior := c.prior
		if declared, diags := c.wholeState.Schema.AttributeAtPath(ctx, c.path); !diags.HasError() {
			prior = orDefault(ctx, declared, prior)
		}
		*c.replace = frozen.ValueBool() && !same(prior, c.proposed)
	}}
}

// mayKeep is Terraform's rule for when a plan may hold the prior value and not the configured one.
func mayKeep(config, prior attr.Value) bool {
	switch config := config.(type) {
	case types.Object:
		before, _ := prior.(types.Object)
		for name, value := range config.Attributes() {
			if before.IsNull() || !mayKeep(value, before.Attributes()[name]) {
				return false
			}
		}
	case types.List:
		if _, ofBlocks := config.ElementType(context.Background()).(types.ObjectType); ofBlocks {
			before, _ := prior.(types.List)
			return !config.IsUnknown() && slices.EqualFunc(config.Elements(), before.Elements(), mayKeep)
		}
	}
	return config.IsNull() || !config.IsUnknown() && !prior.IsNull()
}

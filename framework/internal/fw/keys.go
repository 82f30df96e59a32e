package fw

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/internal/mapping/applied"
)

// Keys declares `labels` or `annotations`. Only the keys that an apply set are ever removed, and the rest are no change.
func Keys(description string, more ...planmodifier.Map) schema.MapAttribute {
	quiet := Modifier{description: "The keys that others add are no change.", onUpdate: true, emptyForNull: true, run: func(ctx context.Context, c *change) {
		name, record := c.path.String(), applied.From(ctx)
		if c.config.IsNull() && !record.Has(name) || keysAreKept(record, name, c.prior, c.config) {
			c.keep()
		} else if c.config.IsNull() {
			rest, diags := types.MapValueFrom(ctx, types.StringType, record.PlanKeys(name, texts(c.prior), nil))
			c.proposed = rest
			c.diags.Append(diags...)
		}
	}}
	return schema.MapAttribute{
		Description: description, ElementType: types.StringType, Optional: true, Computed: true,
		PlanModifiers: append([]planmodifier.Map{quiet}, more...),
	}
}

func isKeys(name string) bool { return name == "labels" || name == "annotations" }

func keysAreKept(record *applied.Record, name string, prior, config attr.Value) bool {
	// What is not wholly known does not even equal itself.
	return same(config, config) && maps.Equal(record.PlanKeys(name, texts(prior), texts(config)), texts(prior))
}

// keys returns the labels and the annotations.
func (s snapshot) keys() map[string]map[string]string {
	keys := map[string]map[string]string{}
	for name, value := range s.values {
		if isKeys(name) {
			keys[name] = texts(value)
		}
	}
	return keys
}

func inheritKeys(ctx context.Context, state snapshot) {
	for name, stored := range state.keys() {
		applied.From(ctx).Inherit(name, stored)
	}
}

func noteKeys(ctx context.Context, config snapshot, diags *diag.Diagnostics) {
	applied.From(ctx).Note(applied.Config{Keys: config.keys()}, diags.HasError())
}

package fw

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/shared"
)

// Keys declares `labels` or `annotations`: omitting them keeps them, and the keys that Rancher adds are no change.
// Terraform wants a changed map planned exactly as it is configured, so those return to the state at the next refresh.
func Keys(description string, more ...planmodifier.Map) schema.MapAttribute {
	quiet := Modifier{description: "The keys that Rancher adds are no change.", onUpdate: true, emptyForNull: true, run: func(ctx context.Context, c *change) {
		configured := Recall[configuredKeys](ctx, c.private, configuredKeysEntry, c.diags)
		if c.config.IsNull() || keysAreKept(c.prior, c.config, configured[c.path.String()]) {
			c.keep()
		}
	}}
	return schema.MapAttribute{
		Description: description, ElementType: types.StringType, Optional: true, Computed: true,
		PlanModifiers: append([]planmodifier.Map{quiet}, more...),
	}
}

func isKeys(name string) bool { return name == "labels" || name == "annotations" }

func keysAreKept(prior, config attr.Value, wasConfigured []string) bool {
	// What is not wholly known does not even equal itself.
	return same(config, config) && maps.Equal(shared.PlanKeys(texts(prior), texts(config), wasConfigured), texts(prior))
}

// configuredKeys lists, under "labels" and "annotations", the keys that look like
// Rancher's but that the user set. The state alone cannot tell the two apart.
type configuredKeys map[string][]string

const configuredKeysEntry = "configured_keys"

func rememberKeys(ctx context.Context, private Private, config snapshot, diags *diag.Diagnostics) {
	keys := configuredKeys{}
	for name, value := range config.values {
		if isKeys(name) {
			keys[name] = shared.ConfiguredKeys(texts(value))
		}
	}
	Remember(ctx, private, configuredKeysEntry, keys, diags)
}

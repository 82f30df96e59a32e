package bridge

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
)

func TestAPortThatTheSDKCannotPlanIsRefusedByName(t *testing.T) {
	t.Parallel()
	for want, f := range map[string]mapping.Field{
		"runs no plan modifier":           {HasPlanModifier: true},
		"has no objects":                  {Kind: mapping.KindBlock, AsObject: true},
		"has no default for a collection": {Kind: mapping.KindMap, Default: map[string]any{"a": "b"}},
	} {
		outer := mapping.Field{Kind: mapping.KindBlock, Optional: true, Fields: mapping.Object{"inner": f}}
		port := lifecycle.Type{Name: "rancher2_x", Fields: mapping.Object{"outer": outer}}
		_, err := withSDKPlans(t.Context(), nil, shared.New(), []lifecycle.Type{port})
		if err == nil || !strings.HasPrefix(err.Error(), "rancher2_x.outer.inner: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about rancher2_x.outer.inner with %q", err, want)
		}
	}
}

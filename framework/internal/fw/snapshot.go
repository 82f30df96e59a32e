package fw

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/shared"
)

// snapshot is a configuration, a plan or a state, by top-level name, for the work that needs no model.
type snapshot struct {
	values map[string]attr.Value
	// of has the schema.
	of tfsdk.State
}

func take(ctx context.Context, of tfsdk.State, diags *diag.Diagnostics) snapshot {
	var object types.Object
	diags.Append(of.Get(ctx, &object)...)
	return snapshot{object.Attributes(), of}
}

func (s snapshot) object() types.Object {
	whole, _ := s.of.Schema.Type().(attr.TypeWithAttributeTypes)
	return types.ObjectValueMust(whole.AttributeTypes(), s.values)
}

func (s snapshot) id() string { return shared.AsString(plain(s.values["id"])) }

func (s snapshot) withDefaults(ctx context.Context) snapshot {
	s.values = maps.Clone(s.values)
	for name, declared := range s.of.Schema.GetAttributes() {
		s.values[name] = orDefault(ctx, declared, s.values[name])
	}
	return s
}

// withWriteOnly adds what only the configuration holds.
func (s snapshot) withWriteOnly(config snapshot) snapshot {
	s.values = maps.Clone(s.values)
	for name, declared := range s.of.Schema.GetAttributes() {
		if declared.IsWriteOnly() {
			s.values[name] = config.values[name]
		}
	}
	return s
}

// secrets returns every string in a sensitive attribute.
func (s snapshot) secrets(ctx context.Context) []string {
	var found []string
	raw, _ := s.object().ToTerraformValue(ctx)
	_ = tftypes.Walk(raw, func(at *tftypes.AttributePath, value tftypes.Value) (bool, error) {
		if declared, err := s.of.Schema.AttributeAtTerraformPath(ctx, at); err != nil || !declared.IsSensitive() {
			return true, nil //nolint:nilerr // A block, which may hold one.
		}
		return false, tftypes.Walk(value, func(_ *tftypes.AttributePath, inner tftypes.Value) (bool, error) {
			if text := ""; inner.As(&text) == nil {
				found = append(found, text)
			}
			return true, nil
		})
	})
	return found
}

// storeApplied stores what an apply read. Terraform holds a framework resource
// to its plan, so only what was unknown is taken: the next refresh shows the rest.
func storeApplied(ctx context.Context, state *tfsdk.State, plan tftypes.Value, id string, read any, diags *diag.Diagnostics) {
	diags.Append(state.Set(ctx, read)...)
	diags.Append(state.SetAttribute(ctx, path.Root("id"), id)...)
	state.Raw = fillUnknown(plan, state.Raw)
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

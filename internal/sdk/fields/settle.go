package fields

import (
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-rancher2/internal/mapping/applied"
)

// Settle returns Terraform's proposed state with the prior value put back
// wherever the configuration only spells it another way. It does the work of
// the SDK's diff suppression, which sees one flattened string at a time and so
// cannot compare lists or blocks. Unknown values are never touched.
func (o Object) Settle(prior, config, proposed cty.Value, record *applied.Record) cty.Value {
	if prior.IsNull() || proposed.IsNull() || !proposed.IsKnown() || !config.IsKnown() {
		return proposed
	}
	have, want := o.Values(prior), o.Values(config)
	settled := proposed.AsValueMap()
	for name, f := range o {
		switch {
		case f.satisfied(name, have, want) && (!f.spec.Metadata || want[name] != nil || !record.Has(name)):
			settled[name] = prior.GetAttr(name)
		case f.spec.Metadata && config.GetAttr(name).IsWhollyKnown():
			settled[name] = f.settleKeys(name, prior, config, record)
		case f.spec.Kind == KindBlock && !f.spec.Set:
			settled[name] = f.settleBlocks(prior.GetAttr(name), config.GetAttr(name), settled[name])
		}
	}
	return cty.ObjectVal(settled)
}

// Propose returns a proposed state with the configured value of every argument that is not computed.
func (o Object) Propose(config, proposed cty.Value) cty.Value {
	if !config.IsKnown() || !proposed.IsKnown() {
		return proposed
	}
	attributes := proposed.AsValueMap()
	for name, f := range o {
		switch said := config.GetAttr(name); {
		case f.spec.Computed, f.spec.WriteOnlyFor != "":
		case f.spec.Kind != KindBlock || f.spec.Set || !said.IsKnown() || said.IsNull() || said.LengthInt() == 0:
			attributes[name] = said
		default:
			items := attributes[name].AsValueSlice()
			for i, block := range said.AsValueSlice() {
				items[i] = f.spec.Fields.Propose(block, items[i])
			}
			attributes[name] = cty.ListVal(items)
		}
	}
	return cty.ObjectVal(attributes)
}

// settleKeys plans labels or annotations, of which those that stay keep their spelling.
func (f Field) settleKeys(name string, prior, config cty.Value, record *applied.Record) cty.Value {
	have, want := Object{name: f}.AsWritten(prior).StringMap(name), Object{name: f}.AsWritten(config).StringMap(name)
	for key, value := range want {
		if stored, has := have[key]; has && f.equalScalars(stored, value) {
			want[key] = stored
		}
	}
	return stringMap(record.PlanKeys(name, have, want))
}

func (f Field) settleBlocks(prior, config, proposed cty.Value) cty.Value {
	have, want := blocks(f.value(prior)), blocks(f.value(config))
	if len(have) == 0 || len(want) == 0 || !proposed.IsKnown() || proposed.IsNull() || proposed.LengthInt() != len(want) {
		return proposed
	}
	if !f.spec.Computed && len(want) == 1 && f.spec.Fields.emptiesComputed(want[0]) {
		// The SDK plans no change for a computed string set to "", so plan the block's removal.
		return cty.ListValEmpty(proposed.Type().ElementType())
	}
	if f.spec.Shape == ShapeKeyed && len(have) == len(want) && !config.IsWhollyKnown() && !slices.EqualFunc(have, want, f.sameKey) {
		// Their order will be the state's if nothing turns out to change, and Terraform holds the plan at apply to this one.
		return cty.UnknownVal(proposed.Type())
	}
	priors, configs, settled := prior.AsValueSlice(), config.AsValueSlice(), proposed.AsValueSlice()
	for i, block := range want {
		if j := f.counterpartIndex(have, block, i); j >= 0 {
			settled[i] = f.spec.Fields.Settle(priors[j], configs[i], settled[i], &applied.Record{})
		}
	}
	return cty.ListVal(settled)
}

// emptiesComputed reports whether a block holds nothing but computed strings that are set to "".
func (o Object) emptiesComputed(block Values) bool {
	for name, f := range o {
		if !f.spec.Computed || block[name] != "" {
			return false
		}
	}
	return true
}

func stringMap(entries map[string]string) cty.Value {
	if len(entries) == 0 {
		return cty.MapValEmpty(cty.String)
	}
	values := make(map[string]cty.Value, len(entries))
	for key, value := range entries {
		values[key] = cty.StringVal(value)
	}
	return cty.MapVal(values)
}

// FillNulls completes a stored state, in which an imported or a newly added
// attribute is null: the SDK would plan its default, or "known after apply",
// as a change. It reports whether it changed anything.
func (o Object) FillNulls(state Values) (changed bool) {
	for name, f := range o {
		switch {
		case state[name] == nil && f.spec.Default != nil:
			state[name], changed = f.spec.Default, true
		case state[name] == nil && f.spec.Computed && f.spec.Kind >= KindList:
			state[name], changed = f.zero(), true
		case f.spec.Kind == KindBlock:
			for _, block := range state.Objects(name) {
				changed = f.spec.Fields.FillNulls(block) || changed
			}
		}
	}
	return changed
}

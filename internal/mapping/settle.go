package mapping

import (
	"maps"
	"slices"

	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared/wire"
)

// Settle returns Terraform's proposed state with the prior value put back wherever the
// configuration only spells it another way. Unknown values are never touched.
func (o Object) Settle(prior, config, proposed Raw, record *applied.Record) Raw {
	if prior == nil || proposed == nil {
		return proposed
	}
	have, want := o.Values(prior), o.Values(config)
	settled := maps.Clone(proposed)
	for name, f := range o {
		holdsOthersKeys := f.Metadata && f.Computed
		removesOwnKeys := holdsOthersKeys && want[name] == nil && record.Has(name)
		switch {
		case f.satisfied(name, have, want) && !removesOwnKeys:
			settled[name] = prior[name]
		case holdsOthersKeys && Known(config[name]):
			settled[name] = f.settleKeys(name, prior, config, record)
		case f.Kind == KindBlock && !f.Set:
			settled[name] = f.settleBlocks(prior[name], config[name], settled[name])
		}
	}
	return settled
}

// Propose returns what Terraform would propose for a schema with these fields' own flags: the configuration, with the
// prior value of each computed field that it omits. A complete proposal also has the defaults, and in a create its
// computed fields are unknown.
func (o Object) Propose(prior, config Raw, complete bool) Raw {
	proposed := maps.Clone(config)
	for name, f := range o {
		switch configured := config[name]; {
		case f.WriteOnly:
			proposed[name] = nil
		case configured == nil && f.Computed && prior == nil && complete:
			proposed[name] = Unknown{}
		case configured == nil && f.Computed:
			proposed[name] = prior[name]
		case configured == nil && complete:
			proposed[name] = f.Default
		case f.Kind == KindBlock && (!f.Set || complete) && len(wire.AsList(configured)) > 0:
			items, priors := slices.Clone(wire.AsList(configured)), blocks(prior[name])
			for i, item := range items {
				if block := AsRaw(item); block != nil {
					before := f.Counterpart(priors, Values(block), i)
					items[i] = map[string]any(f.Fields.Propose(Raw(before), block, complete))
				}
			}
			proposed[name] = items
		}
	}
	return proposed
}

// settleKeys plans labels or annotations. A value that does not change keeps the state's spelling.
func (f Field) settleKeys(name string, prior, config Raw, record *applied.Record) map[string]any {
	have, want := Object{name: f}.AsWritten(prior).StringMap(name), Object{name: f}.AsWritten(config).StringMap(name)
	for key, value := range want {
		if stored, has := have[key]; has && f.equalScalars(stored, value) {
			want[key] = stored
		}
	}
	return Values{name: record.PlanKeys(name, have, want)}.Clone().Object(name)
}

func (f Field) settleBlocks(prior, config, proposed any) any {
	have, want := blocks(f.value(prior)), blocks(f.value(config))
	if len(have) == 0 || len(want) == 0 || len(wire.AsList(proposed)) != len(want) {
		return proposed
	}
	if !f.Computed && len(want) == 1 && f.Fields.emptiesComputed(want[0]) {
		// The SDK plans no change for a computed string set to "", so plan the block's removal.
		return []any{}
	}
	if f.Shape == ShapeKeyed && len(have) == len(want) && !Known(config) && !slices.EqualFunc(have, want, f.sameKey) {
		// If nothing turns out to change, the plan at apply has the state's order. That plan must agree with this one.
		return Unknown{}
	}
	priors, configs, settled := rawBlocks(prior), rawBlocks(config), rawBlocks(proposed)
	for i, block := range want {
		if j := f.counterpartIndex(have, block, i); j >= 0 {
			settled[i] = f.Fields.Settle(priors[j], configs[i], settled[i], &applied.Record{})
		}
	}
	return asList(settled)
}

// emptiesComputed reports whether a block holds nothing but computed strings that are set to "".
// A computed list that is omitted beside them does not count.
func (o Object) emptiesComputed(block Values) bool {
	for name, f := range o {
		omittedList := f.Kind == KindList && wire.IsZero(block[name])
		if !f.Computed || block[name] != "" && !omittedList {
			return false
		}
	}
	return true
}

// KeepForEmptyText plans the prior value for each computed string that is planned as "", as the SDK's differ does.
// Modules pass "" for "no opinion". It changes the plan.
func (o Object) KeepForEmptyText(prior, plan Raw) {
	for name, f := range o {
		if f.Computed && plan[name] == "" && prior[name] != nil {
			plan[name] = prior[name]
		}
		if f.Kind != KindBlock || f.Set {
			continue
		}
		priors := blocks(prior[name])
		for i, block := range rawBlocks(plan[name]) {
			f.Fields.KeepForEmptyText(Raw(f.Counterpart(priors, Values(block), i)), block)
		}
	}
}

// FillNulls completes a stored state, in which an imported or a newly added attribute is null. The SDK would otherwise
// plan the attribute's default, or "known after apply", as a change. FillNulls reports whether it changed the state.
func (o Object) FillNulls(state Raw) (changed bool) {
	for name, f := range o {
		switch {
		case f.AsObject:
			// The stored state has an object here, where the rest of this package expects a list.
		case state[name] == nil && f.Default != nil && f.Kind != KindBlock:
			state[name], changed = f.Default, true
		case state[name] == nil && f.Computed && f.Kind >= KindList:
			state[name], changed = f.zero(), true
		case f.Kind == KindBlock:
			for _, block := range rawBlocks(state[name]) {
				changed = block != nil && f.Fields.FillNulls(block) || changed
			}
		}
	}
	return changed
}

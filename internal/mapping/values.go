package mapping

import (
	"strconv"

	"terraform-provider-rancher2/shared/wire"
)

// Values gives each value of a state, a plan or a configuration its field's type, and tidies its strings.
func (o Object) Values(raw Raw) Values { return o.values(raw, Form.Tidied) }

// AsWritten is Values with every string as it stands.
func (o Object) AsWritten(raw Raw) Values {
	return o.values(raw, func(_ Form, text string) string { return text })
}

func (o Object) values(raw Raw, spell func(Form, string) string) Values {
	values := make(Values, len(o))
	if raw == nil {
		return values
	}
	for name, f := range o {
		values[name] = f.convert(raw[name], spell)
	}
	return values
}

func (f Field) value(raw any) any { return f.convert(raw, Form.Tidied) }

func (f Field) convert(raw any, spell func(Form, string) string) any {
	if raw == nil || raw == (Unknown{}) {
		return raw
	}
	switch f.Kind {
	case KindString:
		return spell(f.Form, wire.AsString(raw))
	case KindList:
		list, element := []any{}, f.element()
		for _, item := range wire.AsList(raw) {
			if item == nil {
				item = element.zero()
			}
			list = append(list, element.convert(item, spell))
		}
		return list
	case KindMap:
		entries, element := map[string]any{}, f.element()
		for key, item := range wire.AsObject(raw) {
			if item != nil {
				entries[key] = element.convert(item, spell)
			}
		}
		return entries
	case KindBlock:
		list := []any{}
		for _, item := range wire.AsList(raw) {
			if item == (Unknown{}) {
				return item
			}
			list = append(list, map[string]any(f.Fields.values(AsRaw(item), spell)))
		}
		return list
	case KindInt:
		if n, whole := raw.(int); whole {
			return n
		}
		return int(asFloat(raw))
	default:
		return f.coerce(raw, nil)
	}
}

func asFloat(value any) float64 {
	n, _ := strconv.ParseFloat(wire.AsString(value), 64)
	return n
}

// Planned returns the values to apply, with nil for whatever the user left to Rancher. Only the configuration shows
// which values those are: the SDK's plan cannot tell unset from zero, and fills computed fields from the state.
func (o Object) Planned(plan, config Raw) Values {
	values := o.Values(plan)
	o.dropOmitted(values, o.Values(config))
	return values
}

func (o Object) dropOmitted(plan, config Values) {
	for name, f := range o {
		value, configured := plan[name], config[name]
		omitted := configured == nil || f.Kind == KindBlock && wire.IsZero(configured)
		switch {
		case f.WriteOnly:
			plan[name] = configured
		case value == Unknown{}:
			plan[name] = nil
		case f.Metadata:
			// The plan counts even if the configuration omits them, since it may remove keys that an apply set.
		case omitted && f.HasPlanModifier && value != nil && (f.Kind != KindBlock || f.AsObject):
			// The modifier chose the value.
		case omitted && f.Computed:
			plan[name] = nil
		case omitted && wire.IsZero(value) && wire.IsZero(f.Default) && f.Default != false:
			// A field whose default is not zero keeps a planned zero, which can only come from ignore_changes.
			plan[name] = nil
		case value == nil && f.Kind != KindBlock && wire.IsZero(configured):
			plan[name] = configured
		case f.Kind == KindBlock:
			configuredBlocks := blocks(configured)
			for i, block := range blocks(value) {
				if counterpart := f.Counterpart(configuredBlocks, block, i); counterpart != nil {
					f.Fields.dropOmitted(block, counterpart)
				}
			}
		}
	}
}

// Counterpart finds, among other blocks, the one that pairs with this block: by key, or else by position.
func (f Field) Counterpart(others []Values, block Values, position int) Values {
	if i := f.counterpartIndex(others, block, position); i >= 0 {
		return others[i]
	}
	return nil
}

func (f Field) counterpartIndex(others []Values, block Values, position int) int {
	key := f.Key
	if position < len(others) && (key == "" || f.sameKey(others[position], block)) {
		return position
	}
	for i, other := range others {
		if key != "" && f.sameKey(other, block) {
			return i
		}
	}
	return -1
}

func (f Field) sameKey(a, b Values) bool {
	key := f.Key
	return a[key] == b[key] || f.Fields[key].equalScalars(a[key], b[key])
}

// Blank returns the values of an object about which nothing is known yet: each field's default, or its zero.
func (o Object) Blank() Values {
	values := Values{}
	for name, f := range o {
		// These stay null. OpenTofu would generate an empty string for them, which the SDK takes for a conflict.
		hasWriteOnlyForm := f.RequiredUnlessWriteOnly || f.Hidden && o[name+writeOnlySuffix].WriteOnly
		if o.ofWriteOnly(name) || hasWriteOnlyForm || f.Kind == KindString && len(f.ConflictsWith) > 0 {
			continue
		}
		values[name] = f.Default
		if f.Default == nil {
			values[name] = f.zero()
		}
	}
	return values
}

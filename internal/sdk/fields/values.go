package fields

import (
	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-rancher2/shared"
)

// Unknown stands in Values for what is known only at apply. It equals nothing.
type Unknown struct{}

// Values converts a state, a plan or a configuration, and tidies its strings.
func (o Object) Values(object cty.Value) Values { return o.values(object, Spec.tidy) }

// AsWritten is Values with every string as it stands.
func (o Object) AsWritten(object cty.Value) Values {
	return o.values(object, func(_ Spec, text string) string { return text })
}

func (o Object) values(object cty.Value, form func(Spec, string) string) Values {
	values := make(Values, len(o))
	if object == cty.NilVal || object.IsNull() || !object.IsKnown() {
		return values
	}
	for name, f := range o {
		values[name] = f.convert(object.GetAttr(name), form)
	}
	return values
}

func (f Field) value(v cty.Value) any { return f.convert(v, Spec.tidy) }

func (f Field) convert(v cty.Value, form func(Spec, string) string) any {
	text := func(v cty.Value) any {
		switch {
		case !v.IsKnown():
			return Unknown{}
		case v.IsNull():
			return ""
		}
		return form(f.spec, v.AsString())
	}
	switch {
	case !v.IsKnown():
		return Unknown{}
	case v.IsNull():
		return nil
	}
	switch f.spec.Kind {
	case KindInt:
		n, _ := v.AsBigFloat().Int64()
		return int(n)
	case KindFloat:
		n, _ := v.AsBigFloat().Float64()
		return n
	case KindBool:
		return v.True()
	case KindList:
		list := []any{}
		for _, item := range v.AsValueSlice() {
			list = append(list, text(item))
		}
		return list
	case KindMap:
		entries := map[string]any{}
		for key, item := range v.AsValueMap() {
			if !item.IsNull() {
				entries[key] = text(item)
			}
		}
		return entries
	case KindBlock:
		list := []any{}
		for _, item := range v.AsValueSlice() {
			if !item.IsKnown() {
				return Unknown{}
			}
			list = append(list, map[string]any(f.spec.Fields.values(item, form)))
		}
		return list
	default:
		return text(v)
	}
}

// Planned returns the values to apply. The SDK's plan cannot tell unset from
// zero, and fills computed fields from the state by position; the
// configuration can, so whatever the user left to Rancher is nil here.
func (o Object) Planned(plan, config cty.Value) Values {
	values := o.Values(plan)
	o.dropUnsaid(values, o.Values(config))
	return values
}

func (o Object) dropUnsaid(plan, config Values) {
	for name, f := range o {
		value, said := plan[name], config[name]
		unsaid := said == nil || f.spec.Kind == KindBlock && shared.IsZero(said)
		switch {
		case f.spec.WriteOnlyFor != "":
			plan[name] = said
		case value == Unknown{}:
			plan[name] = nil
		case f.spec.Metadata:
			// Omitting them may have planned some away.
		case unsaid && f.spec.Computed:
			plan[name] = nil
		case unsaid && shared.IsZero(value) && shared.IsZero(f.spec.Default) && f.spec.Default != false:
			// Against a default that is not zero, a zero is one that ignore_changes kept.
			plan[name] = nil
		case value == nil && f.spec.Kind != KindBlock && shared.IsZero(said):
			plan[name] = said
		case f.spec.Kind == KindBlock:
			configured := blocks(said)
			for i, block := range blocks(value) {
				if counterpart := f.counterpart(configured, block, i); counterpart != nil {
					f.spec.Fields.dropUnsaid(block, counterpart)
				}
			}
		}
	}
}

// blocks returns the elements of a block's value.
func blocks(value any) []Values {
	list := shared.AsList(value)
	out := make([]Values, len(list))
	for i, item := range list {
		out[i] = shared.AsObject(item)
	}
	return out
}

// counterpart finds among others the block that stands for this one: by key, or else by position.
func (f Field) counterpart(others []Values, block Values, position int) Values {
	if i := f.counterpartIndex(others, block, position); i >= 0 {
		return others[i]
	}
	return nil
}

func (f Field) counterpartIndex(others []Values, block Values, position int) int {
	key := f.spec.Key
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
	key := f.spec.Key
	return a[key] == b[key] || f.spec.Fields[key].equalScalars(a[key], b[key])
}

// zero is the field's value when there is none.
func (f Field) zero() any {
	switch f.spec.Kind {
	case KindInt:
		return 0
	case KindFloat:
		return 0.0
	case KindBool:
		return false
	case KindList, KindBlock:
		return []any{}
	case KindMap:
		return map[string]any{}
	default:
		return ""
	}
}

// Blank returns the values of an object about which nothing is known yet: each field's default, or its zero.
func (o Object) Blank() Values {
	values := Values{}
	for name, f := range o {
		// OpenTofu generates an empty string as it stands, and the SDK takes that for a conflict.
		if f.ofWriteOnly() || f.spec.NeededToCreate || f.spec.Kind == KindString && len(f.spec.ConflictsWith) > 0 {
			continue
		}
		if values[name] = f.spec.Default; f.spec.Default == nil {
			values[name] = f.zero()
		}
	}
	return values
}

// Secrets returns every string that a sensitive field holds.
func (o Object) Secrets(values Values) []string {
	var secrets []string
	for name, f := range o {
		switch {
		case f.spec.Kind == KindBlock:
			for _, block := range blocks(values[name]) {
				secrets = append(secrets, f.spec.Fields.Secrets(block)...)
			}
		case f.spec.WriteOnlyFor != "":
			secrets = append(append(secrets, texts(values[name])...), innerSecrets(values[name])...)
		case f.spec.Sensitive:
			secrets = append(secrets, texts(values[name])...)
		}
	}
	return secrets
}

// texts returns a string, or the strings of a list or a map.
func texts(value any) []string {
	var out []string
	add := func(v any) {
		if s, ok := v.(string); ok {
			out = append(out, s)
		}
	}
	add(value)
	for _, item := range shared.AsList(value) {
		add(item)
	}
	for _, item := range shared.AsObject(value) {
		add(item)
	}
	return out
}

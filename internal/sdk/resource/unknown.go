package resource

import "github.com/hashicorp/go-cty/cty"

// asBefore replaces each unknown value with the one that the state has in its place, or with null.
func asBefore(value, prior cty.Value) cty.Value {
	guess, _ := cty.Transform(value, func(path cty.Path, part cty.Value) (cty.Value, error) {
		if part.IsKnown() {
			return part, nil
		}
		if before, err := path.Apply(prior); err == nil {
			return before, nil
		}
		return cty.NullVal(part.Type()), nil
	})
	return guess
}

// inCommon returns a plan that is unknown wherever another, which may follow it, says something else.
func inCommon(plan, other cty.Value) cty.Value {
	switch ty := plan.Type(); {
	case !plan.IsKnown(), plan.RawEquals(other):
		return plan
	case plan.IsNull(), other.IsNull(), !other.IsKnown():
	case ty.IsObjectType():
		attributes := plan.AsValueMap()
		for name, value := range attributes {
			attributes[name] = inCommon(value, other.GetAttr(name))
		}
		return cty.ObjectVal(attributes)
	case ty.IsListType() && plan.LengthInt() == other.LengthInt():
		items := plan.AsValueSlice()
		for i, item := range other.AsValueSlice() {
			items[i] = inCommon(items[i], item)
		}
		return cty.ListVal(items)
	}
	return cty.UnknownVal(plan.Type())
}

// planUnknown puts back the unknown values that the SDK loses. In a block it reads an unknown boolean
// or number as zero, and plans no change if the state has that. An unknown set it takes for an omitted one.
func (def Definition) planUnknown(planned, proposed cty.Value) cty.Value {
	if proposed.IsWhollyKnown() {
		return planned
	}
	lost := false
	planned, _ = cty.Transform(planned, func(path cty.Path, value cty.Value) (cty.Value, error) {
		// A path into a set, or into a block that only the plan has, leads nowhere.
		if asked, err := path.Apply(proposed); err == nil && !asked.IsKnown() && value.IsKnown() {
			lost = true
			return cty.UnknownVal(value.Type()), nil
		}
		return value, nil
	})
	if lost {
		return def.Fields.WithVolatileUnknown(planned)
	}
	return planned
}

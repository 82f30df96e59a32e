package fields

import (
	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-rancher2/shared"
)

// Generated mends a configuration that is generated from a state, in which a zero
// stands for "unset" and for a value alike, so that it is valid and plans no change.
func (o Object) Generated(state, config cty.Value) cty.Value {
	if state.IsNull() || config.IsNull() {
		return config
	}
	mended := config.AsValueMap()
	for name, f := range o {
		stored, generated := state.GetAttr(name), mended[name]
		switch value := f.value(stored); {
		case !f.settable():
			// The SDK would write out a computed block.
			mended[name] = cty.NullVal(generated.Type())
		case value == nil:
		case f.spec.Kind == KindBlock && len(shared.AsList(value)) > 0:
			if !f.spec.Set && !generated.IsNull() {
				priors, all := stored.AsValueSlice(), generated.AsValueSlice()
				for i := range all {
					all[i] = f.spec.Fields.Generated(priors[i], all[i])
				}
				mended[name] = cty.ListVal(all)
			}
		case !shared.IsZero(value), f.spec.Required:
		case !shared.IsZero(f.spec.Default):
			// Left out, it would be the default.
			mended[name] = stored
		case f.spec.Kind == KindString, f.spec.Kind >= KindList, f.validate(value) != nil:
			mended[name] = cty.NullVal(generated.Type())
		}
	}
	return cty.ObjectVal(mended)
}

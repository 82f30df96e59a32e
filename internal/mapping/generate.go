package mapping

import (
	"maps"

	"terraform-provider-rancher2/shared/wire"
)

// Generated corrects a configuration that was generated from a state, so that it is valid and plans no change.
// In a state, a zero can mean "unset" or be a real value.
func (o Object) Generated(state, config Raw) Raw {
	if state == nil || config == nil {
		return config
	}
	mended := maps.Clone(config)
	for name, f := range o {
		value := f.value(state[name])
		switch {
		case !f.Settable():
			// The SDK would write out a computed block.
			mended[name] = nil
		case value == nil:
		case f.Kind == KindBlock && len(wire.AsList(value)) > 0:
			if priors, all := rawBlocks(state[name]), rawBlocks(config[name]); !f.Set && len(all) > 0 {
				for i := range all {
					all[i] = f.Fields.Generated(priors[i], all[i])
				}
				mended[name] = asList(all)
			}
		case !wire.IsZero(value), f.Required, f.RequiredUnlessWriteOnly && !f.Sensitive:
		case !wire.IsZero(f.Default):
			// If this zero were left out, the default would take its place.
			mended[name] = state[name]
		case f.Kind == KindString, f.Kind >= KindList, f.validate(value) != nil:
			mended[name] = nil
		}
	}
	return mended
}

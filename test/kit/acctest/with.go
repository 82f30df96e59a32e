package acctest

import (
	"terraform-provider-rancher2/shared/wire"
)

// With returns a copy of a configuration with more arguments, given as dotted path and value in turn.
func With(config Values, pairs ...any) Values {
	config = config.Clone()
	for i := 0; i < len(pairs); i += 2 {
		config.Set(wire.AsString(pairs[i]), pairs[i+1])
	}
	return config
}

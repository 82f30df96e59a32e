package fw

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// sameTrimmed is how the v3 API compares: it trims every string that it is sent.
func sameTrimmed(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// keepSpace gives what was read from the v3 API the space around it that the state has.
func keepSpace(read, prior tftypes.Value) tftypes.Value {
	kept, _ := tftypes.Transform(read, func(at *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
		found, _, _ := tftypes.WalkAttributePath(prior, at) // What is new has no earlier spelling.
		var now, was string
		if before, had := found.(tftypes.Value); had && !value.IsNull() && !before.IsNull() && value.As(&now) == nil && before.As(&was) == nil && sameTrimmed(now, was) {
			return before, nil
		}
		return value, nil
	})
	return kept
}

package check

import (
	"fmt"
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

// Quantity is a Kubernetes quantity, such as "500m" or "2Gi".
func Quantity(value string) error {
	switch {
	case wire.IsQuantity(value):
		return nil
	case wire.IsQuantity(strings.Join(strings.Fields(value), "")):
		return fmt.Errorf("is %q, and a quantity holds no space or line break: remove the white space", value)
	}
	return fmt.Errorf("must be a Kubernetes quantity such as \"10\", \"500m\", \"2G\" or \"512Mi\" (letter case "+
		"counts, and no unit ends in B), not %q", value)
}

// SameQuantity reports whether two Kubernetes quantities are the same amount, as "0.8" and "800m" are.
func SameQuantity(a, b string) bool {
	x, y := wire.Amount(a), wire.Amount(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}

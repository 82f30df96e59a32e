package check

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

var quantity = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$`)

// Quantity is a Kubernetes quantity, such as "500m" or "2Gi".
func Quantity(value string) error {
	switch {
	case quantity.MatchString(value):
		return nil
	case quantity.MatchString(strings.Join(strings.Fields(value), "")):
		return fmt.Errorf("is %q, and a quantity holds no space or line break: remove it", value)
	}
	return fmt.Errorf("must be a Kubernetes quantity such as \"10\", \"500m\", \"2G\" or \"512Mi\" (letter case counts, and no unit ends in B), not %q", value)
}

// longestQuantity keeps a huge exponent or number from being worked out.
const longestQuantity = 32

// SameQuantity reports whether two Kubernetes quantities are the same amount, as "0.8" and "800m" are.
func SameQuantity(a, b string) bool {
	x, y := amount(a), amount(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}

func amount(text string) *big.Rat {
	parts := quantity.FindStringSubmatch(text)
	if parts == nil || len(text) > longestQuantity || len(parts[2]) > len("e+99") {
		return nil
	}
	number, unit, factor := strings.TrimSuffix(text, parts[2]), parts[2], int64(1)
	if exponent, decimal := map[string]string{"n": "e-9", "u": "e-6", "m": "e-3", "k": "e3", "M": "e6", "G": "e9", "T": "e12", "P": "e15", "E": "e18"}[unit]; decimal {
		unit = exponent
	} else if strings.HasSuffix(unit, "i") {
		unit, factor = "", 1<<(10*(strings.IndexByte("KMGTPE", unit[0])+1))
	}
	value, ok := new(big.Rat).SetString(number + unit)
	if !ok {
		return nil
	}
	return value.Mul(value, big.NewRat(factor, 1))
}

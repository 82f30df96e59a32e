package shared

import (
	"math/big"
	"regexp"
	"strings"
)

var quantityForm = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$`)

// longestQuantity keeps a huge exponent or number from being worked out.
const longestQuantity = 32

// IsQuantity reports whether a text has the form of a Kubernetes quantity.
func IsQuantity(text string) bool { return quantityForm.MatchString(text) }

// Amount is the value of a Kubernetes quantity, or nil.
func Amount(text string) *big.Rat {
	parts := quantityForm.FindStringSubmatch(text)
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

package wire

import (
	"math/big"
	"regexp"

	"k8s.io/apimachinery/pkg/api/resource"
)

// longestQuantity bounds the text that is parsed.
const longestQuantity = 32

// unparsable matches what apimachinery must not be given. It reads a unit with no number as 0,
// and takes minutes over a huge exponent.
var unparsable = regexp.MustCompile(`^[+-]?\.?([^\d.+-]|$)|[eE][+-]?\d{3}`)

// IsQuantity reports whether a text is a Kubernetes quantity, such as "500m" or "2Gi".
func IsQuantity(text string) bool { return Amount(text) != nil }

// Amount returns the value of a Kubernetes quantity, or nil for any other text.
func Amount(text string) *big.Rat {
	if len(text) > longestQuantity || unparsable.MatchString(text) {
		return nil
	}
	quantity, err := resource.ParseQuantity(text)
	if err != nil {
		return nil
	}
	amount, _ := new(big.Rat).SetString(quantity.AsDec().String())
	return amount
}

package check

import (
	"fmt"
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
		return fmt.Errorf("is %q, and a quantity holds no space or line break: remove it, or use trimspace()", value)
	}
	return fmt.Errorf("must be a Kubernetes quantity such as \"10\", \"500m\", \"2G\" or \"512Mi\" (letter case counts, and no unit ends in B), not %q", value)
}

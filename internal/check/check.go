// Package check holds the plan-time rules for strings whose form is known. Both halves use them, so a port keeps its
// validation. A rule refuses nothing that Rancher accepts.
package check

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Rule checks a string that is not empty. Its error continues a sentence that starts with the attribute's name, and
// says how to correct the value. The error never quotes a value that could be a secret.
type Rule func(value string) error

// All returns the error of the first rule that fails. An empty string means "unset", and passes.
func All(value string, rules ...Rule) error {
	if value == "" {
		return nil
	}
	for _, rule := range rules {
		if err := rule(value); err != nil {
			return err
		}
	}
	return nil
}

// OneOf allows a fixed set of values, in any letter case.
func OneOf(allowed []string) Rule {
	return func(value string) error {
		if slices.ContainsFunc(allowed, func(a string) bool { return strings.EqualFold(a, value) }) {
			return nil
		}
		return fmt.Errorf("must be one of %s, not %q", strings.Join(allowed, ", "), value)
	}
}

// Between bounds a whole number. An upper bound of math.MaxInt32 means that there is none.
func Between(n, least, most int) error {
	switch {
	case most >= math.MaxInt32 && n < least:
		return fmt.Errorf("must be at least %d, not %d", least, n)
	case most < math.MaxInt32 && (n < least || n > most):
		return fmt.Errorf("must be from %d to %d, not %d", least, most, n)
	}
	return nil
}

package check

import (
	"fmt"
	"regexp"
)

var numberOrPercent = regexp.MustCompile(`^\d+%?$`)

// NumberOrPercent is a count of nodes or pods, or a share of them.
func NumberOrPercent(value string) error {
	if !numberOrPercent.MatchString(value) {
		return fmt.Errorf(`must be a whole number or a percentage, such as "2" or "10%%", not %q`, value)
	}
	return nil
}

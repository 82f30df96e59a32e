package check

import (
	"fmt"

	jsonpath "github.com/rancher/jsonpath/pkg"
)

// JSONPath is a path as Rancher's audit log reads it.
func JSONPath(value string) error {
	if _, err := jsonpath.Parse(value); err != nil {
		return fmt.Errorf("must be a JSONPath such as \"$..password\", not %q: %w", value, err)
	}
	return nil
}

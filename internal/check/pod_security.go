package check

import (
	"fmt"
	"regexp"
)

var standardVersionForm = regexp.MustCompile(`^(latest|v1\.(0|[1-9]\d*))$`)

// StandardVersion is the version of a pod security standard.
func StandardVersion(value string) error {
	if !standardVersionForm.MatchString(value) {
		return fmt.Errorf("must be \"latest\" or a Kubernetes minor version such as \"v1.34\", not %q", value)
	}
	return nil
}

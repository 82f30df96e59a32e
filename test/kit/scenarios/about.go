package scenarios

import (
	"slices"
	"strings"
	"testing"
)

// About returns the scenarios that exercise a resource type itself, and do not
// only need one: it makes up more than a third of their resources, and every step converges.
func About(t testing.TB, typeName string) []Scenario {
	t.Helper()
	return slices.DeleteFunc(All(t), func(s Scenario) bool {
		own, all := 0, 0
		for _, step := range s.Steps(t) {
			own += strings.Count(step.Config, `resource "`+typeName+`"`)
			all += strings.Count(step.Config, `resource "`)
		}
		return own == 0 || 3*own <= all || len(s.Fails)+len(s.Unsettled) > 0
	})
}

package twins_test

import (
	"slices"
	"testing"

	"terraform-provider-rancher2/framework"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/twins"
)

// Both twins run the same mapper and the same life cycle. Given the same fields and behaviour, they can only do the same.
func TestDescriptionsAgree(t *testing.T) {
	t.Parallel()
	ports, err := framework.Types(t.Context())
	acctest.Must(t, err)
	among := func(ports []lifecycle.Type) func(*testing.T, lifecycle.Type) {
		return func(t *testing.T, twin lifecycle.Type) {
			port := ports[slices.IndexFunc(ports, func(port lifecycle.Type) bool { return port.Name == twin.Name })]
			acctest.Equal(t, "the timeouts", port.Timeouts, twin.Timeouts)
			acctest.Equal(t, "the filters", port.FindBy, twin.FindBy)
			acctest.Equal(t, "the behaviour", twins.MembersSet(port.Behaviour), twins.MembersSet(twin.Behaviour))
			ours, theirs := twins.Options(port.Fields), twins.Options(twin.Fields)
			acctest.Equal(t, "the fields", sortedKeys(ours), sortedKeys(theirs))
			for path := range theirs {
				acctest.Equal(t, path, ours[path], theirs[path])
			}
		}
	}
	eachPort(t, among(ports.Resources))
	eachPortedLookup(t, among(ports.DataSources))
}

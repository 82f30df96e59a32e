package acctest

import (
	"errors"
	"fmt"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/access"
)

// NeedsFeature leaves a test out on a real Rancher that has a feature off. Turning one on may restart Rancher.
func (r *Rancher) NeedsFeature(name string) {
	r.t.Helper()
	if r.Server != nil {
		return
	}
	feature, err := access.Features(r.Admin()).Get(r.t.Context(), name)
	if !errors.Is(err, shared.ErrGone) {
		Must(r.t, err)
	}
	if !feature.Bool("value") {
		LeaveOut(r.t, fmt.Sprintf("it needs the feature %q on", name))
	}
}

package acctest

import "fmt"

// NeedsFeature leaves a test out on a real Rancher that has a feature off. Turning one on may restart Rancher.
func (r *Rancher) NeedsFeature(name string) {
	r.t.Helper()
	if r.Server != nil {
		return
	}
	feature, err := r.Admin().Features().Get(r.t.Context(), name)
	if err != nil || !feature.Bool("value") {
		LeaveOut(r.t, fmt.Sprintf("it needs the feature %q on", name))
	}
}

package acctest

import "terraform-provider-rancher2/shared/identity"

// NeedsVersion leaves the test out on a real Rancher that is older than a version, such as "2.15".
func (r *Rancher) NeedsVersion(version string) {
	r.t.Helper()
	if Real() && identity.RequireVersion(r.t.Context(), r.Admin(), "this test", version) != nil {
		LeaveOut(r.t, "it needs Rancher "+version+" or later")
	}
}

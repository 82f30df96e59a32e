package acctest

import (
	"errors"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
)

// DeleteNamespaceAfterTest cleans up, on a real Rancher, a namespace that Helm or Fleet makes and no resource owns.
// It starts the deletion, and does not wait for the end.
func (r *Rancher) DeleteNamespaceAfterTest(clusterID, name string) {
	if !Real() {
		return
	}
	r.t.Cleanup(func() {
		ctx := rest.WithWaitTimeout(withoutCancel(r.t), time.Second)
		if err := r.Admin().Kubernetes(clusterID, "namespaces").Delete(ctx, name); !errors.Is(err, shared.ErrTimeout) {
			Must(r.t, err)
		}
	})
}

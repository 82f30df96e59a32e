package acctest

import "terraform-provider-rancher2/shared/wire"

const importedVariable = "RANCHER_TESTACC_IMPORTED_CLUSTER"

// ImportedCluster returns the id of an imported RKE2 or K3s cluster, which a test may stop and restore.
// The stand-in makes a new cluster for each call.
func (r *Rancher) ImportedCluster() string {
	r.t.Helper()
	if r.Server == nil {
		r.NeedsVersion("2.15")
		return r.Needs(importedVariable, "the id of an imported RKE2 or K3s cluster that may be restored")
	}
	cluster, err := r.Admin().ClusterRecords().Create(r.t.Context(), wire.Object{"name": Name("imported")})
	Must(r.t, err)
	r.Settle()
	r.ConnectCluster(cluster.String("id"), "rke2")
	r.Settle()
	return cluster.String("id")
}

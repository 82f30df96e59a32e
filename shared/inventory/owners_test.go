package inventory

import (
	"testing"

	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/wire"
)

// The objects are cut down from those of a real Rancher 2.15.
func TestWhatBelongsToTheSystem(t *testing.T) {
	t.Parallel()
	const ours = `"managedFields": [{"manager": "terraform-provider-rancher2", "operation": "Apply", "fieldsV1": {"f:data": {}}}]`
	for _, c := range []struct {
		id, object string
		want       bool
	}{
		{"local/GlobalRole.management.cattle.io/admin", `{"builtin": true}`, true},
		{"local/GlobalRole.management.cattle.io/gr-abcde", `{}`, false},
		{"local/NodeDriver.management.cattle.io/azure", `{"spec": {"builtin": true}}`, true},
		{"local/Setting.management.cattle.io/agent-image", `{}`, true},
		{"local/Role.rbac.authorization.k8s.io/c-b8xm7-p-6ffs7/project-owner", `{}`, true},
		{"c-b8xm7/ConfigMap/user-board/settings", `{}`, false},
		{"c-b8xm7/ConfigMap/kube-system/coredns", `{}`, true},
		{"c-b8xm7/ConfigMap/kube-system/coredns-custom", `{"metadata": {` + ours + `}}`, false},
		{"c-b8xm7/Service/default/kubernetes", `{"metadata": {"managedFields": [{"manager": "kube-apiserver"}]}}`, true},
		{"c-b8xm7/Deployment.apps/shop/web", `{"metadata": {"managedFields": [{"manager": "agent"}, {"manager": "kube-controller-manager"}]}}`, false},
		{"c-b8xm7/Deployment.apps/shop/web", `{"metadata": {"managedFields": [{"manager": "kube-controller-manager", "subresource": "status"}]}}`, false},
	} {
		id, _ := manifests.ParseID(c.id)
		var object wire.Object
		if err := object.UnmarshalJSON([]byte(c.object)); err != nil {
			t.Fatal(err)
		}
		if got := belongsToTheSystem(id, object); got != c.want {
			t.Errorf("whether %s, %s, belongs to the system is %t", c.id, c.object, got)
		}
	}
}

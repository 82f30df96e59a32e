package workloads

import (
	"context"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// watchOperation follows a Helm operation through Kubernetes' own API, until Helm exits or the watch ends.
// It returns the last state of the operation that it saw, or nil.
func (a AppStore) watchOperation(ctx context.Context, id string) (wire.Object, error) {
	operationType := shared.KubernetesType{
		APIVersion: "catalog.cattle.io/v1", Kind: "Operation", Plural: "operations", Namespaced: true,
	}
	namespace, name := shared.SplitID(id)
	api := a.Collection.Clients.KubernetesAPI(a.Collection.ClusterID)
	operation, err := api.Watch(ctx, operationType, namespace, name, helmExited)
	if operation != nil {
		// Only the v1 API gives an object an id.
		operation["id"] = id
	}
	return operation, err
}

// helmExited reads an operation's conditions, since Kubernetes' own API has no metadata.state. Rancher also sets
// Reconciling to False before it has seen Helm's pod, but only the pod's status sets podCreated.
func helmExited(operation wire.Object) bool {
	return operation.Bool("status.podCreated") && operation.Condition("Reconciling").String("status") == "False"
}

func helmSucceeded(operation wire.Object) bool {
	return helmExited(operation) && !operation.Holds("Stalled")
}

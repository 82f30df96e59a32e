package projects

import (
	"context"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
)

func waitForCluster(what string) fields.Field {
	return fields.Bool("Whether to wait, for up to the create timeout, until the cluster is active before creating the " + what + ".").Default(false).Local()
}

// createOnCluster is the plain create, after the wait that wait_for_cluster asks for.
func createOnCluster(ctx context.Context, call *resource.Call, clusterID string) error {
	if call.Values.Bool("wait_for_cluster") {
		if _, err := call.Clients.AwaitActiveCluster(ctx, clusterID); err != nil {
			return err
		}
	}
	return call.CreateObject(ctx)
}

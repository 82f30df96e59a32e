package behaviour

import (
	"context"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/wire"
)

// Project returns the behaviour of rancher2_project.
func Project() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store:  func(call *lifecycle.Call) shared.Store { return projectStore(call) },
		Import: importOf("<cluster_id>:<project>", check.ProjectID),
		View:   hideForeignExtendedQuotas,
		Create: func(ctx context.Context, call *lifecycle.Call) error {
			return CreateOnCluster(ctx, call, call.Values.String("cluster_id"))
		},
		PlanDestroy: func(ctx context.Context, call *lifecycle.Call) error {
			projectStore(call).WarnOfDeletion(ctx, call.ID())
			return nil
		},
	}
}

func projectStore(call *lifecycle.Call) projects.ProjectStore {
	store := projects.Projects(call.Clients)
	store.ForceDestroy = call.Values.Bool("force_destroy")
	return store
}

// hideForeignExtendedQuotas keeps out of the state the extended quotas that Terraform never set. Otherwise a
// configuration from before that attribute existed would plan to remove them.
func hideForeignExtendedQuotas(call *lifecycle.Call, project wire.Object) {
	if imported := call.Values.String("name") == ""; imported || call.Op == lifecycle.OpLookup {
		return
	}
	for block, path := range map[string]string{
		"project_limit": "resourceQuota", "namespace_default_limit": "namespaceDefaultResourceQuota",
	} {
		if wire.IsZero(call.Values.Get("resource_quota.0." + block + ".0.extended")) {
			project.Delete(path + ".limit.extended")
		}
	}
}

// CreateOnCluster is the plain create, after the wait that wait_for_cluster asks for.
func CreateOnCluster(ctx context.Context, call *lifecycle.Call, clusterID string) error {
	if call.Values.Bool("wait_for_cluster") {
		if _, err := clusters.AwaitActiveCluster(ctx, call.Clients, clusterID); err != nil {
			return err
		}
	}
	return call.CreateObject(ctx)
}

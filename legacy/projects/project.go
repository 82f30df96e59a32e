package projects

import (
	"context"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func project() resource.Definition {
	limit := quotaLimit().With(fields.Object{
		"extended": fields.Map("Limits on other resources, by their Kubernetes quota name, such as `requests.nvidia.com/gpu`. " +
			"When omitted from the start, those set in Rancher are kept.").Check(check.Quantity).ClearsToNull().Since("2.14"),
	})
	return resource.Definition{
		Name: "rancher2_project",
		Description: "A project: a group of a cluster's namespaces that share members, quotas and secrets. " +
			"Destroying it keeps its namespaces: they are taken out of it first, and the plan names them. " +
			"They are then in no project, where only the cluster's owners can reach them or move them on.",
		Timeouts: resource.Minutes(10),
		Fields: fields.WithMetadata(fields.Object{
			"cluster_id":  fields.String("Cluster that the project is in.").Required().ForceNew().Check(check.ClusterID),
			"name":        fields.String("Display name. Rancher lets projects share one; creating a second earns a warning.").Required(),
			"description": fields.String("What the project is for."),
			"resource_quota": fields.Block("Quota of the project. Both of its blocks must limit the same resources.", fields.Object{
				"project_limit": fields.Block("What all the project's namespaces may use together. "+
					"To lower it below what they hold, lower their quotas in one apply and this in the next.", limit).Required().Wire("resourceQuota.limit"),
				"namespace_default_limit": fields.Block("What a namespace with no quota of its own may use.", limit).
					Required().Wire("namespaceDefaultResourceQuota.limit"),
			}).Inline(),
			"container_resource_limit": containerLimit("Default container limits, which the project's new namespaces inherit."),
			"force_destroy": fields.Bool("Whether destroying the project also deletes the namespaces that were created in it through Rancher, with all that they hold. " +
				"It counts once it has been applied.").Default(false).Local(),
			"wait_for_cluster": waitForCluster("project"),
		}),
		Store: func(clients *shared.Clients, values fields.Values) shared.Store { return projectStore(clients, values) },
		Import: &resource.Import{Form: "<cluster_id>:<project>", Parse: func(id string) (string, fields.Values, bool) {
			return id, nil, check.ProjectID(id) == nil
		}},
		View: hideForeignExtendedQuotas,
		Create: func(ctx context.Context, call *resource.Call) error {
			return createOnCluster(ctx, call, call.Values.String("cluster_id"))
		},
		PlanDestroy: func(ctx context.Context, call *resource.Call) error {
			projectStore(call.Clients, call.Values).WarnOfDeletion(ctx, call.ID())
			return nil
		},
	}
}

func projectStore(clients *shared.Clients, values fields.Values) shared.Projects {
	store := clients.Projects()
	store.ForceDestroy = values.Bool("force_destroy")
	return store
}

// hideForeignExtendedQuotas keeps out of the state the extended quotas that
// Terraform never set. States from before the attribute would plan to wipe them.
func hideForeignExtendedQuotas(call *resource.Call, project shared.Object) {
	if imported := call.Values.String("name") == ""; imported || call.Op == resource.OpLookup {
		return
	}
	for block, path := range map[string]string{"project_limit": "resourceQuota", "namespace_default_limit": "namespaceDefaultResourceQuota"} {
		if shared.IsZero(call.Values.Get("resource_quota.0." + block + ".0.extended")) {
			project.Delete(path + ".limit.extended")
		}
	}
}

func projectLookup() resource.Lookup {
	return resource.Lookup{
		Of: project(), Description: "Finds a project by its cluster and its name, such as `Default` or `System`.",
		Required: []string{"cluster_id", "name"},
		Omit:     []string{"force_destroy", "wait_for_cluster"},
		Fields: fields.Object{
			"name": fields.String("Display name of the project.").Required(),
			"uuid": fields.String("Kubernetes uid of the project.").ReadOnly(),
		},
	}
}

func clusterOf(projectID string) string {
	cluster, _, _ := strings.Cut(projectID, ":")
	return cluster
}

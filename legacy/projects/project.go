package projects

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func project() resource.Definition {
	limit := quotaLimit().With(fields.Object{
		"extended": fields.Map("Limits on other resources, by their Kubernetes quota name, such as " +
			"`requests.nvidia.com/gpu`. When omitted from the start, those set in Rancher are kept.").
			Check(check.Quantity).ClearsToNull().Since("2.14"),
	})
	return resource.Definition{
		Name: "rancher2_project",
		Description: "A project: a group of a cluster's namespaces that share members, quotas and secrets. " +
			"Destroying it keeps its namespaces: they are taken out of it first, and the plan names them. " +
			"They are then in no project, where only the cluster's owners can reach them or move them on.",
		Timeouts:  lifecycle.Minutes(10),
		Behaviour: behaviour.Project(),
		Fields: fields.WithMetadata(fields.Object{
			"cluster_id": fields.String("Cluster that the project is in.").Required().ForceNew().
				Check(check.ClusterID),
			"name": fields.String("Display name. Rancher lets projects share one; creating a second project " +
				"of the same name gives a warning.").Required(),
			"description": fields.String("What the project is for."),
			"resource_quota": fields.Block("Quota of the project. Both of its blocks must limit the same resources.",
				fields.Object{
					"project_limit": fields.Block("What all the project's namespaces may use together. "+
						"To lower it below what the namespaces hold, lower their quotas in one apply, and this limit "+
						"in the next.", limit).Required().Wire("resourceQuota.limit"),
					"namespace_default_limit": fields.Block("What a namespace with no quota of its own may use.",
						limit).
						Required().Wire("namespaceDefaultResourceQuota.limit"),
				}).Wire(mapping.Inline).Shared(),
			"container_resource_limit": containerLimit("Default container limits, which the project's new " +
				"namespaces inherit."),
			"force_destroy": fields.Bool("Whether destroying the project also deletes the namespaces that " +
				"were created in it through Rancher, with all that they hold. " +
				"It takes effect only after it has been applied.").Default(false).Local(),
			"wait_for_cluster": waitForCluster("project"),
		}),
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

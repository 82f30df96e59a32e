package access

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func clusterBinding() resource.Definition {
	def := binding("cluster", "<cluster_id>:<name>", fields.String("Cluster in which the role applies.").Check(check.ClusterID))
	def.Store = func(c *shared.Clients, _ fields.Values) shared.Store { return c.ClusterRoleBindings() }
	return def
}

func clusterBindingLookup() resource.Lookup { return bindingLookup(clusterBinding(), "cluster") }

package access

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func clusterBinding() resource.Definition {
	clusterID := fields.String("Cluster in which the role applies.").Check(check.ClusterID)
	return binding("cluster", behaviour.ClusterRoleTemplateBinding(), clusterID)
}

func clusterBindingLookup() resource.Lookup { return bindingLookup(clusterBinding(), "cluster") }

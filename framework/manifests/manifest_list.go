package manifests

import (
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/inventory"
)

// Lists returns the area's list resources.
func Lists() []fw.Lister {
	filter := func(description string, required bool, rule check.Rule) fw.Filter {
		return fw.Filter{Description: description, Required: required, Validators: []validator.String{fw.Check(rule)}}
	}
	return []fw.Lister{{
		Type:        typeName,
		Description: "Lists a cluster's objects of one kind. A Secret comes without its values.",
		Filters: fw.ByName("name").
			With("cluster_id", filter("Cluster to look in.", true, check.ClusterID)).
			With("api_version", filter("API version of the kind, such as `apps/v1`.", true, check.APIVersion)).
			With("kind", filter("The kind, such as `Deployment`.", true, check.Kind)).
			With("namespace", filter("Lists only the objects in this namespace.", false, check.DNSLabel)),
		BuiltIn: "those that Kubernetes, Rancher or a controller has created, " +
			"which includes everything in their own namespaces",
		Inventory: inventory.ListManifests,
	}}
}

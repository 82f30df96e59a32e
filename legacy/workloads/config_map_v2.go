package workloads

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func configMap() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_config_map_v2",
		Description: "A Kubernetes config map in any cluster that Rancher manages.",
		Timeouts:    lifecycle.Minutes(10),
		Behaviour:   behaviour.ConfigMapV2(),
		Fields: namespacedData("config map").With(fields.Object{
			"data": fields.Map("Entries of the config map, as plain text. " +
				"While `immutable` is true, changing it replaces the resource.").Required(),
		}),
	}
}

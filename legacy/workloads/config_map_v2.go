package workloads

import (
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func configMap() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_config_map_v2",
		Description: "A Kubernetes config map in any cluster that Rancher manages.",
		Timeouts:    resource.Minutes(10),
		Fields: namespacedData("config map").With(fields.Object{
			"data": fields.Map("Entries of the config map, as plain text.").Required().ForceNewWhile("immutable"),
		}),
		Store: func(clients *shared.Clients, values fields.Values) shared.Store {
			return clients.ConfigMaps(values.String("cluster_id"))
		},
		Import: namespacedImport(),
	}
}

package clusters

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/shared/inventory"
)

type clusterRow struct {
	fw.Common
	Description       string `tfsdk:"description"`
	Driver            string `tfsdk:"driver"`
	State             string `tfsdk:"state"`
	KubernetesVersion string `tfsdk:"kubernetes_version"`
	FleetWorkspace    string `tfsdk:"fleet_workspace_name"`
}

// NewClusters returns the data source rancher2_clusters.
func NewClusters() datasource.DataSource {
	return &fw.Plural[clusterRow]{
		Noun: "clusters", Description: "Lists the clusters that the provider's user can see, however they were made. " +
			"It mints no token.",
		Filters: fw.ByName("name"), Inventory: inventory.ListClusters,
		Columns: fw.Columns("description", "driver", "state", "kubernetes_version", "fleet_workspace_name"),
		RowDescription: "`id` is what every `cluster_id` takes. `state` is `active` for a cluster that can be used, " +
			"and `kubernetes_version` is empty until it has connected. `builtin` marks `local`.",
		Row: func(e inventory.Entry) clusterRow {
			return clusterRow{
				fw.CommonOf(e), e.String("description"), e.String("driver"), e.State(), e.String("version.gitVersion"),
				e.String("fleetWorkspaceName"),
			}
		},
	}
}

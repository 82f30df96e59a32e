package workloads

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/workloads"
)

// Actions returns the area's actions.
func Actions() []fw.Action {
	return []fw.Action{{
		Type: "rancher2_refresh_catalog", Verb: "refresh the catalog", Timeout: 10 * time.Minute,
		Description: "Has Rancher download the index of a chart repository now, and waits until it has.",
		Attributes: map[string]schema.Attribute{
			"cluster_id": schema.StringAttribute{
				Description: "Cluster that holds the repository. For a `rancher2_cluster_v2`, give its " +
					"`cluster_v1_id`.",
				Required: true, Validators: []validator.String{fw.NotBlank(), fw.Check(check.ClusterID)},
			},
			"name": schema.StringAttribute{
				Description: "Name of the repository: that of a `rancher2_catalog_v2`, or one of Rancher's own, such " +
					"as `rancher-charts`.",
				Required: true, Validators: []validator.String{fw.NotBlank(), fw.Check(check.DNSSubdomain)},
			},
		},
		Run: func(ctx context.Context, c *shared.Clients, config mapping.Values) error {
			return workloads.RefreshRepository(ctx, c, config.String("cluster_id"), config.String("name"))
		},
	}}
}

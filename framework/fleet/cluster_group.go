package fleet

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/fleet"
)

type clusterGroupResource struct{ fw.Stored[clusterGroupModel] }

// NewClusterGroup returns rancher2_fleet_cluster_group.
func NewClusterGroup() resource.Resource {
	return &clusterGroupResource{fw.Stored[clusterGroupModel]{
		Type: "rancher2_fleet_cluster_group", Timeouts: lifecycle.Minutes(10),
		Behaviour: lifecycle.Behaviour{
			Import:   importByPlace(),
			Validate: func(config mapping.Values) mapping.Problems { return validateSelector(config, "selector") },
			Plan: func(ctx context.Context, plan *lifecycle.Plan) error {
				warnOfRemovals(ctx, plan, fleet.ClusterGroups(plan.Clients), "selector", "labels")
				return nil
			},
			PlanDestroy: func(ctx context.Context, call *lifecycle.Call) error {
				fleet.ClusterGroups(call.Clients).WarnOfRemovals(ctx, call.ID(), nil)
				return nil
			},
		},
	}}
}

func (*clusterGroupResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A group of a Fleet workspace's clusters, chosen by their labels, which a target can name.",
		Attributes:  withPlace("group", map[string]schema.Attribute{}),
		Blocks: map[string]schema.Block{
			"selector": selector("Chooses the members by their labels. " +
				"An empty block chooses every cluster, and with no block the group is empty."),
			"timeouts": fw.Timeouts(ctx),
		},
	}
}

type clusterGroupModel struct {
	placed
	Selector []selectorModel `tfsdk:"selector" wire:"spec.selector,One,EmptyCounts"`
}

func (clusterGroupModel) Store(clients *shared.Clients) shared.Store {
	return fleet.ClusterGroups(clients)
}

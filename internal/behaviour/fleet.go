package behaviour

import (
	"cmp"
	"context"
	"maps"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared/fleet"
)

// WarnOfWorkspaceMove names the bundles that a cluster loses when a plan changes its fleet_workspace_name.
func WarnOfWorkspaceMove(ctx context.Context, plan *lifecycle.Plan) {
	const argument = "fleet_workspace_name"
	from, to := plan.Prior.String(argument), ""
	// Removing the argument moves the cluster back to the default workspace.
	removed := plan.Config[argument] == nil && applied.From(ctx).Has(argument)
	if !plan.Changes(argument) && !removed {
		return
	}
	if mapping.Known(plan.Config[argument]) {
		to = cmp.Or(plan.Config.String(argument), "fleet-default")
	}
	if from != "" && from != to {
		fleet.WarnOfWorkspaceMove(ctx, plan.Clients, plan.ID, from, to)
	}
}

// WarnOfRelabelling names the bundles that a cluster loses when a plan changes its labels. The id is that of the v3
// cluster.
func WarnOfRelabelling(ctx context.Context, plan *lifecycle.Plan, clusterID, workspace string) {
	const argument = "labels"
	record := applied.From(ctx)
	if clusterID == "" || workspace == "" || !mapping.Known(plan.Config[argument]) ||
		plan.Config[argument] == nil && !record.Has(argument) {
		return
	}
	prior := plan.Prior.StringMap(argument)
	if planned := record.PlanKeys(argument, prior, plan.Config.StringMap(argument)); !maps.Equal(prior, planned) {
		fleet.WarnOfRelabelling(ctx, plan.Clients, clusterID, workspace, prior, planned)
	}
}

package behaviour

import (
	"cmp"
	"context"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/internal/mapping/applied"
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
		plan.Clients.WarnOfWorkspaceMove(ctx, plan.ID, from, to)
	}
}

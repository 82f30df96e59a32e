package fleet

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/fleet"
)

type workspaceResource struct{ fw.Stored[workspaceModel] }

// NewWorkspace returns rancher2_fleet_workspace.
func NewWorkspace() resource.Resource {
	return &workspaceResource{fw.Stored[workspaceModel]{
		Type: "rancher2_fleet_workspace", Timeouts: lifecycle.Minutes(10),
		Behaviour: lifecycle.Behaviour{Import: &lifecycle.Import{
			Form:  "<name>",
			Parse: func(id string) (string, mapping.Values, bool) { return id, nil, check.DNSLabel(id) == nil },
		}},
	}}
}

func (*workspaceResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A Fleet workspace: a set of clusters, with the repositories and charts that are deployed to " +
			"them. The workspace owns the namespace of the same name in the cluster `local`.",
		Attributes: fw.WithMetadata(map[string]schema.Attribute{
			"name": fw.Fixed("Name of the workspace, which no namespace of the cluster `local` may have yet.",
				check.DNSLabel),
			"force_destroy": fw.Flag("Whether a destroy goes on when the workspace is not empty. " +
				"Rancher then deletes everything in the workspace, including the clusters that Rancher built and " +
				"their machines. Apply the flag before the destroy."),
		}),
		Blocks: map[string]schema.Block{"timeouts": fw.Timeouts(ctx)},
	}
}

type workspaceModel struct {
	fw.Metadata
	Timeouts     timeouts.Value `tfsdk:"timeouts"`
	Name         types.String   `tfsdk:"name"`
	ForceDestroy types.Bool     `tfsdk:"force_destroy" wire:",Local"`
}

func (m workspaceModel) Store(clients *shared.Clients) shared.Store {
	store := fleet.Workspaces(clients)
	store.Force = m.ForceDestroy.ValueBool()
	return store
}

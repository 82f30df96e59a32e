package projects

import (
	"cmp"
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/wire"
)

type projectNamespaceResource struct {
	fw.Stored[projectNamespaceModel]
}

// NewProjectNamespace returns rancher2_project_namespace.
func NewProjectNamespace() resource.Resource {
	return &projectNamespaceResource{fw.Stored[projectNamespaceModel]{
		Type:     "rancher2_project_namespace",
		Timeouts: lifecycle.Minutes(5),
		Behaviour: lifecycle.Behaviour{
			Store: func(call *lifecycle.Call) shared.Store {
				return projects.Placements(call.Clients, call.Values.String("project_id"))
			},
			Import: &lifecycle.Import{Form: "<cluster_id>.<name>, or <project_id>.<name>", Parse: parsePlacementID},
			Plan:   warnOfMove,
			Update: updatePlacement,
			Decode: notePlacement,
			Delete: removePlacement,
		},
	}}
}

func (*projectNamespaceResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Puts a namespace that something else has created, such as a Helm chart or an operator, in a " +
			"project. Destroying the resource takes the namespace out of the project, and never deletes it. " +
			"A namespace that somebody has since moved to another project stays there. " +
			"Do not use it for a namespace that a `rancher2_namespace` manages.",
		Attributes: fw.WithID(map[string]schema.Attribute{
			"name": fw.Fixed("Name of the namespace, which must exist.", check.DNSLabel),
			"project_id": fw.Required("Project to put the namespace in. Changing it moves the namespace. "+
				"In a project with a quota, the namespace keeps the limits that it has, and gets the project's "+
				"default for the rest.", check.ProjectID),
		}),
		Blocks: map[string]schema.Block{"timeouts": fw.Timeouts(ctx)},
	}
}

type projectNamespaceModel struct {
	ID        types.String   `tfsdk:"id"`
	Timeouts  timeouts.Value `tfsdk:"timeouts"`
	Name      types.String   `tfsdk:"name"`
	ProjectID types.String   `tfsdk:"project_id"`
}

// parsePlacementID keeps only the cluster, since the read finds the namespace's project.
func parsePlacementID(importID string) (id string, values mapping.Values, ok bool) {
	place, name, _ := strings.Cut(importID, ".")
	cluster := shared.ClusterInID(place)
	return name, mapping.Values{"project_id": cluster + ":"}, check.ClusterID(cluster) == nil &&
		check.DNSLabel(name) == nil
}

func warnOfMove(ctx context.Context, plan *lifecycle.Plan) error {
	name, project := plan.Config.String("name"), plan.Config.String("project_id")
	if name != plan.ID && name != "" && project != "" {
		projects.Placements(plan.Clients, project).WarnOfMove(ctx, name)
	}
	return nil
}

// updatePlacement moves the namespace. A project of another cluster means that cluster's namespace of the same name.
func updatePlacement(ctx context.Context, call *lifecycle.Call) error {
	was, will := call.Prior.String("project_id"), call.Values.String("project_id")
	if shared.ClusterInID(was) != shared.ClusterInID(will) {
		if err := removePlacement(ctx, call); err != nil {
			return err
		}
	}
	return call.UpdateObject(ctx)
}

// placedNote is the project that the last apply or the import left the namespace in.
// project_id cannot serve, since a refresh follows the namespace into any other project.
const placedNote = "placed_in"

func notePlacement(_ context.Context, call *lifecycle.Call, _ wire.Object, values mapping.Values) error {
	if isImport := call.Prior.String("name") == ""; call.Op != lifecycle.OpRead || isImport {
		call.Notes[placedNote] = values.String("project_id")
	}
	return nil
}

func removePlacement(ctx context.Context, call *lifecycle.Call) error {
	project := cmp.Or(call.Notes.String(placedNote), call.Prior.String("project_id"))
	return projects.Placements(call.Clients, project).Delete(ctx, call.ID())
}

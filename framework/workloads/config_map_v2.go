package workloads

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

type configMapResource struct{ fw.Stored[configMapModel] }

// NewConfigMapV2 returns rancher2_config_map_v2.
func NewConfigMapV2() resource.Resource {
	return &configMapResource{fw.Stored[configMapModel]{
		Type:     "rancher2_config_map_v2",
		Timeouts: fw.Timeouts{Create: 10 * time.Minute, Update: 10 * time.Minute, Delete: 10 * time.Minute},
		Import:   fw.Import{Form: "<cluster_id>.<namespace>/<name>", Parse: shared.ParseNamespacedID},
		Volatile: []string{"resource_version"},
	}}
}

func (*configMapResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A Kubernetes config map in any cluster that Rancher manages.",
		Attributes: map[string]schema.Attribute{
			"id":          fw.ID(),
			"annotations": fw.Keys("Annotations of the object. The state also holds those that Rancher or anyone else adds, which are never a change. When omitted, what this provider applied is removed, and anything else is kept."),
			"cluster_id": schema.StringAttribute{
				Description:   "Cluster that holds the config map. For a `rancher2_cluster_v2`, give its `cluster_v1_id`. Changing it replaces the resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.ClusterID)},
				PlanModifiers: []planmodifier.String{fw.Replace()},
			},
			"data": schema.MapAttribute{
				Description:   "Entries of the config map, as plain text. While `immutable` is true, changing it replaces the resource.",
				ElementType:   types.StringType,
				Required:      true,
				PlanModifiers: []planmodifier.Map{fw.ReplaceWhile("immutable")},
			},
			"immutable": schema.BoolAttribute{
				Description:   "Whether Kubernetes refuses any change to the data. Defaults to `false`. While `immutable` is true, changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Default:       booldefault.StaticBool(false),
				PlanModifiers: []planmodifier.Bool{fw.ReplaceWhile("immutable")},
			},
			"labels": fw.Keys("Labels of the object. The state also holds those that Rancher or anyone else adds, which are never a change. When omitted, what this provider applied is removed, and anything else is kept."),
			"name": schema.StringAttribute{
				Description:   "Name of the config map. Changing it replaces the resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.DNSSubdomain)},
				PlanModifiers: []planmodifier.String{fw.Replace()},
			},
			"namespace": schema.StringAttribute{
				Description:   "Namespace that holds the config map. Defaults to `default`. Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Default:       stringdefault.StaticString("default"),
				Validators:    []validator.String{fw.Check(check.DNSLabel)},
				PlanModifiers: []planmodifier.String{fw.Replace()},
			},
			"resource_version": schema.StringAttribute{
				Description: "Kubernetes' version of the object, which every write changes.",
				Computed:    true,
			},
		},
		Blocks: map[string]schema.Block{
			"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),
		},
	}
}

type configMapModel struct {
	ID              types.String   `tfsdk:"id"`
	Timeouts        timeouts.Value `tfsdk:"timeouts"`
	Annotations     types.Map      `tfsdk:"annotations"`
	ClusterID       types.String   `tfsdk:"cluster_id"`
	Data            types.Map      `tfsdk:"data"`
	Immutable       types.Bool     `tfsdk:"immutable"`
	Labels          types.Map      `tfsdk:"labels"`
	Name            types.String   `tfsdk:"name"`
	Namespace       types.String   `tfsdk:"namespace"`
	ResourceVersion types.String   `tfsdk:"resource_version"`
}

func (m configMapModel) Store(clients *shared.Clients) shared.Store {
	return clients.ConfigMaps(m.ClusterID.ValueString())
}

func (m configMapModel) Write(w fw.Writer, prior configMapModel) {
	w.Keys("metadata.annotations", prior.Annotations, m.Annotations)
	w.Set("data", prior.Data, m.Data)
	w.Set("immutable", prior.Immutable, m.Immutable)
	w.Keys("metadata.labels", prior.Labels, m.Labels)
	w.Set("metadata.name", prior.Name, m.Name)
	w.Set("metadata.namespace", prior.Namespace, m.Namespace, fw.Wire{HasDefault: true})
}

func (m configMapModel) Read(object shared.Object) configMapModel {
	fw.Read(&m.Annotations, object.Get("metadata.annotations"))
	fw.Read(&m.Data, object.Get("data"))
	fw.Read(&m.Immutable, object.Get("immutable"))
	fw.Read(&m.Labels, object.Get("metadata.labels"))
	fw.Read(&m.Name, object.Get("metadata.name"))
	fw.Read(&m.Namespace, object.Get("metadata.namespace"))
	fw.Read(&m.ResourceVersion, object.Get("metadata.resourceVersion"))
	return m
}

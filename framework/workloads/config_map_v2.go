package workloads

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
)

type configMapV2Resource struct{ fw.Stored[configMapV2Model] }

// NewConfigMapV2 returns rancher2_config_map_v2.
func NewConfigMapV2() resource.Resource {
	return &configMapV2Resource{fw.Stored[configMapV2Model]{
		Type:      "rancher2_config_map_v2",
		Behaviour: behaviour.ConfigMapV2(),
		Timeouts:  lifecycle.Minutes(10),
	}}
}

func (*configMapV2Resource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A Kubernetes config map in any cluster that Rancher manages.",
		Attributes: fw.WithPortedMetadata(map[string]schema.Attribute{
			"cluster_id": schema.StringAttribute{
				Description: "Cluster that holds the config map. For a `rancher2_cluster_v2`, give " +
					"its `cluster_v1_id`. Changing it replaces the resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.ClusterID)},
				PlanModifiers: []planmodifier.String{fw.ForceNew()},
			},
			"data": schema.MapAttribute{
				Description: "Entries of the config map, as plain text. While `immutable` is true, " +
					"changing it replaces the resource.",
				ElementType: types.StringType,
				Required:    true,
			},
			"immutable": schema.BoolAttribute{
				Description: "Whether Kubernetes refuses any change to the data. Once it is true, a " +
					"change to it or to the data replaces the resource. Defaults to `false`.",
				Optional: true,
				Computed: true,
				Default:  booldefault.StaticBool(false),
			},
			"name": schema.StringAttribute{
				Description:   "Name of the config map. Changing it replaces the resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.DNSSubdomain)},
				PlanModifiers: []planmodifier.String{fw.ForceNew()},
			},
			"namespace": schema.StringAttribute{
				Description: "Namespace that holds the config map. Defaults to `default`. Changing it " +
					"replaces the resource.",
				Optional:      true,
				Computed:      true,
				Default:       stringdefault.StaticString("default"),
				Validators:    []validator.String{fw.Check(check.DNSLabel)},
				PlanModifiers: []planmodifier.String{fw.ForceNew()},
			},
			"resource_version": schema.StringAttribute{
				Description:   "Kubernetes' version of the object, which every write changes.",
				Computed:      true,
				PlanModifiers: []planmodifier.String{fw.Volatile()},
			},
		}),
		Blocks: map[string]schema.Block{
			"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),
		},
	}
}

type configMapV2Model struct {
	fw.KubernetesMetadata
	Timeouts        timeouts.Value `tfsdk:"timeouts"`
	ClusterID       types.String   `tfsdk:"cluster_id" wire:",Local"`
	Data            types.Map      `tfsdk:"data"`
	Immutable       types.Bool     `tfsdk:"immutable"`
	Name            types.String   `tfsdk:"name" wire:"metadata.name"`
	Namespace       types.String   `tfsdk:"namespace" wire:"metadata.namespace"`
	ResourceVersion types.String   `tfsdk:"resource_version" wire:"metadata.resourceVersion"`
}

package workloads

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
)

type configMapV2Lookup struct {
	fw.Lookup[configMapV2LookupModel]
}

// NewConfigMapV2Lookup returns the data source rancher2_config_map_v2.
func NewConfigMapV2Lookup() datasource.DataSource {
	return &configMapV2Lookup{fw.Lookup[configMapV2LookupModel]{
		Type:      "rancher2_config_map_v2",
		Behaviour: behaviour.ConfigMapV2(),
	}}
}

func (*configMapV2Lookup) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Reads a config map. When there is none, every attribute is null and " +
			"there is no error. An object that the user may not read is an error.",
		Attributes: fw.WithLookupID(map[string]schema.Attribute{
			"annotations": schema.MapAttribute{
				Description: "Annotations of the object. The state also holds those that Rancher or " +
					"anyone else adds, which are never a change.",
				ElementType: types.StringType,
				Computed:    true,
			},
			"cluster_id": schema.StringAttribute{
				Description: "Cluster that holds the config map. For a `rancher2_cluster_v2`, give " +
					"its `cluster_v1_id`.",
				Required:   true,
				Validators: []validator.String{fw.Check(check.ClusterID)},
			},
			"data": schema.MapAttribute{
				Description: "Entries of the config map, as plain text. While `immutable` is true, " +
					"changing it replaces the resource.",
				ElementType: types.StringType,
				Computed:    true,
			},
			"immutable": schema.BoolAttribute{
				Description: "Whether Kubernetes refuses any change to the data. Once it is true, a " +
					"change to it or to the data replaces the resource.",
				Computed: true,
			},
			"labels": schema.MapAttribute{
				Description: "Labels of the object. The state also holds those that Rancher or anyone " +
					"else adds, which are never a change.",
				ElementType: types.StringType,
				Computed:    true,
			},
			"name": schema.StringAttribute{
				Description: "Name of the config map.",
				Required:    true,
				Validators:  []validator.String{fw.Check(check.DNSSubdomain)},
			},
			"namespace": schema.StringAttribute{
				Description: "Namespace that holds the config map. Defaults to `default`.",
				Optional:    true,
				Computed:    true,
				Validators:  []validator.String{fw.Check(check.DNSLabel)},
			},
			"resource_version": schema.StringAttribute{
				Description: "Kubernetes' version of the object, which every write changes.",
				Computed:    true,
			},
		}),
	}
}

type configMapV2LookupModel struct {
	ID              types.String `tfsdk:"id"`
	Annotations     types.Map    `tfsdk:"annotations" wire:"metadata.annotations,Metadata"`
	ClusterID       types.String `tfsdk:"cluster_id" wire:",Local"`
	Data            types.Map    `tfsdk:"data"`
	Immutable       types.Bool   `tfsdk:"immutable"`
	Labels          types.Map    `tfsdk:"labels" wire:"metadata.labels,Metadata"`
	Name            types.String `tfsdk:"name" wire:"metadata.name"`
	Namespace       types.String `tfsdk:"namespace" wire:"metadata.namespace" default:"default"`
	ResourceVersion types.String `tfsdk:"resource_version" wire:"metadata.resourceVersion"`
}

package identity

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
)

type settingResource struct{ fw.Stored[settingModel] }

// NewSetting returns rancher2_setting.
func NewSetting() resource.Resource {
	return &settingResource{fw.Stored[settingModel]{
		Type:      "rancher2_setting",
		Behaviour: behaviour.Setting(),
	}}
}

func (*settingResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A setting of the server. One that exists is adopted. Destroying a " +
			"built-in one puts back its default, not its earlier value.",
		Attributes: fw.WithPortedMetadata(map[string]schema.Attribute{
			"name": schema.StringAttribute{
				Description: "Name of the setting, such as `server-url`. Changing it replaces the " +
					"resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.ID)},
				PlanModifiers: []planmodifier.String{fw.ForceNew()},
			},
			"source": schema.StringAttribute{
				Description:   "Where the value comes from: `default`, `db` or `env`.",
				Computed:      true,
				PlanModifiers: []planmodifier.String{fw.Volatile()},
			},
			"value": schema.StringAttribute{
				Description:   "Value in force. An empty one stands for the setting's default.",
				Required:      true,
				PlanModifiers: []planmodifier.String{fw.KeepWhen(behaviour.DefaultIsInForce)},
			},
		}),
	}
}

type settingModel struct {
	fw.Metadata
	Name   types.String `tfsdk:"name"`
	Source types.String `tfsdk:"source"`
	Value  types.String `tfsdk:"value"`
}

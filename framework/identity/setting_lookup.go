package identity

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

type settingLookup struct{ fw.Lookup[settingLookupModel] }

// NewSettingLookup returns the data source rancher2_setting.
func NewSettingLookup() datasource.DataSource {
	return &settingLookup{fw.Lookup[settingLookupModel]{
		Type:      "rancher2_setting",
		Behaviour: behaviour.Setting(),
	}}
}

func (*settingLookup) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Reads a setting of the server.",
		Attributes: fw.WithLookupID(map[string]schema.Attribute{
			"name": schema.StringAttribute{
				Description: "Name of the setting, such as `server-url`.",
				Required:    true,
				Validators:  []validator.String{fw.Check(check.ID)},
			},
			"value": schema.StringAttribute{
				Description: "Value in force. An empty one stands for the setting's default.",
				Computed:    true,
			},
		}),
	}
}

type settingLookupModel struct {
	ID    types.String `tfsdk:"id"`
	Name  types.String `tfsdk:"name"`
	Value types.String `tfsdk:"value"`
}

package identity

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

type settingResource struct{ fw.Stored[settingModel] }

// NewSetting returns rancher2_setting.
func NewSetting() resource.Resource {
	return &settingResource{fw.Stored[settingModel]{
		Type:     "rancher2_setting",
		Import:   fw.Import{Form: "<name>"},
		Volatile: []string{"source"},
	}}
}

func (*settingResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A setting of the server. One that exists is adopted. Destroying a built-in one puts back its default, not its earlier value.",
		Attributes: map[string]schema.Attribute{
			"id":          fw.ID(),
			"annotations": fw.Keys("Annotations of the object. The state also holds those that Rancher or anyone else adds, which are never a change. When omitted, what this provider applied is removed, and anything else is kept."),
			"labels":      fw.Keys("Labels of the object. The state also holds those that Rancher or anyone else adds, which are never a change. When omitted, what this provider applied is removed, and anything else is kept."),
			"name": schema.StringAttribute{
				Description:   "Name of the setting, such as `server-url`. Changing it replaces the resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.ID)},
				PlanModifiers: []planmodifier.String{fw.Replace()},
			},
			"source": schema.StringAttribute{
				Description: "Where the value comes from: `default`, `db` or `env`.",
				Computed:    true,
			},
			"value": schema.StringAttribute{
				Description:   "Value in force. An empty one stands for the setting's default.",
				Required:      true,
				PlanModifiers: []planmodifier.String{fw.KeepWhen(shared.DefaultIsInForce)},
			},
		},
	}
}

type settingModel struct {
	ID          types.String `tfsdk:"id"`
	Annotations types.Map    `tfsdk:"annotations"`
	Labels      types.Map    `tfsdk:"labels"`
	Name        types.String `tfsdk:"name"`
	Source      types.String `tfsdk:"source"`
	Value       types.String `tfsdk:"value"`
}

func (settingModel) Store(clients *shared.Clients) shared.Store {
	return clients.Settings()
}

func (m settingModel) Write(w fw.Writer, prior settingModel) {
	w.Keys("annotations", prior.Annotations, m.Annotations)
	w.Keys("labels", prior.Labels, m.Labels)
	w.Set("name", prior.Name, m.Name)
	w.Set("value", prior.Value, m.Value)
}

func (m settingModel) Read(object shared.Object) settingModel {
	fw.Read(&m.Annotations, object.Get("annotations"))
	fw.Read(&m.Labels, object.Get("labels"))
	fw.Read(&m.Name, object.Get("name"))
	fw.Read(&m.Source, object.Get("source"))
	fw.Read(&m.Value, object.Get("value"))
	return m
}

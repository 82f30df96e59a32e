package identity

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

type globalRoleBindingResource struct {
	fw.Stored[globalRoleBindingModel]
}

// NewGlobalRoleBinding returns rancher2_global_role_binding.
func NewGlobalRoleBinding() resource.Resource {
	return &globalRoleBindingResource{fw.Stored[globalRoleBindingModel]{
		Type:     "rancher2_global_role_binding",
		Timeouts: fw.Timeouts{Create: 5 * time.Minute, Update: 5 * time.Minute, Delete: 5 * time.Minute},
		Import:   fw.Import{Form: "<name>"},
	}}
}

func (*globalRoleBindingResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Grants a global role to a user or a group.",
		Attributes: map[string]schema.Attribute{
			"id":          fw.ID(),
			"annotations": fw.Keys("Annotations of the object. The state also holds those that Rancher or anyone else adds, which are never a change. When omitted, what this provider applied is removed, and anything else is kept."),
			"global_role_id": schema.StringAttribute{
				Description:   "Role to grant, such as `user-base`. Changing it replaces the resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.ID)},
				PlanModifiers: []planmodifier.String{fw.Replace()},
			},
			"group_principal_id": schema.StringAttribute{
				Description:   "Group that gets the role, in place of a user. When omitted, the current value is kept. Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.PrincipalID)},
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown(), fw.EmptyKeeps(), fw.Replace()},
			},
			"labels": fw.Keys("Labels of the object. The state also holds those that Rancher or anyone else adds, which are never a change. When omitted, what this provider applied is removed, and anything else is kept."),
			"name": schema.StringAttribute{
				Description:   "Name of the binding. When omitted, Rancher makes one up. Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.DNSLabel)},
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown(), fw.EmptyKeeps(), fw.Replace()},
			},
			"user_id": schema.StringAttribute{
				Description:   "User who gets the role. When omitted, the current value is kept. Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.ID)},
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown(), fw.EmptyKeeps(), fw.Replace()},
			},
			"user_principal_id": schema.StringAttribute{
				Description:   "Principal of the user who gets the role, in place of `user_id`. When omitted, the current value is kept. Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.PrincipalID)},
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown(), fw.EmptyKeeps(), fw.Replace()},
			},
		},
		Blocks: map[string]schema.Block{
			"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),
		},
	}
}

// ValidateConfig refuses two subjects.
func (*globalRoleBindingResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var m globalRoleBindingModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if m.GroupPrincipalID.ValueString() != "" && m.UserID.ValueString()+m.UserPrincipalID.ValueString() != "" {
		resp.Diagnostics.AddError("A global role binding is for a user or for a group", "Set group_principal_id, or user_id or user_principal_id, and not both.")
	}
}

// ModifyPlan refuses a wrong user while the old binding still stands.
func (r *globalRoleBindingResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	r.Stored.ModifyPlan(ctx, req, resp)
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	var prior, config globalRoleBindingModel
	resp.Diagnostics.Append(append(req.State.Get(ctx, &prior), req.Config.Get(ctx, &config)...)...)
	if err := r.Clients.CheckNewUser(ctx, prior.subject(), config.subject()); err != nil {
		resp.Diagnostics.AddError("Invalid user of a binding", shared.Explain(ctx, err))
	}
}

func (m globalRoleBindingModel) subject() shared.Object {
	return shared.Object{"id": m.ID.ValueString(), "user_id": m.UserID.ValueString(), "user_principal_id": m.UserPrincipalID.ValueString()}
}

type globalRoleBindingModel struct {
	ID               types.String   `tfsdk:"id"`
	Timeouts         timeouts.Value `tfsdk:"timeouts"`
	Annotations      types.Map      `tfsdk:"annotations"`
	GlobalRoleID     types.String   `tfsdk:"global_role_id"`
	GroupPrincipalID types.String   `tfsdk:"group_principal_id"`
	Labels           types.Map      `tfsdk:"labels"`
	Name             types.String   `tfsdk:"name"`
	UserID           types.String   `tfsdk:"user_id"`
	UserPrincipalID  types.String   `tfsdk:"user_principal_id"`
}

func (globalRoleBindingModel) Store(clients *shared.Clients) shared.Store {
	return clients.GlobalRoleBindings()
}

func (m globalRoleBindingModel) Write(w fw.Writer, prior globalRoleBindingModel) {
	w.Keys("annotations", prior.Annotations, m.Annotations)
	w.Set("globalRoleId", prior.GlobalRoleID, m.GlobalRoleID)
	w.Set("groupPrincipalId", prior.GroupPrincipalID, m.GroupPrincipalID)
	w.Keys("labels", prior.Labels, m.Labels)
	w.Set("name", prior.Name, m.Name)
	w.Set("userId", prior.UserID, m.UserID)
	w.Set("userPrincipalId", prior.UserPrincipalID, m.UserPrincipalID)
}

func (m globalRoleBindingModel) Read(object shared.Object) globalRoleBindingModel {
	fw.Read(&m.Annotations, object.Get("annotations"))
	fw.Read(&m.GlobalRoleID, object.Get("globalRoleId"))
	fw.Read(&m.GroupPrincipalID, object.Get("groupPrincipalId"))
	fw.Read(&m.Labels, object.Get("labels"))
	fw.Read(&m.Name, object.Get("name"))
	fw.Read(&m.UserID, object.Get("userId"))
	fw.Read(&m.UserPrincipalID, object.Get("userPrincipalId"))
	return m
}

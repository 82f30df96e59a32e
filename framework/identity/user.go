package identity

import (
	"cmp"
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/shared"
)

type userResource struct{ fw.Stored[userModel] }

// NewUser returns rancher2_user.
func NewUser() resource.Resource {
	return &userResource{fw.Stored[userModel]{
		Type:     "rancher2_user",
		Timeouts: fw.Timeouts{Create: 5 * time.Minute, Update: 5 * time.Minute, Delete: 5 * time.Minute},
		Import:   fw.Import{Form: "<user id>"},
	}}
}

func (*userResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A local user. It has no rights until a `rancher2_global_role_binding` or another binding gives it some.",
		Attributes: map[string]schema.Attribute{
			"id":          fw.ID(),
			"annotations": fw.Keys("Annotations of the object. The state also holds those that Rancher or anyone else adds, which are never a change. When omitted, what this provider applied is removed, and anything else is kept."),
			"enabled": schema.BoolAttribute{
				Description: "Whether the user can log in and use their tokens. Defaults to `true`.",
				Optional:    true,
				Computed:    true,
				Default:     booldefault.StaticBool(true),
			},
			"labels": fw.Keys("Labels of the object. The state also holds those that Rancher or anyone else adds, which are never a change. When omitted, what this provider applied is removed, and anything else is kept."),
			"must_change_password": schema.BoolAttribute{
				Description: "Ask the user for a new password at their next login. Once they have chosen one, this is no change. Defaults to `false`.",
				Optional:    true,
				Computed:    true,
				Default:     booldefault.StaticBool(false),
			},
			"name": schema.StringAttribute{
				Description:   "Display name. When omitted, Rancher may fill in the username.",
				Optional:      true,
				Computed:      true,
				PlanModifiers: []planmodifier.String{fw.Unset(), fw.KeepWhen(shared.NamedByRancher)},
			},
			"password": schema.StringAttribute{
				Description:   "Password. It is set when the user is created and when this value changes, so one that the user chooses later stays. A new user needs this or `password_wo`.",
				Optional:      true,
				Computed:      true,
				Sensitive:     true,
				PlanModifiers: []planmodifier.String{fw.Unset(), fw.NeededToCreate()},
			},
			"password_wo": schema.StringAttribute{
				Description: "Password, in place of `password`. It is set when the user is created and when `password_wo_version` changes, so an imported user keeps theirs while that is left out. Unset by default. No plan or state holds it. Needs Terraform or OpenTofu 1.11 or later.",
				Optional:    true,
				Sensitive:   true,
				WriteOnly:   true,
				Validators:  []validator.String{fw.Twin{Of: "password"}},
			},
			"password_wo_version": schema.Int64Attribute{
				Description:   "Change this number to have `password_wo` sent again. At least 1. Unset by default.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.Int64{int64validator.AtLeast(1), fw.Twin{Of: "password"}},
				PlanModifiers: []planmodifier.Int64{fw.Unset()},
			},
			"principal_ids": schema.ListAttribute{
				Description:   "Principals that this user stands for.",
				ElementType:   types.StringType,
				Computed:      true,
				PlanModifiers: []planmodifier.List{listplanmodifier.UseStateForUnknown()},
			},
			"username": schema.StringAttribute{
				Description:   "Name to log in with. Letter case counts. Changing it replaces the resource.",
				Required:      true,
				PlanModifiers: []planmodifier.String{fw.Replace()},
			},
		},
		Blocks: map[string]schema.Block{
			"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),
		},
	}
}

type userModel struct {
	ID                 types.String   `tfsdk:"id"`
	Timeouts           timeouts.Value `tfsdk:"timeouts"`
	Annotations        types.Map      `tfsdk:"annotations"`
	Enabled            types.Bool     `tfsdk:"enabled"`
	Labels             types.Map      `tfsdk:"labels"`
	MustChangePassword types.Bool     `tfsdk:"must_change_password"`
	Name               types.String   `tfsdk:"name"`
	Password           types.String   `tfsdk:"password"`
	PasswordWO         types.String   `tfsdk:"password_wo"`
	PasswordWOVersion  types.Int64    `tfsdk:"password_wo_version"`
	PrincipalIDs       types.List     `tfsdk:"principal_ids"`
	Username           types.String   `tfsdk:"username"`
}

func (userModel) Store(clients *shared.Clients) shared.Store {
	return clients.Users()
}

func (m userModel) Write(w fw.Writer, prior userModel) {
	w.Keys("annotations", prior.Annotations, m.Annotations)
	w.Set("enabled", prior.Enabled, m.Enabled)
	w.Keys("labels", prior.Labels, m.Labels)
	w.Set("mustChangePassword", prior.MustChangePassword, m.MustChangePassword)
	w.Set("name", prior.Name, m.Name)
	w.Set("username", prior.Username, m.Username)
	var before shared.Object
	if !w.Fresh {
		before = fw.Values(prior)
	}
	shared.WritePassword(w.Object, before, fw.Values(m))
}

func (m userModel) Read(object shared.Object) userModel {
	fw.Read(&m.Annotations, object.Get("annotations"))
	fw.Read(&m.Enabled, cmp.Or[any](object.Get("enabled"), true))
	fw.Read(&m.Labels, object.Get("labels"))
	// Rancher clears the flag when the user has done as asked.
	fw.Read(&m.MustChangePassword, m.MustChangePassword.ValueBool() || object.Bool("mustChangePassword"))
	fw.Read(&m.Name, object.Get("name"))
	fw.Read(&m.PrincipalIDs, object.Get("principalIds"))
	fw.Read(&m.Username, object.Get("username"))
	return m
}

package identity

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
)

type userResource struct{ fw.Stored[userModel] }

// NewUser returns rancher2_user.
func NewUser() resource.Resource {
	return &userResource{fw.Stored[userModel]{
		Type:      "rancher2_user",
		Behaviour: behaviour.User(),
		Timeouts:  lifecycle.Minutes(5),
	}}
}

func (*userResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A local user. It has no rights until a `rancher2_global_role_binding` " +
			"or another binding gives it some.",
		Attributes: fw.WithPortedMetadata(map[string]schema.Attribute{
			"delete_after": schema.StringAttribute{
				Description: "Time since their last login, such as `2160h`, after which the user is " +
					"deleted, in place of the setting `delete-inactive-user-after`. It " +
					"counts only while that setting is on, and `0s` exempts the user. When " +
					"omitted, one that was set elsewhere is kept.",
				CustomType:    fw.TypeOf[fw.Duration](),
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.Duration)},
				PlanModifiers: []planmodifier.String{fw.PlainOptional()},
			},
			"description": schema.StringAttribute{
				Description: "Who or what the user is. When omitted, what this provider applied is " +
					"removed, and anything else is kept.",
				Optional:      true,
				Computed:      true,
				PlanModifiers: []planmodifier.String{fw.Clearable()},
			},
			"disable_after": schema.StringAttribute{
				Description: "Time since their last login, such as `2160h`, after which the user is " +
					"disabled, in place of the setting `disable-inactive-user-after`. It " +
					"counts only while that setting is on, and `0s` exempts the user. When " +
					"omitted, one that was set elsewhere is kept.",
				CustomType:    fw.TypeOf[fw.Duration](),
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.Duration)},
				PlanModifiers: []planmodifier.String{fw.PlainOptional()},
			},
			"enabled": schema.BoolAttribute{
				Description: "Whether the user can log in and use their tokens. Defaults to `true`.",
				Optional:    true,
				Computed:    true,
				Default:     booldefault.StaticBool(true),
			},
			"must_change_password": schema.BoolAttribute{
				Description: "Ask the user for a new password at their next login. Once they have " +
					"chosen one, this is no change. Defaults to `false`.",
				Optional: true,
				Computed: true,
				Default:  booldefault.StaticBool(false),
			},
			"name": schema.StringAttribute{
				Description:   "Display name. When omitted, Rancher may fill in the username.",
				Optional:      true,
				Computed:      true,
				PlanModifiers: []planmodifier.String{fw.PlainOptional(), fw.KeepWhen(behaviour.NamedByRancher)},
			},
			"password": schema.StringAttribute{
				Description: "Password. It is set when the user is created and when this value " +
					"changes, so one that the user chooses later stays. When omitted, a new " +
					"user needs `password_wo`.",
				Optional:      true,
				Computed:      true,
				Sensitive:     true,
				PlanModifiers: []planmodifier.String{fw.PlainOptional()},
			},
			"password_wo": schema.StringAttribute{
				Description: "Password, in place of `password`. It is set when the user is created " +
					"and when `password_wo_version` changes, so an imported user keeps " +
					"theirs while that is left out. Unset by default. No plan or state holds " +
					"it. Needs Terraform or OpenTofu 1.11 or later.",
				Optional:   true,
				Sensitive:  true,
				WriteOnly:  true,
				Validators: []validator.String{fw.InPlaceOf("password"), fw.VersionOptional()},
			},
			"password_wo_version": schema.Int64Attribute{
				Description: "Set it to 1 beside `password_wo`, and raise it to have a new value " +
					"sent. 0 is the same as none. At least 0. Unset by default.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.Int64{int64validator.AtLeast(0)},
				PlanModifiers: []planmodifier.Int64{fw.PlainOptional()},
			},
			"principal_ids": schema.ListAttribute{
				Description: "Principals that this user stands for.",
				ElementType: types.StringType,
				Computed:    true,
			},
			"username": schema.StringAttribute{
				Description: "Name to log in with. Letter case counts. Changing it replaces the " +
					"resource.",
				Required:      true,
				PlanModifiers: []planmodifier.String{fw.ForceNew()},
			},
		}),
		Blocks: map[string]schema.Block{
			"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),
		},
	}
}

type userModel struct {
	fw.Metadata
	Timeouts           timeouts.Value `tfsdk:"timeouts"`
	DeleteAfter        fw.Duration    `tfsdk:"delete_after" wire:",Local"`
	Description        types.String   `tfsdk:"description"`
	DisableAfter       fw.Duration    `tfsdk:"disable_after" wire:",Local"`
	Enabled            types.Bool     `tfsdk:"enabled" wire:",Absent=true"`
	MustChangePassword types.Bool     `tfsdk:"must_change_password"`
	Name               types.String   `tfsdk:"name"`
	Password           types.String   `tfsdk:"password" wire:",Hidden"`
	PasswordWO         types.String   `tfsdk:"password_wo" wire:",Local"`
	PasswordWOVersion  types.Int64    `tfsdk:"password_wo_version" wire:",Local"`
	PrincipalIDs       types.List     `tfsdk:"principal_ids"`
	Username           types.String   `tfsdk:"username"`
}

package identity

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/behaviour"
)

type userLookup struct{ fw.Lookup[userLookupModel] }

// NewUserLookup returns the data source rancher2_user.
func NewUserLookup() datasource.DataSource {
	return &userLookup{fw.Lookup[userLookupModel]{Type: "rancher2_user", Behaviour: behaviour.User()}}
}

func (*userLookup) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Finds one user by username, by display name, or by both.",
		Attributes: fw.WithLookupID(map[string]schema.Attribute{
			"annotations": schema.MapAttribute{
				Description: "Annotations of the object. The state also holds those that Rancher or " +
					"anyone else adds, which are never a change.",
				ElementType: types.StringType,
				Computed:    true,
			},
			"description": schema.StringAttribute{
				Description: "Who or what the user is.",
				Computed:    true,
			},
			"enabled": schema.BoolAttribute{
				Description: "Whether the user can log in and use their tokens.",
				Computed:    true,
			},
			"is_external": schema.BoolAttribute{
				Description: "With `name`, look only among the users who have no local login. " +
					"Defaults to `false`.",
				Optional: true,
				Computed: true,
			},
			"labels": schema.MapAttribute{
				Description: "Labels of the object. The state also holds those that Rancher or anyone " +
					"else adds, which are never a change.",
				ElementType: types.StringType,
				Computed:    true,
			},
			"must_change_password": schema.BoolAttribute{
				Description: "Ask the user for a new password at their next login. Once they have " +
					"chosen one, this is no change.",
				Computed: true,
			},
			"name": schema.StringAttribute{
				Description: "Display name. When omitted, it does not narrow the search.",
				Optional:    true,
				Computed:    true,
			},
			"principal_ids": schema.ListAttribute{
				Description: "Principals that this user stands for.",
				ElementType: types.StringType,
				Computed:    true,
			},
			"username": schema.StringAttribute{
				Description: "Name that the user logs in with. When omitted, it does not narrow the " +
					"search.",
				Optional: true,
				Computed: true,
			},
		}),
	}
}

type userLookupModel struct {
	ID                 types.String `tfsdk:"id"`
	Annotations        types.Map    `tfsdk:"annotations" wire:",Metadata"`
	Description        types.String `tfsdk:"description"`
	Enabled            types.Bool   `tfsdk:"enabled" wire:",Absent=true"`
	IsExternal         types.Bool   `tfsdk:"is_external" wire:",Local" default:"false"`
	Labels             types.Map    `tfsdk:"labels" wire:",Metadata"`
	MustChangePassword types.Bool   `tfsdk:"must_change_password"`
	Name               types.String `tfsdk:"name"`
	PrincipalIDs       types.List   `tfsdk:"principal_ids"`
	Username           types.String `tfsdk:"username"`
}

package identity

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/shared/identity"
)

const currentUserType = "rancher2_current_user"

type currentUser struct{ fw.DataSource }

// NewCurrentUser returns the data source rancher2_current_user.
func NewCurrentUser() datasource.DataSource { return &currentUser{} }

type currentUserModel struct {
	ID           string   `tfsdk:"id"`
	Username     string   `tfsdk:"username"`
	Name         string   `tfsdk:"name"`
	PrincipalIDs []string `tfsdk:"principal_ids"`
}

func (*currentUser) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = currentUserType
}

func (*currentUser) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "The user whom the provider's token acts as. That user needs no role, and the token must not be " +
			"scoped to a cluster.",
		Attributes: map[string]schema.Attribute{
			"id": schema.StringAttribute{
				Description: "Id of the user, as every `user_id` takes it.", Computed: true,
			},
			"username": schema.StringAttribute{
				Description: "Name to log in with. Empty for a user of an external provider.", Computed: true,
			},
			"name": schema.StringAttribute{Description: "Display name.", Computed: true},
			"principal_ids": schema.ListAttribute{
				Description: "Principals that the user stands for.", Computed: true, ElementType: types.StringType,
			},
		},
	}
}

func (d *currentUser) Read(ctx context.Context, _ datasource.ReadRequest, resp *datasource.ReadResponse) {
	fw.Call(ctx, &resp.Diagnostics, "look up", currentUserType, func(ctx context.Context) error {
		user, err := identity.CurrentUser(ctx, d.Clients)
		if err != nil {
			return err
		}
		resp.Diagnostics.Append(resp.State.Set(ctx, currentUserModel{
			ID:           user.String("id"),
			Username:     user.String("username"),
			Name:         user.String("name"),
			PrincipalIDs: user.Strings("principalIds"),
		})...)
		return nil
	})
}

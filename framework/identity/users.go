package identity

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/inventory"
)

func userFilters() fw.Filters {
	return fw.ByName("display name").
		With("username", fw.Filter{Description: "Only the one with exactly this username."})
}

type userRow struct {
	fw.Common
	Username     string   `tfsdk:"username"`
	Enabled      bool     `tfsdk:"enabled"`
	PrincipalIDs []string `tfsdk:"principal_ids"`
}

// NewUsers returns the data source rancher2_users.
func NewUsers() datasource.DataSource {
	columns := fw.Columns("username")
	columns["enabled"], columns["principal_ids"] = types.BoolType, types.ListType{ElemType: types.StringType}
	return &fw.Plural[userRow]{
		Noun: "users", Description: "Lists the users that the provider's user can see.",
		Filters: userFilters(), Inventory: inventory.ListUsers, Columns: columns,
		RowDescription: "A local user is sorted by `username`, which is empty for the others. " +
			"`builtin` marks the first admin and Rancher's system accounts.",
		Row: func(e inventory.Entry) userRow {
			return userRow{
				fw.CommonOf(e), e.String("username"), e.String("enabled") != "false",
				append([]string{}, e.Strings("principalIds")...),
			}
		},
	}
}

// Lists returns the area's list resources.
func Lists() []fw.Lister {
	return []fw.Lister{{
		Type: "rancher2_user", Description: "Lists local users. Those of an external provider have no username, so " +
			"the resource cannot manage them.",
		Filters: userFilters(), BuiltIn: "the first admin",
		Inventory: func(ctx context.Context, c *shared.Clients, query inventory.Query) ([]inventory.Entry, error) {
			users, err := inventory.ListUsers(ctx, c, query)
			return slices.DeleteFunc(users, func(user inventory.Entry) bool {
				return user.String("username") == ""
			}), err
		},
	}, {
		Type: "rancher2_global_role_binding", Description: "Lists the grants of global roles.",
		Filters: fw.ByName("name"), BuiltIn: "the first admin's binding and those of Rancher's system accounts",
		Inventory: inventory.ListGlobalRoleBindings,
	}}
}

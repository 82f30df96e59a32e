package identity

import (
	"context"
	"errors"
	"net/url"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func user() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_user",
		Description: "A local user. It has no rights until a `rancher2_global_role_binding` or another binding gives it some.",
		Timeouts:    resource.Minutes(5),
		Store:       func(c *shared.Clients, _ fields.Values) shared.Store { return c.Users() },
		Import:      &resource.Import{Form: "<user id>"},
		Fields: fields.WithMetadata(fields.Object{
			"username": fields.String("Name to log in with. Letter case counts.").Required().ForceNew(),
			"password": fields.String("Password. It is set when the user is created and when this value changes, so one that the user chooses later stays. " +
				"A new user needs this or `password_wo`.").
				Required().Sensitive().Hidden(),
			"name":    fields.String("Display name. When omitted, Rancher may fill in the username.").KeepWhen(shared.NamedByRancher),
			"enabled": fields.Bool("Whether the user can log in and use their tokens.").Default(true).Absent(true),
			"must_change_password": fields.Bool("Ask the user for a new password at their next login. Once they have chosen one, this is no change.").
				Default(false),
			"principal_ids": fields.List("Principals that this user stands for.").ReadOnly(),
		}).WithWriteOnly("password", fields.String("Password, in place of `password`. It is set when the user is created and when `password_wo_version` changes, "+
			"so an imported user keeps theirs while that is left out.")),
		Encode: func(_ context.Context, call *resource.Call, user shared.Object) error {
			shared.WritePassword(user, call.Prior, call.Planned)
			return nil
		},
		View: func(call *resource.Call, user shared.Object) {
			// Rancher clears the flag when the user has done as asked.
			if call.Values.Bool("must_change_password") {
				user["mustChangePassword"] = true
			}
		},
	}
}

func userLookup() resource.Lookup {
	return resource.Lookup{
		Of:          user(),
		Description: "Finds one user by username, by display name, or by both.",
		Omit:        []string{"password"},
		Fields: fields.Object{
			"username":    fields.String("Name that the user logs in with. When omitted, it does not narrow the search.").Computed(),
			"name":        fields.String("Display name. When omitted, it does not narrow the search.").Computed(),
			"is_external": fields.Bool("With `name`, look only among the users who have no local login.").Default(false).Local(),
		},
		Find: func(ctx context.Context, call *resource.Call) (shared.Object, error) {
			filter := url.Values{}
			for _, field := range []string{"username", "name"} {
				if value := call.Values.String(field); value != "" {
					filter.Set(field, value)
				}
			}
			if len(filter) == 0 {
				return nil, errors.New("set username, name or both")
			}
			if call.Values.Bool("is_external") && filter.Has("name") {
				filter.Set("username", "")
			}
			return call.Find(ctx, filter)
		},
	}
}

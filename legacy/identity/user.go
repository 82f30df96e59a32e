package identity

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func user() resource.Definition {
	return resource.Definition{
		Name: "rancher2_user",
		Description: "A local user. It has no rights until a `rancher2_global_role_binding` or another binding " +
			"gives it some.",
		Timeouts:  lifecycle.Minutes(5),
		Behaviour: behaviour.User(),
		Fields: fields.WithMetadata(fields.Object{
			"username": fields.String("Name to log in with. Letter case counts.").Required().ForceNew(),
			"password": fields.String("Password. It is set when the user is created and when this value changes, " +
				"so one that the user chooses later stays. When omitted, a new user needs `password_wo`.").Sensitive().
				Hidden(),
			"name": fields.String("Display name. When omitted, Rancher may fill in the username.").
				KeepWhen(behaviour.NamedByRancher),
			"description": fields.String("Who or what the user is.").Clearable(),
			"enabled":     fields.Bool("Whether the user can log in and use their tokens.").Default(true).Absent(true),
			"must_change_password": fields.Bool("Ask the user for a new password at their next login. " +
				"Once they have chosen one, this is no change.").
				Default(false),
			"disable_after": retention("disabled", "disable-inactive-user-after"),
			"delete_after":  retention("deleted", "delete-inactive-user-after"),
			"principal_ids": fields.List("Principals that this user stands for.").ReadOnly(),
		}).WithWriteOnly(mapping.WriteOnly{
			For: "password", VersionOptional: true,
			Description: "Password, in place of `password`. It is set when the user is created and when " +
				"`password_wo_version` changes, so an imported user keeps theirs while that is left out.",
		}),
	}
}

func retention(fate, settingName string) fields.Field {
	return fields.String("Time since their last login, such as `2160h`, after which the user is " + fate +
		", in place of the setting `" + settingName +
		"`. It counts only while that setting is on, and `0s` exempts the user. " +
		"When omitted, one that was set elsewhere is kept.").
		Check(check.Duration).As(mapping.Duration()).Local()
}

func userLookup() resource.Lookup {
	return resource.Lookup{
		Of:          user(),
		Description: "Finds one user by username, by display name, or by both.",
		Omit:        []string{"password", "disable_after", "delete_after"},
		Fields: fields.Object{
			"username": fields.String("Name that the user logs in with. " +
				"When omitted, it does not narrow the search.").Computed(),
			"name": fields.String("Display name. When omitted, it does not narrow the search.").Computed(),
			"is_external": fields.Bool("With `name`, look only among the users who have no local login.").
				Default(false).
				Local(),
		},
	}
}

package identity

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func customUserToken() resource.Definition {
	return resource.Definition{
		Name: "rancher2_custom_user_token",
		Description: "An API token of a local user, made with that user's password. " +
			"`rancher2_service_account_token` does the same, survives a change of password, and can rotate.",
		Timeouts:  lifecycle.Minutes(5),
		Behaviour: behaviour.CustomUserToken(),

		Fields: tokenFields().With(fields.Object{
			"username": fields.String("User to log in as.").Required().ForceNew().Local().
				KeepWhen(behaviour.HasNoUsername),
			"password": fields.String("That user's password. Another one replaces the token.").Required().
				Sensitive().Local().KeepWhen(behaviour.HasNoPassword),
			"temp_token": fields.String("Login session that could not be ended, which the next run ends. " +
				"Normally empty.").ReadOnly().Sensitive().Wire("session"),
			"temp_token_id": fields.String("Id of that session.").ReadOnly().Wire("sessionId"),
		}),
	}
}

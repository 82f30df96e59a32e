package auth

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func cognito() provider {
	p := oidc("cognito", "Amazon Cognito", "cognito", "cognitoConfig", behaviour.AuthConfigCognito())
	p.fields["name_claim"] = p.fields["name_claim"].Default(behaviour.CognitoNameClaim)
	p.fields["groups_field"] = fields.String("Claim that lists a user's groups.").Wire("groupsClaim").
		Default("cognito:groups")
	return p
}

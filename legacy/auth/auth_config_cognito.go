package auth

import (
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func cognito() provider {
	p := oidc("cognito", "Amazon Cognito", "cognito", "cognitoConfig")
	const nameClaim = "cognito:username"
	p.fields["name_claim"] = p.fields["name_claim"].Default(nameClaim)
	// Rancher 2.12 drops the field, which must not trouble somebody who never set it. An erased provider has no issuer.
	p.view = func(call *resource.Call, config shared.Object) {
		if config["nameClaim"] == nil && config["issuer"] != nil && call.Values.String("name_claim") == nameClaim {
			config["nameClaim"] = nameClaim
		}
	}
	p.fields["groups_field"] = fields.String("Claim that lists a user's groups.").Wire("groupsClaim").Default("cognito:groups")
	return p
}

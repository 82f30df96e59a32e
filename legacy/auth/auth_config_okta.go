package auth

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func okta() provider {
	return saml("okta", "Okta", "oktaConfig", behaviour.AuthConfigOkta(), fields.Object{
		"entity_id": entityID().Clearable(),
	})
}

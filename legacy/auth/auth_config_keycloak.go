package auth

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func keycloak() provider {
	return saml("keycloak", "Keycloak", "keyCloakConfig", behaviour.AuthConfigKeycloak(), fields.Object{
		"entity_id": entityID().Clearable(),
	})
}

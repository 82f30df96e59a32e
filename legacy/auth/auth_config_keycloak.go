package auth

import "terraform-provider-rancher2/internal/sdk/fields"

func keycloak() provider {
	return saml("keycloak", "Keycloak", "keyCloakConfig", fields.Object{"entity_id": entityID().Clearable()})
}

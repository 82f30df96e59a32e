package auth

import "terraform-provider-rancher2/internal/behaviour"

func keycloakOIDC() provider {
	return oidc("keycloak_oidc", "Keycloak, over OpenID Connect", "keycloakoidc", "keyCloakOIDCConfig",
		behaviour.AuthConfigKeycloakOIDC())
}

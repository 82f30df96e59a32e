package auth

func keycloakOIDC() provider {
	return oidc("keycloak_oidc", "Keycloak, over OpenID Connect", "keycloakoidc", "keyCloakOIDCConfig")
}

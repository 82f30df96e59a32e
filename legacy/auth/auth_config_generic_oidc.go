package auth

func genericOIDC() provider {
	return oidc("generic_oidc", "any OpenID Connect provider", "genericoidc", "genericOIDCConfig")
}

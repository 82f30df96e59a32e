package auth

import "terraform-provider-rancher2/internal/behaviour"

func genericOIDC() provider {
	return oidc("generic_oidc", "any OpenID Connect provider", "genericoidc", "genericOIDCConfig",
		behaviour.AuthConfigGenericOIDC())
}

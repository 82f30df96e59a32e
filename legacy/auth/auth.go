// Package auth holds the SDKv2 types for authentication providers and OIDC clients.
package auth

import "terraform-provider-rancher2/legacy/internal/resource"

// Types returns the package's resources.
func Types() resource.Area {
	return resource.Area{Resources: []resource.Definition{
		oidcClient(),
		activeDirectory().definition(), openLDAP().definition(), freeIPA().definition(),
		adfs().definition(), keycloak().definition(), okta().definition(), ping().definition(),
		azureAD().definition(), gitHub().definition(), gitHubApp().definition(),
		genericOIDC().definition(), keycloakOIDC().definition(), cognito().definition(),
	}}
}

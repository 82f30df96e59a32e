// Package auth holds the SDKv2 types for authentication providers and OIDC clients.
package auth

import "terraform-provider-rancher2/internal/sdk/resource"

// Types returns the package's resources.
func Types() resource.Area {
	area := resource.Area{Resources: []resource.Definition{oidcClient()}}
	for _, p := range []provider{
		activeDirectory(), openLDAP(), freeIPA(),
		adfs(), keycloak(), okta(), ping(),
		azureAD(), gitHub(), gitHubApp(),
		genericOIDC(), keycloakOIDC(), cognito(),
	} {
		area.Resources = append(area.Resources, p.definition())
	}
	return area
}

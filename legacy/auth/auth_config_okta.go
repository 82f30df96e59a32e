package auth

import "terraform-provider-rancher2/internal/behaviour"

func okta() provider { return saml("okta", "Okta", "oktaConfig", behaviour.AuthConfigOkta(), nil) }

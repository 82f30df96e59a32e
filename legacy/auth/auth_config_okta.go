package auth

func okta() provider { return saml("okta", "Okta", "oktaConfig", nil) }

package auth

import "terraform-provider-rancher2/internal/behaviour"

func adfs() provider {
	return saml("adfs", "Active Directory Federation Services", "adfsConfig", behaviour.AuthConfigAdfs(), nil)
}

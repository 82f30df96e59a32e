package auth

func adfs() provider { return saml("adfs", "Active Directory Federation Services", "adfsConfig", nil) }

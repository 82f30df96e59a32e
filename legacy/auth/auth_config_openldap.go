package auth

import "terraform-provider-rancher2/internal/behaviour"

func openLDAP() provider {
	return ldap("openldap", "OpenLDAP", "openLdapConfig", behaviour.AuthConfigOpenldap(), directoryDefaults{
		dn: "entryDN", groupName: "cn", groupSearch: "cn", groupClass: "groupOfNames",
		login: "uid", userName: "cn", userSearch: "uid|sn|givenName", userClass: "inetOrgPerson",
	})
}

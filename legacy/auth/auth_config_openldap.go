package auth

func openLDAP() provider {
	return ldap("openldap", "OpenLDAP", "openLdapConfig", directoryDefaults{
		dn: "entryDN", groupName: "cn", groupSearch: "cn", groupClass: "groupOfNames",
		login: "uid", userName: "cn", userSearch: "uid|sn|givenName", userClass: "inetOrgPerson",
	})
}

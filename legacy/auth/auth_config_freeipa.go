package auth

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func freeIPA() provider {
	p := ldap("freeipa", "FreeIPA", "freeIpaConfig", behaviour.AuthConfigFreeipa(), directoryDefaults{
		dn: "entrydn", groupName: "cn", groupSearch: "cn", groupClass: "groupofnames",
		login: "uid", userName: "givenName", userSearch: "uid|sn|givenName", userClass: "inetorgperson",
	})
	p.fields["nested_group_membership_enabled"] = fields.Bool("Has no effect: " +
		"Rancher has no such setting for FreeIPA. It is kept in the state.").Computed().Local()
	return p
}

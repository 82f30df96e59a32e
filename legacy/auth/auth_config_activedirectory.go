package auth

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func activeDirectory() provider {
	f := directoryFields(directoryDefaults{
		dn: "distinguishedName", groupName: "name", groupSearch: "sAMAccountName", groupClass: "group",
		login: "sAMAccountName", userName: "name", userSearch: "sAMAccountName|sn|givenName", userClass: "person",
	})
	return provider{
		suffix: "activedirectory", title: "Active Directory", id: "activedirectory", wireType: "activeDirectoryConfig",
		behaviour: behaviour.AuthConfigActivedirectory(),
		fields: f.With(fields.Object{
			"service_account_username": fields.String("Account that Rancher searches the directory with.").Required().
				Sensitive(),
			"default_login_domain": fields.String("NetBIOS domain for a login that names none."),
			"certificate": asStoredPEM(
				fields.String("PEM of the authorities that signed the servers' certificates.")),
			"user_disabled_bit_mask": f["user_disabled_bit_mask"].Optional().Default(2),
			"user_search_filter":     f["user_search_filter"].Clearable(),
			"group_search_filter":    f["group_search_filter"].Clearable(),
		}),
	}
}

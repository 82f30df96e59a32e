package auth

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
)

// directoryDefaults are Rancher's defaults for one kind of directory.
type directoryDefaults struct {
	dn, groupName, groupSearch, groupClass string
	login, userName, userSearch, userClass string
}

func directoryFields(d directoryDefaults) fields.Object {
	attribute := func(description, initial string) fields.Field {
		return fields.String(description).Clearable().ServerDefault(initial)
	}
	return fields.Object{
		"servers": fields.List("Host names or addresses of the directory's servers, which are " +
			"tried in order.").Required(),
		"port": fields.Int("Port of the servers.").Default(389),
		"tls":  fields.Bool("Whether to connect over TLS.").Clearable(),
		"start_tls": fields.Bool("Whether to upgrade a plain connection with StartTLS.").Clearable().
			Wire("starttls"),
		"connection_timeout":       fields.Int("Milliseconds to wait for a server.").Default(5000),
		"service_account_password": secret("Password of the account that Rancher searches the directory with."),
		"test_username": fields.String("Directory user who logs in to test the settings, whenever they " +
			"are applied while `enabled` is true. Rancher links that user to the provider's own account.").Required().
			Local(),
		"test_password": fields.String("Password of `test_username`.").Required().Sensitive().Local(),

		"user_search_base":   fields.String("Distinguished name under which users are searched.").Required(),
		"user_search_filter": fields.String("LDAP filter that users must match to be found."),
		"user_login_filter":  fields.String("LDAP filter that users must match to log in.").Clearable(),
		"user_search_attribute": attribute("Attributes in which a search for users looks, separated by `|`.",
			d.userSearch),
		"user_object_class":      attribute("Object class of users.", d.userClass),
		"user_login_attribute":   attribute("Attribute that holds the name that a user logs in with.", d.login),
		"user_name_attribute":    attribute("Attribute that holds a user's display name.", d.userName),
		"user_enabled_attribute": fields.String("Attribute whose bits say whether an account is disabled.").Computed(),
		"user_disabled_bit_mask": fields.Int("Bits of `user_enabled_attribute` that mark a disabled account.").
			Computed(),

		"group_search_base": fields.String("Distinguished name under which groups are searched. " +
			"When empty, `user_search_base` is used.").Clearable(),
		"group_search_filter":    fields.String("LDAP filter that groups must match to be found."),
		"group_search_attribute": attribute("Attribute in which a search for groups looks.", d.groupSearch),
		"group_object_class":     attribute("Object class of groups.", d.groupClass),
		"group_name_attribute":   attribute("Attribute that holds a group's display name.", d.groupName),
		"group_dn_attribute": attribute("Attribute that holds a group's distinguished name.", d.dn).
			Wire("groupDNAttribute"),
		"group_member_mapping_attribute": attribute("Attribute of a group that lists its members.", "member"),
		"group_member_user_attribute":    attribute("Attribute of a user by which groups list it.", d.dn),
		"nested_group_membership_enabled": fields.Bool("Whether a member of a group is also one of the groups " +
			"that hold it.").Clearable(),
	}
}

func ldap(id, title, wireType string, of lifecycle.Behaviour, d directoryDefaults) provider {
	return provider{
		suffix: id, title: title, id: id, wireType: wireType, behaviour: of,
		fields: directoryFields(d).With(fields.Object{
			"service_account_distinguished_name": fields.String("Distinguished name of the account that Rancher " +
				"searches the directory with.").Required().Sensitive(),
			"search_using_service_account": fields.Bool("Whether a user's groups are searched as the service " +
				"account, and not as that user.").Clearable(),
			"user_member_attribute": fields.String("Attribute of a user that lists its groups.").
				Clearable().ServerDefault("memberOf"),
			"certificate": fields.String("Base64 of the PEM of the authorities that signed the servers' " +
				"certificates, as `filebase64()` gives it.").As(mapping.Base64PEM()).
				Sensitive().Check(check.Base64),
		}),
	}
}

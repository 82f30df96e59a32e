package identity

import (
	"cmp"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

const localProvider = "local"

// LoginProviders are the authentication providers that take a username and a password.
func LoginProviders() []string {
	return []string{localProvider, "activedirectory", "openldap", "freeipa"}
}

// LoginProvider returns a provider's name as Rancher spells it. An empty name means the local provider.
func LoginProvider(name string) string {
	return cmp.Or(strings.ToLower(strings.TrimSpace(name)), localProvider)
}

// loginType is how a login names the account's provider.
func (a Account) loginType() string {
	return map[string]string{
		localProvider: "local", "activedirectory": "activeDirectory", "openldap": "openLdap", "freeipa": "freeIpa",
	}[LoginProvider(a.Provider)] + "Provider"
}

// key identifies the account, whatever its password.
func (a Account) key() Account {
	return Account{Username: a.Username, Provider: LoginProvider(a.Provider)}
}

// withKnownPassword gives an account the password that has worked in this run, if there is one. In a replacement,
// Terraform hands a new or a write-only password to the create of the new token, and not to the destroy of the old one.
func withKnownPassword(c *shared.Clients, account Account) Account {
	password, _ := shared.RunState[logins](c).proven.Load(account.key())
	account.Password = cmp.Or(wire.AsString(password), account.Password)
	return account
}

// strayWhiteSpace returns a hint for a refused login whose username or password may have been read from a file.
func (a Account) strayWhiteSpace() string {
	for _, part := range [][2]string{{"username", a.Username}, {"password", a.Password}} {
		if part[1] != strings.TrimSpace(part[1]) {
			return "; the " + part[0] +
				" starts or ends with a space or a line break, which counts: use trimspace() if that is not meant"
		}
	}
	return ""
}

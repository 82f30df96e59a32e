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

// LoginProvider spells a provider as Rancher does. None is the local one.
func LoginProvider(name string) string {
	return cmp.Or(strings.ToLower(strings.TrimSpace(name)), localProvider)
}

// loginType is how a login names the account's provider.
func (a Account) loginType() string {
	return map[string]string{
		localProvider: "local", "activedirectory": "activeDirectory", "openldap": "openLdap", "freeipa": "freeIpa",
	}[LoginProvider(a.Provider)] + "Provider"
}

// key names the account, whatever its password.
func (a Account) key() Account {
	return Account{Username: a.Username, Provider: LoginProvider(a.Provider)}
}

// withKnownPassword gives an account the password that has worked in this run, if one has. Terraform
// hands a new or a write-only password to a token's successor, and not to the destroy that follows.
func withKnownPassword(c *shared.Clients, account Account) Account {
	password, _ := shared.RunState[logins](c).proven.Load(account.key())
	account.Password = cmp.Or(wire.AsString(password), account.Password)
	return account
}

// strayWhiteSpace is a hint for a refused login, whose text may have come from a file.
func (a Account) strayWhiteSpace() string {
	for _, part := range [][2]string{{"username", a.Username}, {"password", a.Password}} {
		if part[1] != strings.TrimSpace(part[1]) {
			return "; the " + part[0] + " starts or ends with a space or a line break, which counts: use trimspace() if that is not meant"
		}
	}
	return ""
}

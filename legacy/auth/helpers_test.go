package auth_test

import (
	"encoding/base64"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

const prefix = "rancher2_auth_config_"

var with = acctest.With

func start(t *testing.T, options ...standin.Options) (*acctest.Rancher, *acctest.Provider) {
	t.Helper()
	r := acctest.StandIn(t, options...)
	return r, r.Provider()
}

func stored(r *acctest.Rancher, id string) values {
	r.Settle()
	return r.Objects()["authConfig/"+id]
}

// kind is a provider's least configuration. Its secret is "hunter2" or a key, under these names.
type kind struct {
	id                 string
	config             values
	secret, secretWire string
}

func kinds() map[string]kind {
	certificate, key := acctest.KeyPair()
	directory := values{
		"servers": []string{"ldap.example.test"}, "user_search_base": "dc=example", "service_account_password": "hunter2",
		"test_username": "tester", "test_password": "hunter3",
	}
	ldap := with(directory, "service_account_distinguished_name", "cn=rancher")
	saml := values{
		"display_name_field": "name", "user_name_field": "login", "uid_field": "uid", "groups_field": "groups",
		"rancher_api_host": "https://rancher.example.test", "idp_metadata_content": "<EntityDescriptor/>\n", "sp_cert": certificate, "sp_key": key,
	}
	client := values{"client_id": "rancher", "client_secret": "hunter2"}
	oidc := with(client, "issuer", "https://id.example.test", "rancher_url", "https://rancher.example.test/verify-auth")
	azure := values{"tenant_id": "tenant", "application_id": "rancher", "application_secret": "hunter2"}
	for _, name := range []string{"auth_endpoint", "token_endpoint", "graph_endpoint", "rancher_url"} {
		azure[name] = "https://example.test/" + name
	}
	return map[string]kind{
		"activedirectory": {"activedirectory", with(directory, "service_account_username", "rancher"), "service_account_password", "serviceAccountPassword"},
		"openldap":        {"openldap", ldap, "service_account_password", "serviceAccountPassword"},
		"freeipa":         {"freeipa", ldap, "service_account_password", "serviceAccountPassword"},
		"adfs":            {"adfs", saml, "sp_key", "spKey"},
		"keycloak":        {"keycloak", saml, "sp_key", "spKey"},
		"okta":            {"okta", saml, "sp_key", "spKey"},
		"ping":            {"ping", saml, "sp_key", "spKey"},
		"azuread":         {"azuread", azure, "application_secret", "applicationSecret"},
		"github":          {"github", client, "client_secret", "clientSecret"},
		"githubapp":       {"githubapp", with(client, "app_id", "12", "private_key", key), "private_key", "privateKey"},
		"generic_oidc":    {"genericoidc", with(oidc, "certificate", certificate, "private_key", key), "private_key", "privateKey"},
		"keycloak_oidc":   {"keycloakoidc", oidc, "client_secret", "clientSecret"},
		"cognito":         {"cognito", oidc, "client_secret", "clientSecret"},
	}
}

// configOf is a kind's least configuration, with more arguments.
func configOf(suffix string, pairs ...any) values { return with(kinds()[suffix].config, pairs...) }

func forEachKind(t *testing.T, test func(t *testing.T, typeName string, k kind)) {
	t.Helper()
	for suffix, k := range kinds() {
		t.Run(suffix, func(t *testing.T) {
			t.Parallel()
			test(t, prefix+suffix, k)
		})
	}
}

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

package acceptance_test

import (
	"crypto/rand"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/acctest"
)

// These tests are not parallel, since only one provider can be on. No identity provider is contacted, and nobody logs in.

const managementAPI = "/apis/management.cattle.io/v3/"

// withNoLoginProvider leaves a test out on a Rancher whose providers it would overwrite.
func withNoLoginProvider(t *testing.T, ids ...string) *acctest.Rancher {
	t.Helper()
	admin := acctest.Any(t)
	configs, err := admin.Admin().Management("authConfigs").List(t.Context(), nil)
	acctest.Must(t, err)
	for _, config := range configs {
		if config.String("id") != "local" && config.Bool("enabled") {
			acctest.LeaveOut(t, "the login provider "+config.String("id")+" is in use")
		}
	}
	for _, id := range ids {
		_, config := send(t, admin, http.MethodGet, managementAPI+"authconfigs/"+id, nil)
		if config["accessMode"] != nil {
			acctest.LeaveOut(t, "the login provider "+id+" has settings")
		}
	}
	return admin
}

func samlConfig() values {
	certificate, key := acctest.KeyPair()
	return values{
		"display_name_field": "name", "user_name_field": "login", "uid_field": "uid", "groups_field": "groups",
		"rancher_api_host": "https://rancher.example.test", "sp_cert": certificate, "sp_key": key,
		"idp_metadata_content": `<EntityDescriptor xmlns="urn:oasis:names:tc:SAML:2.0:metadata" entityID="https://id.example.test"/>`,
	}
}

func oidcConfig() values {
	return values{"client_id": "rancher", "client_secret": "a-secret", "issuer": "https://id.example.test", "rancher_url": "https://rancher.example.test/verify-auth"}
}

func TestAccLoginProviders(t *testing.T) { //nolint:paralleltest // See above.
	_, key := acctest.KeyPair()
	github := values{"client_id": "rancher", "client_secret": "a-secret"}
	azure := values{"tenant_id": "tenant", "application_id": "rancher", "application_secret": "a-secret"}
	for _, name := range []string{"auth_endpoint", "token_endpoint", "graph_endpoint", "rancher_url"} {
		azure[name] = "https://example.test/" + name
	}
	for typeName, config := range map[string]values{ //nolint:paralleltest // See above.
		"rancher2_auth_config_adfs": samlConfig(), "rancher2_auth_config_keycloak": samlConfig(),
		"rancher2_auth_config_okta": samlConfig(), "rancher2_auth_config_ping": samlConfig(),
		"rancher2_auth_config_generic_oidc": oidcConfig(), "rancher2_auth_config_keycloak_oidc": oidcConfig(), "rancher2_auth_config_cognito": oidcConfig(),
		"rancher2_auth_config_github": github, "rancher2_auth_config_githubapp": with(github, "app_id", "12", "private_key", key),
		"rancher2_auth_config_azuread": azure,
	} {
		t.Run(typeName, func(t *testing.T) { configureLogins(t, typeName, config) })
	}
}

func TestAccDirectories(t *testing.T) { //nolint:paralleltest // See above.
	directory := values{
		"servers": []string{"ldap.example.test"}, "user_search_base": "dc=example", "service_account_password": "a-secret",
		"test_username": "tester", "test_password": "another-secret",
	}
	ldap := with(directory, "service_account_distinguished_name", "cn=rancher")
	for typeName, config := range map[string]values{ //nolint:paralleltest // See above.
		"rancher2_auth_config_activedirectory": with(directory, "service_account_username", "rancher"),
		"rancher2_auth_config_openldap":        ldap, "rancher2_auth_config_freeipa": ldap,
	} {
		t.Run(typeName+"/off", func(t *testing.T) { configureLogins(t, typeName, with(config, "enabled", false)) })
		t.Run(typeName+"/on", func(t *testing.T) {
			acctest.LeaveOut(t, "Rancher turns a directory on only after a login to it")
			configureLogins(t, typeName, config)
		})
	}
}

func configureLogins(t *testing.T, typeName string, config values) {
	t.Helper()
	id := strings.ReplaceAll(strings.TrimPrefix(typeName, "rancher2_auth_config_"), "_", "")
	admin := withNoLoginProvider(t, id)
	c := as(t, admin)
	provider := c.create(typeName, config)
	c.apply(provider, with(config, "access_mode", "restricted", "allowed_principal_ids", []string{id + "_group://team"}))
	acctest.Equal(t, "the access mode of an import", c.Import(typeName, id).State["access_mode"], "restricted")
	acctest.Equal(t, "whether the list has it", len(c.List(typeName, values{})) == 1, provider.State["enabled"])

	acctest.Equal(t, "the warnings of the destroy", provider.Destroy().Warnings(), "")
	_, left := send(t, admin, http.MethodGet, managementAPI+"authconfigs/"+id, nil)
	acctest.Equal(t, "the switch and the access mode after the destroy", []any{left.Bool("enabled"), left["accessMode"]}, []any{false, nil})
}

// loggedIn makes what a login through a provider would leave: a user with no password, the user's groups, and an API token.
func loggedIn(t *testing.T, admin *acctest.Rancher, provider, group string) (userID, token string) {
	t.Helper()
	userID, secret := acctest.Name("u"), strings.ToLower(rand.Text())
	tokenID, principal := acctest.Name("token"), provider+"_user://"+userID
	principals, labels := []string{principal, "local://" + userID}, values{"authn.management.cattle.io/token-userId": userID}
	attribute := values{"metadata": values{"name": userID}, "GroupPrincipals": values{provider: values{"Items": []values{{"metadata": values{"name": group}}}}}}
	tokenFields := values{"token": secret, "userId": userID, "authProvider": provider, "isDerived": true, "enabled": true}
	if !acctest.Real() {
		admin.PutAt("local/management.cattle.io.userattribute/"+userID, attribute.Clone())
		admin.Put("user", userID, values{"principalIds": principals}.Clone())
		admin.Put("token", tokenID, with(tokenFields, "labels", labels, "userPrincipal", values{}))
		return userID, tokenID + ":" + secret
	}
	for _, object := range []values{
		with(attribute, "kind", "UserAttribute"),
		{"kind": "User", "metadata": values{"name": userID}, "principalIds": principals},
		with(tokenFields, "kind", "Token", "metadata", values{"name": tokenID, "labels": labels}, "userPrincipal", values{"metadata": values{"name": principal}, "provider": provider}),
	} {
		path := managementAPI + strings.ToLower(object.String("kind")) + "s"
		if status, reply := send(t, admin, http.MethodPost, path, with(object, "apiVersion", "management.cattle.io/v3")); status != http.StatusCreated {
			t.Fatalf("POST %s: %d %s", path, status, reply.String("message"))
		}
		t.Cleanup(func() { send(t, admin, http.MethodDelete, path+"/"+object.String("metadata.name"), nil) })
	}
	return userID, tokenID + ":" + secret
}

func TestAccTurningAProviderOffAndOnKeepsAccessByGroup(t *testing.T) { //nolint:paralleltest // See above.
	for id, provider := range map[string]struct { //nolint:paralleltest // See above.
		typeName string
		config   values
	}{"okta": {"rancher2_auth_config_okta", samlConfig()}, "genericoidc": {"rancher2_auth_config_generic_oidc", oidcConfig()}} {
		t.Run(id, func(t *testing.T) {
			admin := withNoLoginProvider(t, id)
			c, group := as(t, admin), id+"_group://team"
			config := with(provider.config, "access_mode", "required", "allowed_principal_ids", []string{group})
			resource := c.create(provider.typeName, config)
			userID, token := loggedIn(t, admin, id, group)
			works := func() bool {
				_, err := identity.CurrentUser(t.Context(), admin.Admin().As(token, "the test"))
				return err == nil
			}
			// refreshed waits until Rancher has checked the user, and finds these groups.
			refreshed := func(want string) {
				admin.Eventually("the user's group to be "+want, func() bool {
					_, attribute := send(t, admin, http.MethodGet, managementAPI+"userattributes/"+userID, nil)
					return !attribute.Bool("NeedsRefresh") && attribute.String("GroupPrincipals."+id+".Items.0.metadata.name") == want
				})
			}
			admin.Eventually("the token to work", works)

			c.apply(resource, with(config, "enabled", false))
			refreshed("")
			acctest.Equal(t, "whether the token works while the provider is off", works(), false)

			c.apply(resource, config)
			// Each write has Rancher check the user again.
			c.apply(resource, with(config, "labels", values{"written": "again"}))
			c.apply(resource, config)
			refreshed(group)
			admin.Eventually("the token to work again", works)
		})
	}
}

func TestAccADestroyDeletesAProvidersOAuthAndSCIMTokens(t *testing.T) { //nolint:paralleltest // See above.
	admin := withNoLoginProvider(t, "keycloakoidc")
	c := as(t, admin)
	userID, _ := admin.NewUser()
	provider := c.create("rancher2_auth_config_keycloak_oidc", oidcConfig())
	secrets := []*acctest.Resource{
		c.create("rancher2_secret_v2", values{"cluster_id": "local", "namespace": "cattle-system", "name": userID + "-secret", "data": values{"keycloakoidc": "a-token"}}),
		c.create("rancher2_secret_v2", values{
			"cluster_id": "local", "namespace": "cattle-global-data", "name": acctest.Name("scim"), "data": values{"token": "a-token"},
			"labels": values{"cattle.io/kind": "scim-auth-token", "authn.management.cattle.io/provider": "keycloakoidc"},
		}),
	}
	provider.Destroy()
	c.Forget()
	for _, secret := range secrets {
		if secret.Refresh(); secret.State != nil {
			t.Errorf("the secret %s outlived the provider", secret.ID())
		}
	}
}

// The role "authn-manage" gives no access to the cluster "local".
func TestAccAManagerOfAuthenticationSetsUpAProvider(t *testing.T) { //nolint:paralleltest // See above.
	admin := withNoLoginProvider(t, "ping")
	_, account := admin.NewUser("user-base", "authn-manage")
	manager := as(t, admin.WithEnv("RANCHER_TOKEN_KEY", admin.NewToken(account, "")))
	provider := manager.create("rancher2_auth_config_ping", samlConfig())
	// An admin cleans up, however the test ends.
	defer func() { provider.Provider = as(t, admin).Provider }()
	manager.apply(provider, with(samlConfig(), "uid_field", "mail"))
	acctest.Contains(t, provider.TryDestroy().Errors(), `access to the cluster "local"`, "Nothing was changed")
}

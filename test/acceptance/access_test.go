package acceptance_test

import (
	"crypto/rand"
	"testing"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/acctest"
)

func TestAccAnAdminGrantsAccess(t *testing.T) {
	t.Parallel()
	admin := acctest.Any(t)
	c, name := as(t, admin), acctest.Name("access")
	byName := values{"name": name}
	rule := func(verbs ...string) values {
		return values{"api_groups": []string{""}, "resources": []string{"configmaps"}, "verbs": verbs}
	}
	for _, typeName := range []string{"rancher2_global_role", "rancher2_role_template"} {
		c.live(admin, typeName, life{
			config: values{"name": name, "rules": rule("get")}, change: []any{"rules", rule("get", "list")},
			lookup: byName, list: byName, shown: []string{"rules.0.verbs"},
		})
	}
	c.live(admin, "rancher2_user", life{
		config: values{"username": name, "password": rand.Text()}, change: []any{"name", "Second"},
		lookup: values{"username": name}, list: values{"username": name}, shown: []string{"username", "name"},
	})

	user, account := admin.NewUser()
	acctest.Equal(t, "the users with that name", c.Data("rancher2_users", values{"username": account.Username})["ids"], []string{user})
	c.live(admin, "rancher2_global_role_binding", life{
		config: values{"name": name, "global_role_id": "user-base", "user_id": user},
		lookup: byName, list: byName, shown: []string{"global_role_id", "user_id"},
	})
}

// The role "users-manage" gives no access to the cluster "local".
func TestAccAManagerOfUsersKeepsOne(t *testing.T) {
	t.Parallel()
	admin := acctest.Any(t)
	_, account := admin.NewUser("user-base", "users-manage")
	c, name := as(t, admin.WithEnv("RANCHER_TOKEN_KEY", admin.NewToken(account, ""))), acctest.Name("managed")
	c.live(admin, "rancher2_user", life{
		config: values{"username": name, "password": rand.Text()}, change: []any{"name", "Second", "password", rand.Text()},
		lookup: values{"username": name}, list: values{"username": name}, shown: []string{"username", "name"},
	})

	config := values{"username": name, "password": rand.Text()}
	user := c.create("rancher2_user", config)
	acctest.Contains(t, user.TryApply(with(config, "disable_after", "720h")).Errors(), `a role in the cluster "local"`)
}

func TestAccAStandardUserKeepsTokensAndCredentials(t *testing.T) {
	t.Parallel()
	admin := acctest.Any(t)
	userID, account := admin.NewUser("user")
	user := admin.WithEnv("RANCHER_TOKEN_KEY", admin.NewToken(account, ""))
	c, name := as(t, user), acctest.Name("own")
	acctest.Equal(t, "the current user", c.Data("rancher2_current_user", values{})["id"], userID)
	acctest.Equal(t, "a setting's id", c.Data("rancher2_setting", values{"name": "server-version"})["id"], "server-version")
	acctest.Equal(t, "the user's own principal", c.Data("rancher2_principal", values{"name": account.Username})["id"], "local://"+userID)

	works := func(token string) bool {
		me, err := identity.CurrentUser(t.Context(), admin.Admin().As(token, "the test"))
		return err == nil && me.String("id") == userID
	}
	revoked := func(what, token string) {
		admin.Eventually("the token of "+what+" to be refused", func() bool { return !works(token) })
	}
	login := values{"username": account.Username, "password": account.Password, "ttl": 3600}
	for typeName, config := range map[string]values{
		"rancher2_token": {"description": name, "ttl": 3600}, "rancher2_custom_user_token": login, "rancher2_service_account_token": login,
	} {
		resource := c.create(typeName, config)
		token := resource.State.String("token")
		acctest.Equal(t, "whether the token of "+typeName+" works", works(token), true)
		resource.Destroy()
		revoked(typeName, token)
	}
	ephemeral := c.Open("rancher2_service_account_token", login)
	acctest.Equal(t, "whether the ephemeral token works", works(ephemeral.Result.String("token")), true)
	acctest.Equal(t, "the warnings", ephemeral.Close().Warnings(), "")
	revoked("the ephemeral resource", ephemeral.Result.String("token"))

	c.live(admin, "rancher2_cloud_credential", life{
		config: values{"name": name, "s3_credential_config": values{"access_key": "first", "secret_key": "a-secret"}},
		change: []any{"s3_credential_config.access_key", "second"},
		lookup: values{"name": name}, list: values{"name": name}, shown: []string{"name"},
	})
}

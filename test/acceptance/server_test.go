package acceptance_test

import (
	"testing"

	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/acctest"
)

func TestAccAuditPolicy(t *testing.T) {
	t.Parallel()
	admin := acctest.Any(t)
	name := acctest.Name("audit")
	// A disabled policy is stored whether or not the audit log is on.
	config := values{"name": name, "enabled": false, "level": 1, "filter": values{"action": "allow", "request_uri": "^/" + name}}
	c := as(t, admin)
	c.live(admin, "rancher2_audit_policy", life{
		config: config, change: []any{"level", 2, "redaction", values{"headers": []string{"X-Tenant-Key"}}},
		list: values{"name": name}, shown: []string{"name", "filter", "redaction"},
	})
}

// The feature only shows more storage classes in the dashboard, and changing it restarts nothing.
func TestAccFeature(t *testing.T) {
	t.Parallel()
	const name = "unsupported-storage-drivers"
	admin := acctest.Any(t)
	c := as(t, admin)
	feature := c.Import("rancher2_feature", name)
	before := feature.State.Bool("value")
	defer c.apply(feature, values{"name": name, "value": before})

	c.apply(feature, values{"name": name, "value": !before})
	stored, err := access.Features(admin.Admin()).Get(t.Context(), name)
	acctest.Must(t, err)
	acctest.Equal(t, "the feature in Rancher", stored.Bool("value"), !before)
}

func TestAccOIDCClient(t *testing.T) {
	t.Parallel()
	admin := acctest.Any(t)
	c := as(t, admin)
	if admin.NeedsFeature("oidc-provider"); !acctest.Real() {
		c.Create("rancher2_feature", values{"name": "oidc-provider", "value": true})
	}
	config := values{"description": acctest.Name("client"), "redirect_uris": []string{"https://app.example.test/callback"}}
	client := c.create("rancher2_oidc_client", config)
	first := client.State.String("client_secret")

	c.apply(client, with(config, "client_secret_generation", 1, "labels", values{"team": "blue"}, "token_expiration_seconds", 600))
	second := client.State.String("client_secret")
	if first == "" || second == "" || second == first {
		t.Error("the client did not get a first secret and then another")
	}
	acctest.Equal(t, "whether an import finds the new secret", c.Import("rancher2_oidc_client", client.ID()).State["client_secret"] == second, true)
	c.destroy(client, admin)
}

// Every value that the bootstrap sets is the one that Rancher has already.
func TestAccBootstrap(t *testing.T) {
	t.Parallel()
	admin := acctest.Any(t)
	setting := func(name string) string {
		return admin.Provider().Data("rancher2_setting", values{"name": name}).String("value")
	}
	config := values{}
	if acctest.Real() {
		password := admin.Needs("RANCHER_TESTACC_ADMIN_PASSWORD", "the password of the user admin")
		if setting("server-url") != admin.Admin().URL() {
			acctest.LeaveOut(t, "it would change the setting server-url, which differs from RANCHER_URL")
		}
		config = values{"initial_password": password, "password": password, "ui_default_landing": setting("ui-default-landing")}
	} else {
		config["initial_password"] = admin.BootstrapPassword
	}
	bootstrap := admin.WithEnv("RANCHER_TOKEN_KEY", "", "RANCHER_BOOTSTRAP", "true").Provider().Create("rancher2_bootstrap", config)
	defer func() {
		acctest.Must(t, identity.Tokens(admin.Admin()).Delete(t.Context(), bootstrap.State.String("token_id")))
	}()
	bootstrap.Converged(config)

	me := admin.WithEnv("RANCHER_TOKEN_KEY", bootstrap.State.String("token")).Provider().Data("rancher2_current_user", values{})
	acctest.Equal(t, "the token's user", me["username"], identity.AdminUsername)
}

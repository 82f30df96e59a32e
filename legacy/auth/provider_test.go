package auth_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestProviderIsTurnedOnAndOff(t *testing.T) {
	t.Parallel()
	forEachKind(t, func(t *testing.T, typeName string, k kind) {
		r, p := start(t)
		var log bytes.Buffer
		p.Context = func() context.Context { return tflogtest.RootLogger(t.Context(), &log) }
		secret := strings.TrimSpace(k.config.String(k.secret))
		holds := func(enabled bool) {
			t.Helper()
			o := stored(r, k.id)
			acctest.Equal(t, "the switch and the secret", []any{o["enabled"], o[k.secretWire], o["accessMode"]}, []any{enabled, secret, "unrestricted"})
		}
		provider := p.Resource(typeName)
		acctest.Equal(t, "the warnings", provider.Apply(k.config).Warnings(), "")
		holds(true)
		provider.Converged(k.config)

		off := with(k.config, "enabled", false)
		acctest.Equal(t, "the warnings", provider.Apply(off).Warnings(), "")
		holds(false)
		provider.Converged(off)
		provider.Apply(k.config)

		// The settings must outlast a clean-up.
		off["delete_users_on_disable"] = true
		acctest.Contains(t, provider.Apply(off).Warnings(), "deletes its users")
		holds(false)
		provider.Converged(off)
		provider.Apply(k.config)
		holds(true)

		// So must they come back when somebody else turns it off.
		p.Import(typeName, k.id).Destroy()
		acctest.Equal(t, "the erased secret", stored(r, k.id)[k.secretWire], nil)
		provider.Refresh()
		provider.Apply(k.config)
		holds(true)
		provider.Converged(k.config)

		provider.Destroy()
		acctest.Equal(t, "enabled after the destroy", stored(r, k.id)["enabled"], false)
		if left := fmt.Sprint(stored(r, k.id)); strings.Contains(left, "hunter") || strings.Contains(left, "PRIVATE KEY") {
			t.Errorf("Rancher still holds a secret: %s", left)
		}
		acctest.Contains(t, log.String(), k.id)
		for _, text := range []string{"hunter", "PRIVATE KEY"} {
			if strings.Contains(log.String(), text) {
				t.Errorf("the log holds %q", text)
			}
		}
	})
}

func TestImportLacksOnlyWhatRancherNeverReturns(t *testing.T) {
	t.Parallel()
	forEachKind(t, func(t *testing.T, typeName string, k kind) {
		r, p := start(t)
		p.Create(typeName, k.config)
		r.Settle()
		imported := p.Resource(typeName)
		acctest.Contains(t, imported.TryImport("another").Errors(), "the form is "+k.id)
		for _, request := range r.During(func() { imported = p.Import(typeName, k.id) }) {
			acctest.Equal(t, "the method of an import", request.Method, "GET")
		}
		plan := imported.Plan(k.config)
		acctest.Equal(t, "the plan", plan.Action, acctest.Update)
		for _, name := range plan.Changed {
			if name != k.secret && name != "client_secret" && !strings.HasPrefix(name, "test_") {
				t.Errorf("the import lacks %s", name)
			}
		}
		imported.Apply(k.config)
		imported.Converged(k.config)
	})
}

func TestSecretsAreSensitive(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	for suffix := range kinds() {
		for _, attribute := range p.Schema.ResourceSchemas[prefix+suffix].Block.Attributes {
			for _, ending := range []string{"_password", "_secret", "_key"} {
				if strings.HasSuffix(attribute.Name, ending) && !attribute.Sensitive {
					t.Errorf("%s.%s is not sensitive", suffix, attribute.Name)
				}
			}
		}
	}
}

func TestAProviderThatIsOffHoldsItsSettingsUntilItIsDestroyed(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	github := p.Create(prefix+"github", configOf("github", "enabled", false))
	o := stored(r, "github")
	// The last two only read as true and github.com until they are written.
	acctest.Equal(t, "the settings", []any{o["clientSecret"], o["tls"], o["hostname"]}, []any{"hunter2", true, "github.com"})
	github.Destroy()
	acctest.Equal(t, "the client", stored(r, "github")["clientId"], nil)
}

func TestCreateClearsWhatTheConfigurationOmits(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	p.Create(prefix+"ping", configOf("ping", "access_mode", "Required", "allowed_principal_ids", []string{"ping_user://a"}, "entity_id_field", "urn:a"))
	acctest.Equal(t, "the mode", stored(r, "ping")["accessMode"], "required")
	r.Edit("authConfig/ping", func(o map[string]any) { o["labels"] = map[string]any{"backup": "daily"} })
	last := configOf("ping", "labels", values{"team": "a"})
	p.Create(prefix+"ping", last).Converged(last)
	o := stored(r, "ping")
	acctest.Equal(t, "the labels", o["labels"], values{"backup": "daily", "team": "a"})
	acctest.Equal(t, "the settings", []any{o["accessMode"], o["allowedPrincipalIds"], o["entityID"]}, []any{"unrestricted", []any{}, ""})
}

func TestOnlyOneProviderIsOn(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	github := p.Create(prefix+"github", configOf("github"))
	okta := r.Provider(values{"timeout": "2s"}).Resource(prefix + "okta")
	acctest.Contains(t, okta.TryApply(configOf("okta")).Errors(), `"github" is enabled`)
	acctest.Equal(t, "what was written", stored(r, "okta")["spKey"], nil)

	// One apply may swap the two, in either order.
	okta.Provider = p
	done := make(chan acctest.Diagnostics)
	go func() { done <- okta.TryApply(configOf("okta")) }()
	github.Destroy()
	acctest.Equal(t, "the errors", (<-done).Errors(), "")
	acctest.Equal(t, "the switches", []any{stored(r, "github")["enabled"], stored(r, "okta")["enabled"]}, []any{false, true})
}

func TestBadSettingsShowInThePlan(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	certificate, _ := acctest.KeyPair()
	for _, tc := range []struct {
		suffix, argument string
		value            any
		refused          bool
		want             string
	}{
		{"okta", "access_mode", "Restricted", true, "at least one user or group"},
		{"okta", "access_mode", "open", true, "unrestricted"},
		{"openldap", "certificate", certificate, true, "base64"},
		{"githubapp", "app_id", "my-app", true, "whole number"},
		{"githubapp", "private_key", "./hunter2.pem", true, "file()"},
		{"generic_oidc", "end_session_endpoint", "http://id.example.test", true, "https"},
		{"generic_oidc", "pkce_method", "plain", true, "S256"},
		// Rancher stores these, so they only warn.
		{"okta", "allowed_principal_ids", []string{"developers"}, false, "principal's id"},
		{"okta", "sp_key", "./hunter2.pem", false, "file()"},
		{"okta", "idp_metadata_content", "https://id.example.test/metadata", false, "XML"},
		{"activedirectory", "certificate", encode(certificate), false, "base64decode()"},
		{"freeipa", "certificate", encode("no certificate"), false, "certificate"},
		{"azuread", "graph_endpoint", "graph.microsoft.com", false, "https://"},
	} {
		diags := p.Resource(prefix + tc.suffix).Validate(configOf(tc.suffix, tc.argument, tc.value))
		acctest.Equal(t, tc.argument+" is refused", diags.Errors() != "", tc.refused)
		text := diags.Errors() + diags.Warnings()
		if acctest.Contains(t, text, tc.want); strings.Contains(text, "hunter2") {
			t.Errorf("the message shows a secret: %s", text)
		}
	}
	unknown := configOf("okta", "access_mode", "required", "allowed_principal_ids", acctest.Unknown, "sp_key", acctest.Unknown)
	acctest.Equal(t, "the diagnostics of unknown values", len(p.Resource(prefix+"okta").Validate(unknown)), 0)
	acctest.Equal(t, "the requests", len(r.Requests()), 0)
}

func TestPEMAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	certificate, key := acctest.KeyPair()
	untidy := func(pem string) string { return "  " + strings.ReplaceAll(pem, "\n", "\r\n  ") }
	for _, tc := range []struct{ suffix, argument, wire, value, want string }{
		{"okta", "sp_cert", "spCert", untidy(certificate), certificate},
		{"okta", "sp_key", "spKey", untidy(key), key},
		{"githubapp", "private_key", "privateKey", untidy(key), key},
		{"activedirectory", "certificate", "certificate", untidy(certificate), certificate},
		{"openldap", "certificate", "certificate", encode(untidy(certificate)) + "\n", certificate},
	} {
		r, p := start(t)
		config := configOf(tc.suffix, tc.argument, tc.value)
		provider := p.Resource(prefix + tc.suffix)
		acctest.Equal(t, "the warnings", provider.Apply(config).Warnings(), "")
		acctest.Equal(t, tc.suffix+"'s "+tc.wire, stored(r, tc.suffix)[tc.wire], strings.TrimSpace(tc.want))
		provider.Converged(config)
	}
}

func TestPKCECanBeTurnedOff(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	provider := p.Resource(prefix + "keycloak_oidc")
	for _, step := range [][2]any{{"s256", "S256"}, {nil, ""}, {"S256", "S256"}, {"", ""}} {
		config := configOf("keycloak_oidc", "pkce_method", step[0])
		provider.Apply(config)
		acctest.Equal(t, "the method", stored(r, "keycloakoidc")["pkceMethod"], step[1])
		provider.Converged(config)
	}
}

func TestOlderRancher(t *testing.T) {
	t.Parallel()
	_, p := start(t, standin.Options{Version: "2.12"})
	acctest.Contains(t, p.Resource(prefix+"githubapp").TryApply(configOf("githubapp")).Errors(), "needs Rancher 2.13 or later")

	cognito := p.Resource(prefix + "cognito")
	acctest.Equal(t, "the warnings of a default", cognito.Apply(configOf("cognito")).Warnings(), "")
	cognito.Converged(configOf("cognito"))
	for argument, tc := range map[string][2]any{
		"name_claim": {"nickname", "2.13"}, "email_claim": {"mail", "2.13"}, "end_session_endpoint": {"https://id.example.test/end", "2.13"},
		"logout_all_enabled": {true, "2.13"}, "logout_all_forced": {true, "2.13"}, "pkce_method": {"S256", "2.14"},
	} {
		acctest.Contains(t, cognito.Apply(configOf("cognito", argument, tc[0])).Warnings(), argument, fmt.Sprint("Rancher ", tc[1], " or later"))
	}
}

package workloads_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/workloads"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func holdsNoSecret(t *testing.T, what string, value any) {
	t.Helper()
	if text := fmt.Sprint(value); strings.Contains(text, "hunter") {
		t.Errorf("%s holds a secret: %s", what, text)
	}
}

func TestWriteOnlySecretData(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	secret := p.Create(secretType, named("data", values{"old": "hunter-0"}))
	step := func(what string, config, want values) {
		t.Helper()
		plan := secret.Plan(config)
		acctest.Equal(t, "the action for "+what, plan.Action, acctest.Update)
		secret.Apply(config)
		secret.Converged(config)
		object, err := workloads.Secrets(r.Admin(), "local").Get(t.Context(), secret.ID())
		acctest.Must(t, err)
		acctest.Equal(t, "the data after "+what, object.StringMap("data"), want)
		if config["data"] == nil {
			holdsNoSecret(t, "the plan or the state after "+what, []any{plan.Planned, secret.State})
		}
	}
	first := values{"key": "hunter-1", "port": "5432"}
	config := named("data_wo", "{\r\n  \"key\": \"hunter-1\", \"port\": 5432, \"unset\": null\r\n}\r\n", "data_wo_version", 1)
	step("the move", config, first)
	step("a new label", with(config, "data_wo", `{"key": "hunter-2"}`, "labels", values{"a": "b"}), first)
	step("a new version", with(config, "data_wo", `{"key": "hunter-2"}`, "data_wo_version", 2), values{"key": "hunter-2"})
	step("the move back to nothing", named("data", values{}), values{})
	step("the move again", config, first)
	step("the move back", named("data", values{"plain": "text"}), values{"plain": "text"})

	frozen := with(config, "name", "b", "immutable", true)
	secret = p.Create(secretType, frozen)
	secret.Converged(frozen)
	holdsNoSecret(t, "a new secret's state", secret.State)
	acctest.Equal(t, "the data of a new secret", stored(r, "local/secret/default/b").String("data.port"), "NTQzMg==")
	acctest.Equal(t, "the action for an immutable secret", secret.Plan(with(frozen, "data_wo_version", 2)).Action, acctest.Replace)
}

func TestWriteOnlyDataThatIsRefused(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	r.Inject(standin.Fault{Match: acctest.On("POST", "secrets"), Status: 422, Body: `{"type": "error", "code": "Invalid", "message": "bad value hunter-1"}`})
	for want, config := range map[string]values{
		"must be specified":      named(),
		"Set data_wo_version":    named("data_wo", `{}`),
		"not both":               named("data_wo", `{}`, "data_wo_version", 1, "data", values{"a": "b"}),
		"must be a JSON object":  named("data_wo", `key: hunter-1`, "data_wo_version", 1),
		"data_wo must be a JSON": named("data_wo", "", "data_wo_version", 1),
		`at key "a"`:             named("data_wo", `{"a": {"b": "hunter-1"}}`, "data_wo_version", 1),
		"bad value (hidden)":     named("data_wo", `{"a": "hunter-1"}`, "data_wo_version", 1),
	} {
		errors := p.Resource(secretType).TryApply(config).Errors()
		acctest.Contains(t, errors, want)
		holdsNoSecret(t, "the error", errors)
	}
}

func TestWriteOnlyValuesAreMergedOverTheRest(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	app := p.Resource(appType)
	sent := func(config values) (all []any) {
		for _, body := range actions(t, r, func() { app.Apply(config) }) {
			all = append(all, body.Get("charts.0.values.db"))
		}
		app.Converged(config)
		holdsNoSecret(t, "the state", app.State)
		return all
	}
	config := web("values", "db: {user: app, password: none, hosts: [a, b]}", "values_wo", "db: {password: hunter-1, hosts: [c]}", "values_wo_version", 1)
	acctest.Equal(t, "the install", sent(config), []values{{"user": "app", "password": "hunter-1", "hosts": []string{"c"}}})
	r.Edit(appKey, func(o map[string]any) { values(o).Set("spec.values", values{"password": "hunter-1"}) })
	config["values_wo"] = `{"db": {"password": "hunter-2"}}`
	acctest.Equal(t, "the upgrades for a new value alone", len(sent(config)), 0)
	config["values"] = "db: {user: web}"
	acctest.Equal(t, "the upgrade for other values", sent(config), []values{{"user": "web", "password": "hunter-2"}})
	config["values_wo"], config["values_wo_version"] = "db: {password: hunter-3}", 2
	acctest.Equal(t, "the upgrade for a new version", sent(config), []values{{"user": "web", "password": "hunter-3"}})
	acctest.Equal(t, "the upgrade without them", sent(web("values", "db: {user: web}")), []values{{"user": "web"}})
}

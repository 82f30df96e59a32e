package workloads_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// releaseValues are those of the release, but for the provider's own.
func releaseValues(r *acctest.Rancher) values {
	held := stored(r, appKey).Object("status._values")
	delete(held, "global")
	return held
}

func setElsewhere(r *acctest.Rancher, path string, value any) {
	r.UpgradeElsewhere(appKey, func(held map[string]any) { values(held).Set(path, value) })
}

func TestImportedAppKeepsItsValues(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	const text = "db:\n  size: 10Gi\nreplicas: 3\n"
	p.Create(appType, web("chart_version", "0.1.0", "values", text, "system_default_registry", "mirror.test"))
	app := p.Import(appType, "local.web/a")
	acctest.Equal(t, "what was imported", []any{app.State["values"], app.State["system_default_registry"]}, []string{text, "mirror.test"})
	app.Converged(web("values", `{"replicas": 3, "db": {"size": "10Gi"}}`))
	app.Converged(web())

	setElsewhere(r, "replicas", 4)
	config := web("chart_version", "0.2.0")
	acctest.Equal(t, "the plan", app.Plan(config).Changed, []string{"chart_version"})
	app.Apply(config)
	acctest.Equal(t, "the values", releaseValues(r), values{"replicas": 4, "db": values{"size": "10Gi"}})
	app.Converged(config)

	app.Apply(with(config, "values", "replicas: 5"))
	acctest.Equal(t, "the plan without them, once they were applied", app.Plan(config).Changed, []string{"values"})
	app.Apply(config)
	acctest.Equal(t, "the values", releaseValues(r), values{})
}

func TestARegistryInValuesIsNotOverriddenInSilence(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	p.Create(appType, web("values", "global: {systemDefaultRegistry: old.test}"))
	app, config := p.Import(appType, "local.web/a"), web("values", "{replicas: 2, global: {systemDefaultRegistry: new.test}}")
	acctest.Contains(t, app.Apply(config).Warnings(), `"old.test"`, `"new.test"`, "set system_default_registry")
	acctest.Equal(t, "the warnings once it is set", app.Apply(with(config, "system_default_registry", "new.test")).Warnings(), "")
}

func TestEarlierStateOfAnAppLosesNoValues(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := web("chart_version", "0.1.0")
	state := with(p.Create(appType, with(config, "values", "replicas: 3")).State, "values", nil, "status", nil)
	acctest.Equal(t, "the plan with no refresh", p.Load(appType, 0, state).Plan(config).Action, acctest.NoOp)
	p.Load(appType, 0, state).Converged(config)

	config = with(config, "chart_version", "0.2.0")
	lift := r.Inject(standin.Fault{Match: acctest.On("GET", "sh.helm.release"), Status: 403})
	app := p.Load(appType, 0, state)
	acctest.Contains(t, app.Refresh().Warnings(), "were not refreshed")
	acctest.Contains(t, app.TryApply(config).Errors(), "would drop them")
	lift()
	app.Apply(config)
	acctest.Equal(t, "the values", releaseValues(r), values{"replicas": 3})
}

func TestDriftOfValuesShows(t *testing.T) {
	t.Parallel()
	for _, text := range []any{nil, "# a comment\nbig: 12345678901234567890\nnone: null\nempty: {}\nglobal: {cattle: {clusterName: x}}\n"} {
		r, p := start(t)
		config := web("values", text)
		app := p.Create(appType, config)
		app.Converged(config)
		acctest.Equal(t, "the text in the state", app.State["values"], text)
		setElsewhere(r, "replicas", 9)
		app.Refresh()
		acctest.Contains(t, app.State.String("values"), "replicas: (set outside Terraform)")
		app.Apply(config)
		acctest.Equal(t, "the value from elsewhere", releaseValues(r)["replicas"], nil)
		app.Converged(config)
	}
}

func TestSecretValuesAreNotReadBack(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := web("values", "db: {password: none, user: shop}\ntls: false", "values_wo", "db: {password: hunter2}\ntls: {tls.key: hunter2}", "values_wo_version", 1)
	app := p.Create(appType, config)
	app.Converged(config)
	earlier := p.Load(appType, 0, app.State)
	setElsewhere(r, "db.user", "root")
	app.Refresh()
	earlier.Refresh()
	acctest.Equal(t, "the drift", app.State["values"], "db:\n  user: (set outside Terraform)\n")
	if text := fmt.Sprint(app.State, earlier.State); strings.Contains(text, "hunter2") {
		t.Errorf("a state holds a secret: %s", text)
	}
}

// Under ignore_changes, Terraform passes the state's values as the configuration's.
func TestAMaskedValueIsNeverSentToHelm(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	app := p.Create(appType, web("chart_version", "0.1.0", "values", "db: {user: shop}"))
	setElsewhere(r, "db.password", "hunter2")
	app.Refresh()
	acctest.Equal(t, "the state's values", app.State["values"], "db:\n  password: (set outside Terraform)\n  user: shop\n")
	ignoring := web("chart_version", "0.2.0", "values", app.State["values"])
	app.Apply(ignoring)
	acctest.Equal(t, "the values", releaseValues(r), values{"db": values{"user": "shop", "password": "hunter2"}})
	app.Converged(ignoring)
}

func TestRanchersPullSecretsAreNoChange(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	p.Data(catalogType, values{"cluster_id": "local", "name": "rancher-charts"})
	r.Edit("local/catalog.cattle.io.clusterrepo/rancher-charts", func(o map[string]any) {
		values(o).Set("spec.defaultImagePullSecrets", []values{{"name": "mirror"}})
	})
	app := p.Resource(appType)
	for _, text := range []any{nil, "global: {cattle: {imagePullSecrets: []}}"} {
		config := web("system_default_registry", "mirror.test", "values", text)
		app.Apply(config)
		acctest.Equal(t, "what Rancher added", stored(r, appKey).Get("status._values.global.cattle.imagePullSecrets"), []values{{"name": "a-mirror"}})
		app.Converged(config)
	}
	setElsewhere(r, "global.cattle.imagePullSecrets", []values{{"name": "other"}})
	app.Refresh()
	acctest.Contains(t, app.State.String("values"), "imagePullSecrets: (set outside Terraform)")
}

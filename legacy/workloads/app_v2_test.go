package workloads_test

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const appKey = "local/catalog.cattle.io.app/web/a"

func web(pairs ...any) values {
	return with(named("namespace", "web", "repo_name", "rancher-charts", "chart_name", "scn-web"), pairs...)
}

// actions returns the bodies of the Helm actions that work sent.
func actions(t *testing.T, r *acctest.Rancher, work func()) (bodies []values) {
	t.Helper()
	for _, request := range r.During(work) {
		if acctest.On("POST", "catalog.cattle.io")(request) {
			var body values
			acctest.Must(t, json.Unmarshal(request.Body, &body))
			bodies = append(bodies, body)
		}
	}
	return bodies
}

func TestAppSendsEveryArgument(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	project := p.Create("rancher2_project", named()).ID()
	r.Edit("setting/system-default-registry", func(o map[string]any) { o["value"] = "mirror.test" })
	config := web("chart_version", "0.1.0", "project_id", project, "values", "on: yes\nglobal: {cattle: {clusterName: x, extra: 1}}",
		"wait", false, "disable_hooks", true, "disable_open_api_validation", true, "skip_schema_validation", true,
		"cleanup_on_fail", true, "force_upgrade", true, "labels", values{"tier": "gold"}, "annotations", values{"owner": "blue"}, "timeouts", values{"create": "90s"})
	chart := values{"chartName": "scn-web", "version": "0.1.0", "releaseName": "a", "annotations": values{"owner": "blue"}, "values": values{
		"true": true, "global": values{
			"systemDefaultRegistry": "mirror.test",
			"cattle":                values{"clusterId": "local", "clusterName": "local", "systemDefaultRegistry": "mirror.test", "extra": 1},
		},
	}}
	common := values{"namespace": "web", "noHooks": true, "disableOpenAPIValidation": true, "skipSchemaValidation": true}
	app := p.Resource(appType)
	acctest.Equal(t, "the install", actions(t, r, func() { acctest.Equal(t, "the warnings", app.Apply(config).Warnings(), "") }),
		[]values{with(common, "projectId", project, "timeout", "1m30s", "charts", []values{chart})})
	acctest.Equal(t, "the label", stored(r, appKey).String("metadata.labels.tier"), "gold")
	acctest.Equal(t, "the requests to plan", len(r.During(func() { app.Converged(config) })), 1)
	app.Converged(with(config, "values", `{"global": {"cattle": {"extra": 1, "clusterName": "x"}}, "true": true}`, "chart_version", nil))

	config = with(config, "chart_version", "0.2.0")
	acctest.Equal(t, "the upgrade", actions(t, r, func() { app.Apply(config) }),
		[]values{with(common, "force", true, "serverSide", false, "cleanupOnFail", true, "timeout", "10m0s", "charts", []values{with(chart, "version", "0.2.0", "force", true)})})
	app.Converged(config)

	other := p.Create("rancher2_project", named("name", "b")).ID()
	config = with(config, "wait", true, "cleanup_on_fail", false, "project_id", other, "labels", values{"tier": "silver"})
	acctest.Equal(t, "the actions for what Helm does not need", len(actions(t, r, func() { app.Apply(config) })), 0)
	acctest.Equal(t, "the namespace's project", stored(r, "local/namespace/web")["projectId"], other)
	app.Converged(config)

	imported := p.Import(appType, "local.web/a").State
	for name, want := range map[string]string{"repo_name": "rancher-charts", "cluster_name": "local", "system_default_registry": "mirror.test", "chart_version": "0.2.0"} {
		acctest.Equal(t, name, imported[name], want)
	}
}

func TestChartHasTheLastWord(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := web("chart_name", "scn-suite", "chart_version", "~1.0", "wait", false)
	app := p.Resource(appType)
	install := actions(t, r, func() {
		acctest.Contains(t, app.Apply(config).Warnings(), `installed as "scn-suite" in "scn-suite-system"`)
	})[0]
	acctest.Equal(t, "the companion", []any{install.Get("charts.0.releaseName"), install.Get("charts.0.version"), install["wait"]}, []any{"scn-suite-crd", "1.0.0", true})
	acctest.Equal(t, "the id", app.ID(), "local.scn-suite-system/scn-suite")
	app.Converged(config)
	p.Load(appType, 0, app.State).Converged(with(config, "chart_version", nil))
	config = with(config, "values", "a: 1")
	acctest.Equal(t, "the plan", app.Plan(config).Changed, []string{"values"})
	app.Apply(config)
	app.Converged(config)
	app.Destroy()
	acctest.Equal(t, "the companion stays", stored(r, "local/catalog.cattle.io.app/scn-suite-system/scn-suite-crd") != nil, true)

	app = p.Create(appType, web())
	app.Apply(web("chart_name", "podinfo"))
	acctest.Equal(t, "another chart's version", app.State["chart_version"], "6.9.0")
}

func TestFailedInstallIsTainted(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	app := p.Resource(appType)
	acctest.Contains(t, app.TryApply(web("values", "failInstall: true")).Errors(), "exit code: 1", "Helm's log", "INSTALL FAILED")
	acctest.Equal(t, "tainted", app.Tainted, true)
	r.Settle()
	acctest.Contains(t, app.Refresh().Warnings(), "is failed")
	app.Apply(web())
	acctest.Equal(t, "the release", stored(r, appKey).String("spec.info.status"), "deployed")
}

func TestFailedUpgradeIsPlannedAgain(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	app := p.Create(appType, web("chart_version", "0.1.0"))
	broken := web("chart_version", "0.2.0", "values", "failInstall: true")
	r.Inject(standin.Fault{Match: acctest.On("GET", "/logs"), Status: 204})
	acctest.Contains(t, app.TryApply(broken).Errors(), "exit code: 1", "no log")
	r.Settle()
	app.Refresh()
	acctest.Equal(t, "the plan", app.Plan(broken).Changed, []string{"chart_version", "status", "values"})
	// Going back is an upgrade too, or the cluster would keep what the failed one left.
	app.Apply(web("chart_version", "0.1.0"))
	release := stored(r, appKey)
	acctest.Equal(t, "the release", []any{release.Get("spec.info.status"), release.Get("spec.chart.metadata.version")}, []string{"deployed", "0.1.0"})
	app.Converged(web("chart_version", "0.1.0"))
	app.Destroy()
	acctest.Equal(t, "uninstalled", stored(r, appKey) == nil, true)
}

func TestHelmThatNeverEndsOrCannotUninstall(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{Lag: -1}, func(t *testing.T, r *acctest.Rancher) {
		p := r.Provider()
		stuck := p.Resource(appType)
		// The log of a running operation has no end.
		r.Inject(standin.Fault{Match: acctest.On("GET", "/logs"), After: true, CutOff: true, Times: 1})
		acctest.Contains(t, stuck.TryApply(web("name", "b", "values", "neverEnds: true", "timeouts", values{"create": "1s"})).Errors(),
			"timed out after 1m1s", "running operation", "helm install")
		acctest.Equal(t, "tainted", stuck.Tainted, true)
		// An operation that has outlived its timeout does not hold the destroy for ever.
		stuck.Destroy()

		app := p.Create(appType, web("values", "failUninstall: true"))
		acctest.Contains(t, app.TryDestroy().Errors(), "pre-delete hook failed")
		acctest.Equal(t, "the id", app.ID(), "local.web/a")

		app.Apply(web("values", "failUninstall: true", "values_wo", "password: hunter2", "values_wo_version", 1))
		said := app.TryDestroy().Errors()
		acctest.Contains(t, said, "kubectl -n cattle-system logs helm-operation-")
		acctest.Equal(t, "whether the secret shows in "+said, strings.Contains(said, "hunter2"), false)
	})
}

func TestMisspeltChartFailsAtOnce(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	for want, config := range map[string]values{
		"no chart name found": web("chart_name", "scn-wbe"), "no chart version found": web("chart_version", "9.9.9"), `repository "nope"`: web("repo_name", "nope"),
	} {
		app := p.Resource(appType)
		requests := r.During(func() { acctest.Contains(t, app.TryApply(config).Errors(), want) })
		// A missing chart costs one refresh of the index, and a few more lookups.
		if app.State != nil || len(requests) > 20 || acctest.Count(requests, acctest.On("PUT", "")) > 1 {
			t.Errorf("%s: state %v after %d requests", want, app.State, len(requests))
		}
	}
	acctest.Contains(t, p.Resource(appType).Validate(web("values", "- a list")).Errors(), "YAML mapping")
}

func TestALostAnswerOutlastsAnAppThatTrailsHelm(t *testing.T) {
	t.Parallel()
	r, p := start(t, standin.Options{Lag: -1})
	r.Inject(standin.Fault{Match: acctest.On("POST", "action="), After: true, Reset: true, Times: 1})
	// The look before the install, and the first one after it.
	r.Inject(standin.Fault{Match: acctest.On("GET", "catalog.cattle.io.apps/"), Status: 404, Times: 2})
	acctest.Equal(t, "the actions", len(actions(t, r, func() { p.Create(appType, web()) })), 1)
}

func TestLostAnswersDoNotRunHelmTwice(t *testing.T) {
	t.Parallel()
	for _, lag := range []time.Duration{5 * time.Second, -1} {
		acctest.OnVirtualClock(t, standin.Options{Lag: lag}, func(t *testing.T, r *acctest.Rancher) {
			app := r.Provider().Resource(appType)
			for _, work := range []func(){func() { app.Apply(web()) }, func() { app.Apply(web("values", "a: 1")) }, func() { app.Destroy() }} {
				r.Inject(standin.Fault{Match: acctest.On("POST", "action="), After: true, Reset: true, Times: 1})
				// With no lag, Helm has finished by the time that the provider looks, and there is no operation to follow.
				if lag > 0 {
					r.Inject(standin.Fault{Match: acctest.On("GET", "watch=true"), Status: 502, Times: 1})
					r.Inject(standin.Fault{Match: acctest.On("GET", "operations/"), Status: 502, Times: 1})
				}
				acctest.Equal(t, "the actions", len(actions(t, r, work)), 1)
			}
			acctest.Equal(t, "uninstalled", stored(r, appKey) == nil, true)
		})
	}
}

func TestUserWhoMayNotUpdateAnApp(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	r.Inject(standin.Fault{Match: acctest.On("PUT", "catalog.cattle.io.apps"), Status: 403})
	config := web("annotations", values{"owner": "blue"})
	app := p.Create(appType, config)
	acctest.Equal(t, "the chart's annotation", stored(r, appKey).String("spec.chart.metadata.annotations.owner"), "blue")
	app.Converged(config)
	acctest.Contains(t, app.TryApply(with(config, "labels", values{"tier": "gold"})).Errors(), "labels were not set")
	app.Converged(config)
}

func TestUpgradeEndsWhenTheReleaseIsDeployed(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r, p := start(t, standin.Options{InMemory: true, Lag: 10 * time.Second})
		app := p.Resource(appType)
		for _, config := range []values{web(), web("values", "a: 1")} {
			app.Apply(config)
			acctest.Equal(t, "the release", values(r.Objects()[appKey]).String("spec.info.status"), "deployed")
		}
		r.Edit(appKey, func(o map[string]any) { values(o).Set("spec.info.status", "pending-upgrade") })
		app.Refresh()
		acctest.Contains(t, app.TryApply(web("values", "a: 1")).Errors(), "pending-upgrade", "helm rollback")
	})
}

func TestAppLeavesANamespaceInAThirdProject(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	third := p.Create("rancher2_project", named()).ID()
	p.Create("rancher2_namespace", values{"name": "web", "project_id": third})
	app := p.Create(appType, web())
	acctest.Contains(t, app.TryApply(web("project_id", p.Create("rancher2_project", named("name", "b")).ID())).Errors(), "did not put it")
	acctest.Equal(t, "the projects", []string{stored(r, "local/namespace/web").String("projectId"), app.State.String("project_id")}, []string{third, ""})
}

func TestOlderRancherDropsSkipSchemaValidation(t *testing.T) {
	t.Parallel()
	_, p := start(t, standin.Options{Version: "2.14"})
	acctest.Contains(t, p.Resource(appType).Apply(web("skip_schema_validation", true)).Warnings(), "skip_schema_validation", "2.15")
}

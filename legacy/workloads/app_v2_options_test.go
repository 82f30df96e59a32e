package workloads_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestAccHistoryAndTolerationsReachHelm(t *testing.T) {
	withCharts(t, func(t *testing.T, s chartSite) {
		toleration := values{"key": "dedicated", "operator": "Equal", "value": "ops", "effect": "NoSchedule"}
		app := s.provider.Disposable(appType)
		config := s.app("operation_toleration", toleration, "tolerate_control_plane", true)
		app.Apply(config)
		config = with(config, "max_history", 2)
		app.Apply(config)
		acctest.Equal(t, "the revision after a change to max_history", s.release().Get("spec.version"), 1)
		config = with(config, "values", "a: 1")
		app.Apply(config)
		app.Converged(config)
		app.Destroy()

		store := s.rancher.Admin().Kubernetes(s.cluster, "catalog.cattle.io.operations")
		operations, err := store.List(t.Context(), map[string][]string{"metadata.namespace": {s.name}})
		acctest.Must(t, err)
		commands := map[string]string{}
		for _, operation := range operations {
			action := operation.String("status.action")
			commands[action] = strings.Join(operation.Strings("status.command"), " ")
			acctest.Equal(t, "the toleration of the "+action, operation.Get("status.tolerations.0"), toleration)
			acctest.Equal(t, "the flag of the "+action, operation.Get("status.automaticCPTolerations"), true)
		}
		acctest.Equal(t, "the kinds of operation", len(commands), 3)
		acctest.Contains(t, commands["upgrade"], "--history-max=2")
	})
}

func TestAccAMissingChartRefreshesTheIndex(t *testing.T) {
	withCharts(t, func(t *testing.T, s chartSite) {
		said := s.provider.Resource(appType).TryApply(s.app("chart_version", "9.9.9")).Errors()
		acctest.Contains(t, said, "no such chart or version", "chart_version")
		repo, err := s.rancher.Admin().Kubernetes(s.cluster, "catalog.cattle.io.clusterrepos").Get(t.Context(), s.name)
		acctest.Must(t, err)
		acctest.Equal(t, "the generation that Rancher has downloaded", repo.Get("status.observedGeneration"), 2)
	})
}

func TestAccPullSecretsOfACatalog(t *testing.T) {
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		r.NeedsVersion("2.15")
		catalog, name := r.Provider().Disposable(catalogType), acctest.Name("pull")
		bare := values{"cluster_id": "local", "name": name, "url": r.ChartRepo()}
		apply := func(config values) (secrets any) {
			catalog.Apply(config)
			catalog.Converged(config)
			repo, err := r.Admin().Kubernetes("local", "catalog.cattle.io.clusterrepos").Get(t.Context(), name)
			acctest.Must(t, err)
			return repo.Get("spec.defaultImagePullSecrets")
		}
		config := with(bare, "default_image_pull_secrets", []string{"mirror"})
		want := []values{{"name": "mirror", "namespace": "cattle-system"}}
		acctest.Equal(t, "the secrets", apply(config), want)
		acctest.Equal(t, "the secrets after another change", apply(with(config, "refresh_interval", 7200)), want)
		acctest.Equal(t, "the secrets once removed", apply(bare), nil)
	})
}

func TestParallelInstallsOfANewChartShareOneRefresh(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{Lag: time.Second, Latency: time.Millisecond}, func(t *testing.T, r *acctest.Rancher) {
		p := r.Provider()
		requests := r.During(func() {
			acctest.TenAtATime(10, func(i int) { p.Create(appType, web("name", fmt.Sprint("a", i), "chart_name", "late-web")) })
		})
		acctest.Equal(t, "the refreshes", acctest.Count(requests, acctest.On("PUT", "clusterrepos")), 1)
	})
}

func TestAUserWhoMayNotRefreshIsToldSo(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		r.Inject(standin.Fault{Match: acctest.On("PUT", "clusterrepos"), Status: 403})
		said := r.Provider().Resource(appType).TryApply(web("chart_name", "late-web")).Errors()
		acctest.Contains(t, said, "no such chart or version", "refreshing it failed")
	})
}

func TestImportingAReleaseThatHelmMadeRunsNoUpgrade(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	p.Create(appType, web("chart_version", "0.1.0", "values", "replicas: 3"))
	r.Edit(appKey, func(o map[string]any) {
		delete(values(o).Object("metadata.labels"), "catalog.cattle.io/cluster-repo-name")
		values(o).Delete("status._values.global")
	})
	app := p.Import(appType, "local.web/a")
	config := web("chart_version", "0.x", "values", "replicas: 3", "disable_hooks", true)
	acctest.Equal(t, "the plan", app.Plan(config).Changed, []string{"disable_hooks", "repo_name"})
	acctest.Equal(t, "the actions", len(actions(t, r, func() { app.Apply(config) })), 0)
	app.Converged(config)

	config = with(config, "values", "replicas: 4")
	upgrade := actions(t, r, func() { app.Apply(config) })[0]
	acctest.Equal(t, "the first upgrade", []any{upgrade["noHooks"], upgrade.Get("charts.0.version")}, []any{true, "0.1.0"})
	app.Converged(config)
	config = with(config, "disable_hooks", false)
	acctest.Equal(t, "the actions for an option, afterwards", len(actions(t, r, func() { app.Apply(config) })), 1)
}

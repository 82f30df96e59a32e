package workloads_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/workloads"
	"terraform-provider-rancher2/test/kit/acctest"
)

// chartSite is a downstream cluster with the fixtures' chart repository. The repository, a namespace and a release all have its name.
type chartSite struct {
	t             *testing.T
	rancher       *acctest.Rancher
	provider      *acctest.Provider
	cluster, name string
}

func withCharts(t *testing.T, test func(*testing.T, chartSite)) {
	t.Helper()
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		s := chartSite{t: t, rancher: r, provider: r.Provider(), cluster: r.Downstream(), name: acctest.Name("app")}
		s.provider.Disposable(catalogType).Apply(values{"cluster_id": s.cluster, "name": s.name, "url": r.ChartRepo()})
		r.DeleteNamespaceAfterTest(s.cluster, s.name)
		test(t, s)
	})
}

func (s chartSite) app(pairs ...any) values {
	return with(values{"cluster_id": s.cluster, "namespace": s.name, "name": s.name, "repo_name": s.name, "chart_name": "rep-web"}, pairs...)
}

// release returns the app that mirrors the release, or nil.
func (s chartSite) release() values {
	s.t.Helper()
	app, err := workloads.Apps(s.rancher.Admin(), s.cluster).Get(s.t.Context(), workloads.WorkloadID(s.cluster, s.name, s.name))
	if !errors.Is(err, shared.ErrGone) {
		acctest.Must(s.t, err)
	}
	return app
}

func (s chartSite) releaseValues() values {
	s.t.Helper()
	held, err := workloads.Apps(s.rancher.Admin(), s.cluster).Values(s.t.Context(), s.release())
	acctest.Must(s.t, err)
	return held
}

func TestAccCatalog(t *testing.T) {
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		cluster := r.Downstream()
		owner, _ := r.ClusterUser(cluster, "cluster-owner")
		for _, p := range []*acctest.Provider{r.Provider(), owner.Provider()} {
			place := values{"cluster_id": cluster, "name": acctest.Name("charts")}
			catalog, config := p.Disposable(catalogType), with(place, "url", r.ChartRepo())
			catalog.Apply(config)
			config = with(config, "refresh_interval", 7200, "labels", values{"team": "blue"})
			catalog.Apply(config)
			acctest.Contains(t, p.Invoke("rancher2_refresh_catalog", place), "has downloaded the index")
			catalog.Converged(config)
			p.Import(catalogType, catalog.ID()).Converged(config)
			found := p.Data(catalogType, place)
			acctest.Equal(t, "what the data source finds", []any{found["url"], found["refresh_interval"]}, []any{r.ChartRepo(), 7200})
			acctest.Equal(t, "how many are listed", len(p.List(catalogType, place)), 1)
			catalog.Destroy()
			_, said := p.TryInvoke("rancher2_refresh_catalog", place)
			acctest.Contains(t, said.Errors(), "not found")
		}
	})
}

func TestAccAppOfAProjectOwner(t *testing.T) {
	withCharts(t, func(t *testing.T, s chartSite) {
		owner, project := s.rancher.ProjectOwner(s.cluster)
		p := owner.Provider()
		app, config := p.Disposable(appType), s.app("project_id", project, "values", "a: 1")
		app.Apply(config)
		config = with(config, "values", "b: 2")
		app.Apply(config)
		app.Converged(config)
		acctest.Equal(t, "the values", workloads.OwnValues(s.releaseValues(), nil), values{"b": 2})
		acctest.Equal(t, "the imported values", p.Import(appType, app.ID()).State["values"], "b: 2\n")
		acctest.Equal(t, "how many are listed", len(p.List(appType, values{"cluster_id": s.cluster, "namespace": s.name})), 1)
		app.Destroy()
		acctest.Equal(t, "the release", s.release(), nil)
	})
}

func TestAccAnInterruptedInstallStaysInTheState(t *testing.T) {
	withCharts(t, func(t *testing.T, s chartSite) {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		// Ctrl-C comes with the first look at the operation.
		s.provider.Context = func() context.Context {
			return shared.WithProgress(ctx, func(message string) {
				if strings.Contains(message, "Helm operation") {
					interrupt()
				}
			})
		}
		app := s.provider.Disposable(appType)
		acctest.Contains(t, app.TryApply(s.app()).Errors(), "stopped waiting")
		s.provider.Context = t.Context
		app.Refresh()
		acctest.Equal(t, "whether it is in the state, tainted", app.State != nil && app.Tainted, true)
		app.Apply(s.app())
		acctest.Equal(t, "the release", []any{s.release().Get("spec.info.status"), s.release().Get("spec.version")}, []any{"deployed", 1})
		app.Destroy()
		acctest.Equal(t, "the release", s.release(), nil)
	})
}

func TestAccHelmsMessagesShowNoSecretValue(t *testing.T) {
	withCharts(t, func(t *testing.T, s chartSite) {
		app := s.provider.Disposable(appType)
		app.Apply(s.app("chart_name", "plat-job", "values", "image: m:1", "values_wo", "password: first-SECRET", "values_wo_version", 1))
		// A Job cannot be changed, and Kubernetes' refusal quotes all of it.
		upgrade := app.TryApply(s.app("chart_name", "plat-job", "values", "image: m:2", "values_wo", "password: second-SECRET", "values_wo_version", 2)).Errors()
		acctest.Contains(t, upgrade, "field is immutable")
		s.rancher.Eventually("the app to show the failure", func() bool { return strings.Contains(s.release().String("spec.info.description"), "second-SECRET") })
		refresh := app.Refresh().Warnings()
		acctest.Contains(t, refresh, "is failed", "helm history "+s.name)
		acctest.Equal(t, "whether a secret shows in "+upgrade+refresh, strings.Contains(upgrade+refresh, "SECRET"), false)
	})
}

func TestAccValuesSetElsewhereShowByTheirPath(t *testing.T) {
	withCharts(t, func(t *testing.T, s chartSite) {
		app, config := s.provider.Disposable(appType), s.app("values", "db: {user: shop}")
		app.Apply(config)
		s.provider.Import(appType, app.ID()).Apply(s.app("values", "db: {user: shop, password: hunter2}"))
		app.Refresh()
		acctest.Equal(t, "the state's values", app.State["values"], "db:\n  password: (set outside Terraform)\n  user: shop\n")
		app.Apply(config)
		acctest.Equal(t, "the values", workloads.OwnValues(s.releaseValues(), nil), values{"db": values{"user": "shop"}})
	})
}

func TestAccTakeOwnershipOverwritesAScaling(t *testing.T) {
	withCharts(t, func(t *testing.T, s chartSite) {
		if identity.RequireVersion(t.Context(), s.rancher.Admin(), "Helm 4", "2.15") != nil {
			acctest.LeaveOut(t, "only the Helm of Rancher 2.15 or later has conflicts")
		}
		app, config := s.provider.Disposable(appType), s.app("chart_name", "plat-web")
		app.Apply(config)
		deployments := s.rancher.Admin().Kubernetes(s.cluster, "apps.deployments")
		_, err := deployments.Update(t.Context(), s.name+"/"+s.name, func(deployment values) error {
			deployment.Set("spec.replicas", 3)
			return nil
		})
		acctest.Must(t, err)
		config = with(config, "values", "msg: two")
		acctest.Contains(t, app.TryApply(config).Errors(), "conflict", "take_ownership = true")
		config = with(config, "take_ownership", true)
		app.Apply(config)
		app.Converged(config)
		deployment, err := deployments.Get(t.Context(), s.name+"/"+s.name)
		acctest.Must(t, err)
		acctest.Equal(t, "the replicas", deployment.Get("spec.replicas"), 1)
	})
}

func TestAccATimeoutHasHelmsReason(t *testing.T) {
	withCharts(t, func(t *testing.T, s chartSite) {
		config := s.app("chart_name", "plat-web", "values", "image: missing.invalid/web:1", "timeouts", values{"create": "15s"})
		acctest.Contains(t, s.provider.Disposable(appType).TryApply(config).Errors(), "Deployment", "not ready")
	})
}

func TestAccAScopedTokenKeepsTheUsersRegistry(t *testing.T) {
	withCharts(t, func(t *testing.T, s chartSite) {
		_, account := s.rancher.NewUser("admin")
		scoped := s.rancher.WithEnv("RANCHER_TOKEN_KEY", s.rancher.NewToken(account, s.cluster))
		s.rancher.Eventually("the user's rights", func() bool {
			_, err := workloads.Repositories(scoped.Admin(), s.cluster).Get(t.Context(), s.name)
			return err == nil
		})
		app, config := scoped.Provider().Disposable(appType), s.app("values", "global: {cattle: {systemDefaultRegistry: mirror.test}}")
		acctest.Equal(t, "the warnings", app.Apply(config).Warnings(), "")
		acctest.Equal(t, "the registry", s.releaseValues().Get("global.cattle.systemDefaultRegistry"), "mirror.test")
		app.Converged(config)
	})
}

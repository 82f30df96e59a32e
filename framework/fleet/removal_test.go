package fleet_test

import (
	"cmp"
	"context"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// asOwner returns the provider of a user who owns the workspace "edge", and the id of a cluster in it.
func asOwner(r *acctest.Rancher) (p *acctest.Provider, cluster string) {
	user, _ := r.StandardUser()
	p = user.Provider()
	p.Create(workspace, values{"name": "edge"})
	cluster = r.Downstream()
	r.Edit("cluster/"+cluster, func(o map[string]any) { o["fleetWorkspaceName"] = "edge" })
	return p, cluster
}

func everywhere(pairs ...any) values {
	return with(repo("workspace", "edge", "paths", []string{"good"}, "target_namespace", "shop", "target", values{"cluster_selector": values{}}), pairs...)
}

func has(r *acctest.Rancher, key string) bool {
	r.Settle()
	return r.Objects()[key] != nil
}

func TestKeepResourcesWaitsForAClusterThatIsAway(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, admin *acctest.Provider) {
		owner, cluster := asOwner(r)
		// An owner may not read BundleDeployments, and goes by the bundles.
		for _, p := range []*acctest.Provider{admin, owner} {
			git := p.Create(gitRepo, everywhere("wait_for_ready", true))
			r.KillCluster(cluster)
			git.Apply(everywhere("keep_resources", true))
			acctest.Contains(t, git.TryDestroy().Errors(), "timed out", `has not reached bundle "apps-good" in cluster "edge/`+cluster)
			time.AfterFunc(time.Minute, func() { r.ConnectCluster(cluster, "imported") })
			git.Destroy()
			acctest.Equal(t, "whether the config map stays", has(r, cluster+"/configmap/shop/plat-good"), true)
		}
	})
}

func TestAReplacementCannotBringKeepResources(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		acctest.Contains(t, p.Create(helmOp, chart()).TryPlan(chart("name", "other", "keep_resources", true)).Diagnostics.Errors(), "on its own first")
	})
}

func TestANamespaceThatCannotBeDeletedSafelyStays(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, admin *acctest.Provider) {
		owner, cluster := asOwner(r)
		config := everywhere("wait_for_ready", true, "delete_namespace", true)
		acctest.Contains(t, owner.Create(gitRepo, config).Destroy().Warnings(), `the namespace "shop" in cluster "`+cluster+`" could not be deleted`)

		// Nothing is installed while a source is paused.
		acctest.Equal(t, "the warnings", admin.Create(gitRepo, with(config, "paused", true)).Destroy().Warnings(), "")
		acctest.Equal(t, "the warnings", admin.Create(gitRepo, with(config, "keep_resources", true)).Destroy().Warnings(), "")

		r.PutAt(cluster+"/secret/shop/sh.helm.release.v1.db.v1", values{"metadata": values{"labels": values{"owner": "helm", "name": "db"}}})
		acctest.Contains(t, admin.Create(gitRepo, config).Destroy().Warnings(), "other Helm releases (db)")
		acctest.Equal(t, "whether the namespace stays", has(r, cluster+"/namespace/shop"), true)
	})
}

func TestFleetsOwnFlagIsClearedWhenTheRepositoryIsGone(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		p.Create("rancher2_namespace", values{"name": "shop", "project_id": "local:"})
		helm := p.Create(helmOp, chart("workspace", "fleet-default", "target_namespace", "shop"))
		for _, kind := range []string{"helmop", "bundle"} {
			r.Edit("local/fleet.cattle.io."+kind+"/fleet-default/web", func(o map[string]any) {
				values(o).Set("spec.deleteNamespace", true)
				values(o).Set("spec.helm.repo", "https://charts.invalid")
			})
		}
		helm.Refresh()
		acctest.Equal(t, "delete_namespace", helm.State["delete_namespace"], true)
		helm.Destroy()
		acctest.Equal(t, "whether local keeps the namespace", has(r, "local/namespace/shop"), true)
	})
}

func TestOneMistypedValueOfASelectorIsRefused(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		first, second := r.Downstream(), r.Downstream()
		among := func(ids ...string) values {
			expression := values{"key": "management.cattle.io/cluster-name", "operator": "In", "values": ids}
			return chart("workspace", "fleet-default", "target", values{"cluster_selector": values{"match_expressions": expression}})
		}
		helm := p.Create(helmOp, among(first, second))
		acctest.Contains(t, helm.TryApply(among(first, "typo")).Errors(), "the label management.cattle.io/cluster-name=typo", second)
		// The way to name a cluster that comes later, which the error gives.
		acctest.Equal(t, "the warnings", helm.Apply(among(first, second, "later")).Warnings(), "")
		said := helm.Apply(among(first, "later")).Warnings()
		acctest.Equal(t, "the clusters that the plan names", []bool{strings.Contains(said, first), strings.Contains(said, second)}, []bool{false, true})
		acctest.Contains(t, helm.Plan(with(among(first), "target", values{"cluster_name": acctest.Unknown})).Diagnostics.Warnings(), "not known until the apply")
	})
}

func TestAMoveToAnotherWorkspaceNamesWhatTheClusterLoses(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		config := values{"name": "shop", "generate_kube_config": false}
		cluster := p.Create("rancher2_cluster", config)
		r.ConnectCluster(cluster.ID(), "k3s")
		p.Create(workspace, values{"name": "edge"})
		p.Create(gitRepo, everywhere("workspace", "fleet-default", "paths", []string{"good", "second"}))
		p.Create(gitRepo, everywhere())
		cluster.Refresh()
		acctest.Contains(t, cluster.Plan(with(config, "fleet_workspace_name", "edge")).Diagnostics.Warnings(), `Fleet removes bundle "apps-second" from cluster "shop"`)
	})
}

func TestAChangeOfLabelsNamesWhatTheClusterLoses(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		const value = "production"
		source := p.Disposable(gitRepo)
		source.Apply(values{"name": value, "repo": r.GitRepo(), "branch": "main", "paths": []string{"good"}, "target": values{"cluster_selector": values{"match_labels": values{"env": value}}}})
		for typeName, config := range map[string]values{"rancher2_cluster": {}, "rancher2_cluster_v2": {"kubernetes_version": "v1.34.2+rke2r1"}} {
			config = with(config, "name", acctest.Name("shop"), "generate_kube_config", false, "labels", values{"env": value})
			cluster := p.Disposable(typeName)
			cluster.Apply(config)
			warnings := func(labels any) string { return cluster.Plan(with(config, "labels", labels)).Diagnostics.Warnings() }
			r.Settle()
			r.ConnectCluster(cmp.Or(cluster.State.String("cluster_v1_id"), cluster.ID()), "k3s")
			r.Settle()
			cluster.Refresh()
			for _, labels := range []any{values{"env": "other"}, nil} {
				acctest.Contains(t, warnings(labels), `Fleet removes bundle "`+value+`-good" from cluster "`+config.String("name"))
			}
			acctest.Equal(t, "the warnings for another label", warnings(values{"env": value, "team": "a"}), "")
		}
	})
}

func TestABranchWithoutTheFoldersRemovesNothing(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		git := p.Create(gitRepo, repo("paths", []string{"good"}, "wait_for_ready", true))
		acctest.Contains(t, git.TryApply(repo("paths", []string{"good"}, "branch", "bare")).Errors(), `nothing to deploy at the path "good"`)
		acctest.Equal(t, "whether the config map stays", has(r, "local/configmap/default/plat-good"), true)
		acctest.Contains(t, git.Apply(repo("paths", []string{"good", "missing"})).Warnings(), `nothing to deploy at the path "missing"`)
	})
}

func TestADryRunLeavesNothingBehind(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		git := p.Create(gitRepo, repo("paths", []string{"named"}, "wait_for_ready", true))
		onlyTheSourceIsLeft := func() {
			t.Helper()
			r.Settle()
			acctest.Equal(t, "the number of GitRepos", len(r.Select(func(key string) bool { return strings.Contains(key, "fleet.cattle.io.gitrepo/") })), 1)
			acctest.Equal(t, "whether the config map stays", has(r, "local/configmap/default/plat-named"), true)
		}
		typo := repo("paths", []string{"./named", "missing"})
		ctx, interrupt := context.WithTimeout(t.Context(), 2*time.Second)
		defer interrupt()
		p.Context = func() context.Context { return ctx }
		acctest.Contains(t, git.TryApply(typo).Errors(), "stopped waiting")
		p.Context = t.Context
		onlyTheSourceIsLeft()

		// Without OCI storage, the dry run overwrites the bundle whose name its fleet.yaml gives.
		r.Put("setting", "fleet-no-oci-storage", values{})
		acctest.Contains(t, git.TryApply(typo).Errors(), `nothing to deploy at the path "missing"`)
		onlyTheSourceIsLeft()
	})
}

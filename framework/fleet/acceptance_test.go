package fleet_test

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/test/kit/acctest"
)

const forceSync = "rancher2_force_fleet_sync"

var with = acctest.With

// site is a downstream cluster and a namespace in it, to which a test deploys the fixtures.
type site struct {
	t                  *testing.T
	rancher            *acctest.Rancher
	provider           *acctest.Provider
	cluster, namespace string
}

func onSite(t *testing.T, test func(*testing.T, site)) {
	t.Helper()
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		s := site{t: t, rancher: r, provider: r.Provider(), cluster: r.Downstream(), namespace: acctest.Name("fleet")}
		// Rancher would take a name that starts with "fleet-" for one of its own.
		s.namespace = strings.Replace(s.namespace, "-", "", 1)
		s.rancher.DeleteNamespaceAfterTest(s.cluster, s.namespace)
		test(t, s)
	})
}

func (s site) source(pairs ...any) values {
	return with(values{
		"name": s.namespace, "target_namespace": s.namespace, "wait_for_ready": true, "target": s.selecting(s.cluster),
		"timeouts": values{"create": "4m", "update": "4m", "delete": "4m"},
	}, pairs...)
}

func (s site) selecting(cluster string) values {
	return values{"cluster_selector": values{"match_labels": values{"management.cattle.io/cluster-name": cluster}}}
}

func (s site) repo(pairs ...any) values {
	return with(s.source("repo", s.rancher.GitRepo(), "branch", "main", "paths", []string{"good"}), pairs...)
}

func (s site) chart(pairs ...any) values {
	return with(s.source("repo", s.rancher.ChartRepo(), "chart", "rep-web", "version", "1.0.0"), pairs...)
}

// bothKinds runs a test for a Git repository and for a HelmOp. Each deploys the config map that the test is given.
func bothKinds(t *testing.T, test func(t *testing.T, s site, source *acctest.Resource, config values, configMap string)) {
	t.Helper()
	t.Parallel()
	t.Run("git", func(t *testing.T) {
		onSite(t, func(t *testing.T, s site) { test(t, s, s.provider.Disposable(gitRepo), s.repo(), "plat-good") })
	})
	t.Run("helm", func(t *testing.T) {
		onSite(t, func(t *testing.T, s site) { test(t, s, s.provider.Disposable(helmOp), s.chart(), s.namespace) })
	})
}

// find returns an object of a cluster's v1 API, or nil if there is none or it is being deleted.
func (s site) find(cluster, plural, id string) values {
	s.t.Helper()
	object, err := shared.GetIfPresent(s.t.Context(), s.rancher.Admin().Kubernetes(cluster, plural), id)
	acctest.Must(s.t, err)
	if object.Get("metadata.deletionTimestamp") != nil {
		return nil
	}
	return object
}

func (s site) configMap(name string) values {
	return s.find(s.cluster, "configmaps", s.namespace+"/"+name)
}

// stays checks that a config map is there, and is still there when Fleet's agent has had time to delete it.
func (s site) stays(name string) {
	s.t.Helper()
	s.rancher.Eventually("the config map "+name, func() bool { return s.configMap(name) != nil })
	time.Sleep(5 * time.Second)
	acctest.Equal(s.t, "whether the config map "+name+" stays", s.configMap(name) != nil, true)
}

func (s site) goes(name string) {
	s.t.Helper()
	s.rancher.Eventually("the removal of the config map "+name, func() bool { return s.configMap(name) == nil })
}

// listed checks that a list finds exactly the instance by its name, and that an import of it plans nothing.
func listed(t *testing.T, instance *acctest.Resource, config values) {
	t.Helper()
	p, filter := instance.Provider, values{"name": config["name"]}
	if instance.Type != workspace {
		filter["workspace"] = instance.State["workspace"]
	}
	var identities []values
	for _, found := range p.List(instance.Type, filter) {
		identities = append(identities, found.Identity)
	}
	acctest.Equal(t, "what is listed", identities, []values{instance.Identity()})
	// An import claims no labels, and cannot know the other two.
	config = config.Clone()
	delete(config, "labels")
	delete(config, "wait_for_ready")
	delete(config, "timeouts")
	p.Import(instance.Type, instance.ID()).Converged(config)
}

func TestAccSourceLifeCycle(t *testing.T) {
	bothKinds(t, func(t *testing.T, s site, source *acctest.Resource, config values, configMap string) {
		config = with(config, "polling_interval", "10m", "labels", values{"team": "blue"})
		if source.Type == helmOp {
			config["version"] = "1.x"
		}
		acctest.Equal(t, "the warnings", source.Apply(config).Warnings(), "")
		acctest.Equal(t, "whether the config map is there", s.configMap(configMap) != nil, true)
		source.Converged(config)
		listed(t, source, config)

		action := values{"git_repo_id": source.ID(), "wait_for_ready": true}
		if source.Type == helmOp {
			action = values{"helm_op_id": source.ID(), "wait_for_ready": true}
		}
		acctest.Contains(t, s.provider.Invoke(forceSync, action), "has synced", "at "+source.State.String("commit")+source.State.String("resolved_version"))
		source.Converged(config)

		source.Apply(with(config, "paused", true))
		_, said := s.provider.TryInvoke(forceSync, action)
		acctest.Contains(t, said.Errors(), "is paused")
		source.Destroy()
		s.goes(configMap)
	})
}

// The owner of a workspace has no rights on HelmOps.
func TestAccAStandardUsersWorkspace(t *testing.T) {
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		user, _ := r.StandardUser()
		p, name := user.Provider(), acctest.Name("fleetws")
		own, group, git := p.Disposable(workspace), p.Disposable(clusterGroup), p.Disposable(gitRepo)
		own.Apply(values{"name": name})
		groupConfig := values{"name": "edges", "workspace": name, "selector": values{"match_labels": values{"env": "edge"}}}
		group.Apply(groupConfig)
		groupConfig = with(groupConfig, "selector.match_labels.env", "shop")
		acctest.Equal(t, "the warnings", group.Apply(groupConfig).Warnings(), "")
		config := values{
			"name": "apps", "workspace": name, "repo": r.GitRepo(), "branch": "main", "paths": []string{"named", "good"},
			"wait_for_ready": true, "target": values{"cluster_group": "edges"},
		}
		acctest.Contains(t, git.Apply(config).Warnings(), "Fleet deploys the source to no cluster")
		listed(t, own, values{"name": name})
		listed(t, group, groupConfig)
		listed(t, git, config)

		// The dry run of "./named" finds a bundle with the name of one that runs, and must leave that alone.
		bundle := func() any {
			object, err := r.Admin().Kubernetes("local", "fleet.cattle.io.bundles").Get(t.Context(), name+"/plat-named")
			acctest.Must(t, err)
			return []any{object.Get("metadata.uid"), object.Get("metadata.generation"), object.Get("metadata.labels")}
		}
		before := bundle()
		acctest.Contains(t, git.TryApply(with(config, "paths", []string{"./named", "missing"})).Errors(), `nothing to deploy at the path "missing",`)
		acctest.Equal(t, "the bundle", bundle(), before)

		git.Apply(with(config, "keep_resources", true))
		acctest.Contains(t, own.TryDestroy().Errors(), `GitRepo "apps"`)
		git.Destroy()
		group.Destroy()
		own.Destroy()
	})
}

func TestAccDeleteNamespaceSparesOtherClusters(t *testing.T) {
	bothKinds(t, func(t *testing.T, s site, source *acctest.Resource, config values, _ string) {
		s.rancher.DeleteNamespaceAfterTest("local", s.namespace)
		_, err := projects.Namespaces(s.rancher.Admin(), "local:").Create(t.Context(), values{"name": s.namespace})
		acctest.Must(t, err)
		source.Apply(with(config, "delete_namespace", true))

		// An earlier release sent the flag to Fleet.
		plural := map[string]string{gitRepo: "fleet.cattle.io.gitrepos", helmOp: "fleet.cattle.io.helmops"}[source.Type]
		_, err = s.rancher.Admin().Kubernetes("local", plural).Update(t.Context(), source.ID(), func(object values) error {
			acctest.Equal(t, "Fleet's own flag", object.Get("spec.deleteNamespace"), nil)
			object.Set("spec.deleteNamespace", true)
			return nil
		})
		acctest.Must(t, err)
		bundle := map[string]string{gitRepo: source.ID() + "-good", helmOp: source.ID()}[source.Type]
		s.rancher.Eventually("the flag in the bundle", func() bool { return s.find("local", "fleet.cattle.io.bundles", bundle).Bool("spec.deleteNamespace") })
		source.Converged(with(config, "delete_namespace", true))

		acctest.Equal(t, "the warnings", source.Destroy().Warnings(), "")
		acctest.Equal(t, "whether local and the targeted cluster have the namespace",
			[]bool{s.find("local", "namespaces", s.namespace) != nil, s.find(s.cluster, "namespaces", s.namespace) != nil}, []bool{true, false})
	})
}

func TestAccKeepResourcesHoldsWhilePaused(t *testing.T) {
	bothKinds(t, func(t *testing.T, s site, source *acctest.Resource, config values, configMap string) {
		source.Apply(config)
		config = with(config, "keep_resources", true, "wait_for_ready", false)
		acctest.Contains(t, source.Apply(with(config, "paused", true)).Warnings(), "keep_resources has not reached the clusters")
		acctest.Contains(t, source.TryDestroy().Errors(), "is paused", s.cluster, "Apply paused = false first")
		source.Apply(config)
		source.Destroy()
		s.stays(configMap)
	})
}

func TestAccKeepResourcesArrivesBeforeATargetGoes(t *testing.T) {
	bothKinds(t, func(_ *testing.T, s site, source *acctest.Resource, config values, configMap string) {
		source.Apply(config)
		source.Apply(with(config, "keep_resources", true, "target", nil))
		s.stays(configMap)
	})
}

func TestAccATypoInASelectorRemovesNothing(t *testing.T) {
	bothKinds(t, func(t *testing.T, s site, source *acctest.Resource, config values, configMap string) {
		source.Apply(config)
		acctest.Contains(t, source.TryApply(with(config, "target", s.selecting("typo"))).Errors(), "cluster-name=typo", "Nothing was changed")
		source.Converged(config)
		s.stays(configMap)

		meant := with(config, "target", nil)
		acctest.Contains(t, source.Plan(meant).Diagnostics.Warnings(), `Fleet removes bundle "`+s.namespace, s.cluster)
		source.Apply(meant)
		s.goes(configMap)
	})
}

func TestAccATypoInPathsRemovesNothing(t *testing.T) {
	onSite(t, func(t *testing.T, s site) {
		git, config := s.provider.Disposable(gitRepo), s.repo("paths", []string{"good", "second"})
		git.Apply(config)
		for _, typo := range []values{s.repo("paths", []string{"good", "missing"}), s.repo("paths", nil, "bundle", values{"base": "missing"})} {
			acctest.Contains(t, git.TryApply(typo).Errors(), "missing")
			git.Converged(config)
		}
		s.stays("plat-second")

		acctest.Contains(t, git.Plan(s.repo()).Diagnostics.Warnings(), `Fleet removes bundle "`+s.namespace+`-second" from`)
		git.Apply(s.repo())
		s.goes("plat-second")
		acctest.Equal(t, "whether the other folder stays", s.configMap("plat-good") != nil, true)
	})
}

func TestAccAGroupsSelectorIsCheckedLikeATarget(t *testing.T) {
	onSite(t, func(t *testing.T, s site) {
		group, config := s.provider.Disposable(clusterGroup), values{"name": s.namespace, "selector": s.selecting(s.cluster)["cluster_selector"]}
		group.Apply(config)
		s.provider.Disposable(helmOp).Apply(s.chart("target", values{"cluster_group": s.namespace}))
		typo := with(config, "selector", s.selecting("typo")["cluster_selector"])
		said := group.TryApply(typo)
		acctest.Contains(t, said.Warnings(), `Fleet removes bundle "`+s.namespace+`"`, s.cluster)
		acctest.Contains(t, said.Errors(), "cluster-name=typo", "Nothing was changed")
		acctest.Contains(t, group.TryPlan(nil).Diagnostics.Warnings(), `Fleet removes bundle "`+s.namespace+`"`)
		s.stays(s.namespace)
	})
}

func TestAccWaitForReadyFailsForABadRepository(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		paths []string
		want  string
	}{
		"bad YAML":     {[]string{"badyaml"}, "did not find expected"},
		"bad template": {[]string{"badchart"}, "did not find expected"},
		"unknown kind": {[]string{"badobj"}, `no matches for kind "Nope"`},
		"missing path": {[]string{"missing"}, "no resource found at the following paths"},
		"one missing":  {[]string{"good", "missing"}, `nothing to deploy at the path "missing"`},
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, func(t *testing.T, s site) {
				// keep_resources must not keep a source that never ran from being replaced.
				git := s.provider.Disposable(gitRepo)
				said := git.TryApply(s.repo("paths", c.paths, "keep_resources", true))
				acctest.Contains(t, said.Errors(), c.want)
				acctest.Equal(t, "the warnings, and whether it timed out", []any{said.Warnings(), strings.Contains(said.Errors(), "timed out")}, []any{"", false})
				git.Destroy()
			})
		})
	}
}

func TestAccALongPollingIntervalDelaysNothing(t *testing.T) {
	t.Parallel()
	// The sources deploy nowhere, so that many copies of the test can run at once.
	nowhere := []any{"workspace", "fleet-local", "target", values{"name": "none"}, "wait_for_ready", false}
	t.Run("git", func(t *testing.T) {
		onSite(t, func(t *testing.T, s site) {
			git, config := s.provider.Disposable(gitRepo), with(s.repo("polling_interval", "10m"), nowhere...)
			git.Apply(config)
			acctest.Equal(t, "the length of the commit", len(git.State.String("commit")), 40)
			git.Converged(config)
		})
	})
	for name, version := range map[string]string{"exact": "1.0.0", "range": "1.x"} {
		t.Run(name, func(t *testing.T) {
			onSite(t, func(t *testing.T, s site) {
				helm := s.provider.Disposable(helmOp)
				for _, text := range []string{"a: 1", "a: 2"} {
					config := with(s.chart("version", version, "polling_interval", "1h", "values", text), nowhere...)
					helm.Apply(config)
					helm.Converged(config)
					bundle, source := s.find("local", "fleet.cattle.io.bundles", helm.ID()), s.find("local", "fleet.cattle.io.helmops", helm.ID())
					acctest.Equal(t, "the version in the state, the bundle and Fleet's status",
						[]any{helm.State["resolved_version"], bundle.Get("spec.helm.version"), source.Get("status.version")}, []string{"1.0.0", "1.0.0", "1.0.0"})
				}
			})
		})
	}
}

func TestAccRemovedValuesLeaveTheRelease(t *testing.T) {
	onSite(t, func(t *testing.T, s site) {
		helm := s.provider.Disposable(helmOp)
		for _, step := range []struct {
			text any
			want string
		}{{"a: 1", `{"a":1}`}, {nil, "{}"}, {"b: 2", `{"b":2}`}, {"{}", "{}"}} {
			config := s.chart("values", step.text)
			helm.Apply(config)
			acctest.Equal(t, "the release's values", s.configMap(s.namespace).String("data.values"), step.want)
			helm.Converged(config)
		}
	})
}

func TestAccFleetsMessagesShowNoSecretValue(t *testing.T) {
	onSite(t, func(t *testing.T, s site) {
		helm := s.provider.Disposable(helmOp)
		helm.Apply(s.chart("chart", "plat-job", "values_wo", "{password: first-SECRET, image: 'm:1'}", "values_wo_version", 1))
		// A Job cannot be changed, and Kubernetes' refusal quotes all of it.
		update := helm.TryApply(s.chart("chart", "plat-job", "values_wo", "{password: second-SECRET, image: 'm:2'}", "values_wo_version", 2))
		progress, action := s.provider.TryInvoke(forceSync, values{"helm_op_id": helm.ID(), "wait_for_ready": true})
		for _, text := range []string{update.Errors(), action.Errors()} {
			acctest.Contains(t, text, "ErrApplied", "kubectl -n fleet-default describe bundle "+s.namespace)
		}
		all := update.Errors() + update.Warnings() + progress + action.Errors() + helm.Refresh().Warnings()
		acctest.Equal(t, "whether a secret shows in "+all, strings.Contains(all, "SECRET"), false)
		acctest.Contains(t, s.find("local", "fleet.cattle.io.bundles", helm.ID()).Condition("Ready").String("message"), "second-SECRET")
	})
}

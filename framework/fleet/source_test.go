package fleet_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

var slow = standin.Options{Lag: time.Second}

func TestAnApplyEndsOnceTheSourceIsFetched(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		git := p.Create(gitRepo, repo("paths", []string{"web"}))
		acctest.Equal(t, "the commit", git.State["commit"], stored(r, "bundle", "apps-web").StringMap("metadata.labels")["fleet.cattle.io/commit"])
		// The commit stays, and the status from before says that all is well.
		git.Apply(repo("paths", []string{"db"}))
		acctest.Equal(t, "which bundles there are", []bool{stored(r, "bundle", "apps-web") != nil, stored(r, "bundle", "apps-db") != nil}, []bool{false, true})
		before := git.State.String("commit")
		git.Apply(repo("revision", "v1.2.0"))
		acctest.Equal(t, "whether a revision has another commit", git.State["commit"] != before, true)

		helm := p.Create(helmOp, chart("version", "0.1.x"))
		acctest.Equal(t, "the version", helm.State["resolved_version"], "0.1.0")
		helm.Apply(chart("version", "0.2.x"))
		acctest.Equal(t, "the next version", helm.State["resolved_version"], "0.2.0")
		helm.Apply(chart("version", "0.2.x", "values", "replicas: 3"))
		acctest.Equal(t, "the bundle's values", stored(r, "bundle", "web").Get("spec.helm.values"), values{"replicas": 3})
	})
}

func TestASourceThatCannotBeFetchedFailsAndCanBeMended(t *testing.T) {
	play(t, slow, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		good := map[string]values{gitRepo: repo(), helmOp: chart()}
		instances := map[string]*acctest.Resource{gitRepo: p.Create(gitRepo, repo()), helmOp: p.Create(helmOp, chart())}
		for _, c := range []struct{ typeName, argument, value, want string }{
			{gitRepo, "repo", "https://git.invalid/apps.git", "Fleet cannot read the repository: dial tcp: lookup git.invalid"},
			{gitRepo, "branch", "missing", "commit not found for branch"},
			{gitRepo, "helm_secret_name", "nobody", `Fleet does not accept the source: error validating external secrets`},
			{helmOp, "version", "9.9.9", "no chart version found for scn-web-9.9.9"},
			{helmOp, "helm_secret_name", "nobody", `Secret "nobody" not found`},
			{helmOp, "repo", "https://charts.invalid", "no such host"},
		} {
			instance, started := instances[c.typeName], time.Now()
			acctest.Contains(t, instance.TryApply(acctest.With(good[c.typeName], c.argument, c.value)).Errors(), c.want)
			acctest.Equal(t, "whether it failed within 30 seconds", time.Since(started) < 30*time.Second, true)
			// A new repository or branch fails its dry run, and so is never written.
			if c.typeName == helmOp || c.argument == "helm_secret_name" {
				acctest.Contains(t, instance.Refresh().Warnings(), c.want)
			} else {
				instance.Converged(good[c.typeName])
			}
			// The failure still stands when the write is answered.
			instance.Apply(good[c.typeName])
			instance.Converged(good[c.typeName])
		}

		other := p.Resource(gitRepo)
		acctest.Contains(t, other.TryApply(repo("name", "other", "branch", "missing")).Errors(), "commit not found")
		acctest.Equal(t, "whether it is kept, tainted", other.Tainted, true)
		acctest.Contains(t, other.Refresh().Warnings(), "commit not found")
		acctest.Contains(t, p.Resource(gitRepo).TryApply(repo()).Errors(), `import it with the id "fleet-local/apps"`)
		acctest.Contains(t, p.Resource(gitRepo).TryApply(repo("workspace", "fleet-lcoal")).Errors(), `there is no Fleet workspace "fleet-lcoal"`)
	})
}

func TestASecretFromTheSameApplyMayComeLate(t *testing.T) {
	play(t, slow, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		time.AfterFunc(8*time.Second, func() {
			p.Create("rancher2_secret_v2", values{"cluster_id": "local", "namespace": "fleet-local", "name": "git", "data": values{}})
		})
		acctest.Equal(t, "the length of the commit", len(p.Create(gitRepo, repo("client_secret_name", "git")).State.String("commit")), 40)
	})
}

func TestWaitForReady(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		git := p.Create(gitRepo, repo("wait_for_ready", true))
		acctest.Equal(t, "the ready clusters", stored(r, "bundle", "apps").Get("status.summary.ready"), 1)
		broken := repo("wait_for_ready", true, "paths", []string{"web", "broken"})
		for range 2 {
			git.Refresh()
			acctest.Contains(t, git.TryApply(broken).Errors(), `bundle "apps-broken" is ErrApplied in cluster "fleet-local/local": unable to build kubernetes objects`)
		}
		git.Apply(acctest.With(broken, "paused", true))
		acctest.Contains(t, git.Apply(repo("name", "other", "wait_for_ready", true, "target", values{"cluster_selector": values{"match_labels": values{"env": "none"}}})).Warnings(), "Fleet deploys the source to no cluster")

		cluster := p.Create("rancher2_cluster_v2", values{"name": "edge", "kubernetes_version": "v1.34.1+k3s1", "labels": values{"env": "edge"}}).State.String("cluster_v1_id")
		r.Settle()
		r.ConnectCluster(cluster, "k3s")
		r.Settle()
		r.KillCluster(cluster)
		p.Create(clusterGroup, values{"name": "edges", "selector": values{"match_labels": values{"env": "edge"}}})
		helm, config := p.Resource(helmOp), chart("workspace", "fleet-default", "wait_for_ready", true, "target", values{"cluster_group": "edges"}, "timeouts.create", "2m")
		acctest.Contains(t, helm.TryApply(config).Errors(), "timed out after 2m0s", `bundle "web" is WaitApplied in cluster "fleet-default/edge"`)
		time.AfterFunc(time.Minute, func() { r.ConnectCluster(cluster, "k3s") })
		acctest.Equal(t, "the warnings once it connects", helm.Apply(config).Warnings(), "")
	})
}

func TestAnEmptySelectorIsNotNoSelector(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		all := repo("target", values{"cluster_selector": values{}})
		git := p.Create(gitRepo, all)
		acctest.Equal(t, "the targets", stored(r, "gitrepo", "apps").Get("spec.targets"), []values{{"clusterSelector": values{}}})
		git.Converged(all)
		p.Import(gitRepo, git.ID()).Converged(all)

		none := values{"name": "all", "workspace": "fleet-local"}
		everybody := acctest.With(none, "selector", values{})
		group := p.Create(clusterGroup, everybody)
		acctest.Equal(t, "the spec", stored(r, "clustergroup", "all")["spec"], values{"selector": values{}})
		r.Edit("local/fleet.cattle.io.clustergroup/fleet-local/all", func(o map[string]any) { o["spec"] = values{} })
		group.Refresh()
		group.Apply(everybody)
		acctest.Equal(t, "the spec after drift", stored(r, "clustergroup", "all")["spec"], values{"selector": values{}})
		group.Apply(none)
		acctest.Equal(t, "the spec with no block", stored(r, "clustergroup", "all")["spec"], values{})
	})
}

func TestWhatFleetRewritesIsNoChange(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		r.PutAt("local/fleet.cattle.io.gitreporestriction/fleet-local/rules", values{
			"metadata": values{}, "defaultServiceAccount": "deployer", "allowedRepoPatterns": []string{`^https://git\.example\.test/`},
		})
		authority, _ := acctest.KeyPair()
		config := repo("polling_interval", "60S", "ca_bundle", authority)
		git := p.Create(gitRepo, config)
		spec := stored(r, "gitrepo", "apps").Object("spec")
		acctest.Equal(t, "what Fleet holds", []any{spec["pollingInterval"], spec["serviceAccount"]}, []any{"1m0s", "deployer"})
		sent, _ := base64.StdEncoding.DecodeString(spec.String("caBundle"))
		acctest.Equal(t, "the authority", strings.TrimSpace(string(sent)), strings.TrimSpace(authority))
		git.Converged(config)
		acctest.Contains(t, git.TryApply(repo("repo", "git@other.test:apps.git")).Errors(), "Fleet does not accept the source: disallowed repo")
	})
}

func TestPlanTimeChecks(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		expression := func(operator string, list ...string) values {
			return repo("target", values{"cluster_selector": values{"match_expressions": values{"key": "env", "operator": operator, "values": list}}})
		}
		for want, config := range map[string]values{
			"must be a Git address":       repo("repo", "github.com/team/apps"),
			"without target_namespace":    repo("delete_namespace", true),
			"Set branch or revision":      repo("branch", "main", "revision", "v1"),
			`write "24h"`:                 repo("polling_interval", "1d"),
			"must be a regular":           repo("helm_repo_url_regex", "*.example.com"),
			"at most 63 characters":       repo("name", strings.Repeat("a", 64)),
			"needs at least one value":    expression("in"),
			"takes no values":             expression("Exists", "a"),
			"must be one of In":           expression("Equals"),
			"Each key of match_labels":    repo("target", values{"cluster_selector": values{"match_labels": values{"env=prod": "a"}}}),
			"A target chooses no cluster": repo("target", values{"name": "all"}),
		} {
			said := p.Resource(gitRepo).Validate(config)
			acctest.Contains(t, said.Errors()+said.Warnings(), want)
		}
		for want, config := range map[string]values{
			"names the chart itself":            chart("repo", "oci://registry.example.test/charts"),
			"remove repo and version":           chart("chart", "https://example.test/web-1.0.0.tgz"),
			"Give repo and chart":               chart("repo", nil),
			"has the key \"a\" twice":           chart("values", "a: 1\na: 2"),
			"Give values_from a secret_key_ref": chart("values_from", values{}),
		} {
			acctest.Contains(t, p.Resource(helmOp).Validate(config).Errors(), want)
		}
		p.Create(helmOp, chart("chart", nil, "repo", "oci://registry.example.test/charts/podinfo"))
		p.Create(helmOp, chart("name", "archive", "repo", nil, "chart", "https://example.test/web-1.0.0.tgz"))
	})
}

func TestAnOldRancherNamesTheVersionNeeded(t *testing.T) {
	play(t, standin.Options{Version: "2.12"}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		p.Create(gitRepo, repo())
		r.Edit("setting/server-version", func(o map[string]any) { o["default"] = "v2.11.3" })
		const want = "a HelmOp needs Rancher 2.12 or later, and this is v2.11.3"
		acctest.Contains(t, p.Resource(helmOp).TryApply(chart()).Errors(), want)
		acctest.Contains(t, p.Resource(helmOp).TryImport("fleet-local/web").Errors(), want)
		_, said := p.TryList(helmOp, nil, 100)
		acctest.Contains(t, said.Errors(), want)
	})
}

func TestNoChangeWaitsForTheNextPoll(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		started, hourly := time.Now(), repo("revision", "v1", "polling_interval", "1h")
		git := p.Create(gitRepo, hourly)
		first := git.State["commit"]
		hourly = with(hourly, "revision", "v2")
		git.Apply(hourly)
		acctest.Equal(t, "whether the revision has another commit", git.State["commit"] != first, true)
		git.Converged(hourly)

		r.Edit("local/fleet.cattle.io.gitrepo/fleet-local/apps", func(o map[string]any) { values(o).Set("status._pushes", "1") })
		progress := p.Invoke(forceSync, values{"git_repo_id": git.ID()})
		newest := stored(r, "bundle", "apps").StringMap("metadata.labels")["fleet.cattle.io/commit"]
		acctest.Equal(t, "whether the pushed commit is deployed", newest != git.State["commit"], true)
		acctest.Contains(t, progress, "at "+newest+", and is deploying it")
		git.Converged(hourly)

		for name, version := range map[string]any{"range": "0.2.x", "newest": nil} {
			config := chart("name", name, "version", version, "polling_interval", "1h", "values", "replicas: 3", "wait_for_ready", true)
			helm := p.Create(helmOp, with(config, "values", nil))
			helm.Apply(config)
			acctest.Equal(t, "the bundle's version", stored(r, "bundle", name).Get("spec.helm.version"), "0.2.0")
			helm.Converged(config)
		}
		acctest.Equal(t, "whether it all took less than five minutes", time.Since(started) < 5*time.Minute, true)
	})
}

func TestFleetsLostRacesDoNotFoolTheWait(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		config := repo("name", "raced", "polling_interval", "1h", "wait_for_ready", true)
		git := p.Create(gitRepo, config)
		git.Converged(config)
		acctest.Contains(t, git.TryApply(with(config, "paths", []string{"broken"})).Errors(), "ErrApplied")

		for name, config := range map[string]values{"raced-exact": chart("version", "0.1.0"), "raced-range": chart("version", "0.1.x", "polling_interval", "1h")} {
			helm := p.Resource(helmOp)
			for _, text := range []string{"a: 1", "a: 2"} {
				config = with(config, "name", name, "values", text, "wait_for_ready", true)
				helm.Apply(config)
				helm.Converged(config)
				acctest.Equal(t, "the version in the state and in the bundle",
					[]any{helm.State["resolved_version"], stored(r, "bundle", name).Get("spec.helm.version")}, []string{"0.1.0", "0.1.0"})
			}
		}

		// With an interval that Fleet need not respell, no second write races with the first poll.
		requests := r.During(func() { p.Create(gitRepo, repo("polling_interval", "10m")) })
		acctest.Equal(t, "the updates", acctest.Count(requests, acctest.On("PUT", "gitrepos")), 0)
	})
}

// Fleet copies the status's version to the bundle, and a bundle with none installs the newest chart.
func TestAChangeKeepsTheVersionThatFleetHasForgotten(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		config := chart("version", "0.1.0")
		helm := p.Create(helmOp, config)
		r.Edit("local/fleet.cattle.io.helmop/fleet-local/web", func(o map[string]any) { values(o).Delete("status.version") })
		helm.Converged(config)
		acctest.Equal(t, "the version in the state", helm.State["resolved_version"], "0.1.0")

		config = with(config, "values", "a: 1")
		lift := r.Inject(standin.Fault{Match: acctest.On("PATCH", "/status"), Status: 403})
		acctest.Contains(t, helm.TryApply(config).Errors(), "deploy this change with another version", "paused = true")
		lift()
		var meanwhile any
		time.AfterFunc(2*time.Second, func() { meanwhile = stored(r, "bundle", "web").Get("spec.helm.version") })
		helm.Apply(config)
		time.Sleep(2 * time.Second)
		synctest.Wait()
		acctest.Equal(t, "the bundle's version right after the change", meanwhile, "0.1.0")
	})
}

func TestAnOldFleetIsGivenNoCredentialsForAnyHost(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		for version, leaks := range map[string]bool{
			"v2.12.9": true, "v2.12.10": false, "v2.13.5": true, "v2.13.6": false, "v2.14.1": true, "v2.14.2": false, "v2.15.0": false, "dev": false,
		} {
			r.Edit("setting/server-version", func(o map[string]any) { o["default"], o["value"] = version, version })
			for pattern, open := range map[any]bool{nil: true, "https://a/": true, "^https://a/|https://b/": true, "^https://a/|^oci://b/": false} {
				said := p.Resource(gitRepo).TryPlan(repo("helm_secret_name", "charts", "helm_repo_url_regex", pattern)).Diagnostics
				acctest.Equal(t, fmt.Sprint("whether ", version, " refuses ", pattern), strings.Contains(said.Errors(), "to any host"), leaks && open)
				acctest.Equal(t, "whether it warns", strings.Contains(said.Warnings(), "nowhere"), !leaks && pattern == nil)
			}
			said := p.Resource(gitRepo).TryPlan(repo("helm_secret_name_for_paths", "charts", "helm_repo_url_regex", "^https://a/")).Diagnostics
			acctest.Equal(t, "whether "+version+" refuses credentials for each path", strings.Contains(said.Errors(), "helm_secret_name_for_paths to any host"), leaks)
			acctest.Equal(t, "the warnings for those", said.Warnings(), "")
		}
	})
}

func TestAHelmOpWaitsForItsNewServiceAccount(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		p.Create(helmOp, chart("wait_for_ready", true)).Apply(chart("wait_for_ready", true, "service_account", "deployer"))
		acctest.Equal(t, "the bundle's account", stored(r, "bundle", "web").Get("spec.serviceAccount"), "deployer")
	})
}

func TestAHelmOpsValuesFromElsewhereShowByTheirPath(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		config := chart("values", "db: {user: shop}")
		helm := p.Create(helmOp, config)
		r.Edit("local/fleet.cattle.io.helmop/fleet-local/web", func(o map[string]any) { values(o).Set("spec.helm.values.db.password", "hunter2") })
		helm.Refresh()
		acctest.Equal(t, "the state's values", helm.State["values"], "db:\n  password: (set outside Terraform)\n  user: shop\n")

		// Under ignore_changes, Terraform passes the state's values as the configuration's.
		helm.Apply(chart("values", helm.State["values"], "atomic", true))
		acctest.Equal(t, "the password", stored(r, "helmop", "web").Get("spec.helm.values.db.password"), "hunter2")
		helm.Apply(config)
		acctest.Equal(t, "the values", stored(r, "helmop", "web").Get("spec.helm.values"), values{"db": values{"user": "shop"}})
	})
}

func TestAMendedSourceOutlastsItsOldFailure(t *testing.T) {
	play(t, slow, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		cluster := r.Downstream()
		job := func(text string) values {
			return chart("workspace", "fleet-default", "chart", "plat-job", "values", text, "wait_for_ready", true, "target", values{"cluster_name": cluster})
		}
		helm := p.Create(helmOp, job("image: one"))
		acctest.Contains(t, helm.TryApply(job("image: two")).Errors(), "field is immutable")
		// The agent is slow to try again.
		r.KillCluster(cluster)
		time.AfterFunc(40*time.Second, func() { r.ConnectCluster(cluster, "imported") })
		helm.Apply(job("image: one\nmore: 1"))
	})
}

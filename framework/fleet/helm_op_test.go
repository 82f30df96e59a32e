package fleet_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func counts(source *acctest.Resource) []any {
	return []any{source.State["ready_clusters"], source.State["desired_clusters"]}
}

func TestAccValuesOfATarget(t *testing.T) {
	onSite(t, func(t *testing.T, s site) {
		source := s.provider.Disposable(helmOp)
		apply := func(config values) (deployed string) {
			source.Apply(config)
			acctest.Equal(t, "the ready and desired clusters", counts(source), []int{1, 1})
			source.Converged(config)
			return s.configMap(s.namespace).String("data.values")
		}
		own := with(s.selecting(s.cluster), "values", "b: target")
		acctest.Equal(t, "the merged values", apply(s.chart("values", "{a: all, b: all}", "target", own)), `{"a":"all","b":"target"}`)
		source.Destroy()
		acctest.Equal(t, "the target's values", apply(s.chart("target", own)), `{"b":"target"}`)
		acctest.Equal(t, "the values once the target has none", apply(s.chart()), `{}`)
	})
}

func TestAccRolloutStrategyAndDependencies(t *testing.T) {
	onSite(t, func(t *testing.T, s site) {
		first := s.namespace + "-first"
		config := s.chart("wait_for_ready", false, "dependency", values{"name": first}, "rollout_strategy", values{
			"max_unavailable": "50%", "max_unavailable_partitions": "0", "max_new": 5,
			"partition": with(s.selecting(s.cluster), "name", "canary", "max_unavailable", "1"),
		})
		source := s.provider.Disposable(helmOp)
		source.Apply(config)
		source.Converged(config)
		listed(t, source, config)
		strategy := s.find("local", "fleet.cattle.io.bundles", source.ID()).Object("spec.rolloutStrategy")
		acctest.Equal(t, "the bundle's strategy",
			[]any{strategy["maxUnavailable"], strategy["maxUnavailablePartitions"], strategy.Get("partitions.0.maxUnavailable")},
			[]any{"50%", 0, 1})
		s.rancher.Eventually("a refresh to warn of the missing dependency", func() bool {
			return strings.Contains(source.Refresh().Warnings(), "bundle-name="+first)
		})
		acctest.Equal(t, "the counts and the config map", []any{counts(source), s.configMap(s.namespace)}, []any{[]int{0, 1}, nil})

		dependency, labels := s.provider.Disposable(helmOp), values{"stage": s.namespace}
		dependency.Apply(s.chart("name", first, "bundle_labels", labels))
		dependency.Converged(s.chart("name", first, "bundle_labels", labels))
		source.Apply(with(config, "wait_for_ready", true, "dependency", values{"selector": values{"match_labels": labels}}))
		acctest.Equal(t, "the counts", counts(source), []int{1, 1})
		acctest.Equal(t, "the warnings", source.Refresh().Warnings(), "")
	})
}

func TestAccARefreshWarnsOfAFailedDeployment(t *testing.T) {
	onSite(t, func(t *testing.T, s site) {
		source := s.provider.Disposable(gitRepo)
		source.Apply(s.repo("paths", []string{"badobj"}, "wait_for_ready", false))
		var warnings string
		s.rancher.Eventually("a refresh to warn", func() bool {
			warnings = source.Refresh().Warnings()
			return warnings != ""
		})
		acctest.Contains(t, warnings, "is ErrApplied in cluster", s.cluster, "Nope")
		acctest.Equal(t, "the ready and desired clusters", counts(source), []int{0, 1})
	})
}

func TestTheWarningOfAFailedDeploymentShowsNoSecret(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		job := func(version int) values {
			return chart("chart", "plat-job", "values_wo", fmt.Sprint("password: SECRET-", version), "values_wo_version", version)
		}
		source := p.Create(helmOp, job(1))
		r.Settle()
		source.Apply(job(2))
		r.Settle()
		warnings := source.Refresh().Warnings()
		acctest.Contains(t, warnings, "A deployment has failed", "describe bundle web")
		acctest.Equal(t, "whether a secret shows in "+warnings, strings.Contains(warnings+fmt.Sprint(source.State), "SECRET"), false)
	})
}

func TestATargetsValueThatWasSetElsewhereIsMasked(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		config := chart("target", values{"cluster_selector": values{}, "values": "user: shop"})
		source := p.Create(helmOp, config)
		r.Edit("local/fleet.cattle.io.helmop/fleet-local/web", func(o map[string]any) {
			values(o).Object("spec.targets.0").Set("helm.values.password", "hunter2")
		})
		source.Refresh()
		acctest.Equal(t, "the state's values", source.State.Get("target.0.values"), "password: (set outside Terraform)\nuser: shop\n")
		source.Apply(config)
		acctest.Equal(t, "the values", stored(r, "helmop", "web").Get("spec.targets.0.helm.values"), values{"user": "shop"})
	})
}

func TestOrderThatFleetWouldSkipIsRefused(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		frozen := chart("rollout_strategy", values{"max_unavailable": "0"})
		acctest.Contains(t, p.Resource(helmOp).Validate(frozen).Warnings(), "stops updates")
		for want, config := range map[string]values{
			"a percentage":            chart("rollout_strategy", values{"max_unavailable": "half"}),
			"Invalid partition":       chart("rollout_strategy", values{"partition": values{"name": "empty"}}),
			"Invalid dependency":      chart("dependency", values{"selector": values{}}),
			"cannot depend on itself": chart("dependency", values{"name": "web"}),
			"key of bundle_labels":    chart("bundle_labels", values{"not a key": "x"}),
		} {
			acctest.Contains(t, p.Resource(helmOp).Validate(config).Errors(), want)
		}
	})
}

func TestAPlanOfManySourcesIsAnsweredFromLists(t *testing.T) {
	play(t, standin.Options{Lag: 100 * time.Millisecond}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		sources, configs := make([]*acctest.Resource, 100), make([]values, 100)
		acctest.TenAtATime(len(sources), func(i int) {
			typeName, config := gitRepo, repo
			if i%2 == 0 {
				typeName, config = helmOp, chart
			}
			configs[i] = config("name", fmt.Sprint("s", i), "workspace", "fleet-default")
			sources[i] = p.Create(typeName, configs[i])
		})
		r.Settle()
		p.Forget()
		requests := r.During(func() { acctest.TenAtATime(len(sources), func(i int) { sources[i].Converged(configs[i]) }) })
		if len(requests) > 20 {
			t.Errorf("the plan took %d requests", len(requests))
		}
	})
}

func TestATargetsValuesNeedAVersionThatFleetCanDeploy(t *testing.T) {
	t.Parallel()
	source := acctest.StandIn(t).Provider().Resource(helmOp)
	target := values{"cluster_selector": values{}, "values": "user: shop"}
	for version, refused := range map[string]bool{"0.x": true, ">=0.1.0": true, "0.1": true, "0.1.0": false, "v0.1.0": false} {
		said := source.Validate(chart("version", version, "target", target)).Errors()
		acctest.Equal(t, "whether "+version+" is refused", strings.Contains(said, "version is a range"), refused)
	}
}

func TestTheMaskOfAValueIsNeverDeployed(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	target := func(text string) values { return values{"cluster_selector": values{}, "values": text} }
	source := r.Provider().Create(helmOp, chart("target", target("password: first")))
	writes := r.During(func() {
		said := source.TryApply(chart("target", target("password: (set outside Terraform)")))
		acctest.Contains(t, said.Errors(), "only hides a value", "ignore_changes")
	})
	acctest.Equal(t, "the writes", acctest.Count(writes, acctest.On("PUT", "")), 0)
}

package manifests_test

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestAWaitForAnAddress(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		const service = "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}"
		config := local(service, "wait_for.field", "status.loadBalancer.ingress[0].ip")
		instance := p.Create(manifest, config)
		acctest.Equal(t, "the status", instance.State["status"], `{"loadBalancer":{"ingress":[{"ip":"192.0.2.10"}]}}`)
		edit(r, "local/service/default/web", func(o values) { o.Set("status", values{"loadBalancer": values{}}) })
		instance.Converged(config)
		acctest.Equal(t, "the status after a refresh", instance.State["status"], `{"loadBalancer":{}}`)
	})
}

func TestAStatusShowsNoSecret(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		p.Create(manifest, local(definition))
		const fields = "spec: {password: a-password, pin: 1}"
		for want, config := range map[string]values{
			`{"at":"10.0.0.1","message":"(hidden) was refused"}`: local(widget, "sensitive_fields", fields),
			"{}": local(widget, "sensitive_fields_wo", fields, "sensitive_fields_wo_version", 1),
		} {
			instance := p.Create(manifest, config)
			edit(r, "local/example.com.widget/one", func(o values) { o.Set("status", values{"at": "10.0.0.1", "message": "a-password was refused"}) })
			instance.Converged(config)
			acctest.Equal(t, "the status", instance.State["status"], want)
			instance.Destroy()
		}
	})
}

func TestACustomResourceThatWillReportReadyIsWaitedFor(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		const column = `"name": "v1", "additionalPrinterColumns": [{"jsonPath": ".status.conditions[?(@.type==\"Ready\")].status"}]`
		p.Create(manifest, local(edited(definition, `"name": "v1"`, column)))
		// A refused read of the definition says nothing about the next object.
		r.Inject(standin.Fault{Status: 403, Times: 1, Match: acctest.On("GET", "/customresourcedefinitions/widgets")})
		p.Create(manifest, local(widget, "wait_for_ready", true)).Destroy()
		time.AfterFunc(time.Minute, func() {
			edit(r, "local/example.com.widget/one", func(o values) { o.Set("status.conditions", []values{{"type": "Ready", "status": "True"}}) })
		})
		instance := p.Create(manifest, local(widget, "wait_for_ready", true))
		acctest.Contains(t, instance.State.String("status"), "Ready")
	})
}

func TestAFailedWaitIsRepeated(t *testing.T) {
	play(t, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		instance := p.Create(manifest, local(web, "wait_for_ready", true))
		for range 2 {
			instance.Refresh()
			acctest.Contains(t, instance.TryApply(local(edited(web, "web:1", "missing:2"), "wait_for_ready", true)).Errors(), "ImagePullBackOff")
		}
	})
}

func TestAFieldOfADefinitionThatThePlanChangesIsNotRefused(t *testing.T) {
	play(t, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		kind := edited(store, "NAME", "shop")
		const object = "{apiVersion: shop.example.com/v1, kind: Store, metadata: {name: one}, spec: {size: a}}"
		crd, instance := p.Create(manifest, local(kind)), p.Create(manifest, local(object))
		p.Forget()
		next := local(edited(object, "size", "colour"))
		acctest.Contains(t, instance.TryPlan(next).Diagnostics.Errors(), ".spec.colour")
		crd.Plan(local(edited(kind, "size:", "colour:")))
		acctest.Equal(t, "the plan", instance.Plan(next).Action, acctest.Update)
	})
}

func TestAPlanDoesNotWaitForAClusterThatIsAway(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		cluster := r.Downstream()
		r.KillCluster(cluster)
		started := time.Now()
		for range 20 {
			acctest.Equal(t, "the plan", p.Resource(manifest).Plan(local(web, "cluster_id", cluster)).Action, acctest.Create)
		}
		acctest.Equal(t, "whether one plan waited for all", time.Since(started) <= 15*time.Second, true)
	})
}

func TestChecksOfWaitsAndIgnoredFields(t *testing.T) {
	play(t, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		for want, config := range map[string]values{
			"either condition or field":  local(web, "wait_for", values{"condition": "Ready", "field": "status.phase"}),
			"value goes with field":      local(web, "wait_for", values{"condition": "Ready", "value": "True"}),
			"status goes with condition": local(web, "wait_for", values{"field": "status.phase", "status": "True"}),
			"must be a path":             local(web, "wait_for.field", "status..phase"),
			`from "[" on`:                local(web, "ignore_fields", []any{"spec.ports["}),
			"must not cover":             local(web, "ignore_fields", []any{"metadata"}),
		} {
			acctest.Contains(t, p.Resource(manifest).Validate(config).Errors(), want)
		}
	})
}

// The counts are those of the real CLI, which plans each resource again as it applies it.
func TestRequestsForAHundredManifests(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		instances := make([]*acctest.Resource, 100)
		run := func(step func(*acctest.Resource, values)) int {
			p.Forget()
			return len(r.During(func() {
				acctest.TenAtATime(len(instances), func(i int) {
					if instances[i] == nil {
						instances[i] = p.Resource(manifest)
					}
					step(instances[i], local(edited(configMap, "NAME", fmt.Sprint("n", i))))
				})
			}))
		}
		apply := run(func(i *acctest.Resource, config values) { i.Plan(config) }) + run(func(i *acctest.Resource, config values) { i.Apply(config) })
		plan := run((*acctest.Resource).Converged)
		p.Forget()
		query := len(r.During(func() { p.List(manifest, values{"cluster_id": "local", "api_version": "v1", "kind": "ConfigMap"}) }))
		destroy := plan + run(func(i *acctest.Resource, _ values) { i.Destroy() })
		if apply > 220 || plan > 20 || query > 2 || destroy > 120 {
			t.Errorf("apply, plan, query and destroy took %d, %d, %d and %d requests", apply, plan, query, destroy)
		}
	})
}

func TestAPlanRefusesAVersionThatKubernetesHasRemoved(t *testing.T) {
	play(t, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		const cronJob = "{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}}"
		acctest.Contains(t, p.Resource(manifest).TryPlan(local(cronJob)).Diagnostics.Errors(), "It serves it as batch/v1")
		acctest.Equal(t, "the plan of a version that an upgrade may bring", p.Resource(manifest).Plan(local(edited(cronJob, "v1beta1", "v2"))).Action, acctest.Create)
	})
}

func TestAStateWithoutTheNewerAttributesPlansNothing(t *testing.T) {
	play(t, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		config := local(web, "wait_for.condition", "Available")
		old := p.Load(manifest, 0, values{
			"id": p.Create(manifest, config).ID(), "cluster_id": "local", "manifest": web, "kind": "Deployment", "name": "web", "namespace": "default",
			"wait_for": []values{{"condition": "Available"}},
		})
		acctest.Equal(t, "the plan with no refresh", old.Plan(config).Action, acctest.NoOp)
	})
}

func TestManifestsOnASilentClusterFailTogether(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		r.Inject(standin.Fault{Hang: true, Match: acctest.On("GET", "/apis/apps/v1")})
		started := time.Now()
		acctest.TenAtATime(10, func(int) {
			acctest.Contains(t, p.Resource(manifest).TryApply(local(web, "skip_dry_run", true)).Errors(), "no answer within")
		})
		acctest.Equal(t, "whether ten took as long as one", time.Since(started) < 5*time.Minute, true)
	})
}

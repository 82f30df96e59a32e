package manifests_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const (
	job = `apiVersion: batch/v1
kind: Job
metadata: {name: NAME}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: run, image: "registry.k8s.io/pause:3.9"}]}}
`
	claim = `apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: NAME}
spec: {storageClassName: first, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`
)

// anywhere runs a test that waits: on the stand-in, the clock is virtual.
func anywhere(t *testing.T, test func(*testing.T, site)) {
	t.Helper()
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) { test(t, site{r, t, r.Downstream(), acctest.Name("manifest")}) })
}

// object returns the client for an object in a namespace, with the test's name in place of NAME.
func (s site) object(apiVersion, kind, namespace, name string) *manifests.Manifest {
	id := manifests.IDOf(s.cluster, wire.Object{"apiVersion": apiVersion, "kind": kind})
	id.Namespace, id.Name = edited(namespace, "NAME", s.name), edited(name, "NAME", s.name)
	return manifests.New(s.Admin(), id, apiVersion)
}

// find returns a live object, or nil.
func (s site) find(apiVersion, kind, namespace, name string) wire.Object {
	s.t.Helper()
	live, err := s.object(apiVersion, kind, namespace, name).Get(s.t.Context())
	if !errors.Is(err, shared.ErrGone) {
		acctest.Must(s.t, err)
	}
	return live
}

// change sends a merge patch as somebody else.
func (s site) change(apiVersion, kind, namespace, name, patch string) {
	s.t.Helper()
	m := s.object(apiVersion, kind, namespace, name)
	_, err := m.Get(s.t.Context())
	acctest.Must(s.t, err)
	body, err := check.ParseYAML(patch)
	acctest.Must(s.t, err)
	path := s.Admin().KubernetesAPI(s.cluster).Path(m.Type(), m.ID.Namespace) + rest.Path(m.ID.Name)
	_, err = s.Admin().Fetch(s.t.Context(), rest.Request{Method: http.MethodPatch, Path: path, Query: url.Values{"fieldManager": {"somebody"}}, Body: body})
	acctest.Must(s.t, err)
}

func TestAccManifestPlanAsksTheCluster(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		instance := s.resource()
		misspelt := s.config(configMap + "dta: {a: x}")
		acctest.Contains(t, instance.TryPlan(misspelt).Diagnostics.Errors(), "refused a dry run", ".dta: field not declared in schema")
		acctest.Equal(t, "the plan without a dry run", instance.Plan(acctest.With(misspelt, "skip_dry_run", true)).Action, acctest.Create)
		acctest.Contains(t, instance.TryPlan(s.config(edited(workload, "labels: {app: NAME}", "labels: {app: other}"))).Diagnostics.Errors(), "does not match")

		// The same apply may create what is missing.
		for _, text := range []string{edited(configMap, "NAME", "NAME, namespace: NAME"), edited(configMap, "v1", "NAME.example.com/v1")} {
			acctest.Equal(t, "the plan of "+text, instance.Plan(s.config(text)).Action, acctest.Create)
		}
		acctest.Equal(t, "what the plans made", s.find("v1", "ConfigMap", "default", "NAME") == nil, true)
		instance.Apply(s.config(configMap))
		acctest.Contains(t, instance.TryPlan(misspelt).Diagnostics.Errors(), ".dta")
	})
}

func TestAccManifestPlansWithoutTheRightToWrite(t *testing.T) {
	s := inDownstream(t)
	s.Rancher, _ = s.ClusterUser(s.cluster, "nodes-view")
	acctest.Equal(t, "the plan", s.resource().Plan(s.config(configMap)).Action, acctest.Create)
}

func TestAccManifestIsReplacedForAnImmutableField(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		instance, next := s.resource(), s.config(edited(job, "3.9", "3.10"))
		instance.Apply(s.config(job))
		acctest.Equal(t, "the plan", instance.Plan(next).Action, acctest.Replace)
		instance.Apply(next)
		instance.Converged(next)

		// Nothing is deleted for a change that a new object could not take either.
		idle := edited(workload, "replicas: 1", "replicas: 0")
		deployment := s.resource()
		deployment.Apply(s.config(idle))
		halfDone := s.config(edited(idle, "matchLabels: {app: NAME}", "matchLabels: {app: other}"))
		acctest.Contains(t, deployment.TryPlan(halfDone).Diagnostics.Errors(), "a new one would be refused too", "does not match")
		acctest.Equal(t, "the plan of a new selector", deployment.Plan(s.config(edited(idle, "app: NAME", "app: other"))).Action, acctest.Replace)
	})
}

func TestAccManifestIsNotReplacedIfThatDeletesData(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		instance, next := s.resource(), s.config(edited(claim, "first", "second"))
		instance.Apply(s.config(claim))
		uid, plan := s.live(instance).Get("metadata.uid"), instance.Plan(next)
		acctest.Equal(t, "the plan", plan.Action, acctest.Update)
		acctest.Contains(t, plan.Diagnostics.Warnings(), "will fail", "data on the volume", "-replace")
		acctest.Contains(t, instance.TryApply(next).Errors(), "immutable", "apply with -replace")
		acctest.Equal(t, "the claim's uid", s.live(instance).Get("metadata.uid"), uid)
	})
}

func TestAccManifestLeavesIgnoredFields(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		idle, ignored := edited(workload, "replicas: 1", "replicas: 0"), []any{"spec.template.spec.containers[*].image", "spec.minReadySeconds"}
		config := func(text string) values { return s.config(text, "ignore_fields", ignored) }
		instance := s.resource()
		instance.Apply(config(idle + "  minReadySeconds: 7"))
		s.change("apps/v1", "Deployment", "default", "NAME", "spec: {template: {spec: {containers: [{name: proxy, image: proxy}, {name: web, image: 'web:2'}]}}}")
		instance.Converged(config(idle + "  minReadySeconds: 7"))
		instance.Converged(config(edited(idle, "3.9", "3.10")))

		next := config(edited(idle, "name: web,", "name: web, env: [{name: LEVEL, value: debug}],"))
		instance.Apply(next)
		instance.Converged(next)
		live := s.live(instance)
		web := live.Object("spec.template.spec.containers.1")
		acctest.Equal(t, "what is left", []any{web["image"], web.Get("env.0.value"), live.Get("spec.minReadySeconds")}, []any{"web:2", "debug", 7})
	})
}

func TestAccManifestWaitsUntilReady(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		instance := s.resource()
		instance.Apply(s.config(workload, "wait_for_ready", true, "wait_for", values{"field": "status.readyReplicas", "value": "1"}))
		acctest.Contains(t, instance.State.String("status"), `"availableReplicas":1`)

		unbound := s.config(claim, "wait_for_ready", true, "timeouts.create", "1s")
		acctest.Contains(t, s.resource().TryApply(unbound).Errors(), "timed out", "PVC is not Bound")
	})
}

func TestAccManifestOfAJobThatDeletesItself(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		fleeting := job + "  ttlSecondsAfterFinished: 0\n"
		s.resource().Apply(s.config(fleeting, "wait_for_ready", true))
		failing := edited(fleeting, "registry.k8s.io/pause", "localhost/missing", "NAME", "NAME-fails") + "  activeDeadlineSeconds: 1\n"
		acctest.Contains(t, s.resource().TryApply(s.config(failing, "wait_for_ready", true)).Errors(), "DeadlineExceeded")
	})
}

func TestAccManifestIsNotReplacedIfOthersFillItsIgnoredKeys(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		config := func(fields string) values {
			return s.config("apiVersion: v1\nkind: Secret\n"+fields, "ignore_fields", []any{"data"})
		}
		instance := s.resource()
		instance.Apply(config("metadata: {name: NAME}"))
		s.change("v1", "Secret", "default", "NAME", "data: {theirs: eA==}")
		instance.Apply(config("metadata: {name: NAME, labels: {a: b}}"))
		said := instance.TryApply(config("metadata: {name: NAME, labels: {a: b}}\ntype: example.com/other"))
		acctest.Contains(t, said.Errors(), "ignore_fields leaves its keys", "-replace")
		acctest.Equal(t, "the data", s.find("v1", "Secret", "default", "NAME")["data"], values{"theirs": "eA=="})
	})
}

func TestNothingIsReplacedUnlessANewObjectPassesItsDryRun(t *testing.T) {
	for status, message := range map[int]string{
		400: `admission webhook \"images.example.com\" denied the request: that image is not allowed`,
		403: `jobs.batch is forbidden: User \"u-abcde\" cannot create resource \"jobs\"`,
	} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
				first := edited(job, "NAME", "migrate")
				instance := p.Create(manifest, local(first))
				r.Inject(standin.Fault{
					Status: status, Body: `{"kind": "Status", "message": "` + message + `"}`,
					Match: acctest.On("PATCH", "/jobs/migratx"),
				})
				var said acctest.Diagnostics
				requests := r.During(func() { said = instance.TryApply(local(edited(first, "3.9", "3.10"))) })
				acctest.Contains(t, said.Errors(), "may refuse the new object", message[:17], "-replace")
				acctest.Equal(t, "the deletions", acctest.Count(requests, acctest.On("DELETE", "")), 0)
			})
		})
	}
}

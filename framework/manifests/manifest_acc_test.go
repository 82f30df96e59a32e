package manifests_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
	"terraform-provider-rancher2/test/kit/acctest"
)

// site is a cluster in which a test makes its objects. Each has the test's own name.
type site struct {
	*acctest.Rancher
	t             *testing.T
	cluster, name string
}

func inDownstream(t *testing.T) site {
	t.Helper()
	t.Parallel()
	r := acctest.Any(t)
	return site{r, t, r.Downstream(), acctest.Name("manifest")}
}

// config puts the test's name in place of NAME.
func (s site) config(text string, pairs ...any) values {
	return acctest.With(values{"cluster_id": s.cluster, "manifest": edited(text, "NAME", s.name)}, pairs...)
}

func (s site) resource() *acctest.Resource { return s.Provider().Resource(manifest).DestroyAfterTest() }

// live reads the object of an instance through the data source.
func (s site) live(instance *acctest.Resource) values {
	s.t.Helper()
	written, err := check.ParseYAML(instance.State.String("manifest"))
	acctest.Must(s.t, err)
	found := instance.Provider.Data(manifest, values{
		"cluster_id": s.cluster, "api_version": written["apiVersion"], "kind": written["kind"], "name": instance.State["name"], "namespace": written.Get("metadata.namespace"),
	})
	object, err := check.ParseYAML(found.String("manifest"))
	acctest.Must(s.t, err)
	return object
}

func isWrite(req *http.Request) bool {
	return req.Method != http.MethodGet && !req.URL.Query().Has("dryRun")
}

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: NAME}\n"

// liveThrough takes a config map through its life in a namespace.
func (s site) liveThrough(namespace string) {
	t := s.t
	text := edited(configMap, "NAME", "NAME, namespace: "+namespace)
	instance, first := s.resource(), s.config(text+"data: {a: x, b: x}")
	instance.Apply(first)
	instance.Converged(first)
	acctest.Equal(t, "the id", instance.ID(), s.cluster+"/ConfigMap/"+namespace+"/"+s.name)
	acctest.Contains(t, s.resource().TryApply(first).Errors(), "already exists", instance.ID())

	listed := instance.Provider.List(manifest, values{"cluster_id": s.cluster, "api_version": "v1", "kind": "ConfigMap", "namespace": namespace, "name": s.name})
	if len(listed) != 1 {
		t.Fatalf("the list has %d objects, want 1", len(listed))
	}
	acctest.Equal(t, "the listed identity", listed[0].Identity, instance.Identity())
	instance.Provider.Import(manifest, instance.ID()).Converged(first)

	_, err := workloads.ConfigMaps(s.Admin(), s.cluster).Update(t.Context(), workloads.WorkloadID(s.cluster, namespace, s.name), func(o wire.Object) error {
		o.Set("data.a", "changed")
		o.Set("data.theirs", "x")
		return nil
	})
	acctest.Must(t, err)
	instance.Refresh()
	acctest.Equal(t, "the plan after drift", instance.Plan(first).Action, acctest.Update)
	second := s.config(text + "data: {a: x}")
	instance.Apply(second)
	instance.Converged(second)
	acctest.Equal(t, "the data", s.live(instance)["data"], values{"a": "x", "theirs": "x"})

	stale := *instance
	instance.Destroy()
	stale.Refresh()
	acctest.Equal(t, "whether it is gone", stale.State == nil, true)
}

func TestAccManifest(t *testing.T) { inDownstream(t).liveThrough("default") }

func TestAccManifestInTheLocalCluster(t *testing.T) {
	t.Parallel()
	site{acctest.Any(t), t, "local", acctest.Name("manifest")}.liveThrough("default")
}

func TestAccManifestAsAProjectOwner(t *testing.T) {
	s := inDownstream(t)
	owner, project := s.ProjectOwner(s.cluster)
	s.Rancher = owner
	owner.Provider().Create("rancher2_namespace", values{"project_id": project, "name": s.name}).DestroyAfterTest()
	s.liveThrough(s.name)
}

func TestAccManifestSecret(t *testing.T) {
	s := inDownstream(t)
	instance := s.resource()
	config := s.config(edited(secret, "db", "NAME"), "sensitive_fields_wo", "stringData: {password: first-value}", "sensitive_fields_wo_version", 1)
	instance.Apply(config)
	instance.Converged(config)
	found := instance.Provider.Data(manifest, values{"cluster_id": s.cluster, "api_version": "v1", "kind": "Secret", "name": s.name})
	acctest.Equal(t, "the data source's secret", found["sensitive_fields"], "data:\n  password: Zmlyc3QtdmFsdWU=\n")
}

func TestAccManifestCreateAdoptsOnlyItsOwn(t *testing.T) {
	// Each case says what happens to the first apply, around which another state makes the same name.
	for name, c := range map[string]struct{ carriedOut, rival, badGateway bool }{
		"its answer is lost":           {carriedOut: true, badGateway: true},
		"it is lost, and a rival wins": {rival: true, badGateway: true},
		"a rival is just faster":       {rival: true, carriedOut: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := inDownstream(t)
			rival, struck := s.resource(), atomic.Bool{}
			behind := s.Behind(func(w http.ResponseWriter, req *http.Request, rancher http.Handler) {
				if !isWrite(req) || struck.Swap(true) {
					rancher.ServeHTTP(w, req)
					return
				}
				if c.rival {
					acctest.Equal(t, "the rival's errors", rival.TryApply(s.config(configMap+"data: {by: rival}")).Errors(), "")
				}
				switch {
				case !c.badGateway:
					rancher.ServeHTTP(w, req)
					return
				case c.carriedOut:
					rancher.ServeHTTP(httptest.NewRecorder(), req)
				}
				http.Error(w, "Bad Gateway", http.StatusBadGateway)
			})
			ours, config := behind.Provider().Resource(manifest).DestroyAfterTest(), s.config(configMap+"data: {by: us}")
			if !c.rival {
				ours.Apply(config)
				ours.Converged(config)
				return
			}
			acctest.Contains(t, ours.TryApply(config).Errors(), "already exists: import it")
			acctest.Equal(t, "whether it is in the state", ours.State != nil, false)
			acctest.Equal(t, "the rival's data", s.live(rival)["data"], values{"by": "rival"})
		})
	}
}

func TestAccManifestOnlyOneOfManyStatesCreates(t *testing.T) {
	s := inDownstream(t)
	var group sync.WaitGroup
	var made atomic.Int32
	for i := range 5 {
		instance := s.resource()
		group.Go(func() {
			if failure := instance.TryApply(s.config(configMap + fmt.Sprintf("data: {by: state-%d}", i))).Errors(); failure != "" {
				acctest.Contains(t, failure, "already exists: import it")
				return
			}
			made.Add(1)
		})
	}
	group.Wait()
	acctest.Equal(t, "the creates that succeeded", made.Load(), 1)
}

func TestAccManifestErrorsShowNoSecret(t *testing.T) {
	s := inDownstream(t)
	for _, c := range []struct{ kind, fields, secret string }{
		{"Pod", "spec: {containers: [{name: a, image: b, env: [{name: PIN, value: 4815162342}]}]}", "815162342"},
		{"Service", `spec: {type: ExternalName, externalName: "SEKRET\"a&1"}`, "SEKRET"},
	} {
		text := edited(configMap, "ConfigMap", c.kind)
		for _, config := range []values{s.config(text, "sensitive_fields", c.fields), s.config(text, "sensitive_fields_wo", c.fields, "sensitive_fields_wo_version", 1)} {
			instance := s.resource()
			trace := instance.Provider.Trace()
			failure := instance.TryApply(config).Errors()
			acctest.Contains(t, failure, "(hidden)")
			acctest.Contains(t, trace(), "Rancher request")
			if strings.Contains(failure+trace(), c.secret) {
				t.Errorf("the secret shows in:\n%s\n%s", failure, trace())
			}
		}
	}
}

func TestAccManifestOfAVersionThatIsNoLongerServed(t *testing.T) {
	s := inDownstream(t)
	for _, c := range [][3]string{
		{"batch/v1beta1", "CronJob", "It serves it as batch/v1"},
		{"extensions/v1beta1", "Deployment", "It serves it as apps/v1"},
		{"policy/v1beta1", "PodSecurityPolicy", "has no kind PodSecurityPolicy.policy"},
	} {
		failure := s.resource().TryApply(s.config(edited(configMap, "v1", c[0], "ConfigMap", c[1]))).Errors()
		acctest.Contains(t, failure, c[2])
		acctest.Equal(t, "whether it waited", strings.Contains(failure, "timed out"), false)
	}
}

func TestAccManifestWaitsForAWebhook(t *testing.T) {
	s := inDownstream(t)
	hook := s.resource()
	hook.Apply(s.config(`apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: NAME}
webhooks:
- name: NAME.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  objectSelector: {matchLabels: {hooked: NAME}}
  clientConfig: {service: {name: not-up-yet, namespace: default}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
`))
	config := s.config(edited(configMap, "NAME", "NAME, labels: {hooked: NAME}"))
	s.Eventually("the webhook to take effect", func() bool {
		probe := s.resource()
		defer probe.Destroy()
		return strings.Contains(probe.TryApply(acctest.With(config, "timeouts.create", "1s")).Errors(), "failed calling webhook")
	})
	// The obstacle goes only after more tries than another 500 gets.
	var tries atomic.Int32
	behind := s.Behind(func(w http.ResponseWriter, req *http.Request, rancher http.Handler) {
		if isWrite(req) && tries.Add(1) == 5 {
			acctest.Equal(t, "the errors of the webhook's removal", hook.TryDestroy().Errors(), "")
		}
		rancher.ServeHTTP(w, req)
	})
	behind.Provider().Create(manifest, config).DestroyAfterTest()
	acctest.Equal(t, "whether it was refused at first", tries.Load() >= 5, true)
}

func TestAccManifestSize(t *testing.T) {
	s := inDownstream(t)
	var writes atomic.Int32
	s.Rancher = s.Behind(func(w http.ResponseWriter, req *http.Request, rancher http.Handler) {
		if isWrite(req) {
			writes.Add(1)
		}
		rancher.ServeHTTP(w, req)
	})
	sized := func(bytes int) values {
		return s.config(configMap + "data: {page: '" + strings.Repeat("<", bytes) + "'}")
	}
	acctest.Contains(t, s.resource().TryApply(sized(1<<20+1)).Errors(), "Rancher accepts 1 MiB", "public-api-body-limit")
	acctest.Equal(t, "the tries", writes.Load(), 1)

	instance := s.resource()
	instance.Apply(sized(200_000))
	instance.Converged(sized(200_000))
}

const store = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: stores.NAME.example.com}
spec:
  group: NAME.example.com
  scope: Namespaced
  names: {plural: stores, kind: Store}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: string}
              limit: {type: string, nullable: true}
              values: {type: object, x-kubernetes-preserve-unknown-fields: true}
              tls: {type: object, properties: {secretName: {type: string}}}
              disks: {type: array, items: {type: object, properties: {device: {type: string}, snapshot: {type: string}}}}
`

func TestAccManifestNullInACustomResource(t *testing.T) {
	s := inDownstream(t)
	s.resource().Apply(s.config(store, "wait_for.condition", "Established"))
	if acctest.Real() {
		// Rancher's v1 API can lock up when a definition is deleted within seconds of its creation.
		defined := time.Now()
		t.Cleanup(func() { time.Sleep(time.Until(defined.Add(30 * time.Second))) })
	}
	instance := s.resource()
	for _, tls := range []any{nil, values{"secretName": "cert"}, nil} {
		spec := values{"size": "10Gi", "limit": nil, "values": values{"probe": nil}, "tls": tls, "disks": []any{values{"device": "a", "snapshot": nil}}}
		config := s.config(check.FormatYAML(values{"apiVersion": "NAME.example.com/v1", "kind": "Store", "metadata": values{"name": "one"}, "spec": spec}.Clone()))
		instance.Apply(config)
		instance.Converged(config)
		if spec["disks"] = []any{values{"device": "a"}}; tls == nil {
			delete(spec, "tls")
		}
		acctest.Equal(t, "the spec", s.live(instance)["spec"], spec)
	}
}

func TestAccManifestOfAGitRepo(t *testing.T) {
	t.Parallel()
	s := site{acctest.Any(t), t, "local", acctest.Name("manifest")}
	text := `apiVersion: fleet.cattle.io/v1alpha1
kind: GitRepo
metadata: {name: NAME, namespace: fleet-default}
spec:
  repo: ` + s.GitRepo() + `
  branch: main
  paths: [NAME]
  pollingInterval: 1m
  insecureSkipTLSVerify: false
  correctDrift: {enabled: false}
  targets: [{clusterSelector: {matchLabels: {nobody: NAME}}, name: ""}]
`
	instance := s.resource()
	instance.Apply(s.config(text))
	s.Eventually("Fleet to respell the source", func() bool { return s.live(instance).String("spec.pollingInterval") == "1m0s" })
	instance.Converged(s.config(text))
	acctest.Equal(t, "the plan of another interval", instance.Plan(s.config(edited(text, "1m", "2m"))).Action, acctest.Update)

	less := s.config(edited(text, "  pollingInterval: 1m\n", ""))
	acctest.Equal(t, "the warnings", instance.Apply(less).Warnings(), "")
	instance.Converged(less)
	acctest.Equal(t, "the interval", s.live(instance).Get("spec.pollingInterval"), nil)
}

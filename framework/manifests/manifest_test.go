package manifests_test

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

const (
	manifest = "rancher2_manifest"
	webKey   = "local/apps.deployment/default/web"
	web      = `# The shop.
kind: Deployment
apiVersion: apps/v1
metadata:
  name: web
  labels:
    team: shop
spec:
  replicas: 2 # for now
  selector:
    matchLabels:
      app: web
  template:
    spec:
      containers:
      - name: web
        image: "web:1"
        ports:
        - containerPort: 80
        env:
        - name: A
          value: "1"
        - name: B
          value: "2"
        resources:
          limits:
            cpu: 0.5
`
	definition = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "widgets.example.com"},
		"spec": {"group": "example.com", "scope": "Cluster", "names": {"kind": "Widget", "plural": "widgets"}, "versions": [{"name": "v1"}]}}`
	widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: one\nspec:\n  size: 1\n"
	secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n"
)

func play(t *testing.T, test func(*testing.T, *acctest.Rancher, *acctest.Provider)) {
	t.Helper()
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{Lag: time.Second}, func(t *testing.T, r *acctest.Rancher) { test(t, r, r.Provider()) })
}

func local(text string, pairs ...any) values {
	return acctest.With(values{"cluster_id": "local", "manifest": text}, pairs...)
}

func edited(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func edit(r *acctest.Rancher, key string, change func(values)) {
	r.Edit(key, func(o map[string]any) { change(o) })
}

func TestDriftShowsOnlyInTheLinesThatAreSet(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		instance := p.Create(manifest, local(web))
		acctest.Equal(t, "the id", instance.ID(), "local/Deployment.apps/default/web")
		acctest.Equal(t, "the requests of a refresh", len(r.During(func() { instance.Converged(local(web)) })), 1)
		edit(r, webKey, func(o values) {
			o.Set("metadata.labels.added", "x")
			o.Set("spec.template.spec.containers", append([]any{map[string]any{"name": "sidecar"}}, wire.AsList(o.Get("spec.template.spec.containers"))...))
		})
		instance.Converged(local(web))
		acctest.Equal(t, "the state", instance.State["manifest"], web)

		edit(r, webKey, func(o values) {
			o.Set("spec.replicas", 5)
			o.Delete("metadata.labels.team")
			o.Object("spec.template.spec.containers.1")["image"] = "web:2"
		})
		instance.Refresh()
		acctest.Equal(t, "the state after drift", instance.State["manifest"], edited(web, "replicas: 2", "replicas: 5", "web:1", "web:2", "labels:\n    team: shop", "labels: {}"))
		instance.Apply(local(web))
		instance.Converged(local(web))
		live := values(r.Objects()[webKey])
		acctest.Equal(t, "the object", []any{live.Get("spec.replicas"), live.Get("metadata.labels"), live.Get("spec.template.spec.containers.0.name")},
			[]any{2, values{"team": "shop", "added": "x"}, "sidecar"})
	})
}

func TestAFieldThatLeavesTheConfigurationIsRemoved(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		instance := p.Create(manifest, local(web))
		less := edited(web, "  labels:\n    team: shop\n", "", "        - name: A\n          value: \"1\"\n", "")
		instance.Apply(local(less))
		live := values(r.Objects()[webKey])
		acctest.Equal(t, "what is left", []any{live.Get("metadata.labels"), live.Get("spec.template.spec.containers.0.env")}, []any{nil, []values{{"name": "B", "value": "2"}}})

		// An autoscaler's count is its own.
		edit(r, webKey, func(o values) { o.Set("spec.replicas", 5) })
		instance.Refresh()
		acctest.Contains(t, instance.Apply(local(edited(less, "  replicas: 2 # for now\n", ""))).Warnings(), "still has spec.replicas")
		acctest.Equal(t, "the replicas", values(r.Objects()[webKey]).Get("spec.replicas"), 5)
		unasked := local(edited(less, "app: web", "app: other"), "skip_dry_run", true)
		acctest.Contains(t, instance.TryApply(unasked).Errors(), "field is immutable (in spec.selector)", "apply with -replace")
	})
}

func TestWhatIsWrittenWholeIsComparedWhole(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		config := local(`{"apiVersion":"networking.k8s.io/v1","kind":"NetworkPolicy","metadata":{"name":"deny"},"spec":{"podSelector":{},"ingress":[{"ports":[{"port":80}]}]}}`)
		instance := p.Create(manifest, config)
		for path, value := range map[string]any{"spec.podSelector.matchLabels.app": "one", "spec.ingress": []values{{"ports": []values{{"port": 80, "protocol": "TCP"}}}, {}}} {
			instance.Converged(config)
			edit(r, "local/networking.k8s.io.networkpolicy/default/deny", func(o values) { o.Set(path, value) })
			instance.Refresh()
			acctest.Equal(t, "the plan after a change to "+path, instance.Plan(config).Action, acctest.Update)
			instance.Apply(config)
		}
	})
}

func TestItPlansBeforeItsClusterAndItsKindExist(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		instance := p.Resource(manifest)
		acctest.Equal(t, "the requests of a plan", len(r.During(func() {
			acctest.Equal(t, "the planned name", instance.Plan(local(widget, "cluster_id", acctest.Unknown)).Planned["name"], "one")
		})), 0)
		acctest.Contains(t, instance.TryApply(local(widget)).Errors(), "timed out after 2m0s", `cluster "local" has no kind Widget.example.com`)

		cluster := p.Create("rancher2_cluster_v2", values{"name": "edge", "kubernetes_version": "v1.34.1+k3s1"})
		id, crd := cluster.State.String("cluster_v1_id"), p.Resource(manifest)
		time.AfterFunc(30*time.Second, func() { crd.Apply(local(definition, "cluster_id", id, "wait_for", values{"condition": "established"})) })
		config := local(widget, "cluster_id", id)
		instance.Apply(config)
		time.Sleep(time.Minute)
		acctest.Equal(t, "the identity", instance.Identity(), values{"cluster_id": id, "kind": "Widget.example.com", "namespace": nil, "name": "one"})

		// A version that is no longer served takes no object with it.
		edit(r, id+"/apiextensions.k8s.io.customresourcedefinition/widgets.example.com", func(o values) { o.Set("spec.versions", []values{{"name": "v2"}}) })
		r.Settle()
		instance.Converged(config)
		acctest.Contains(t, instance.TryApply(acctest.With(config, "manifest", edited(widget, "size: 1", "size: 2"))).Errors(), "serves it as example.com/v2")
		acctest.Equal(t, "the plan for the new version", instance.Plan(acctest.With(config, "manifest", edited(widget, "/v1", "/v2"))).Action, acctest.Update)

		kept := *instance
		r.KillCluster(id)
		acctest.Contains(t, kept.Refresh().Warnings(), "the cluster is not connected")
		r.ConnectCluster(id, "k3s")
		p.Forget()
		crd.Destroy()
		instance.Refresh()
		acctest.Equal(t, "the state once its kind is gone", instance.State == nil, true)
		cluster.Destroy()
		kept.Refresh()
		acctest.Equal(t, "the state once its cluster is gone", kept.State == nil, true)
	})
}

func TestAnotherObjectIsAReplacement(t *testing.T) {
	play(t, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		instance := p.Create(manifest, local(web))
		for text, want := range map[string]acctest.Action{
			edited(web, "\n", "\r\n"): acctest.NoOp,
			"---\n" + web:             acctest.NoOp,
			edited(web, "  name: web\n  labels", "  name: web\n  namespace: default\n  labels"):     acctest.Update,
			edited(web, "  name: web\n  labels", "  name: web\n  namespace: kube-system\n  labels"): acctest.Replace,
			edited(web, "  name: web\n  labels", "  name: shop\n  labels"):                          acctest.Replace,
			edited(web, "Deployment", "StatefulSet"):                                                acctest.Replace,
			acctest.Unknown:                                                                         acctest.Update,
		} {
			acctest.Equal(t, "the plan of "+text, instance.Plan(local(text)).Action, want)
		}
		// A copy of a live object has what no manifest can set.
		copied := local("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  namespace: x\n  uid: abc\n  resourceVersion: \"7\"\n  creationTimestamp: null\n  labels: {a: b}\nstatus: {phase: x}")
		namespace := p.Create(manifest, copied)
		time.Sleep(time.Minute)
		namespace.Converged(copied)
		acctest.Equal(t, "the id", namespace.ID(), "local/Namespace//shop")
		acctest.Equal(t, "the id of an import", p.Import(manifest, "local/namespace/shop").ID(), namespace.ID())
		namespace.Destroy()
	})
}

func TestWaitFor(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		available := values{"condition": "Available"}
		instance := p.Create(manifest, local(web, "wait_for", available))
		// The old pods keep the condition True.
		broken := local(edited(web, "web:1", "missing:2"), "wait_for", available, "timeouts.update", "1m")
		for range 2 {
			instance.Refresh()
			acctest.Contains(t, instance.TryApply(broken).Errors(), "timed out after 1m0s", "1 of 2 pods are updated", "ImagePullBackOff")
		}
		acctest.Contains(t, instance.TryApply(acctest.With(broken, "wait_for.condition", "Ready")).Errors(), "no condition Ready among [Available Progressing]")

		neverUp := acctest.With(broken, "manifest", edited(web, "web:1", "missing:2", "name: web\n  labels", "name: other\n  labels"), "timeouts.create", "1m")
		acctest.Contains(t, p.Resource(manifest).TryApply(neverUp).Errors(), "Available is False", "Deployment does not have minimum availability")
		p.Import(manifest, "local/Deployment.apps/default/other").Apply(acctest.With(neverUp, "wait_for.status", "false"))

		edit(r, webKey, func(o values) { o.Set("metadata.finalizers", []string{"example.com/hold"}) })
		acctest.Contains(t, instance.TryDestroy().Errors(), "held by the finalizers example.com/hold")
	})
}

func TestAnObjectThatExistsIsImportedAndLosesNothing(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		const key, id = "local/configmap/default/app", "local/ConfigMap/default/app"
		text := func(data string) values {
			return local("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app, namespace: default}\ndata: {" + data + "}")
		}
		p.Create("rancher2_config_map_v2", values{"cluster_id": "local", "name": "app", "data": values{"a": "x", "b": "x", "c": "x"}})
		acctest.Contains(t, p.Resource(manifest).TryApply(text("a: x")).Errors(), `import it with the id "`+id+`"`)

		instance := p.Import(manifest, id)
		instance.Converged(local(text("a: x, b: x, c: x").String("manifest") + "\nimmutable: false"))
		acctest.Contains(t, instance.Apply(text("a: x, b: x")).Warnings(), "removes no field")
		instance.Apply(text("a: x"))
		acctest.Equal(t, "the data", r.Objects()[key]["data"], values{"a": "x", "c": "x"})

		// What an earlier state applied stays too.
		p.Import(manifest, id).Apply(text("d: x"))
		acctest.Equal(t, "the data after another import", r.Objects()[key]["data"], values{"a": "x", "c": "x", "d": "x"})

		listed := p.List(manifest, values{"cluster_id": "local", "api_version": "v1", "kind": "configmap", "namespace": "default"})
		acctest.Equal(t, "the list", []any{len(listed), listed[0].State["id"]}, []any{1, id})
	})
}

func TestASecretsValuesNeverShow(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		const key = "local/secret/default/db"
		instance := p.Resource(manifest)
		said := instance.Validate(local(secret + "stringData:\n  password: first-value\n"))
		acctest.Contains(t, said.Errors(), "Move that to sensitive_fields")
		acctest.Equal(t, "the attribute whose source is quoted", said[0].Attribute, nil)

		config := local(secret, "sensitive_fields", "stringData:\n  password: first-value\n  user: root\n")
		instance.Apply(config)
		instance.Converged(config)
		edit(r, key, func(o values) { o.Set("data.password", "b3RoZXI=") })
		instance.Refresh()
		acctest.Equal(t, "what changes", instance.Plan(config).Changed, []string{"sensitive_fields", "status"})
		lift := r.Inject(standin.Fault{Status: 422, Echo: true, Match: acctest.On("PATCH", "")})
		failure := instance.TryApply(config).Errors()
		acctest.Equal(t, "whether an error shows it", strings.Contains(failure, "Zmlyc3QtdmFsdWU="), false)
		lift()

		config = local(secret, "sensitive_fields_wo", secret+"stringData:\n  password: second-value\n", "sensitive_fields_wo_version", 1)
		instance.Apply(config)
		instance.Converged(config)
		want := values{"password": "c2Vjb25kLXZhbHVl"}
		acctest.Equal(t, "the data", r.Objects()[key]["data"], want)
		edit(r, key, func(o values) { o.Set("data.password", "b3RoZXI=") })
		instance.Refresh()
		instance.Apply(config)
		instance.Converged(config)
		acctest.Equal(t, "the data after drift", r.Objects()[key]["data"], want)

		edit(r, key, func(o values) {
			o.Set("metadata.annotations", values{"kubectl.kubernetes.io/last-applied-configuration": "second-value"})
		})
		found := p.Data(manifest, values{"cluster_id": "local", "api_version": "v1", "kind": "Secret", "name": "db"})
		acctest.Equal(t, "the data source's secret", found["sensitive_fields"], "data:\n  password: c2Vjb25kLXZhbHVl\n")
		shown := check.FormatYAML(values{"state": instance.State, "private": instance.Private(), "imported": p.Import(manifest, instance.ID()).State, "found": found["manifest"]})
		for _, value := range []string{"first-value", "second-value", "c2Vjb25kLXZhbHVl"} {
			acctest.Equal(t, "whether "+value+" shows", strings.Contains(shown, value), false)
		}
	})
}

func TestPlanTimeChecks(t *testing.T) {
	play(t, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		for want, config := range map[string]values{
			"line 6, and a rancher2_manifest is one object: use rancher2_manifest_set": local(secret + "---\n" + widget),
			"is a list":                     local("apiVersion: v1\nkind: List\nitems: []"),
			"has no apiVersion":             local(" \n"),
			"has no metadata.name":          local("apiVersion: v1\nkind: Pod\nmetadata: {generateName: a-}"),
			`such as "apps/v1"`:             local(edited(web, "apps/v1", "apps")),
			`or hold a "/"`:                 local(edited(secret, "db", "../db")),
			`key "team" of metadata.labels`: local(edited(web, "team: shop", "team: 7")),
			`key "pin" of stringData`:       local(secret, "sensitive_fields", "stringData: {pin: 0123}"),
			"different values to spec.size": local(widget, "sensitive_fields", "spec: {size: 2}"),
			`name "A" twice in spec.template.spec.containers[0].env`: local(edited(web, "name: B", "name: A")),
			"same key twice in spec.containers[0].env":               local("{apiVersion: v1, kind: Pod, metadata: {name: a}}", "sensitive_fields", "spec: {containers: [{env: [{name: A}, {name: A}]}]}"),
			"belongs in manifest":                                    local(secret, "sensitive_fields", "metadata: {namespace: other}"),
			"Set sensitive_fields_wo_version to 1":                   local(secret, "sensitive_fields_wo", "data: {}"),
		} {
			acctest.Contains(t, p.Resource(manifest).Validate(config).Errors(), want)
		}
		_, said := p.TryData(manifest, values{"cluster_id": "local", "api_version": "v1", "kind": "Secret", "name": "nobody"})
		acctest.Contains(t, said.Errors(), `secrets "nobody" not found`)
	})
}

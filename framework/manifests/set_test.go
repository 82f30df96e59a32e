package manifests_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func localSet(text string, pairs ...any) values {
	return acctest.With(values{"cluster_id": "local", "content": edited(text, "NAME", "shop")}, pairs...)
}

// written returns the plural of each object that some requests wrote with a method, in order and without repeats.
func written(requests []acctest.Request, method string) (plurals []string) {
	for _, request := range requests {
		if request.Method == method && !strings.Contains(request.Query, "dryRun") {
			plurals = append(plurals, path.Base(path.Dir(request.Path)))
		}
	}
	return slices.Compact(plurals)
}

func TestASetGoesInOrderAndInReverse(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		instance := p.Resource(set)
		applied := written(r.During(func() {
			instance.Apply(localSet(file(oneStore, hook, workload, service, store, space), "namespace", "shop"))
		}), "PATCH")
		slices.Sort(applied[:2])
		acctest.Equal(t, "the order", strings.Join(applied, " "), "customresourcedefinitions namespaces services deployments validatingwebhookconfigurations stores")

		// The controller is still there when it lifts its finalizer.
		const key = "local/shop.example.com.store/shop/one"
		edit(r, key, func(o values) { o.Set("metadata.finalizers", []string{"example.com/hold"}) })
		time.AfterFunc(time.Minute, func() {
			acctest.Equal(t, "whether the controller runs", r.Objects()["local/apps.deployment/shop/shop"] != nil, true)
			edit(r, key, func(o values) { o.Delete("metadata.finalizers") })
		})
		deleted := written(r.During(func() { instance.Destroy() }), "DELETE")
		acctest.Equal(t, "the reverse", strings.Join(deleted, " "), "stores customresourcedefinitions validatingwebhookconfigurations deployments services namespaces")
	})
}

func TestASetPlansBeforeItsClusterExists(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		config := localSet(file(oneStore, store, definition, widget), "cluster_id", acctest.Unknown)
		var planned values
		acctest.Equal(t, "the requests", len(r.During(func() { planned = p.Resource(set).Plan(config).Planned.Object("objects") })), 0)
		acctest.Equal(t, "the keys", slices.Sorted(maps.Keys(planned)), []string{
			"CustomResourceDefinition.apiextensions.k8s.io/stores.shop.example.com", "CustomResourceDefinition.apiextensions.k8s.io/widgets.example.com",
			"Store.shop.example.com/default/one", "Widget.example.com/one",
		})

		cluster := p.Create("rancher2_cluster_v2", values{"name": "edge", "kubernetes_version": "v1.34.1+k3s1"})
		instance := p.Create(set, acctest.With(config, "cluster_id", cluster.State["cluster_v1_id"]))
		acctest.Equal(t, "the plan of unknown content", instance.Plan(localSet(acctest.Unknown, "cluster_id", instance.State["cluster_id"])).Action, acctest.Update)
		cluster.Destroy()
		instance.Refresh()
		acctest.Equal(t, "whether it went with its cluster", instance.State == nil, true)
	})
}

func TestAnObjectWhoseKeyChangesIsNotDeleted(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		// The set cannot know that this kind has no namespace.
		p.Create(manifest, local(definition))
		instance := p.Create(set, localSet(file(widget, named("a", ""))))
		uid := values(r.Objects()["local/example.com.widget/one"]).Get("metadata.uid")
		moved := localSet(file(widget, named("a", "")), "namespace", "kube-public")
		instance.Apply(moved)
		instance.Converged(moved)
		objects := r.Objects()
		acctest.Equal(t, "the widget's uid", values(objects["local/example.com.widget/one"]).Get("metadata.uid"), uid)
		acctest.Equal(t, "where the map is", []bool{objects["local/configmap/default/a"] != nil, objects["local/configmap/kube-public/a"] != nil}, []bool{false, true})
	})
}

func TestANamespaceThatLeavesTheFileTakesNothingWithIt(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		instance, rest := p.Create(set, localSet(file(space, named("a", "")), "namespace", "shop")), localSet(named("a", ""), "namespace", "shop")
		for range 2 {
			instance.Refresh()
			acctest.Contains(t, instance.TryApply(rest).Errors(), "Namespace/shop still holds ConfigMap/shop/a")
		}
		r.Inject(standin.Fault{Status: 403, Times: 1, Match: acctest.On("GET", "/persistentvolumeclaims")})
		acctest.Contains(t, instance.TryDestroy().Errors(), "cannot be checked whether Namespace/shop holds other objects")
		acctest.Equal(t, "whether the map is there", r.Objects()["local/configmap/shop/a"] != nil, true)
	})
}

// Sets that are destroyed together delete their definitions while the others look through their namespaces.
func TestAKindThatGoesDuringTheCheckOfANamespace(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		definition, instance := p.Create(set, localSet(store)), p.Create(set, localSet(space))
		listsStores := acctest.On("GET", "/namespaces/shop/stores")

		// While the cluster still has the kind, a 404 does not show that the namespace holds none of it.
		lift := r.Inject(standin.Fault{Status: 404, Body: "404 page not found", Match: listsStores})
		acctest.Contains(t, instance.TryDestroy().Errors(), "cannot be checked whether Namespace/shop holds other objects")
		lift()

		var once sync.Once
		var other sync.WaitGroup
		defer other.Wait()
		r.Inject(standin.Fault{Status: 404, Body: "404 page not found", Match: func(request acctest.Request) bool {
			if listsStores(request) {
				once.Do(func() { other.Go(func() { definition.Destroy() }) })
			}
			return listsStores(request)
		}})
		instance.Destroy()
		acctest.Equal(t, "whether the namespace is there", r.Objects()["local/namespace/shop"] != nil, false)
	})
}

func TestAFailedSetLosesNothingAndCanBeDestroyed(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		const key = "local/configmap/default/a"
		instance := p.Resource(set)
		config := localSet(file(named("a", ""), edited(workload, "registry.k8s.io/pause", "missing")), "timeouts.create", "1m")
		acctest.Contains(t, instance.TryApply(config).Errors(), "timed out", "ImagePullBackOff")
		uid := values(r.Objects()[key]).Get("metadata.uid")

		// The second create fails before it has taken up a single object.
		lift := r.Inject(standin.Fault{Status: 422, Match: func(request acctest.Request) bool {
			return strings.Contains(request.Query, "force") && !strings.Contains(request.Query, "dryRun")
		}})
		instance.TryApply(config)
		lift()
		instance.Refresh()
		acctest.Equal(t, "the objects and the uid", []any{len(instance.State.Object("objects")), values(r.Objects()[key]).Get("metadata.uid")}, []any{2, uid})

		elsewhere := acctest.With(config, "cluster_id", r.Downstream())
		instance.TryApply(elsewhere)
		acctest.Equal(t, "whether the old cluster still has it", r.Objects()[key] != nil, false)
		instance.Destroy()
		acctest.Equal(t, "whether the new cluster still has it", r.Objects()[elsewhere.String("cluster_id")+"/configmap/default/a"] != nil, false)
	})
}

func TestAJobRunsAgainOnlyIfItsWorkIsNotDone(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		fleeting := job + "  ttlSecondsAfterFinished: 0\n  activeDeadlineSeconds: 5\n"
		config := localSet(file(space, named("a", ""), fleeting), "namespace", "shop")
		instance := p.Create(set, config)
		time.Sleep(time.Minute)
		instance.Converged(config)
		r.Delete("local/namespace/shop")
		r.Settle()
		instance.Refresh()
		acctest.Equal(t, "the state once the namespace is gone", instance.State == nil, true)

		instance.Apply(config)
		for range 2 {
			failing := localSet(file(space, named("a", ""), edited(fleeting, "registry.k8s.io/pause", "missing")), "namespace", "shop")
			acctest.Contains(t, instance.TryApply(failing).Errors(), "DeadlineExceeded")
			time.Sleep(time.Minute)
			instance.Refresh()
		}
	})
}

func TestWriteOnlyContentThatIsUnknownInThePlan(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		config := values{"cluster_id": "local", "content_wo": file(named("a", ""), named("b", "")), "content_wo_version": 1}
		instance, unknown := p.Create(set, config), acctest.With(config, "content_wo", acctest.Unknown)
		instance.Converged(unknown)
		acctest.Equal(t, "the plan of a new version", instance.Plan(acctest.With(unknown, "content_wo_version", 2)).Planned["objects"], acctest.Unknown)
		r.Delete("local/configmap/default/a")
		instance.Refresh()
		acctest.Equal(t, "the plan after a deletion", instance.Plan(unknown).Action, acctest.Update)
	})
}

func TestASetsErrorsShowNoSecret(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		r.Inject(standin.Fault{Status: 422, Echo: true, Match: acctest.On("PATCH", "")})
		writeOnly := values{"cluster_id": "local", "content_wo": named("a", "token: first-value"), "content_wo_version": 1}
		for _, config := range []values{localSet(password), writeOnly} {
			for _, skip := range []bool{false, true} {
				p.Forget()
				failure := p.Resource(set).TryApply(acctest.With(config, "skip_dry_run", skip)).Errors()
				acctest.Contains(t, failure, "(hidden)")
				acctest.Equal(t, "whether it shows", strings.Contains(failure, "first-value") || strings.Contains(failure, "Zmlyc3QtdmFsdWU"), false)
			}
		}
	})
}

func TestASetDoesWithoutItsPrivateState(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		config := localSet(file(space, web, password))
		instance := p.Create(set, config).Inherited()
		instance.Refresh()
		instance.Apply(config)
		instance.Converged(config)
		instance.Inherited().Destroy()
		acctest.Equal(t, "whether it is gone", r.Objects()[webKey] == nil, true)
	})
}

func TestChecksOfASet(t *testing.T) {
	play(t, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		for want, config := range map[string]values{
			"Set content or content_wo":                     {"cluster_id": "local"},
			"content is blank":                              localSet("\n"),
			"pass its text, as with file()":                 localSet("manifests/install.yaml"),
			"object at line 4 that has no metadata.name":    localSet(file(named("a", ""), "{apiVersion: v1, kind: Pod}")),
			"item 1 of the list at line 1 that has no kind": localSet("[" + named("a", "") + ", {apiVersion: v1}]"),
			"ConfigMap/default/a twice":                     localSet(file(named("a", "k: v"), named("a, namespace: default", "k: w"))),
			`Secret with the unknown field "stringdata"`:    localSet(edited(password, "stringData", "stringdata")),
			"Secret whose data is not a map":                localSet(secret + "data: a-password"),
			"twice in spec.template.spec.containers[0].env": localSet(edited(web, "name: B", "name: A")),
			"limit of 16 MiB":                               localSet("# " + strings.Repeat("x", 16<<20)),
			"aliases that expand":                           localSet("a: &a " + strings.Repeat("x", 1<<20) + "\nb: [*a, *a, *a, *a, *a]"),
			"must be a path":                                localSet(space, "ignore_fields", []any{"Deployment:" + "a..b"}),
		} {
			acctest.Contains(t, p.Resource(set).Validate(config).Errors(), want)
		}
		acctest.Contains(t, p.Resource(set).TryImport("local/set-nothing").Errors(), "no object with the label", "adopt_existing")
	})
}

func TestRequestsForASetOfTwoHundred(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		documents := []string{space}
		for i := range 40 {
			for _, text := range []string{configMap, password, service, edited(workload, "replicas: 1", "replicas: 0"), edited(configMap, "ConfigMap", "ServiceAccount")} {
				documents = append(documents, edited(text, "NAME", fmt.Sprint("n", i)))
			}
		}
		config := localSet(file(documents...), "namespace", "shop", "wait_for_ready", false)
		instance := p.Create(set, config)
		p.Forget()
		acctest.Equal(t, "the requests of a plan: a review, a list a kind, and the namespace", len(r.During(func() { instance.Converged(config) })), 7)
		documents[1] += "data: {a: b}"
		updated := r.During(func() { instance.Apply(acctest.With(config, "content", edited(file(documents...), "NAME", "shop"))) })
		acctest.Equal(t, "the dry run and the write of an update", acctest.Count(updated, acctest.On("PATCH", "")), 2)
	})
}

func TestAFieldAndItsDefinitionChangeInOneApply(t *testing.T) {
	play(t, func(_ *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		instance, next := p.Create(set, localSet(file(store, oneStore))), localSet(edited(file(store, oneStore), "size:", "colour:"))
		p.Forget()
		const stale = `{"kind": "Status", "message": "failed to create typed patch object: .spec.colour: field not declared in schema"}`
		r.Inject(standin.Fault{Status: 500, Body: stale, Times: 2, Match: acctest.On("PATCH", "/stores/one")})
		instance.Apply(next)
		instance.Converged(next)
	})
}

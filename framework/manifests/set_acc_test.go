package manifests_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
)

const set = "rancher2_manifest_set"

const (
	space    = "apiVersion: v1\nkind: Namespace\nmetadata: {name: NAME}\n"
	oneStore = "apiVersion: NAME.example.com/v1\nkind: Store\nmetadata: {name: one}\nspec: {size: 1Gi}\n"
	// hook matches nothing, since no test can run a webhook's server.
	hook = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: NAME}
webhooks:
- name: NAME.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  objectSelector: {matchLabels: {hooked: NAME}}
  clientConfig: {service: {name: NAME, namespace: NAME}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]},
    {apiGroups: [NAME.example.com], apiVersions: [v1], operations: [CREATE], resources: [stores]}]
`
	service  = "{apiVersion: v1, kind: Service, metadata: {name: NAME}, spec: {selector: {app: NAME}, ports: [{port: 443}]}}\n"
	password = "{apiVersion: v1, kind: Secret, metadata: {name: NAME}, stringData: {password: first-value, user: root}}\n"
)

func file(documents ...string) string { return strings.Join(documents, "\n---\n") }

func named(name, data string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {" + data + "}}\n"
}

// set destroys its instance after the test, whatever its namespace holds by then.
func (s site) set() *acctest.Resource { return s.Provider().Disposable(set) }

func (s site) content(text string, pairs ...any) values {
	return acctest.With(values{"cluster_id": s.cluster, "content": edited(text, "NAME", s.name)}, pairs...)
}

func (s site) keys(instance *acctest.Resource) string {
	return edited(strings.Join(slices.Sorted(maps.Keys(instance.State.Object("objects"))), " "), s.name, "NAME")
}

// letDefinitionsAge waits on a real Rancher, whose v1 API can lock up when a definition is deleted within seconds.
func letDefinitionsAge(since time.Time) {
	if acctest.Real() {
		time.Sleep(time.Until(since.Add(30 * time.Second)))
	}
}

func TestAccSetInstallsAnAddOn(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		list := "apiVersion: v1\nkind: List\nitems:\n- " + named("a", "k: v") + "- " + named("b", "k: v")
		fleeting := job + "  ttlSecondsAfterFinished: 0\n"
		documents := []string{"# Licensed under a licence.", oneStore, hook, workload, service, list, password, fleeting, store, space, ""}
		instance, config := s.set(), s.content(file(documents...), "namespace", s.name)
		defined := time.Now()
		instance.Apply(config)
		acctest.Equal(t, "the objects", len(instance.State.Object("objects")), 10)
		acctest.Equal(t, "the available pods", s.find("apps/v1", "Deployment", "NAME", "NAME").Get("status.availableReplicas"), 1)
		s.Eventually("the Job to delete itself", func() bool { return s.find("batch/v1", "Job", "NAME", "NAME") == nil })
		instance.Converged(config)
		instance.Converged(acctest.With(config, "content", edited(config.String("content"), "\n", "\r\n", "a licence", "another")))

		// Only the object that changes shows, and the Job does not run again.
		documents[5] = named("a", "k: changed")
		config = s.content(file(documents...), "namespace", s.name)
		changed := slices.DeleteFunc(instance.Plan(config).Changed, func(path string) bool { return !strings.HasPrefix(path, "objects") })
		acctest.Equal(t, "what changes", changed, []string{"objects.ConfigMap/" + s.name + "/a", "objects.ConfigMap/" + s.name + "/b"})
		instance.Apply(config)
		acctest.Equal(t, "whether b and the Job exist", []bool{s.find("v1", "ConfigMap", "NAME", "b") != nil, s.find("batch/v1", "Job", "NAME", "NAME") != nil}, []bool{false, false})

		s.change("v1", "ConfigMap", "NAME", "a", "data: {k: drifted, theirs: x}")
		instance.Refresh()
		acctest.Contains(t, instance.State.StringMap("objects")["ConfigMap/"+s.name+"/a"], `"data":{"k":"drifted"}`)
		instance.Apply(config)
		instance.Converged(config)

		imported := s.Provider().Import(set, instance.ID())
		acctest.Equal(t, "the imported objects", s.keys(imported), edited(s.keys(instance), "Job.batch/NAME/NAME ", ""))
		acctest.Equal(t, "the identity", imported.Identity(), values{"cluster_id": s.cluster, "name": instance.State["name"]})

		// Somebody else's objects keep the definition and the namespace, and so everything, from being deleted.
		letDefinitionsAge(defined)
		theirs := s.resource()
		theirs.Apply(s.config(edited(oneStore, "one", "theirs")))
		s.Provider().Create(manifest, s.config(edited(configMap, "NAME", "theirs, namespace: NAME")))
		acctest.Contains(t, instance.TryDestroy().Errors(), "nothing was deleted", "force_destroy",
			"still holds Store."+s.name+".example.com/default/theirs", "Namespace/"+s.name+" still holds ConfigMap/"+s.name+"/theirs.")
		instance.Converged(config)
		theirs.Destroy()
		instance.Apply(acctest.With(config, "force_destroy", true))
		instance.Destroy()
		acctest.Equal(t, "whether the namespace is gone", s.find("v1", "Namespace", "", "NAME") == nil, true)
	})
}

// An operator's pods often mount the Secret that cert-manager makes from a Certificate in the operator's own file.
// Here the Certificate is a Store of another group, and the test starts the pods once that exists.
func TestAccSetAppliesWhatItsWebhooksPodsNeed(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		ofIssuer := func(text string) string { return edited(text, "NAME.example.com", "issuer.NAME.example.com") }
		defined := time.Now()
		s.set().Apply(s.content(ofIssuer(store)))
		defer letDefinitionsAge(defined)

		stuck := edited(workload, "3.9", "missing")
		instance := s.set()
		config := s.content(file(space, store, service, stuck, hook, oneStore, ofIssuer(oneStore)),
			"namespace", s.name, "ignore_fields", []any{"Deployment:spec.template"})
		var controller sync.WaitGroup
		defer controller.Wait()
		controller.Go(func() {
			s.Eventually("the issuer's object", func() bool {
				return s.find("issuer."+s.name+".example.com/v1", "Store", "NAME", "one") != nil
			})
			acctest.Equal(t, "whether the object that the webhook checks came early",
				s.find(s.name+".example.com/v1", "Store", "NAME", "one") != nil, false)
			s.change("apps/v1", "Deployment", "NAME", "NAME", "spec: {template: {spec: {containers: [{name: web, image: 'web:1'}]}}}")
		})
		instance.Apply(acctest.With(config, "timeouts.create", "2m"))
	})
}

func TestAccSetCarriesOnAfterAFailure(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		broken := edited(workload, "registry.k8s.io/pause", "localhost/missing") + "  progressDeadlineSeconds: 2\n"
		instance := s.set()
		failure := instance.TryApply(s.content(file(space, named("kept", ""), named("dropped", ""), service, broken, hook), "namespace", s.name)).Errors()
		acctest.Contains(t, failure, "Deployment.apps/"+s.name+"/"+s.name+": ", "ProgressDeadlineExceeded", "was not applied")
		acctest.Equal(t, "the objects", s.keys(instance), "ConfigMap/NAME/dropped ConfigMap/NAME/kept Deployment.apps/NAME/NAME Namespace/NAME Service/NAME/NAME")
		uids := func() []any {
			return []any{s.find("v1", "ConfigMap", "NAME", "kept").Get("metadata.uid"), s.find("apps/v1", "Deployment", "NAME", "NAME").Get("metadata.uid")}
		}
		before := uids()

		acctest.Contains(t, instance.Refresh().Warnings(), "keeps the objects")
		config := s.content(file(space, named("kept", ""), service, workload, hook), "namespace", s.name)
		instance.Apply(config)
		instance.Converged(config)
		acctest.Equal(t, "the uids", uids(), before)
		acctest.Equal(t, "whether what left the file is gone", s.find("v1", "ConfigMap", "NAME", "dropped") == nil, true)

		// The namespace holds nothing but the set's objects, and what comes with them.
		instance.Destroy()
		acctest.Equal(t, "whether the namespace is gone", s.find("v1", "Namespace", "", "NAME") == nil, true)
	})
}

func TestAccSetHidesItsSecrets(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		instance := s.set()
		shown := func() string { return instance.State.StringMap("objects")["Secret/default/"+s.name] }
		config := s.content(password)
		instance.Apply(config)
		instance.Converged(config)
		acctest.Contains(t, shown(), `"data":{"password":"(sensitive value, revision 1)","user":"(sensitive value, revision 1)"}`)

		config = s.content(edited(password, "first", "second"))
		instance.Apply(config)
		acctest.Contains(t, shown(), `"password":"(sensitive value, revision 2)","user":"(sensitive value, revision 1)"`)
		s.change("v1", "Secret", "default", "NAME", "data: {user: b3RoZXI=}")
		instance.Refresh()
		acctest.Contains(t, shown(), `"user":"(sensitive value, revision 1, changed outside Terraform)"`)
		instance.Apply(config)
		instance.Converged(config)
		want := values{"password": "c2Vjb25kLXZhbHVl", "user": "cm9vdA=="}
		acctest.Equal(t, "the data", s.find("v1", "Secret", "default", "NAME")["data"], want)

		text := config.String("content") + "---\n" + named(s.name, "token: third-value")
		writeOnly := values{"cluster_id": s.cluster, "content_wo": text, "content_wo_version": 1}
		for range 2 {
			instance.Apply(writeOnly)
			instance.Converged(writeOnly)
			acctest.Equal(t, "the data of write-only content", s.find("v1", "Secret", "default", "NAME")["data"], want)
			s.change("v1", "Secret", "default", "NAME", "data: {user: b3RoZXI=}")
			instance.Refresh()
		}
		stored := fmt.Sprint(instance.State, instance.Private())
		for _, value := range []string{"second-value", "c2Vjb25kLXZhbHVl", "third-value", "secrets\":{"} {
			acctest.Equal(t, "whether the state holds "+value, strings.Contains(stored, value), false)
		}
	})
}

func TestAccSetTakesNothingThatIsNotItsOwn(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		owner, instance := s.resource(), s.set()
		owner.Apply(s.config(configMap + "data: {theirs: x}"))
		config := s.content(named("NAME", "ours: x"))
		acctest.Contains(t, instance.TryApply(config).Errors(), "already exists", "adopt_existing")
		acctest.Equal(t, "whether there is a state", instance.State != nil, false)

		instance.Apply(acctest.With(config, "adopt_existing", true))
		acctest.Equal(t, "the data", s.live(owner)["data"], values{"theirs": "x", "ours": "x"})

		// An object that has moved on is not deleted by the set that it came from.
		next := s.set()
		acctest.Contains(t, next.TryApply(config).Errors(), `belongs to the set "`+instance.ID())
		next.Apply(acctest.With(config, "adopt_existing", true))
		acctest.Contains(t, instance.Destroy().Warnings(), "stay in the cluster")
		s.Provider().Import(manifest, owner.ID()).Apply(s.config(configMap + "data: {ours: x}"))
		acctest.Contains(t, next.Apply(s.content("# No objects.")).Warnings(), "stay in the cluster")
		acctest.Equal(t, "the data after two moves", s.live(owner)["data"], values{"theirs": "x", "ours": "x"})
	})
}

func TestAccSetAdoptsNothingThatItWouldHaveToReplace(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		s.resource().Apply(s.config(claim))
		said := s.set().TryApply(s.content(edited(claim, "first", "second"), "adopt_existing", true, "wait_for_ready", false))
		acctest.Contains(t, said.Warnings(), "cannot be adopted")
		acctest.Contains(t, said.Errors(), "cannot be adopted")
		acctest.Equal(t, "whether -replace is offered", strings.Contains(said.Errors()+said.Warnings(), "-replace"), false)
		acctest.Equal(t, "the claim's class", s.find("v1", "PersistentVolumeClaim", "default", "NAME").Get("spec.storageClassName"), "first")
	})
}

func TestAccSetChangesWhatCannotBeUpdated(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		config := func(documents ...string) values { return s.content(file(documents...), "wait_for_ready", false) }
		instance := s.set()
		acctest.Contains(t, instance.TryPlan(config(job, configMap+"dta: {}")).Diagnostics.Errors(), "ConfigMap/default/"+s.name+": ", ".dta")
		instance.Apply(config(job, claim))
		next := edited(job, "3.9", "3.10")
		acctest.Contains(t, instance.Apply(config(next, claim)).Warnings(), "deleted and created again", "Job.batch/default/"+s.name)
		instance.Converged(config(next, claim))

		said := instance.TryApply(config(next, edited(claim, "first", "second")))
		acctest.Contains(t, said.Warnings(), "will fail")
		acctest.Contains(t, said.Errors(), "data on the volume", "-replace")
		acctest.Equal(t, "the claim's class", s.find("v1", "PersistentVolumeClaim", "default", "NAME").Get("spec.storageClassName"), "first")
		instance.Apply(config(next, claim))
		instance.Converged(config(next, claim))
	})
}

func TestAccSetLeavesIgnoredFields(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		config := func(data string) values {
			return s.content(file(named("NAME-a", data), named("NAME-b", data), password),
				"ignore_fields", []any{"configmap/" + s.name + "-a:data.k", "Secret: stringData.user"})
		}
		instance := s.set()
		instance.Apply(config("k: first"))
		s.change("v1", "ConfigMap", "default", "NAME-a", "data: {k: theirs}")
		s.change("v1", "Secret", "default", "NAME", "data: {user: b3RoZXI=}")
		instance.Converged(config("k: first"))
		instance.Apply(config("k: second, more: x"))
		instance.Converged(config("k: second, more: x"))
		data := []any{s.find("v1", "ConfigMap", "default", "NAME-a")["data"], s.find("v1", "ConfigMap", "default", "NAME-b")["data"]}
		acctest.Equal(t, "the data", data, []values{{"k": "theirs", "more": "x"}, {"k": "second", "more": "x"}})
	})
}

func TestAccSetAsAProjectOwner(t *testing.T) {
	s := inDownstream(t)
	owner, project := s.ProjectOwner(s.cluster)
	owner.Provider().Create("rancher2_namespace", values{"project_id": project, "name": s.name}).DestroyAfterTest()
	config := s.content(file(named("a", ""), named("b", ""), password), "namespace", s.name)
	instance := owner.Provider().Create(set, config)
	instance.Converged(config)
	instance.Destroy()
	acctest.Equal(t, "whether it is gone", s.find("v1", "ConfigMap", "NAME", "a") == nil, true)
}

func TestAccSetDeletesItsNamespaceInAProject(t *testing.T) {
	s := inDownstream(t)
	owner, project := s.ProjectOwner(s.cluster)
	instance := s.set()
	instance.Apply(s.content(edited(space, "NAME", "NAME, annotations: {field.cattle.io/projectId: '"+project+"'}")))
	s.Eventually("Rancher to bind the owner", func() bool {
		_, said := owner.Provider().TryList(manifest, values{"cluster_id": s.cluster, "api_version": "v1", "kind": "Secret", "namespace": s.name}, 1)
		return said.Errors() == ""
	})
	instance.Destroy()
	acctest.Equal(t, "whether it is gone", s.find("v1", "Namespace", "", "NAME") == nil, true)
}

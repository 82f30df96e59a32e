package manifests_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
)

const patch = "rancher2_manifest_patch"

func (s site) patch() *acctest.Resource { return s.Provider().Disposable(patch) }

func TestAccPatchOfAServiceAccount(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		const account = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: NAME}\n"
		s.resource().Apply(s.config(account))
		s.change("v1", "ServiceAccount", "default", "NAME", "{imagePullSecrets: [{name: theirs}], secrets: [{name: theirs}], metadata: {labels: {a: theirs}}}")
		fields := func() []any {
			live := s.find("v1", "ServiceAccount", "default", "NAME")
			return []any{live["imagePullSecrets"], live["secrets"], live.Get("metadata.labels"), live["automountServiceAccountToken"]}
		}
		theirs, ours, before := values{"name": "theirs"}, values{"name": "ours"}, fields()

		instance := s.patch()
		config := s.config(edited(account, "NAME", "NAME, labels: {a: ours, b: ours}") +
			"imagePullSecrets: [{name: ours}]\nsecrets: [{name: ours}]\nautomountServiceAccountToken: false")
		instance.Apply(config)
		instance.Converged(config)
		acctest.Equal(t, "the patched fields", fields(), []any{[]any{ours}, []any{theirs, ours}, values{"a": "ours", "b": "ours"}, false})

		// What leaves the patch is put back at once.
		less := s.config(edited(account, "NAME", "NAME, labels: {b: later}") + "imagePullSecrets: [{name: ours}]")
		instance.Apply(less)
		instance.Converged(less)
		acctest.Equal(t, "the fields after an update", fields(), []any{[]any{ours}, []any{theirs}, values{"a": "theirs", "b": "later"}, nil})

		instance.Inherited().Destroy()
		acctest.Equal(t, "the fields after a destroy", fields(), before)
		managers := fmt.Sprint(s.find("v1", "ServiceAccount", "default", "NAME").Get("metadata.managedFields"))
		acctest.Equal(t, "whether the patch is still a manager", strings.Contains(managers, instance.State.String("field_manager")), false)
	})
}

func TestAccPatchOfANewNamespacesDefaultAccount(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		s.resource().Apply(s.config(space))
		if s.Server != nil {
			time.AfterFunc(time.Second, func() { s.PutAt(s.cluster+"/v1:serviceaccount/"+s.name+"/default", map[string]any{}) })
		}
		instance := s.patch()
		instance.Apply(s.config("{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: NAME}, imagePullSecrets: [{name: registry}]}"))
		patched := s.find("v1", "ServiceAccount", "NAME", "default")
		acctest.Equal(t, "the pull secret", patched.Get("imagePullSecrets.0.name"), "registry")
		instance.Destroy()
		after := s.find("v1", "ServiceAccount", "NAME", "default")
		acctest.Equal(t, "the account", []any{after.Get("metadata.uid"), after["imagePullSecrets"], after.Get("metadata.managedFields")}, []any{patched.Get("metadata.uid"), nil, nil})
	})
}

func TestAccPatchOfADeployment(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		owner := s.resource()
		owner.Apply(s.config(edited(workload, "replicas: 1", "replicas: 0")))
		before := s.live(owner).Object("spec")
		config := func(containers string) values {
			return s.config("{apiVersion: apps/v1, kind: Deployment, metadata: {name: NAME}, spec: {revisionHistoryLimit: 3, " +
				"template: {spec: {containers: [" + containers + "]}}}}")
		}
		instance := s.patch()
		for _, containers := range []string{
			"{name: web, image: 'web:2', env: [{name: A, value: a}]}, {name: proxy, image: 'proxy:1'}",
			"{name: proxy, image: 'proxy:2', imagePullPolicy: Never}",
		} {
			instance.Apply(config(containers))
			instance.Converged(config(containers))
		}
		acctest.Equal(t, "the first container", s.live(owner).Get("spec.template.spec.containers.0"), before.Get("template.spec.containers.0"))
		acctest.Contains(t, instance.TryPlan(s.config(workload+"  replcas: 2")).Diagnostics.Errors(), ".spec.replcas")
		instance.Destroy()
		acctest.Equal(t, "the spec after a destroy", s.live(owner).Object("spec"), before)
	})
}

func TestAccPatchesShareAnObjectWithOthers(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		owner := s.resource()
		owner.Apply(s.config(configMap + "data: {a: theirs, b: theirs, c: theirs}"))
		first, second, config := s.patch(), s.patch(), s.config(configMap+"data: {a: first, b: first}")
		first.Apply(config)
		second.Apply(s.config(configMap + "data: {c: second}"))

		s.change("v1", "ConfigMap", "default", "NAME", "data: {a: newer}")
		first.Refresh()
		acctest.Equal(t, "the plan after drift", first.Plan(config).Action, acctest.Update)
		first.Destroy()
		acctest.Equal(t, "the data", s.live(owner)["data"], values{"a": "newer", "b": "theirs", "c": "second"})

		imported := s.Provider().Import(patch, second.ID())
		acctest.Equal(t, "the identity", imported.Identity(), owner.Identity())
		imported.Apply(config)
		imported.Destroy()
		acctest.Equal(t, "the data after an imported patch", s.live(owner)["data"], values{"a": "newer", "b": "theirs", "c": "second"})

		// Another object of the same name was never patched.
		owner.Destroy()
		owner.Apply(s.config(configMap + "data: {c: fresh}"))
		stale := *second
		second.Refresh()
		acctest.Equal(t, "whether the patch is gone", second.State == nil, true)
		stale.Destroy()
		acctest.Equal(t, "the new object's data", s.live(owner)["data"], values{"c": "fresh"})
	})
}

func TestAccPatchCreatesNothing(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		instance := s.patch()
		acctest.Contains(t, instance.TryApply(s.config(configMap+"data: {a: x}", "timeouts.create", "1s")).Errors(), "a patch creates nothing")
		acctest.Equal(t, "the state and the object", []bool{instance.State == nil, s.find("v1", "ConfigMap", "default", "NAME") == nil}, []bool{true, true})
	})
}

func TestAPatchWaitsForItsObjectAndHidesASecret(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		const key = "local/secret/default/db"
		time.AfterFunc(10*time.Second, func() {
			p.Create(manifest, local(secret, "sensitive_fields", "stringData: {password: theirs}"))
		})
		instance := p.Resource(patch)
		acctest.Contains(t, instance.Validate(local(secret+"stringData: {password: ours}")).Errors(), "Move that to sensitive_fields")
		config := local(secret, "sensitive_fields", "stringData: {password: ours}")
		instance.Apply(config)
		instance.Converged(config)
		acctest.Equal(t, "the data", r.Objects()[key]["data"], values{"password": "b3Vycw=="})
		instance.Destroy()
		acctest.Equal(t, "the data after a destroy", r.Objects()[key]["data"], values{"password": "dGhlaXJz"})
	})
}

func TestAccPatchStoresNoValueThatItLeavesAsItIs(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		const identity = "{apiVersion: v1, kind: Secret, metadata: {name: NAME}}"
		s.resource().Apply(s.config(identity, "sensitive_fields", "stringData: {password: first}"))
		config := func(password string, version int) values {
			return s.config(identity, "sensitive_fields_wo", "stringData: {password: "+password+"}", "sensitive_fields_wo_version", version)
		}
		first := values{"password": "Zmlyc3Q="}

		instance := s.Provider().Disposable(patch)
		instance.Apply(config("first", 1))
		acctest.Equal(t, "whether the state has the password", strings.Contains(instance.State.String("original"), "Zmlyc3Q"), false)
		instance.Converged(config("first", 1))
		instance.Destroy()
		acctest.Equal(t, "the data after a destroy", s.find("v1", "Secret", "default", "NAME")["data"], first)

		// A later change does overwrite the value, which the destroy then puts back.
		instance.Apply(config("first", 1))
		instance.Apply(config("second", 2))
		instance.Destroy()
		acctest.Equal(t, "the data after a change and a destroy", s.find("v1", "Secret", "default", "NAME")["data"], first)
	})
}

func TestAccPatchKeepsAnOriginalWhenAnotherManagerJoinsIt(t *testing.T) {
	anywhere(t, func(t *testing.T, s site) {
		owner, instance := s.resource(), s.Provider().Disposable(patch)
		owner.Apply(s.config(configMap + "data: {x: first}"))
		instance.Apply(s.config(configMap + "data: {x: patched}"))
		owner.Apply(s.config(configMap + "data: {x: patched}"))
		instance.Apply(s.config(configMap + "data: {x: patched, other: added}"))
		instance.Destroy()
		acctest.Equal(t, "the data", s.live(owner)["data"], values{"x": "first"})
	})
}

package manifests_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestANullIsNoOpinion(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		scaled := edited(web, "replicas: 2", "replicas: null")
		instance := p.Create(manifest, local(scaled))
		edit(r, webKey, func(o values) { o.Set("spec.replicas", 5) })
		instance.Converged(local(scaled))
		instance.Apply(local(edited(scaled, "web:1", "web:2")))
		acctest.Equal(t, "the autoscaler's count", values(r.Objects()[webKey]).Get("spec.replicas"), 5)

		// In a custom resource it may say something, as in a chart's values.
		p.Create(manifest, local(definition))
		sent := r.During(func() { p.Create(manifest, local(widget+"  values: {limits: null}\n")) })
		acctest.Contains(t, string(sent[len(sent)-1].Body), `"limits":null`)
	})
}

func TestAControllersRespellingIsNoDrift(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		const key = "local/example.com.widget/one"
		p.Create(manifest, local(definition))
		text := widget + "  every: 90s\n  memory: 1024Mi\n  version: '1.10'\n  paused: false\n  steps: [{name: a, retries: 0}]\n"
		config := local(text, "sensitive_fields_wo", "spec: {password: a-password}", "sensitive_fields_wo_version", 1)
		instance := p.Create(manifest, config)
		edit(r, key, func(o values) {
			o.Set("spec", values{"size": 1, "every": "1m30s", "memory": "1Gi", "version": "1.10", "password": "a-password", "steps": []values{{"name": "a", "limits": values{}}}})
		})
		instance.Converged(config)

		for path, value := range (values{"every": "1m31s", "memory": "1G", "version": "1.1", "paused": true, "steps": []values{{"name": "a", "retries": 1}}, "password": "other"}) {
			edit(r, key, func(o values) { o.Set("spec."+path, value) })
			instance.Refresh()
			acctest.Equal(t, "the plan after a change of "+path, instance.Plan(config).Action, acctest.Update)
			instance.Apply(config)
		}
	})
}

func TestTheRulesOfAnAggregatedRoleAreKubernetes(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		const key = "local/rbac.authorization.k8s.io.clusterrole/watchers"
		config := local(`apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: watchers}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {watch: "true"}}]}
rules: []
`)
		instance, rules := p.Create(manifest, config), []values{{"verbs": []string{"get"}}}
		edit(r, key, func(o values) { o.Set("rules", rules) })
		instance.Converged(config)
		instance.Apply(local(edited(config.String("manifest"), "watch:", "look:")))
		acctest.Equal(t, "the rules after an update", r.Objects()[key]["rules"], rules)
	})
}

func TestTextKeepsItsLastNewline(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		const fields = "stringData:\n  key: |\n    a\n    b\n"
		for _, save := range []func(string) string{
			func(text string) string { return text },
			func(text string) string { return edited("---\n"+text, "\n", "\r\n") },
			func(text string) string { return "    " + edited(text, "\n", "\n    ") },
		} {
			for _, config := range []values{
				local(save(secret), "sensitive_fields", save(fields)),
				local(save(secret), "sensitive_fields_wo", save(fields), "sensitive_fields_wo_version", 1),
			} {
				instance := p.Create(manifest, config)
				acctest.Equal(t, "the data of "+save(fields), r.Objects()["local/secret/default/db"]["data"], values{"key": "YQpiCg=="})
				instance.Converged(config)
				instance.Destroy()
			}
		}
	})
}

func TestAnotherOrderOfAListIsSent(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		swapped := local(edited(web, "name: A", "name: B", "name: B", "name: A"))
		instance := p.Create(manifest, local(web))
		instance.Apply(swapped)
		instance.Converged(swapped)
		acctest.Equal(t, "the first variable", values(r.Objects()[webKey]).Get("spec.template.spec.containers.0.env.0"), values{"name": "B", "value": "1"})
	})
}

func TestAnObjectWithNoFieldsHasNoManagers(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		const key, bare = "local/configmap/default/app", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\n"
		r.Inject(standin.Fault{Match: acctest.On("PATCH", ""), Times: 1, After: true, Reset: true})
		instance := p.Create(manifest, local(bare))
		edit(r, key, func(o values) { o.Set("data.theirs", "x") })
		instance.Converged(local(bare))
		instance.Apply(local(bare + "data: {ours: x}"))
		instance.Apply(local(bare))
		acctest.Equal(t, "the data", r.Objects()[key]["data"], values{"theirs": "x"})
	})
}

func TestNoCopyOfASecretsValuesShows(t *testing.T) {
	play(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		instance := p.Resource(manifest)
		lift := r.Inject(standin.Fault{Status: 422, Echo: true, Match: acctest.On("PATCH", "")})
		failure := instance.TryApply(local(secret, "sensitive_fields_wo", "stringData: {password: first-value}", "sensitive_fields_wo_version", 1)).Errors()
		acctest.Equal(t, "whether it fails, and shows the value", []bool{failure != "", strings.Contains(failure, "Zmlyc3QtdmFsdWU=")}, []bool{true, false})
		lift()

		// Rancher and Fleet keep what they applied there, packed.
		instance.Apply(local(secret, "sensitive_fields", "stringData: {password: first-value}"))
		edit(r, "local/secret/default/db", func(o values) {
			o.Set("metadata.annotations", values{"objectset.rio.cattle.io/applied": "H4sIAAAA", "team": "shop"})
		})
		found, err := check.ParseYAML(p.Data(manifest, values{"cluster_id": "local", "api_version": "v1", "kind": "Secret", "name": "db"}).String("manifest"))
		acctest.Must(t, err)
		acctest.Equal(t, "the annotations", found.Get("metadata.annotations"), values{"team": "shop"})
	})
}

// Kubernetes writes an owned map with nothing owned inside it as it does a value that is owned whole.
func TestAMapThatIsOwnedAndEmpty(t *testing.T) {
	t.Parallel()
	parse := func(text string) values {
		object, err := check.ParseYAML(text)
		acctest.Must(t, err)
		return object
	}
	// Whoever applies stringData owns that, and nobody owns the data.
	wanted := parse(secret + "data: {}")
	live := parse(secret + `  managedFields: [{manager: other, fieldsV1: {"f:data": {}, "f:metadata": {"f:labels": {}}}}]` + "\ndata: {password: eA==}")
	acctest.Equal(t, "what a plan shows", manifests.Drift{Live: live}.Observed(wanted), wanted)
	acctest.Equal(t, "the fields that stay", manifests.StayingFields(parse(secret+"  labels: {a: b}"), wanted, live), nil)
}

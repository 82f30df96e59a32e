package sets

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/wire"
)

func parse(t *testing.T, texts ...string) []wire.Object {
	t.Helper()
	objects := make([]wire.Object, len(texts))
	for i, text := range texts {
		if err := yaml.Unmarshal([]byte(text), &objects[i]); err != nil {
			t.Fatal(err)
		}
	}
	return objects
}

func TestTheKeysOfAFile(t *testing.T) {
	t.Parallel()
	const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}"
	objects := parse(t, account, account,
		"{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: other}}",
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'system:a', namespace: stray}}",
		"{apiVersion: example.com/v1, kind: Node, metadata: {name: a}}")
	content, err := NewContent(objects, "shop")
	const want = "ClusterRole.rbac.authorization.k8s.io/system:a Node.example.com/shop/a ServiceAccount/other/a ServiceAccount/shop/a"
	if got := strings.Join(keysOf(content), " "); err != nil || got != want {
		t.Errorf("the keys are %s (%v), want %s", got, err, want)
	}
	if objects[0].Get("metadata.namespace") != nil {
		t.Error("the parsed file, which is cached, was changed")
	}
}

func TestWhereAnIgnoreRuleHolds(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		rule string
		want bool
	}{
		{"spec.replicas", true}, {`metadata.annotations["a:b"]`, true}, {"deployment:spec.replicas", true},
		{"Deployment.apps/shop/web: spec.replicas", true}, {"Deployment/web:spec.replicas", true},
		{"Deployment/other:spec.replicas", false}, {"StatefulSet:spec.replicas", false},
	} {
		rule, err := ParseIgnoreRule(c.rule)
		paths := Set{Ignored: []IgnoreRule{rule}}.ignoredIn(manifests.ID{Group: "apps", Kind: "Deployment", Namespace: "shop", Name: "web"})
		if err != nil || (len(paths) == 1) != c.want {
			t.Errorf("%q gives %v, %v", c.rule, paths, err)
		}
	}
}

func TestWhatCountsAsSomebodyElses(t *testing.T) {
	t.Parallel()
	contents := parse(t,
		"{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: ours, uid: ours}}",
		"{apiVersion: v1, kind: Secret, metadata: {name: made-by-ours, uid: a, ownerReferences: [{uid: ours}]}}",
		"{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-ours-0, uid: b}}",
		"{apiVersion: batch/v1, kind: CronJob, metadata: {name: theirs, uid: theirs}}",
		"{apiVersion: batch/v1, kind: Job, metadata: {name: made-by-theirs, uid: c, ownerReferences: [{uid: theirs}]}}",
		"{apiVersion: v1, kind: Secret, metadata: {name: owned-from-outside, uid: d, ownerReferences: [{uid: elsewhere}]}}",
		"{apiVersion: v1, kind: Pod, metadata: {name: left-over, uid: e, ownerReferences: [{uid: gone}]}}",
		"{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, uid: f}}")
	want := []string{"CronJob.batch/theirs", "PersistentVolumeClaim/data-ours-0", "Secret/owned-from-outside"}
	if got := othersAmong(contents, map[string]bool{"ours": true}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

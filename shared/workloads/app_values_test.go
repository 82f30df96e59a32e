package workloads

import "testing"

func TestMappingsAreMergedAndListsAreReplaced(t *testing.T) {
	merged := mergeValues(
		object(t, `{"db": {"host": "a", "port": 1}, "hosts": ["a", "b"], "tls": false}`),
		object(t, `{"db": {"port": 2}, "hosts": ["c"], "tls": {"on": true}}`))
	equal(t, "the values", merged, object(t, `{"db": {"host": "a", "port": 2}, "hosts": ["c"], "tls": {"on": true}}`))
}

func TestOwnValuesHaveNeitherSecretsNorAdditions(t *testing.T) {
	secret := LeafPaths(object(t, `{"db": {"password": "x"}, "example.com/token": "x"}`))
	live := object(t, `{"db": {"password": "p", "port": 1}, "example.com/token": "t",
		"global": {"systemDefaultRegistry": "", "cattle": {"clusterId": "c-1"}}}`)
	equal(t, "the own values", OwnValues(live, secret), object(t, `{"db": {"port": 1}}`))
	equal(t, "the secret values", SecretValuesAt(live, secret), []string{"p", "t"})
}

func TestValuesSetElsewhereAreMaskedAndCanBeRestored(t *testing.T) {
	live := object(t, `{"replicas": 2, "db": {"host": "a", "password": "p"}}`)
	masked := MaskChanges(live, object(t, `{"replicas": 2.0, "db": {"host": "a"}, "removed": 1}`))
	equal(t, "the password", masked.Get("db.password"), SetElsewhere)
	equal(t, "the host", masked.Get("db.host"), "a")
	equal(t, "whether the values are masked", IsMasked(masked), true)

	restored := masked.Clone()
	Unmask(restored, live)
	equal(t, "whether the restored values are the live values", SameValues(restored, live), true)

	Unmask(masked, nil)
	equal(t, "db, once the release has lost the password", masked.Get("db"), object(t, `{"host": "a"}`))
}

func TestOnlyThePullSecretsThatRancherAddsAreHidden(t *testing.T) {
	for _, c := range []struct{ repo, live, given, want string }{
		{"rancher-charts", `{"global": {"imagePullSecrets": [{"name": "web-1"}]}}`, `{}`, `{}`},
		{
			"rancher-charts", `{"imagePullSecrets": [{"name": "own"}, {"name": "web-1"}]}`,
			`{"imagePullSecrets": ["own"]}`, `{"imagePullSecrets": ["own"]}`,
		},
		{"rancher-charts", `{"imagePullSecrets": ["other"]}`, `{}`, `{"imagePullSecrets": ["other"]}`},
		{"own-charts", `{"imagePullSecrets": ["web-1"]}`, `{}`, `{"imagePullSecrets": ["web-1"]}`},
	} {
		app := object(t, `{"metadata": {"name": "web", "labels": {"catalog.cattle.io/cluster-repo-name": "`+c.repo+`"}}}`)
		live := object(t, c.live)
		UndoPullSecrets(app, live, object(t, c.given))
		equal(t, c.live+" from "+c.repo, live, object(t, c.want))
	}
}

func TestAReleaseThatIsInstalledAgainHasAnotherRevisionID(t *testing.T) {
	revision := func(owners string) string {
		return RevisionID(object(t, `{"metadata": {"ownerReferences": [`+owners+`]}, "spec": {"version": 1}}`))
	}
	first, second := revision(`{"kind": "Secret", "uid": "a"}`), revision(`{"kind": "Secret", "uid": "b"}`)
	equal(t, "whether the two are the same", first == second, false)
	equal(t, "the id of an app without a record", revision(""), "")
}

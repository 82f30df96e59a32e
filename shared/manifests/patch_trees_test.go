package manifests

import (
	"testing"

	"sigs.k8s.io/yaml"

	"terraform-provider-rancher2/shared/wire"
)

func parse(t *testing.T, text string) (object wire.Object) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func expect(t *testing.T, what string, got any, want string) {
	t.Helper()
	if !wire.SameJSON(got, parse(t, want)) {
		t.Errorf("%s is %v, want %s", what, got, want)
	}
}

// A patch has changed a and the item "web", and added b and the item "proxy". It now also sets c, and the proxy's policy.
func TestWhatAPatchRemembersAndSendsBack(t *testing.T) {
	t.Parallel()
	const web = `'k:{"name":"web"}': {.: {}, "f:name": {}, "f:image": {}}`
	before := parse(t, `{"f:a": {}, "f:b": {}, "f:list": {`+web+`, 'k:{"name":"proxy"}': {.: {}, "f:name": {}}}}`)
	after := parse(t, `{"f:a": {}, "f:b": {}, "f:c": {}, "f:list": {`+web+`, 'k:{"name":"proxy"}': {.: {}, "f:name": {}, "f:policy": {}}}}`)
	live := parse(t, "{a: ours, b: ours, c: theirs, list: [{name: web, image: ours}, {name: proxy, policy: default}]}")
	original := parse(t, "{a: theirs, list: [{name: web, image: theirs}]}")
	expect(t, "what was overwritten", overwritten(original, live, before, after), "{a: theirs, c: theirs, list: [{name: web, image: theirs}]}")

	next := parse(t, "{b: later, list: [{name: proxy}]}")
	expect(t, "the body", overlay(original, next, live, before), "{a: theirs, b: later, list: [{name: web, image: theirs}, {name: proxy}]}")
	expect(t, "the fields that stay the patch's", restrict(before, next), `{"f:b": {}, "f:list": {'k:{"name":"proxy"}': {.: {}, "f:name": {}}}}`)
}

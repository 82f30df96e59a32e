package fieldpath_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/wire"
)

func object(t *testing.T, text string) (o wire.Object) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &o); err != nil {
		t.Fatal(err)
	}
	return o
}

func parse(t *testing.T, text string) fieldpath.Path {
	t.Helper()
	path, err := fieldpath.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestValues(t *testing.T) {
	t.Parallel()
	o := object(t, `{a: {b.c/d: 1, e: 2}, list: [{name: p, v: 3}, {name: q, v: 4}]}`)
	for text, want := range map[string][]any{
		"a.e": {2}, "  .a.e \n": {2}, `a["b.c/d"]`: {1}, `a.['b.c/d']`: {1}, "a.*": {1, 2}, "a[*]": {1, 2},
		"list[*].v": {3, 4}, "list[1].v": {4}, "list.1.v": {4}, "list[name=p].v": {3}, `list[name="q"].v`: {4},
		"list[2]": {}, "a.e.f": {}, "list.v": {},
	} {
		if got := append([]any{}, parse(t, text).Values(o)...); !wire.SameJSON(got, want) {
			t.Errorf("%q matches %v, want %v", text, got, want)
		}
	}
}

func TestWhatIsNoPath(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", ".", "a..b", "a.", "a[", "a[]", "a[-1]", "a b", "a[b]", "a*"} {
		if _, err := fieldpath.Parse(text); err == nil || !strings.Contains(err.Error(), "must be a path") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestCopy(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ path, target, source, want string }{
		{"a.b", "{a: {b: 1, c: 1}}", "{a: {b: 2, c: 2}}", "{a: {b: 2, c: 1}}"},
		{"a.b", "{a: {b: 1, c: 1}}", "{}", "{a: {c: 1}}"},
		{"a.b", "{}", "{a: {b: 2, c: 2}}", "{a: {b: 2}}"},
		{"a.b", "{}", "{a: {c: 2}}", "{}"},
		{"a[*]", "{a: {b: 1}}", "{a: {c: 2}}", "{a: {c: 2}}"},
		{"l[*].v", "{l: [{name: p, v: 1}, {name: new, v: 1}]}", "{l: [{name: s, v: 3}, {name: p, v: 2}]}", "{l: [{name: p, v: 2}, {name: new, v: 1}]}"},
		{"l[name=q].v", "{l: [{name: p, v: 1}, {name: q, v: 1}]}", "{l: [{name: p, v: 2}, {name: q, v: 2}]}", "{l: [{name: p, v: 1}, {name: q, v: 2}]}"},
		{"l[*].v", "{l: [{v: 1}, {v: 1}]}", "{l: [{v: 2}]}", "{l: [{v: 2}, {v: 1}]}"},
		{"l[*].v", "{l: [{name: p, v: 1}, {name: p, v: 1}]}", "{l: [{name: p, v: 2}, {name: p, v: 3}]}", "{l: [{name: p, v: 2}, {name: p, v: 3}]}"},
		{"l[*].v", "{}", "{l: [{v: 2}]}", "{}"},
	} {
		target := object(t, c.target)
		got := fieldpath.Copy(target, object(t, c.source), []fieldpath.Path{parse(t, c.path)})
		if !wire.SameJSON(got, object(t, c.want)) || !wire.SameJSON(target, object(t, c.target)) {
			t.Errorf("%+v gives %v, and leaves the target as %v", c, got, target)
		}
	}
}

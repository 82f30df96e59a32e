package samples

import (
	"strings"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/test/kit/acctest"
)

// Emptied is the least configuration, with `""`, `false`, `[]` or `{}` in
// place of each omitted argument for which that means the same.
func (w Walk) Emptied() acctest.Values {
	config := w.Config(Least)
	empty(w.sample.Definition.Fields, config, w.Config(Set))
	return config
}

func empty(object mapping.Object, config, set acctest.Values) {
	for name, f := range object {
		switch {
		case f.Kind == mapping.KindBlock:
			for _, block := range config.Objects(name) {
				empty(f.Fields, block, set.Object(name+".0"))
			}
		case config[name] != nil || set[name] == nil || f.Computed && !f.Metadata || f.Range != nil:
		case f.Default == nil || f.Default == false:
			config[name] = mapping.Object{name: f}.Blank()[name]
		}
	}
}

// ImportID returns the import id of the object in a state: the first usual form that the type reads back as that object.
func (w Walk) ImportID(state acctest.Values) string {
	w.t.Helper()
	id, parse := state.String("id"), w.sample.Definition.Import.Parse
	if parse == nil {
		return id
	}
	for _, prefix := range []string{state.String("namespace_id") + "." + state.String("project_id") + ".", state.String("project_id") + ".", state.String("cluster_id") + ".", ""} {
		if parsed, _, ok := parse(prefix + id); ok && parsed == id && (prefix == "" || prefix[0] != '.') {
			return prefix + id
		}
	}
	// A token that only its owner can read is imported with its secret.
	if parsed, _, ok := parse(state.String("token")); ok && parsed == id {
		return state.String("token")
	}
	w.t.Fatalf("%s: no usual form of import id gives %q", w.sample.Name(), id)
	return ""
}

// Unread reports whether a path of a plan leads to what Rancher never returns, or to labels of which
// the state holds only the user's own: an import cannot tell which those are.
func Unread(object mapping.Object, path string) bool {
	for step := range strings.SplitSeq(path, ".") {
		if f, declared := object[step]; declared {
			if object = f.Fields; f.Hidden || f.Local || f.Volatile || f.Metadata && !f.Computed || !f.Optional && !f.Required {
				return true
			}
		}
	}
	return false
}

package manifests

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-rancher2/shared/wire"
)

// itemKey describes the key of an item in a list that Kubernetes merges by key. It returns "" for any other list.
func itemKey(list string, item wire.Object) string {
	field := map[string]string{
		"env": "name", "containers": "name", "initContainers": "name", "volumes": "name",
		"volumeMounts": "mountPath", "hostAliases": "ip",
	}[list]
	switch {
	case field != "" && item[field] != nil:
		return fmt.Sprintf("%s %q", field, item.String(field))
	case list == "ports" && item["containerPort"] != nil:
		return fmt.Sprintf("containerPort %s/%s", item.String("containerPort"), cmp.Or(item.String("protocol"), "TCP"))
	}
	return ""
}

// repeat is two items of one list that have the same key. `kubectl apply` takes those, and server-side apply does not.
type repeat struct {
	path, key     string
	first, second int
}

// findRepeat returns the first repeat in a document of a built-in kind, or nil.
func findRepeat(path string, object wire.Object) *repeat {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if found := findRepeat(path+name+".", wire.AsObject(object[name])); found != nil {
			return found
		}
		positions := map[string]int{}
		for i, item := range wire.AsList(object[name]) {
			key := itemKey(name, wire.AsObject(item))
			if first, seen := positions[key]; seen && key != "" {
				return &repeat{path + name, key, first, i}
			}
			positions[key] = i
			if found := findRepeat(fmt.Sprintf("%s%s[%d].", path, name, i), wire.AsObject(item)); found != nil {
				return found
			}
		}
	}
	return nil
}

// describe completes a sentence about the argument. It names the key only if the argument may be shown.
func (r repeat) describe(shown bool) string {
	key := "same key"
	if shown {
		key = r.key
	}
	return fmt.Sprintf("has the %s twice in %s, as the items %d and %d. Server-side apply takes each key once: "+
		"remove one of them. Of two environment variables, the container sees the later one.",
		key, r.path, r.first, r.second)
}

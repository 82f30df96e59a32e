package standin

import (
	"maps"
	"slices"
	"strings"
)

// builtInFields has the fields of some built-in kinds, by kind and dotted path, as k8s.io/api declares them.
// What it lacks takes any field.
var builtInFields = map[string]string{
	"ConfigMap":      "apiVersion kind metadata data binaryData immutable",
	"Secret":         "apiVersion kind metadata data stringData type immutable",
	"ServiceAccount": "apiVersion kind metadata secrets imagePullSecrets automountServiceAccountToken",
	"Deployment.spec": "replicas selector template strategy minReadySeconds revisionHistoryLimit paused " +
		"progressDeadlineSeconds",
}

// undeclaredField returns the path of a field in the call's body that its kind does not have, or "".
func (c *call) undeclaredField(k *kind) string {
	kindName := c.schemaOf(k).Attributes.Kind
	if k.custom {
		body := maps.Clone(c.body)
		for _, name := range []string{"apiVersion", "kind", "metadata"} {
			delete(body, name)
		}
		return undeclaredIn("", body, c.openAPIOf(c.cluster, k))
	}
	for path, part := range map[string]object{"": c.body, ".spec": child(c.body, "spec")} {
		declared := strings.Fields(builtInFields[kindName+path])
		for _, name := range slices.Sorted(maps.Keys(part)) {
			if len(declared) > 0 && !slices.Contains(declared, name) {
				return path + "." + name
			}
		}
	}
	return ""
}

func undeclaredIn(path string, value, model object) string {
	properties := child(model, "properties")
	if properties == nil || flag(model, "x-kubernetes-preserve-unknown-fields") {
		return ""
	}
	for _, name := range slices.Sorted(maps.Keys(value)) {
		if properties[name] == nil {
			return path + "." + name
		}
		if inner := undeclaredIn(path+"."+name, child(value, name), child(properties, name)); inner != "" {
			return inner
		}
	}
	return ""
}

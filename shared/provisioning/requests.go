package provisioning

import (
	"encoding/json"
	"maps"
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

// An action asks for an operation by changing a generation in the cluster's spec. rancher2_cluster_v2 has arguments for
// the same generations, and must not see an action's generation as drift: putting its own generation back would start
// the operation again. An action therefore records the configured request in an annotation, and the resource is shown
// that request in place of the action's.

// actionAnnotationPrefix is the prefix of that annotation's key. The name of the request's field in rkeConfig follows
// it.
const actionAnnotationPrefix = "terraform.cattle.io/action-"

// actionAnnotations returns, by field, each annotation whose action's request is still in the spec.
func actionAnnotations(cluster wire.Object) map[string]wire.Object {
	notes := map[string]wire.Object{}
	for key, text := range cluster.StringMap("metadata.annotations") {
		var note wire.Object
		field, isNote := strings.CutPrefix(key, actionAnnotationPrefix)
		if isNote && note.UnmarshalJSON([]byte(text)) == nil &&
			note.Int("generation") == cluster.Int("spec.rkeConfig."+field+".generation") {
			notes[field] = note
		}
	}
	return notes
}

// HideRequests makes a provisioning cluster look as it did before any action.
func HideRequests(cluster wire.Object) {
	for field, note := range actionAnnotations(cluster) {
		cluster.Delete("spec.rkeConfig." + field)
		if note["declared"] != nil {
			cluster.Set("spec.rkeConfig."+field, note["declared"])
		}
	}
	maps.DeleteFunc(cluster.Object("metadata.annotations"), func(key string, _ any) bool {
		return strings.HasPrefix(key, actionAnnotationPrefix)
	})
}

// putRequest writes an action's request in place of the configured request. A nil request withdraws the present one.
func putRequest(cluster wire.Object, field string, request wire.Object) {
	path := "spec.rkeConfig." + field
	note := wire.Object{"generation": request["generation"], "declared": cluster.Get(path)}
	if earlier, has := actionAnnotations(cluster)[field]; has {
		note["declared"] = earlier["declared"]
	}
	text, _ := json.Marshal(note) //nolint:errchkjson // It came as JSON.
	cluster.ChangeKeys("metadata.annotations", nil, map[string]string{actionAnnotationPrefix + field: string(text)})
	cluster.Delete(path)
	if request != nil {
		cluster.Set(path, request)
	}
}

// keepingRequests wraps a change, so that the change sees the cluster as HideRequests shows it.
// An action's request stays in the spec unless the change sets a new generation.
func keepingRequests(change func(wire.Object) error) func(wire.Object) error {
	return func(cluster wire.Object) error {
		before, notes := cluster.Clone(), actionAnnotations(cluster)
		if len(notes) == 0 {
			return change(cluster)
		}
		HideRequests(cluster)
		err := change(cluster)
		for field, note := range notes {
			if path := "spec.rkeConfig." + field; cluster.Int(path+".generation") == note.Int("declared.generation") {
				putRequest(cluster, field, before.Object(path))
			}
		}
		return err
	}
}

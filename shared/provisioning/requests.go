package provisioning

import (
	"encoding/json"
	"maps"
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

// A snapshot or a rotation is asked for by changing a generation in the cluster's spec, which rancher2_cluster_v2 also has
// arguments for. It must not see an action's generation as drift, since putting its own back would start the operation again.
// So an action notes in an annotation what stood there before, and the resource is shown that.

// requestNote, with a field of rkeConfig after it, is the key of that annotation.
const requestNote = "terraform.cattle.io/action-"

// standing returns by field each note that still describes the spec.
func standing(cluster wire.Object) map[string]wire.Object {
	notes := map[string]wire.Object{}
	for key, text := range cluster.StringMap("metadata.annotations") {
		var note wire.Object
		field, isNote := strings.CutPrefix(key, requestNote)
		if isNote && note.UnmarshalJSON([]byte(text)) == nil && note.Int("generation") == cluster.Int("spec.rkeConfig."+field+".generation") {
			notes[field] = note
		}
	}
	return notes
}

// HideRequests makes a provisioning cluster look as it did before any action.
func HideRequests(cluster wire.Object) {
	for field, note := range standing(cluster) {
		if cluster.Delete("spec.rkeConfig." + field); note["declared"] != nil {
			cluster.Set("spec.rkeConfig."+field, note["declared"])
		}
	}
	maps.DeleteFunc(cluster.Object("metadata.annotations"), func(key string, _ any) bool { return strings.HasPrefix(key, requestNote) })
}

// putRequest writes an action's request over what is declared. A nil request withdraws the one that is there.
func putRequest(cluster wire.Object, field string, request wire.Object) {
	path := "spec.rkeConfig." + field
	note := wire.Object{"generation": request["generation"], "declared": cluster.Get(path)}
	if earlier, has := standing(cluster)[field]; has {
		note["declared"] = earlier["declared"]
	}
	text, _ := json.Marshal(note) //nolint:errchkjson // It came as JSON.
	cluster.ChangeKeys("metadata.annotations", nil, map[string]string{requestNote + field: string(text)})
	if cluster.Delete(path); request != nil {
		cluster.Set(path, request)
	}
}

// keepingRequests has a change work on the cluster as HideRequests shows it. A request stays unless the change sets a new generation.
func keepingRequests(change func(wire.Object) error) func(wire.Object) error {
	return func(cluster wire.Object) error {
		before, notes := cluster.Clone(), standing(cluster)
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

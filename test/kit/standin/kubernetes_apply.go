package standin

import (
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
)

// Server-side apply, as in k8s.io/apimachinery/pkg/util/managedfields. A field is its path in the notation of
// fieldsV1 ("f:name", "k:{...}", "v:..." and "."), with stepSeparator before each step.
const stepSeparator = "\x00"

// manager is who owns some fields. One name counts twice if it has both applied and updated.
type manager struct{ name, operation string }

type ownership struct {
	fields map[manager]map[string]bool
	// seen is each field's value when ownership was last worked out.
	seen map[string]any
}

// ownershipOf gives what has changed by other means, since the last look, to whoever is taken to have done that.
func (api kubernetesAPI) ownershipOf(r *record) *ownership {
	writer := manager{"kubectl-edit", "Update"}
	// An object with no manager gains none by an update: see skipnonapplied.go.
	tracked := api.owners[r] == nil || len(api.owners[r].entries("")) > 0
	if api.owners[r] == nil {
		api.owners[r], writer.name = &ownership{fields: map[manager]map[string]bool{}}, "rancher"
	}
	o, now := api.owners[r], fieldsOf(native(r))
	for field, value := range now {
		if was, had := o.seen[field]; tracked && (!had || !reflect.DeepEqual(was, value)) {
			o.disown(field)
			o.own(writer, field)
		}
	}
	for field := range o.seen {
		if !anyUnder(now, field) {
			o.disown(field)
		}
	}
	o.seen = now
	return o
}

func (o *ownership) own(m manager, field string) {
	if o.fields[m] == nil {
		o.fields[m] = map[string]bool{}
	}
	o.fields[m][field] = true
}

func (o *ownership) disown(field string) {
	for _, fields := range o.fields {
		delete(fields, field)
	}
}

// anyUnder reports whether there is this field, or one inside it.
func anyUnder[T any](fields map[string]T, field string) bool {
	for other := range fields {
		if strings.HasPrefix(other+stepSeparator, field+stepSeparator) {
			return true
		}
	}
	return false
}

func (o *ownership) entries(apiVersion string) (entries []any) {
	for _, m := range slices.SortedFunc(maps.Keys(o.fields), func(a, b manager) int { return strings.Compare(a.operation+a.name, b.operation+b.name) }) {
		tree := object{}
		for field := range o.fields[m] {
			// A node with nothing owned inside it is written as a leaf.
			if node := strings.TrimSuffix(field, stepSeparator+"."); node != field {
				inside := maps.Clone(o.fields[m])
				if delete(inside, field); !anyUnder(inside, node) {
					field = node
				}
			}
			ensure(tree, strings.Split(field, stepSeparator)[1:]...)
		}
		if len(tree) > 0 {
			entries = append(entries, object{"manager": m.name, "operation": m.operation, "apiVersion": apiVersion, "fieldsType": "FieldsV1", "fieldsV1": tree})
		}
	}
	return entries
}

func (o *ownership) replace(entries []object) {
	clear(o.fields)
	var take func(m manager, field string, tree object)
	take = func(m manager, field string, tree object) {
		if len(tree) == 0 && field != "" {
			o.own(m, field)
		}
		for step := range tree {
			take(m, field+stepSeparator+step, child(tree, step))
		}
	}
	for _, entry := range entries {
		take(manager{text(entry, "manager"), text(entry, "operation")}, "", child(entry, "fieldsV1"))
	}
}

// isAtomic names the maps that are replaced whole: +mapType and +structType in k8s.io/api.
func isAtomic(name string) bool {
	return name == "selector" || name == "podSelector" || name == "nodeSelector"
}

// itemStep names an item of a list that is merged by key: +listMapKey in k8s.io/api. It is "" for any other list.
func itemStep(name string, item any) string {
	key, o := object{}, child(object{"": item}, "")
	switch name {
	case "finalizers":
		encoded, _ := json.Marshal(item) //nolint:errchkjson // It came as JSON.
		return "v:" + string(encoded)
	case "containers", "initContainers", "env", "volumes":
		key["name"] = o["name"]
	case "volumeMounts":
		key["mountPath"] = o["mountPath"]
	case "ownerReferences":
		key["uid"] = o["uid"]
	case "ports":
		key["protocol"] = "TCP"
		for _, part := range []string{"containerPort", "port", "protocol"} {
			if o[part] != nil {
				key[part] = o[part]
			}
		}
	default:
		return ""
	}
	encoded, _ := json.Marshal(key) //nolint:errchkjson // It came as JSON.
	return "k:" + string(encoded)
}

// fieldsOf returns the values that can be owned, of which null is one.
func fieldsOf(o object) map[string]any {
	o = clone(o)
	for _, name := range strings.Fields("name namespace uid resourceVersion creationTimestamp generation deletionTimestamp deletionGracePeriodSeconds") {
		delete(child(o, "metadata"), name)
	}
	dropEmpty(o, "metadata")
	fields := map[string]any{}
	var walk func(field, name string, value any)
	walk = func(field, name string, value any) {
		list, _ := value.([]any)
		switch inner, _ := value.(object); {
		case len(inner) > 0 && !isAtomic(name):
			for key, member := range inner {
				walk(field+stepSeparator+"f:"+key, key, member)
			}
		case len(list) > 0 && itemStep(name, list[0]) != "":
			for _, item := range list {
				step := field + stepSeparator + itemStep(name, item)
				if walk(step, "", item); name != "finalizers" {
					fields[step+stepSeparator+"."] = true
				}
			}
		default:
			fields[field] = value
		}
	}
	for name, value := range o {
		if name != "apiVersion" && name != "kind" && name != "status" {
			walk(stepSeparator+"f:"+name, name, value)
		}
	}
	return fields
}

// mergeApplied is typed/merge.go in structured-merge-diff. A null clears all but what is merged piece by piece.
func mergeApplied(name string, live, applied any) any {
	liveList, _ := live.([]any)
	list, _ := applied.([]any)
	inner, isObject := applied.(object)
	switch target, _ := live.(object); {
	case (isObject || applied == nil && len(target) > 0) && !isAtomic(name):
		merged := object{}
		maps.Copy(merged, target)
		for key, member := range inner {
			if merged[key] = mergeApplied(key, target[key], member); merged[key] == nil {
				delete(merged, key)
			}
		}
		return merged
	case len(list)+len(liveList) > 0 && itemStep(name, slices.Concat(list, liveList)[0]) != "":
		return mergeItems(name, liveList, list)
	}
	return applied
}

// mergeItems puts the applied items in their own order, and leaves the others where they stand.
func mergeItems(name string, live, applied []any) (merged []any) {
	indexIn := func(list []any, item any) int {
		return slices.IndexFunc(list, func(other any) bool { return itemStep(name, other) == itemStep(name, item) })
	}
	pending := applied
	take := func(n int) {
		for _, item := range pending[:n] {
			merged = append(merged, mergeApplied("", append([]any{nil}, live...)[indexIn(live, item)+1], item))
		}
		pending = pending[n:]
	}
	for _, item := range live {
		if indexIn(applied, item) < 0 {
			merged = append(merged, item)
		} else if i := indexIn(pending, item); i == slices.IndexFunc(pending, func(other any) bool { return indexIn(live, other) >= 0 }) {
			take(i + 1)
		}
	}
	take(len(pending))
	return merged
}

// withoutField returns nil for a value of which nothing is left.
func withoutField(name string, value any, steps []string) any {
	if len(steps) == 0 || steps[0] == "." {
		return nil
	}
	if o, isObject := value.(object); isObject {
		key := strings.TrimPrefix(steps[0], "f:")
		if o[key] = withoutField(key, o[key], steps[1:]); o[key] == nil {
			delete(o, key)
		}
		if len(o) > 0 {
			return o
		}
	}
	var kept []any
	for _, item := range items(object{"": value}, "") {
		if itemStep(name, item) == steps[0] {
			item = withoutField("", item, steps[1:])
		}
		if item != nil {
			kept = append(kept, item)
		}
	}
	if kept == nil {
		return nil
	}
	return kept
}

// apply makes the object if there is none. The body is YAML, of which the stand-in reads only JSON.
func (api kubernetesAPI) apply(c *call, k *kind) *reply {
	r, applier, a := c.get(c.cluster, c.kind.name, c.id), manager{c.query.Get("fieldManager"), "Apply"}, c.schemaOf(k).Attributes
	refusal := c.parseBody()
	metadata := ensure(c.body, "metadata")
	switch {
	case !c.permitted("patch", c.id, r):
		return c.forbidden("patch", c.id)
	case refusal != nil:
		return refusal
	case applier.name == "":
		return failure(http.StatusUnprocessableEntity, "Invalid", "PatchOptions.meta.k8s.io \"\" is invalid: fieldManager: Required value: is required for apply patch")
	case metadata["managedFields"] != nil:
		return failure(http.StatusBadRequest, "BadRequest", "metadata.managedFields must be nil")
	case c.body["apiVersion"] != a.apiVersion() || c.body["kind"] != a.Kind:
		return failure(http.StatusBadRequest, "BadRequest", "invalid object type: %v, Kind=%v", c.body["apiVersion"], c.body["kind"])
	}
	if delete(metadata, "namespace"); k.namespaced {
		metadata["namespace"] = c.namespace
	}
	if v1ID(c.body) != c.id {
		return failure(http.StatusBadRequest, "BadRequest", "the name of the object (%v) does not match the name on the URL", metadata["name"])
	}
	applied, next, status := fieldsOf(c.body), object{}, http.StatusCreated
	owners := &ownership{fields: map[manager]map[string]bool{}}
	if r != nil {
		owners, status, next = api.ownershipOf(r), http.StatusOK, native(r)
	}
	if len(owners.entries("")) == 0 {
		for field := range owners.seen {
			owners.own(manager{"before-first-apply", "Update"}, field)
		}
	}
	next, _ = mergeApplied("", next, clone(c.body)).(object)
	var changed []string
	for field, value := range applied {
		if was, had := owners.seen[field]; had && !reflect.DeepEqual(was, value) {
			changed = append(changed, field)
			if rival := owners.other(applier, field); rival != "" && c.query.Get("force") != "true" {
				return failure(http.StatusConflict, "Conflict", "Apply failed with 1 conflict: conflict with %q: %s", rival, strings.ReplaceAll(field, stepSeparator+"f:", "."))
			}
		}
	}
	// An item goes before its fields, one of which is its key.
	for _, field := range slices.Sorted(maps.Keys(owners.fields[applier])) {
		if !anyUnder(applied, field) && owners.other(applier, field) == "" {
			withoutField("", next, strings.Split(field, stepSeparator)[1:])
		}
	}
	if r, refusal = c.writeNative(r, next); refusal != nil {
		return refusal
	}
	for _, field := range changed {
		owners.disown(field)
	}
	delete(owners.fields, applier)
	for field := range applied {
		owners.own(applier, field)
	}
	// What the server has filled in is nobody's.
	before := owners.seen
	api.owners[r], owners.seen = owners, fieldsOf(native(r))
	for field := range before {
		if !anyUnder(owners.seen, field) && !anyUnder(applied, field) {
			owners.disown(field)
		}
	}
	return respond(status, api.show(r))
}

// other names a manager beside this one that owns the field, or one inside it.
func (o *ownership) other(than manager, field string) string {
	for m, fields := range o.fields {
		if m != than && anyUnder(fields, field) {
			return m.name
		}
	}
	return ""
}

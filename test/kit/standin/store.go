package standin

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// record is a stored object.
type record struct {
	kind        *kind
	cluster, id string
	obj         object

	// rightsPending is set until the rights that follow from the object have arrived.
	rightsPending bool
	removing      bool // deleted, but held by a finalizer
	finalized     bool // the finalizer of the type's own rules has run
	gone          bool
	indexed       map[string]string
}

func (r *record) key() string { return path.Join(r.cluster, r.kind.id) + "/" + r.id }

// name is the id without its namespace.
func (r *record) name() string {
	_, name := r.kind.split(r.id)
	return name
}

type tableKey struct {
	cluster string
	kind    *kind
}

type table struct {
	byID    map[string]*record
	sorted  []*record // nil when stale
	indexes map[string]map[string]map[*record]bool
}

func (w *world) table(cluster string, k *kind) *table {
	key := tableKey{cluster, k.stored()}
	if w.tables[key] == nil {
		w.tables[key] = &table{byID: map[string]*record{}, indexes: map[string]map[string]map[*record]bool{}}
	}
	return w.tables[key]
}

// get returns a stored object, or nil.
func (w *world) get(cluster, kindName, id string) *record {
	return w.table(cluster, w.kind(kindName)).byID[id]
}

// all returns the objects of a type, by id. The caller must not change the slice.
func (w *world) all(cluster, kindName string) []*record {
	t := w.table(cluster, w.kind(kindName))
	if t.sorted == nil {
		t.sorted = slices.SortedFunc(maps.Values(t.byID), byID)
	}
	return t.sorted
}

// find returns the objects whose string at a dotted path has a value, by id. The path is indexed on first use.
func (w *world) find(cluster, kindName, field, value string) []*record {
	t := w.table(cluster, w.kind(kindName))
	if t.indexes[field] == nil {
		t.indexes[field] = map[string]map[*record]bool{}
		for _, r := range t.byID {
			t.index(r, field)
		}
	}
	return slices.SortedFunc(maps.Keys(t.indexes[field][value]), byID)
}

func byID(a, b *record) int { return cmp.Compare(a.id, b.id) }

func (t *table) index(r *record, field string) {
	index := t.indexes[field]
	delete(index[r.indexed[field]], r)
	if r.gone {
		return
	}
	value := text(r.obj, strings.Split(field, ".")...)
	if index[value] == nil {
		index[value] = map[*record]bool{}
	}
	index[value][r] = true
	r.indexed[field] = value
}

// put stores an object as it is, in place of any with that id, adding only its uuid and time of creation. No hook runs.
func (w *world) put(cluster, kindName, id string, o object) *record {
	k := w.kind(kindName).stored()
	t := w.table(cluster, k)
	r := t.byID[id]
	if r == nil {
		r = &record{kind: k, cluster: cluster, id: id, indexed: map[string]string{}}
		t.byID[id], t.sorted, w.records[r.key()] = r, nil, r
	}
	r.obj = clone(o)
	if k.isV1() {
		w.stampV1(r)
	} else {
		r.obj["id"], r.obj["uuid"], r.obj["created"] = id, newUUID(), w.timestamp()
	}
	w.save(r)
	return r
}

// create stores an object as a controller would: through its type's validate, id and created hooks, but past the
// schema, permissions and the webhook. The reply is nil unless it was refused.
func (w *world) create(cluster, kindName string, o object) (*record, *reply) {
	c := &call{world: w, kind: w.kind(kindName), cluster: cluster, method: "POST", origin: w.url, system: true, body: o}
	if c.kind.isV1() {
		return c.insertV1(clone(o))
	}
	c.project = text(o, "projectId")
	return c.insertV3(clone(o))
}

// save takes note of a change to r.obj. It may replace the maps inside r.obj, so look them up again afterwards.
func (w *world) save(r *record) {
	if r.gone {
		return
	}
	for key, value := range r.obj {
		r.obj[key] = normal(value)
	}
	w.revision++
	if r.kind.isV1() {
		ensure(r.obj, "metadata")["resourceVersion"] = strconv.Itoa(w.revision)
	}
	t := w.table(r.cluster, r.kind)
	for field := range t.indexes {
		t.index(r, field)
	}
	for _, rule := range r.kind.rules {
		if rule.watch != nil {
			rule.watch(w, r)
		}
	}
	if r.removing && r.finalized && len(r.finalizers()) == 0 {
		w.drop(r)
	}
}

// finalizers are the ones in the object, which whoever put them there must take away.
func (r *record) finalizers() []string {
	if r.kind.isV1() {
		return texts(r.obj, "metadata", "finalizers")
	}
	return texts(r.obj, "finalizers")
}

// remove deletes an object as DELETE does: at once, or after its finalizers. r may be nil.
func (w *world) remove(r *record) {
	if r == nil || r.gone || r.removing {
		return
	}
	r.removing = true
	own := r.kind.finalizer()
	if r.kind.isV1() {
		ensure(r.obj, "metadata")["deletionTimestamp"] = w.timestamp()
		ensure(r.obj, "metadata")["deletionGracePeriodSeconds"] = 0
	} else {
		r.obj["removed"] = w.timestamp()
	}
	for _, rule := range r.kind.rules {
		if rule.removing != nil {
			rule.removing(w, r)
		}
	}
	r.finalized = own == ""
	if own != "" {
		w.after(w.finalizerTime(r.kind), func() {
			r.finalized = true
			if r.kind.isV1() {
				metadata := ensure(r.obj, "metadata")
				metadata["finalizers"] = slices.DeleteFunc(r.finalizers(), func(name string) bool { return name == own })
			}
			w.save(r)
		})
	}
	w.save(r)
}

// drop deletes an object at once, whatever its finalizers. r may be nil.
func (w *world) drop(r *record) {
	if r == nil || r.gone {
		return
	}
	r.gone = true
	t := w.table(r.cluster, r.kind)
	delete(t.byID, r.id)
	delete(w.records, r.key())
	t.sorted = nil
	for field := range t.indexes {
		t.index(r, field)
	}
	for _, rule := range r.kind.rules {
		if rule.removed != nil {
			rule.removed(w, r)
		}
	}
}

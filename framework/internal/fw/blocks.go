package fw

import (
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/shared"
)

// Block is the model of a block, or of a whole resource, and its mapping to Rancher's object.
type Block[B any] interface {
	// Write applies what differs from prior.
	Write(w Writer, prior B)
	// Read returns the model with what Rancher holds.
	Read(object shared.Object) B
}

// KeyedBlock is a block that stands in a map on the wire.
type KeyedBlock[B any] interface {
	Block[B]
	Key() string
	WithKey(key string) B
}

// WriteOne writes a block that may appear once, and is one object on the wire. An empty block is no block.
func WriteOne[B Block[B]](w Writer, path string, prior, planned []B, wire ...Wire) {
	how := append(wire, Wire{})[0]
	switch {
	case empty(planned) && empty(prior):
	case empty(planned) && !how.Shared:
		w.clear(path, how, nil)
	default:
		w.Object.Set(path, element(w, w.Object.Object(path), slices.DeleteFunc(slices.Clone(prior), func(b B) bool { return empty(b) }), first(planned)))
	}
}

// ReadOne is the reverse of WriteOne.
func ReadOne[B Block[B]](prior []B, wire any) []B {
	block := append(slices.Clone(prior), blank[B]())[0].Read(shared.AsObject(wire))
	if (wire == nil || empty(block)) && (len(prior) == 0 || !empty(prior)) {
		return nil
	}
	return []B{block}
}

// WriteKeyed writes blocks as a map. Entries that Rancher gained after the plan was made stay.
func WriteKeyed[B KeyedBlock[B]](w Writer, path string, prior, planned []B) {
	if len(planned) == 0 {
		if len(prior) > 0 {
			w.clear(path, Wire{}, shared.Object{})
		}
		return
	}
	current := w.Object.Object(path)
	entries := current.Clone()
	for _, block := range prior {
		delete(entries, block.Key())
	}
	for _, block := range planned {
		if current != nil && current[block.Key()] == nil && reflect.DeepEqual(withKey(prior, block.Key()), []B{block}) {
			// Somebody has removed it since the plan, which does not show it coming back.
			continue
		}
		entries[block.Key()] = element(w, shared.AsObject(current[block.Key()]), withKey(prior, block.Key()), block)
	}
	w.Object.Set(path, entries)
}

// ReadKeyed keeps the known keys in the user's order, and sorts the rest.
func ReadKeyed[B KeyedBlock[B]](prior []B, wire any) []B {
	var read []B
	rest := maps.Clone(shared.AsObject(wire))
	for _, block := range prior {
		if entry, present := rest[block.Key()]; present {
			read = append(read, block.Read(shared.AsObject(entry)))
			delete(rest, block.Key())
		}
	}
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		read = append(read, blank[B]().WithKey(key).Read(shared.AsObject(rest[key])))
	}
	return read
}

// element writes one block over Rancher's object for it, which may be nil. Prior has its earlier self, if there was one.
func element[B Block[B]](w Writer, current shared.Object, prior []B, planned B) shared.Object {
	if current == nil {
		prior = nil
	}
	w.Object, w.Fresh = current.Clone(), len(prior) == 0
	planned.Write(w, first(prior))
	return w.Object
}

func withKey[B KeyedBlock[B]](blocks []B, key string) []B {
	return slices.DeleteFunc(slices.Clone(blocks), func(block B) bool { return block.Key() != key })
}

// first returns the first block, or one of nulls.
func first[B any](blocks []B) B {
	var none B
	return append(slices.Clone(blocks), none)[0]
}

// blank returns a block of empty values.
func blank[B any]() B {
	var block B
	for _, field := range reflect.ValueOf(&block).Elem().Fields() {
		switch value := field.Interface().(type) {
		case types.String, types.Bool, types.Int64, types.Float64, types.List, types.Map:
			field.Set(reflect.ValueOf(coerce(value.(attr.Value), nil))) //nolint:forcetypeassert // Each of these is one.
		}
	}
	return block
}

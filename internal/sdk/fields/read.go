package fields

import (
	"maps"
	"slices"
	"strconv"

	"terraform-provider-rancher2/shared"
)

// Read maps Rancher's object to attribute values. Rancher is believed, absence
// included; prior supplies what it never returns, and the user's own spelling
// of a value that means the same.
func (o Object) Read(wire shared.Object, prior Values) Values {
	values := make(Values, len(o))
	for name, f := range o {
		values[name] = f.read(f.wireValue(wire, name), prior[name])
	}
	return values
}

func (f Field) wireValue(wire shared.Object, name string) any {
	if f.spec.Inline {
		return map[string]any(wire)
	}
	return wire.Get(f.WirePath(name))
}

func (f Field) read(wire, prior any) any {
	prior = withoutUnknown(prior)
	var value any
	switch {
	case f.spec.Local && f.spec.Metadata:
		keys := shared.AsObject(prior).Clone()
		maps.Copy(keys, shared.AsObject(wire))
		value = f.coerce(keys, nil)
	case f.spec.Local, f.spec.Hidden && (f.settable() || wire == nil):
		value = prior
	case wire == nil && f.spec.Kind != KindBlock:
		value = f.spec.Absent
	case wire != nil && f.spec.Codec != nil:
		value = f.coerce(f.spec.Codec.FromWire(wire), prior)
	default:
		value = f.coerce(wire, prior)
	}
	if value == nil && (f.spec.Local || f.spec.Hidden) {
		value = f.spec.Default
	}
	if value == nil {
		value = f.zero()
	}
	if prior != nil && f.spec.Kind != KindBlock && f.equal(value, prior) {
		value = prior
	}
	if f.spec.Normalise != nil {
		return f.spec.Normalise(shared.AsString(value))
	}
	return value
}

// withoutUnknown is for a planned value that is stored as it is, such as a block that does not count.
func withoutUnknown(value any) any {
	switch v := value.(type) {
	case Unknown:
		return nil
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = withoutUnknown(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, item := range v {
			object[key] = withoutUnknown(item)
		}
		return object
	}
	return value
}

// coerce gives a wire value the field's type, whatever the server sent.
func (f Field) coerce(wire, prior any) any {
	switch f.spec.Kind {
	case KindInt:
		return shared.AsInt(wire)
	case KindFloat:
		n, _ := strconv.ParseFloat(shared.AsString(wire), 64)
		return n
	case KindBool:
		return shared.AsString(wire) == "true"
	case KindList:
		list := []any{}
		for _, item := range shared.AsList(wire) {
			list = append(list, shared.AsString(item))
		}
		return list
	case KindMap:
		entries := map[string]any{}
		for key, item := range shared.AsObject(wire) {
			entries[key] = shared.AsString(item)
		}
		return entries
	case KindBlock:
		return f.readBlocks(wire, prior)
	default:
		return shared.AsString(wire)
	}
}

func (f Field) readBlocks(wire, prior any) []any {
	priors := blocks(prior)
	var read []Values
	switch f.spec.Shape {
	case ShapeFirst, ShapeLast:
		read = f.readOne(shared.AsObject(wire), priors)
	case ShapeKeyed:
		read = f.readKeyed(shared.AsObject(wire), priors)
	default:
		read = f.readList(shared.AsList(wire), priors)
	}
	return asList(read)
}

// readOne keeps the user's blocks that do not count, and an empty one that means no block.
func (f Field) readOne(wire shared.Object, priors []Values) []Values {
	inner := f.spec.Fields
	if len(priors) == 0 {
		if block := inner.Read(wire, nil); wire != nil && (f.spec.Always || !inner.emptyOnWire(block)) {
			return []Values{block}
		}
		return nil
	}
	counts := 0
	if f.spec.Shape == ShapeLast {
		counts = len(priors) - 1
	}
	block := inner.Read(wire, priors[counts])
	vanished := wire == nil || !f.spec.Always && inner.empty(block)
	if vanished && !inner.empty(priors[counts]) {
		return nil
	}
	read := make([]Values, len(priors))
	for i, prior := range priors {
		read[i] = prior.Clone()
	}
	read[counts] = block
	return read
}

// emptyOnWire is empty, leaving aside the defaults of what Rancher does not hold.
func (o Object) emptyOnWire(block Values) bool {
	held := maps.Clone(o)
	maps.DeleteFunc(held, func(_ string, f Field) bool { return f.spec.Local || f.spec.Hidden })
	return held.empty(block)
}

// readKeyed keeps the known keys in the user's order, and sorts the rest.
func (f Field) readKeyed(wire shared.Object, priors []Values) []Values {
	var read []Values
	rest := maps.Clone(wire)
	add := func(key string, prior Values) {
		if entry, present := rest[key]; present {
			block := f.spec.Fields.Read(shared.AsObject(entry), prior)
			block[f.spec.Key] = key
			read = append(read, block)
			delete(rest, key)
		}
	}
	distinct := f.effective(asList(priors))
	for _, prior := range distinct {
		add(prior.String(f.spec.Key), prior)
	}
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		add(key, nil)
	}
	return read
}

func (f Field) readList(wire []any, priors []Values) []Values {
	priors = f.effective(asList(priors))
	read := make([]Values, len(wire))
	for i, item := range wire {
		object := shared.AsObject(item)
		read[i] = f.spec.Fields.Read(object, f.counterpart(priors, f.keyOf(object), i))
	}
	return read
}

// keyOf returns a block that holds just the key of an element on the wire.
func (f Field) keyOf(wire shared.Object) Values {
	key := f.spec.Key
	if key == "" {
		return nil
	}
	return Values{key: wire.String(f.spec.Fields[key].WirePath(key))}
}

func asList(all []Values) []any {
	list := make([]any, len(all))
	for i, block := range all {
		list[i] = map[string]any(block)
	}
	return list
}

// Dropped returns the paths of the planned fields that Rancher's answer lacks
// and that an older Rancher does not have, each with the version that it needs.
func (o Object) Dropped(planned, read Values) map[string]string {
	dropped := map[string]string{}
	for name, f := range o {
		absent := shared.IsZero(read[name]) || f.spec.Absent != nil && f.equal(read[name], f.spec.Absent) && !f.equal(read[name], planned[name])
		if f.spec.Since != "" && !f.spec.Hidden && !shared.IsZero(planned[name]) && absent {
			dropped[name] = f.spec.Since
			continue
		}
		if f.spec.Kind != KindBlock {
			continue
		}
		for i, block := range blocks(planned[name]) {
			for path, version := range f.spec.Fields.Dropped(block, f.counterpart(blocks(read[name]), block, i)) {
				dropped[name+"."+path] = version
			}
		}
	}
	return dropped
}

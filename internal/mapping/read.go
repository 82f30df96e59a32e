package mapping

import (
	"maps"
	"slices"

	"terraform-provider-rancher2/shared/wire"
)

// Read maps Rancher's object to attribute values. A field that the object lacks is read as empty. The prior values
// supply what Rancher never returns, and the user's own spelling of a value that means the same.
func (o Object) Read(held wire.Object, prior Values) Values {
	values := make(Values, len(o))
	for name, f := range o {
		values[name] = f.read(f.wireValue(held, name), prior[name])
	}
	return values
}

func (f Field) wireValue(held wire.Object, name string) any {
	if f.Wire == Inline {
		return map[string]any(held)
	}
	return held.Get(f.WirePath(name))
}

func (f Field) read(held, prior any) any {
	if !Known(prior) {
		// Some planned values are stored as they are, such as a block that does not count. No state may hold an
		// unknown.
		prior = FillUnknown(prior, nil)
	}
	var value any
	switch {
	case f.Local && f.Metadata:
		keys := wire.AsObject(prior).Clone()
		maps.Copy(keys, wire.AsObject(held))
		value = f.coerce(keys, nil)
	case f.Metadata && !f.Computed:
		own := wire.AsObject(held).Clone()
		maps.DeleteFunc(own, func(key string, _ any) bool { return wire.AsObject(prior)[key] == nil })
		value = f.coerce(own, nil)
	case f.Local, f.Hidden && (f.Settable() || held == nil):
		value = prior
	case held == nil && f.Kind != KindBlock:
		value = f.Absent
	case held != nil && f.Form.FromWire != nil:
		value = f.coerce(f.Form.FromWire(held), prior)
	default:
		value = f.coerce(held, prior)
	}
	if value == nil && (f.Local || f.Hidden) {
		value = f.Default
	}
	if value == nil {
		value = f.zero()
	}
	if prior != nil && f.Kind != KindBlock && f.equal(value, prior) {
		value = prior
	}
	if f.Form.Stored != nil {
		return f.Form.Stored(wire.AsString(value))
	}
	return value
}

// coerce gives a wire value the field's type, whatever the server sent.
func (f Field) coerce(held, prior any) any {
	switch f.Kind {
	case KindInt:
		return wire.AsInt(held)
	case KindFloat:
		return asFloat(held)
	case KindBool:
		return wire.AsString(held) == "true"
	case KindList:
		list := []any{}
		for _, item := range wire.AsList(held) {
			list = append(list, f.element().coerce(item, nil))
		}
		if f.Set {
			return distinctSorted(list)
		}
		return list
	case KindMap:
		entries := map[string]any{}
		for key, item := range wire.AsObject(held) {
			entries[key] = f.element().coerce(item, nil)
		}
		return entries
	case KindBlock:
		return f.readBlocks(held, prior)
	default:
		return wire.AsString(held)
	}
}

func (f Field) readBlocks(held, prior any) []any {
	priors := blocks(prior)
	var read []Values
	switch f.Shape {
	case ShapeOne:
		read = f.readOne(wire.AsObject(held), priors)
	case ShapeKeyed:
		read = f.readKeyed(wire.AsObject(held), priors)
	default:
		read = f.readList(wire.AsList(held), priors)
	}
	return asList(read)
}

// readOne reads blocks that are one object on the wire. It keeps the user's blocks that do not count, and an empty
// block that stands for no block.
func (f Field) readOne(held wire.Object, priors []Values) []Values {
	inner := f.Fields
	if len(priors) == 0 {
		if block := inner.Read(held, nil); held != nil && (f.Always || f.EmptyCounts || !f.emptyOnWire(block)) {
			return []Values{block}
		}
		return nil
	}
	counts := f.countingIndex(len(priors))
	block := inner.Read(held, priors[counts])
	vanished := held == nil || !f.Always && !f.EmptyCounts && inner.empty(block)
	if vanished && (f.EmptyCounts || !inner.empty(priors[counts])) {
		return nil
	}
	read := make([]Values, len(priors))
	for i, prior := range priors {
		read[i] = prior.Clone()
	}
	read[counts] = block
	return read
}

// emptyOnWire reports whether a block that was read holds nothing that came from Rancher. The defaults of Local and
// Hidden fields do not count. Nor does a Clearable value in a plain optional block: the block would appear in the
// state, and the next plan would remove it, with that value, which somebody else set.
func (f Field) emptyOnWire(block Values) bool {
	held := maps.Clone(f.Fields)
	maps.DeleteFunc(held, func(_ string, inner Field) bool {
		return inner.Local || inner.Hidden || inner.Clearable && f.Optional && !f.Computed
	})
	return held.empty(block)
}

// readKeyed reads blocks that are a map on the wire. The blocks of the state keep their order, and new ones are sorted.
func (f Field) readKeyed(held wire.Object, priors []Values) []Values {
	var read []Values
	rest := maps.Clone(held)
	add := func(key string, prior Values) {
		if entry, present := rest[key]; present {
			block := f.Fields.Read(wire.AsObject(entry), prior)
			block[f.Key] = key
			read = append(read, block)
			delete(rest, key)
		}
	}
	distinct := f.effective(asList(priors))
	for _, prior := range distinct {
		add(prior.String(f.Key), prior)
	}
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		add(key, nil)
	}
	return read
}

func (f Field) readList(held []any, priors []Values) []Values {
	priors = f.effective(asList(priors))
	read := make([]Values, len(held))
	for i, item := range held {
		object := wire.AsObject(item)
		read[i] = f.Fields.Read(object, f.Counterpart(priors, f.keyOf(object), i))
	}
	return read
}

// keyOf returns a block that holds just the key of an element on the wire.
func (f Field) keyOf(held wire.Object) Values {
	key := f.Key
	if key == "" {
		return nil
	}
	return Values{key: held.String(f.Fields[key].WirePath(key))}
}

// Dropped returns, by path, the planned fields that an older Rancher does not have and that the values read from it
// lack.
func (o Object) Dropped(planned, read Values) Object {
	dropped := Object{}
	for name, f := range o {
		if f.Since != "" && !f.Hidden && f.wasDropped(planned[name], read[name]) {
			dropped[name] = f
			continue
		}
		if f.Kind != KindBlock {
			continue
		}
		for i, block := range blocks(planned[name]) {
			for path, inner := range f.Fields.Dropped(block, f.Counterpart(blocks(read[name]), block, i)) {
				dropped[name+"."+path] = inner
			}
		}
	}
	return dropped
}

// wasDropped reports whether a value was planned, and then read as if Rancher's object lacked the key.
func (f Field) wasDropped(planned, read any) bool {
	if wire.IsZero(planned) || planned == (removed{}) {
		return false
	}
	return wire.IsZero(read) || f.Absent != nil && f.equal(read, f.Absent) && !f.equal(read, planned)
}

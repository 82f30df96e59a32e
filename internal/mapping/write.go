package mapping

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

// Write applies to Rancher's object what differs between the prior and the planned values, and nothing else. A field
// that the schema does not know, or that the user did not change, stays as it is. For a create, prior is nil and the
// object is empty. Merges says whether the object's API merges an update, as shared.Store.Merges does.
func (o Object) Write(body wire.Object, prior, planned Values, merges bool) error {
	return writer{merges}.object(o, body, prior, planned)
}

type writer struct{ merges bool }

func (w writer) object(o Object, body wire.Object, prior, planned Values) error {
	for _, name := range o.Names() {
		f := o[name]
		if f.Local || !f.Settable() || f.Computed && planned[name] == nil {
			continue
		}
		if prior != nil && !o.Changed(name, prior, planned) && !f.mustResend(name, body, planned) {
			continue
		}
		if err := w.field(f, name, body, prior, planned[name]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// mustResend reports whether an unchanged field is written all the same, because Rancher's object lacks its value.
func (f Field) mustResend(name string, body wire.Object, planned Values) bool {
	path := f.WirePath(name)
	if f.holdsHidden(planned[name]) && !body.IsRecovered(path) {
		return true
	}
	// No refresh shows that Rancher has lost a write-only value, as it does when an authentication provider is off.
	return planned[name+writeOnlySuffix] != nil && !f.Hidden && f.Kind == KindString && wire.IsZero(body.Get(path))
}

// holdsHidden reports whether a value has a Hidden part, which writing Rancher's object back would lose.
func (f Field) holdsHidden(value any) bool {
	for _, block := range blocks(value) {
		for name, inner := range f.Fields {
			if inner.holdsHidden(block[name]) {
				return true
			}
		}
	}
	return f.Hidden && !wire.IsZero(value)
}

func (w writer) field(f Field, name string, body wire.Object, priors Values, value any) error {
	path, prior := f.WirePath(name), priors[name]
	if f.Kind == KindMap && priors != nil && !f.Metadata && !f.Hidden && f.Form.ToWire == nil {
		held := body.Object(path)
		// What a write-only map held is not known, so it is replaced whole.
		if prior != (Unknown{}) {
			value = map[string]any(wire.ChangedEntries(held, wire.AsObject(prior), wire.AsObject(value)))
		}
		prior = held
	}
	switch {
	case f.Metadata:
		body.ChangeKeys(path, priors.StringMap(name), Values{name: value}.StringMap(name))
		return nil
	case f.Kind == KindBlock:
		return w.blocks(f, path, body, prior, value)
	case f.clears(value):
		if !wire.IsZero(prior) {
			w.clear(f, path, body)
		}
		return nil
	}
	if f.Kind == KindList && !wire.IsZero(value) {
		value = f.canonical(value)
	} else {
		value = f.spelt(value)
	}
	if f.Form.ToWire != nil {
		var err error
		value, err = f.Form.ToWire(value)
		if err != nil {
			return err
		}
		value = w.changedKeys(f, body.Object(path), prior, value)
	}
	body.Set(path, value)
	return nil
}

// changedKeys writes a document that is an object on the wire key by key, as a map is written.
func (w writer) changedKeys(f Field, held wire.Object, prior, value any) any {
	text, known := prior.(string)
	if w.merges || !known || len(held) == 0 {
		return value
	}
	was, err := f.Form.ToWire(text)
	if err != nil {
		return value
	}
	return wire.ChangedEntries(held, wire.AsObject(was), wire.AsObject(value))
}

// clears reports whether a planned value empties the field. It does not for a zero that the user means: false and 0
// are sent, and so is an empty value that overrides a default.
func (f Field) clears(value any) bool {
	switch {
	case value == nil:
		return true
	case !wire.IsZero(value):
		return false
	case f.OmitEmpty, f.ClearsToNull:
		return true
	}
	scalar := f.Kind == KindBool || f.Kind == KindInt || f.Kind == KindFloat
	return !scalar && wire.IsZero(f.Default) && wire.IsZero(f.ServerDefault)
}

func (w writer) clear(f Field, path string, body wire.Object) {
	switch {
	case !w.merges:
		body.Delete(path)
	case f.OmitEmpty:
	case f.ServerDefault != nil && f.Form.ToWire == nil:
		body.Set(path, f.ServerDefault)
	case f.ClearsToNull, f.Form.ToWire != nil && f.Kind != KindString:
		body.Set(path, nil)
	case f.Kind == KindBlock && f.Shape == ShapeKeyed:
		body.Set(path, map[string]any{})
	case f.Kind == KindBlock && f.Shape != ShapeList:
		body.Set(path, nil)
	default:
		body.Set(path, f.zero())
	}
}

// spelt gives the values of OneOf the letter case that Rancher wants.
func (f Field) spelt(value any) any {
	if list, ok := value.([]any); ok {
		spelt := make([]any, len(list))
		for i, item := range list {
			spelt[i] = f.spelt(item)
		}
		return spelt
	}
	for _, allowed := range f.OneOf {
		if strings.EqualFold(allowed, wire.AsString(value)) {
			return allowed
		}
	}
	return value
}

func (w writer) blocks(f Field, path string, body wire.Object, prior, value any) error {
	had, want := f.effective(prior), f.effective(value)
	if len(want) == 0 {
		switch {
		case len(had) == 0:
			return nil
		case !f.Shared:
			w.clear(f, path, body)
			return nil
		}
		// A block of zeros sets its computed fields to zero. With no block at all, they are left to Rancher.
		want = append(blocks(value), Values{})[:1]
	}
	switch f.Shape {
	case ShapeList:
		list, err := w.list(f, body.Objects(path), had, want)
		body.Set(path, list)
		return err
	case ShapeKeyed:
		entries, err := w.keyed(f, body.Object(path), had, want)
		body.Set(path, entries)
		return err
	default:
		if f.Wire == Inline {
			return w.object(f.Fields, body, f.Counterpart(had, nil, 0), want[0])
		}
		object, err := w.element(f, body.Object(path), f.Counterpart(had, nil, 0), want[0])
		body.Set(path, object)
		return err
	}
}

// element writes one block over Rancher's object for it, which may be nil.
func (w writer) element(f Field, current wire.Object, prior, block Values) (wire.Object, error) {
	if current == nil {
		prior = nil
	}
	object := current.Clone()
	return object, w.object(f.Fields, object, prior, block)
}

func (w writer) keyed(f Field, current wire.Object, had, want []Values) (wire.Object, error) {
	key, entries := f.Key, current.Clone()
	for _, block := range had {
		delete(entries, block.String(key))
	}
	values := f
	values.Fields = f.Fields.Without(key)
	for i, block := range want {
		name := block.String(key)
		prior := f.Counterpart(had, block, i)
		if current != nil && current[name] == nil && prior != nil && f.Fields.same(prior, block) {
			// Somebody has removed this entry since the plan, and the plan does not show it coming back.
			continue
		}
		object, err := w.element(values, wire.AsObject(current[name]), f.Counterpart(had, block, i), block)
		if err != nil {
			return nil, err
		}
		entries[name] = map[string]any(object)
	}
	return entries, nil
}

// list writes each block over the element of Rancher's list that it is paired with. An element's undeclared fields
// then stay with it when blocks are inserted or moved.
func (w writer) list(f Field, current []wire.Object, had, want []Values) ([]wire.Object, error) {
	theirs := make([]Values, len(current))
	for j, object := range current {
		theirs[j] = f.Fields.Read(object, nil)
	}
	sources := f.pair(theirs, want)
	var list []wire.Object
	for i, block := range want {
		var source wire.Object
		var prior Values
		if j := sources[i]; j >= 0 {
			source, prior = current[j], theirs[j]
			if own := f.Counterpart(had, block, i); own != nil && f.Key != "" {
				prior = own
			}
		}
		object, err := w.element(f, source, prior, block)
		if err != nil {
			return nil, err
		}
		list = append(list, object)
	}
	// A named element that Rancher gained after the plan was made is not ours to remove.
	for j, block := range theirs {
		if f.Key != "" && !slices.Contains(sources, j) && f.Counterpart(had, block, j) == nil {
			list = append(list, current[j])
		}
	}
	return list, nil
}

// pair returns, for each wanted block, the index of Rancher's element for it, or -1. It pairs by key if there is one.
// Otherwise it takes an equal element, or else the element in the same position.
func (f Field) pair(theirs, want []Values) []int {
	sources := slices.Repeat([]int{-1}, len(want))
	taken := make([]bool, len(theirs))
	claim := func(fits func(i, j int) bool) {
		for i := range want {
			for j := 0; j < len(theirs) && sources[i] < 0; j++ {
				if !taken[j] && fits(i, j) {
					sources[i], taken[j] = j, true
				}
			}
		}
	}
	if f.Key != "" {
		claim(func(i, j int) bool { return f.sameKey(theirs[j], want[i]) })
		return sources
	}
	claim(func(i, j int) bool { return f.Fields.same(theirs[j], want[i]) })
	claim(func(i, j int) bool { return i == j })
	return sources
}

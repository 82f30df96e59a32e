package mapping

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/check"
)

// Object is the attributes of a resource or of a block, by name.
type Object map[string]Field

// Kind is the type of an attribute.
type Kind int

// The kinds of attribute. A list or a map holds values of the kind Field.Elem.
const (
	KindString Kind = iota
	KindInt
	KindFloat
	KindBool
	KindList
	KindMap
	KindBlock
)

// Shape is how blocks stand on the wire.
type Shape int

// The shapes of a block.
const (
	// ShapeList is a list of objects.
	ShapeList Shape = iota
	// ShapeOne is one object.
	ShapeOne
	// ShapeKeyed is an object of objects, under the values of Field.Key.
	ShapeKeyed
)

// Inline is the wire path of a block whose fields stand directly in its parent.
const Inline = "."

// Field describes one attribute or block. Each half fills it in from its own kind of declaration.
type Field struct {
	Kind Kind
	// Elem is the kind of the elements of a list or a map: a string, a number or a boolean.
	Elem Kind
	// Set makes a list or a repeated block a set in the schema, so order does not count. A set of blocks needs a Key.
	Set                     bool
	Description, Deprecated string

	// A field that is Optional and Computed keeps what Rancher has when the configuration omits it.
	// A field that is only Computed is never sent.
	Required, Optional, Computed bool
	ForceNew, Sensitive          bool
	// Default is the value when the configuration omits the field.
	Default any
	// ServerDefault is what Rancher stores when it is sent nothing. An omitted field that has this value is no change.
	ServerDefault any
	// Clearable is for a computed field that has an effect while it is set. If the last apply set the field, omitting
	// it empties it, or puts back its ServerDefault. A value that anybody else set is kept, as the incumbent keeps it.
	Clearable bool
	// Volatile is for a computed field that any update changes. It is then planned as unknown.
	Volatile bool
	// HasPlanModifier says that a plan modifier of the framework's own may choose the value. A value that the
	// modifier plans is sent, although the configuration omits it.
	HasPlanModifier bool

	// Rules check a string, or each string of a list or a map. An empty string always passes.
	Rules []check.Rule
	// OneOf allows these values in any letter case, and sends them as they are spelt here.
	OneOf []string
	// Range bounds a whole number. An upper bound of math.MaxInt32 is none.
	Range *[2]int
	// ConflictsWith and AtLeastOneOf hold dotted paths, such as "a.0.b". Each half has its library enforce them.
	ConflictsWith, AtLeastOneOf []string

	// Form says which spellings of a string mean the same, and how it is sent.
	Form Form
	// Sorted is for a list whose order does not count. It is sent sorted.
	Sorted bool
	// KeepWhen plans no change to the field when this test passes. The test gets the values of the enclosing object.
	KeepWhen func(prior, planned Values) bool
	// CreateOnly is for a field that Rancher ignores in an update. No apply could make the change, so none is planned.
	CreateOnly bool

	// Wire is the dotted path in the parent's object, where that is not the camelCase of the name.
	Wire string
	// Local keeps the field in the state alone. Neither the field nor anything in it is sent or read.
	Local bool
	// Hidden is for a field that Rancher takes and never returns: the state keeps it, and every write carries it.
	// On a field that cannot be set, it means that only Rancher's reply to a create has the value.
	Hidden bool
	// OmitEmpty is for a field whose zero Rancher refuses. The zero is never sent, so a v3 field cannot be cleared.
	OmitEmpty bool
	// ClearsToNull clears a v3 field with null, where Rancher refuses or keeps its zero.
	ClearsToNull bool
	// Absent is the field's value when Rancher's object lacks the key. Without it, that value is the zero.
	Absent any
	// Since is the first Rancher version that has the field, such as "2.14". An older Rancher drops the field.
	Since string
	// Strict makes a plan fail on a Rancher that is older than Since. The option Needs sets both. Without Strict the
	// user gets a warning, because the incumbent applies such a configuration.
	Strict bool
	// Metadata marks `labels` and `annotations`. Only the keys that an apply set are ever removed. If the field is
	// Computed the state holds everybody's keys, and otherwise only the user's.
	Metadata bool

	// WriteOnly marks an `x_wo`, which no plan or state holds. Declare one with the type WriteOnly.
	WriteOnly bool
	// VersionOptional is the member of that name in the type WriteOnly.
	VersionOptional bool
	// OftenSecret gives a write-only form to a string that is not Sensitive, and that plans therefore show.
	OftenSecret bool
	// InPlaceOf is the path of the field that this write-only field stands for.
	InPlaceOf string
	// RequiredUnlessWriteOnly makes an optional field required unless its write-only form is set.
	RequiredUnlessWriteOnly bool

	// Fields are those of a block. A block whose values are all zero counts as no block.
	Fields Object
	Shape  Shape
	// Key names the field by which blocks are paired with Rancher's. Without a key they are paired by content, and
	// then by position.
	Key string
	// Single allows one block at most.
	Single bool
	// AsObject says that Terraform holds a Single block as an object, or null, and not as a list.
	// This package still sees a list: the framework half converts.
	AsObject bool
	// LastCounts decides between blocks where Rancher has room for one: the last block counts, with a warning.
	// Without it the first block of a ShapeOne counts, and two blocks with the same Key are an error.
	LastCounts bool
	// Shared is for a block whose object also holds fields that the schema does not know. Removing the block then
	// clears only the block's own fields.
	Shared bool
	// Always reads a block whenever Rancher has its object, even if all its values are zero.
	Always bool
	// EmptyCounts is for a block that means something even with no values, such as a selector that selects everything.
	EmptyCounts bool
}

// Keys declares the `labels` or the `annotations` of a type that the incumbent has. The title is "Labels" or
// "Annotations".
func Keys(title string) Field {
	return Field{
		Kind: KindMap, Optional: true, Computed: true, Metadata: true,
		Description: title +
			" of the object. The state also holds those that Rancher or anyone else adds, which are never a change.",
	}
}

// Settable reports whether a configuration can hold the field.
func (f Field) Settable() bool { return f.Required || f.Optional }

// WirePath is the field's dotted path in its parent's object on the wire. The name is the attribute's.
func (f Field) WirePath(name string) string {
	if f.Wire != "" {
		return f.Wire
	}
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// Names returns the names of the fields, sorted.
func (o Object) Names() []string { return slices.Sorted(maps.Keys(o)) }

// Without returns the object less some fields.
func (o Object) Without(names ...string) Object {
	o = maps.Clone(o)
	for _, name := range names {
		delete(o, name)
	}
	return o
}

// Results returns the object as a data source gives it: every field computed only.
func (o Object) Results() Object {
	out := make(Object, len(o))
	for name, f := range o {
		if o.ofWriteOnly(name) {
			continue
		}
		f.Required, f.Optional, f.Computed, f.Default = false, false, true, nil
		if f.Kind == KindBlock {
			f.Fields = f.Fields.Results()
		}
		out[name] = f.ForLookup()
	}
	return out
}

// ForLookup returns the field without what only a resource can have.
func (f Field) ForLookup() Field {
	f.ForceNew, f.Volatile, f.CreateOnly, f.Clearable, f.RequiredUnlessWriteOnly = false, false, false, false, false
	f.KeepWhen, f.ConflictsWith, f.AtLeastOneOf = nil, nil, nil
	return f
}

// element is the field that stands for one element of a list or a map.
func (f Field) element() Field { return Field{Kind: f.Elem, Form: f.Form} }

// zero is the field's value when there is none.
func (f Field) zero() any {
	switch f.Kind {
	case KindInt:
		return 0
	case KindFloat:
		return 0.0
	case KindBool:
		return false
	case KindList, KindBlock:
		return []any{}
	case KindMap:
		return map[string]any{}
	default:
		return ""
	}
}

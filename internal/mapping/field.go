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

// Field is all that is known of one attribute or block. Each half fills it in from its own kind of declaration.
type Field struct {
	Kind Kind
	// Elem is the kind of the elements of a list or a map: a string, a number or a boolean.
	Elem Kind
	// Set makes a list or a repeated block a set in the schema, so order does not count. A set of blocks needs a Key.
	Set                     bool
	Description, Deprecated string

	// Optional with Computed keeps what Rancher has when it is omitted. Computed alone is never sent.
	Required, Optional, Computed bool
	ForceNew, Sensitive          bool
	// Default is the value when the user says nothing.
	Default any
	// ServerDefault is what Rancher stores when it is sent nothing. An omitted field that reads as this is no change.
	ServerDefault any
	// Clearable is for a computed field that has an effect while it is set. Taking it out of the configuration
	// empties it, or puts back its ServerDefault, if the last apply set it. Otherwise it is kept, as by the incumbent.
	Clearable bool
	// Volatile is for a computed field that any update changes. It is then planned as unknown.
	Volatile bool
	// HasPlanModifier says that a plan modifier of the framework's own may choose the value. A value that the
	// modifier plans is sent, although the configuration omits it.
	HasPlanModifier bool

	// Rules check a string, or each string of a list or a map. An empty one always passes.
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
	// KeepWhen plans no change when its test, which sees the enclosing object, passes.
	KeepWhen func(prior, planned Values) bool
	// CreateOnly is for what Rancher ignores in an update. A change is never planned, since no apply could end it.
	CreateOnly bool

	// Wire is the dotted path in the parent's object, where that is not the camelCase of the name.
	Wire string
	// Local keeps the field in the state alone: it is neither sent nor read, nor is anything in it.
	Local bool
	// Hidden is for what Rancher takes and never returns: the state keeps it, and every write carries it.
	// One that cannot be set is what only the answer to a create holds.
	Hidden bool
	// OmitEmpty never sends a zero, which Rancher refuses, so a v3 field cannot be cleared.
	OmitEmpty bool
	// ClearsToNull clears a v3 field with null, where Rancher refuses or keeps its zero.
	ClearsToNull bool
	// Absent is what the field reads as when Rancher has no such key, if not its zero.
	Absent any
	// Since is the first Rancher with the field, such as "2.14". An older one drops it.
	Since string
	// Strict makes an older Rancher fail the plan. Otherwise it is a warning, since the incumbent applies such a configuration.
	Strict bool
	// Metadata marks `labels` and `annotations`, of which only the keys that an apply set are ever removed.
	// Where they are Computed the state holds everybody's keys, and otherwise only the user's.
	Metadata bool

	// WriteOnly marks an `x_wo`, which no plan or state holds. Declare one with the type WriteOnly.
	WriteOnly bool
	// VersionOptional is the member of that name in the type WriteOnly.
	VersionOptional bool
	// OftenSecret gives a write-only form to a string that is not sensitive, so that a plan shows it.
	OftenSecret bool
	// InPlaceOf is the path of the field that a write-only one stands for: see "Write-only forms" in the package's comment.
	InPlaceOf string
	// RequiredUnlessWriteOnly is for an optional field that is required unless its write-only form is set.
	RequiredUnlessWriteOnly bool

	// Fields are those of a block. A block whose values are all zero counts as no block.
	Fields Object
	Shape  Shape
	// Key is the field by which blocks are told apart. Without it they are paired by content, and then by position.
	Key string
	// Single allows one block at most.
	Single bool
	// AsObject says that Terraform holds a Single block as an object, or null, and not as a list.
	// This package still sees a list: the framework half converts.
	AsObject bool
	// LastCounts settles, with a warning, blocks that Rancher has no room for. Otherwise the first
	// of ShapeOne counts, and two with one Key are an error.
	LastCounts bool
	// Shared is for a block whose object also holds what the schema does not know: removing it clears only its own fields.
	Shared bool
	// Always reads a block whenever Rancher has its object, even if all its values are zero.
	Always bool
	// EmptyCounts is for a block that means something even with no values, as a selector that selects everything.
	EmptyCounts bool
}

// Keys is the `labels` or the `annotations` of a type that the incumbent has. Its title is "Labels" or "Annotations".
func Keys(title string) Field {
	return Field{
		Kind: KindMap, Optional: true, Computed: true, Metadata: true,
		Description: title + " of the object. The state also holds those that Rancher or anyone else adds, which are never a change.",
	}
}

// Settable reports whether a configuration can hold the field.
func (f Field) Settable() bool { return f.Required || f.Optional }

// WirePath is where the field with this name stands in its parent on the wire.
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

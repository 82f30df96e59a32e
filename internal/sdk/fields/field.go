// Package fields declares an SDKv2 attribute once: its type, flags, default,
// description and place on the wire. The schema, the request, the state and
// the comparison of a plan with the state all follow from that declaration.
package fields

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

// Values are attribute values by name: string, int, float64, bool, []any and
// map[string]any. A block is a list of maps. Nil is "the user said nothing".
type Values = shared.Object

// Object is the attributes of a resource or of a block, by name.
type Object map[string]Field

// Kind is the type of an attribute.
type Kind int

// The kinds of attribute. Lists and maps hold strings.
const (
	KindString Kind = iota
	KindInt
	KindFloat
	KindBool
	KindList
	KindMap
	KindBlock
)

// Shape is how a block stands on the wire.
type Shape int

// The shapes of a block.
const (
	// ShapeList is a list of objects.
	ShapeList Shape = iota
	// ShapeFirst is one object, from the first block.
	ShapeFirst
	// ShapeLast is one object, from the last block.
	ShapeLast
	// ShapeKeyed is an object of objects, under the values of Spec.Key.
	ShapeKeyed
)

// Codec converts a value whose form on the wire is not its form in Terraform.
// ToWire is not called for a cleared value, nor FromWire for an absent one.
type Codec struct {
	ToWire   func(value any) (any, error)
	FromWire func(wire any) any
}

// Spec is all that a Field declares. The methods of Field explain each part.
type Spec struct {
	Kind        Kind
	Description string
	Deprecated  string

	Required, Optional, Computed, ForceNew, Sensitive bool
	Default, ServerDefault, Absent                    any
	MinItems, MaxItems                                int
	ForceNewWhile                                     string

	Rules                       []check.Rule
	OneOf                       []string
	Range                       *[2]int
	ConflictsWith, AtLeastOneOf []string

	Wire                                   string
	Local, Hidden, OmitEmpty, ClearsToNull bool
	Clearable                              bool
	Volatile, Metadata, CreateOnly         bool
	Since                                  string
	Codec                                  *Codec

	// WriteOnlyFor is the original of a write-only twin, and VersionOf the twin of a version.
	WriteOnlyFor, VersionOf              string
	NeededToCreate, NeedsVersion, Beside bool

	Equal             func(a, b string) bool
	Normalise, Tidy   func(string) string
	KeepWhen          func(prior, planned Values) bool
	Unordered, Sorted bool

	Fields                            Object
	Shape                             Shape
	Key                               string
	Set, Inline, Shared, Once, Always bool
}

// Field is one attribute or block. Its methods return a changed copy. A new
// field is optional, and its wire name is the camelCase of its own.
type Field struct{ spec Spec }

// Spec returns what the field declares.
func (f Field) Spec() Spec { return f.spec }

func newField(kind Kind, description string) Field {
	return Field{Spec{Kind: kind, Description: description, Optional: true}}
}

// String declares a string.
func String(description string) Field { return newField(KindString, description) }

// Int declares a whole number.
func Int(description string) Field { return newField(KindInt, description) }

// Float declares a number.
func Float(description string) Field { return newField(KindFloat, description) }

// Bool declares a boolean.
func Bool(description string) Field { return newField(KindBool, description) }

// List declares a list of strings.
func List(description string) Field { return newField(KindList, description) }

// Map declares a map of strings.
func Map(description string) Field { return newField(KindMap, description) }

// Blocks declares a repeated block, which is a list of objects on the wire.
// A block whose values are all zero counts as no block.
func Blocks(description string, fields Object) Field {
	f := newField(KindBlock, description)
	f.spec.Fields = fields
	return f
}

// Block declares a block that may appear once, and is one object on the wire.
func Block(description string, fields Object) Field {
	return Blocks(description, fields).First().MaxItems(1)
}

// WithMetadata adds the `labels` and `annotations` of a v3 object.
func WithMetadata(o Object) Object { return withMetadata(o, "") }

// WithKubernetesMetadata adds the `labels` and `annotations` of a v1 object.
func WithKubernetesMetadata(o Object) Object { return withMetadata(o, "metadata.") }

func withMetadata(o Object, prefix string) Object {
	o = maps.Clone(o)
	for name, title := range map[string]string{"labels": "Labels", "annotations": "Annotations"} {
		f := Map(title + " of the object. The state also holds those that Rancher or anyone else adds, which are never a change.").Computed().Wire(prefix + name)
		f.spec.Metadata = true
		o[name] = f
	}
	return o
}

// With returns the object with more fields, which replace those of the same name.
func (o Object) With(more Object) Object {
	o = maps.Clone(o)
	maps.Copy(o, more)
	return o
}

// Without returns the object less some fields.
func (o Object) Without(names ...string) Object {
	o = maps.Clone(o)
	for _, name := range names {
		delete(o, name)
	}
	return o
}

// Names returns the names of the fields, sorted.
func (o Object) Names() []string { return slices.Sorted(maps.Keys(o)) }

// WirePath is where the field with this name stands in its parent on the wire.
func (f Field) WirePath(name string) string {
	if f.spec.Wire != "" {
		return f.spec.Wire
	}
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// Under moves every field below a wire path, such as "spec".
func (o Object) Under(path string) Object {
	moved := Object{}
	for name, f := range o {
		moved[name] = f.Wire(path + "." + f.WirePath(name))
	}
	return moved
}

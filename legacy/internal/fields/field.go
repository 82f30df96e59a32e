// Package fields declares an SDKv2 attribute in one line: a constructor for its type, and a method for each option.
// mapping.Field explains every option. The framework half has the same options under the same names.
//
//	"user_id": fields.String("User who gets the role.").Computed().ForceNew().Check(check.ID),
package fields

import (
	"maps"
	"slices"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
)

// Object is the attributes of a resource or of a block, by name.
type Object map[string]Field

// Field is one attribute or block. Its methods return a changed copy. A new field is optional, and its wire name is the
// camelCase of its own name. For a member of mapping.Field that has no method here, set Spec.
type Field struct{ Spec mapping.Field }

func newField(kind mapping.Kind, description string) Field {
	return Field{mapping.Field{Kind: kind, Description: description, Optional: true}}
}

// String declares a string.
func String(description string) Field { return newField(mapping.KindString, description) }

// Int declares a whole number.
func Int(description string) Field { return newField(mapping.KindInt, description) }

// Float declares a number.
func Float(description string) Field { return newField(mapping.KindFloat, description) }

// Bool declares a boolean.
func Bool(description string) Field { return newField(mapping.KindBool, description) }

// List declares a list of strings.
func List(description string) Field { return newField(mapping.KindList, description) }

// Map declares a map of strings.
func Map(description string) Field { return newField(mapping.KindMap, description) }

// YAML declares a string that holds a YAML or JSON mapping, which is an object on the wire.
func YAML(description string) Field {
	return String(description).As(mapping.YAMLObject()).Check(check.YAML).ClearsToNull()
}

// Blocks declares a repeated block, which is a list of objects on the wire.
func Blocks(description string, fields Object) Field {
	f := newField(mapping.KindBlock, description)
	f.Spec.Fields = fields.Mapping()
	return f
}

// Block declares a block that may appear once, and is one object on the wire.
func Block(description string, fields Object) Field {
	f := Blocks(description, fields).One()
	f.Spec.Single = true
	return f
}

// Mapping converts the object to the type that package mapping takes.
func (o Object) Mapping() mapping.Object {
	out := make(mapping.Object, len(o))
	for name, f := range o {
		out[name] = f.Spec
	}
	return out
}

// WithMetadata adds the `labels` and `annotations` of a v3 object.
func WithMetadata(o Object) Object { return o.With(metadata()) }

// WithKubernetesMetadata adds the `labels` and `annotations` of a v1 object.
func WithKubernetesMetadata(o Object) Object { return o.With(metadata().Under("metadata")) }

func metadata() Object {
	return Object{"labels": {mapping.Keys("Labels")}, "annotations": {mapping.Keys("Annotations")}}
}

// WithWriteOnly adds write-only forms. A Sensitive or OftenSecret argument gets the usual form by itself, so this
// is for an unusual one, and for an argument in a computed block, where Terraform allows none.
func (o Object) WithWriteOnly(forms ...mapping.WriteOnly) Object {
	o = maps.Clone(o)
	for _, form := range forms {
		for name, f := range form.Fields() {
			o[name] = Field{f}
		}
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

// Under moves every field below a wire path, such as "spec".
func (o Object) Under(path string) Object {
	moved := Object{}
	for name, f := range o {
		moved[name] = f.Wire(path + "." + f.Spec.WirePath(name))
	}
	return moved
}

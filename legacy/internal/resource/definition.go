// Package resource turns declarations into SDKv2 resources and data sources.
package resource

import (
	"slices"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
)

// Area is the types of one package of the SDK half.
type Area struct {
	Resources   []Definition
	DataSources []Lookup
}

// Definition declares a resource. Its members are those of lifecycle.Type.
type Definition struct {
	Name, Description, Deprecated string
	Timeouts                      lifecycle.Timeouts
	Fields                        fields.Object
	lifecycle.Behaviour

	SchemaVersion  int
	Upgraders      map[int]func(state mapping.Values) error
	NeedsTolerance string
}

// Lookup declares a data source, as a view of a resource: every attribute is a result unless it is named here.
type Lookup struct {
	// Of gives the name, the fields and the behaviour. A data source with no resource gets a Definition of its own.
	Of          Definition
	Description string
	// Required and Optional name the arguments, which filter the store's list unless the behaviour has a Lookup.
	// An optional argument keeps its default. One with no default is also a result.
	Required, Optional []string
	// Omit names the resource's fields that the data source lacks.
	Omit []string
	// Fields are added last, and replace those of the same name.
	Fields fields.Object
}

// In returns the area's types, in their order, marked with the area's name.
func (a Area) In(name string) (all lifecycle.Types) {
	for _, def := range a.Resources {
		all.Resources = append(all.Resources, lifecycle.Type{
			Name: def.Name, Area: name, Description: def.Description, Deprecated: def.Deprecated,
			Timeouts: def.Timeouts, Fields: def.Fields.Mapping().WithWriteOnlyForms(), Behaviour: def.Behaviour,
			SchemaVersion: def.SchemaVersion, Upgraders: def.Upgraders, NeedsTolerance: def.NeedsTolerance,
		})
	}
	for _, l := range a.DataSources {
		t := lifecycle.Type{
			Name:        l.Of.Name,
			Area:        name,
			Description: l.Description,
			Deprecated:  l.Of.Deprecated,
			Fields:      l.fields(),
			Behaviour:   l.Of.Behaviour,
		}
		// The resource's rules are for the resource's arguments.
		t.Validate = nil
		if t.Lookup == nil {
			t.FindBy = slices.Concat(l.Required, l.Optional)
		}
		all.DataSources = append(all.DataSources, t)
	}
	return all
}

func (l Lookup) fields() mapping.Object {
	all := l.Of.Fields.Without(l.Omit...).Mapping().Results()
	for _, name := range l.Required {
		all[name] = l.Of.Fields[name].Required().Default(nil).Spec
	}
	for _, name := range l.Optional {
		f := l.Of.Fields[name].Optional()
		if f.Spec.Default == nil {
			f = f.Computed().Describe(f.Spec.Description + " When omitted, it does not narrow the search.")
		}
		all[name] = f.Spec
	}
	for _, name := range slices.Concat(l.Required, l.Optional) {
		all[name] = all[name].ForLookup()
	}
	for name, f := range l.Fields {
		all[name] = f.Spec.ForLookup()
	}
	return all
}

package resource

import (
	"context"
	"net/url"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// Lookup declares a data source, as a view of a resource: every attribute is a
// result unless it is named here.
type Lookup struct {
	// Of gives the name, the fields, the store, View and Decode. A data source
	// that has no resource makes a Definition of its own.
	Of          Definition
	Description string
	// Required and Optional are the arguments. An optional one keeps its
	// default if it has one, and is otherwise also a result.
	Required, Optional []string
	// Omit names the resource's fields that the data source lacks.
	Omit []string
	// Fields are added last, and replace those of the same name.
	Fields fields.Object
	// Find returns the object. Without it, the arguments that are set filter
	// the store's list, and exactly one object must match.
	Find func(ctx context.Context, call *Call) (shared.Object, error)
	// Read replaces the whole operation.
	Read Step
}

// finder is a store that can be searched, as any that embeds shared.Collection can.
type finder interface {
	Find(ctx context.Context, filter url.Values) (shared.Object, error)
}

// AllFields returns the data source's attributes.
func (l Lookup) AllFields() fields.Object {
	all := l.Of.Fields.Without(l.Omit...).Results()
	for _, name := range l.Required {
		all[name] = l.Of.Fields[name].Argument().Required().Default(nil)
	}
	for _, name := range l.Optional {
		if all[name] = l.Of.Fields[name].Argument().Optional(); all[name].Spec().Default == nil {
			all[name] = all[name].Computed().Describe(all[name].Spec().Description + " When omitted, it does not narrow the search.")
		}
	}
	l.Of.Fields = all.With(l.Fields)
	return l.Of.trimmedFields()
}

func (l Lookup) resource() *schema.Resource {
	def := l.Of
	return &schema.Resource{
		Description: l.Description, DeprecationMessage: def.Deprecated,
		SchemaFunc:         sync.OnceValue(func() map[string]*schema.Schema { return withID(def.served()) }),
		ReadWithoutTimeout: def.operation(OpLookup, l.Read, l.read),
	}
}

func (l Lookup) read(call *Call, ctx context.Context) error { //nolint:revive // The order of a method expression.
	find := l.Find
	if find == nil {
		find = l.findByArguments
	}
	object, err := find(ctx, call)
	if err != nil {
		return err
	}
	return call.SaveObject(ctx, call.Store().ID(object), object)
}

func (l Lookup) findByArguments(ctx context.Context, call *Call) (shared.Object, error) {
	filter := url.Values{}
	for _, name := range slices.Concat(l.Required, l.Optional) {
		f, body := l.Of.Fields[name], shared.Object{}
		// Through the mapper, so that a filter is spelt as Rancher spells the value.
		if err := (fields.Object{name: f.Optional()}).Write(body, nil, call.Values, true); err != nil {
			return nil, err
		}
		if value := body.String(f.WirePath(name)); value != "" || slices.Contains(l.Required, name) && !f.Spec().Local {
			filter.Set(f.WirePath(name), value)
		}
	}
	return call.Find(ctx, filter)
}

// Find returns the one object of the store that matches the filter.
func (c *Call) Find(ctx context.Context, filter url.Values) (shared.Object, error) {
	return c.Store().(finder).Find(ctx, filter) //nolint:forcetypeassert // A wrong declaration, which any test of it meets.
}

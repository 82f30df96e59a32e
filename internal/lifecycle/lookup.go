package lifecycle

import (
	"context"
	"fmt"
	"net/url"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
)

// Finding returns a Lookup that stores the object that find returns.
func Finding(find func(ctx context.Context, call *Call) (wire.Object, error)) Step {
	return func(ctx context.Context, call *Call) error {
		object, err := find(ctx, call)
		if err != nil {
			return err
		}
		return call.SaveObject(ctx, call.Store().ID(object), object)
	}
}

// findByArguments filters the store's list by the arguments in FindBy that are set. Exactly one object must match.
func (t Type) findByArguments(ctx context.Context, call *Call) error {
	filter := url.Values{}
	for _, name := range t.FindBy {
		f, body := t.Fields[name], wire.Object{}
		// The mapper writes the value, so that the filter spells it as Rancher does.
		if err := (mapping.Object{name: f}).Write(body, nil, call.Values, true); err != nil {
			return err
		}
		if value := body.String(f.WirePath(name)); value != "" || f.Required && !f.Local {
			filter.Set(f.WirePath(name), value)
		}
	}
	return Finding(func(ctx context.Context, call *Call) (wire.Object, error) {
		return call.Find(ctx, filter)
	})(ctx, call)
}

// finder is a store that can be searched, as any that embeds shared.Collection can.
type finder interface {
	Find(ctx context.Context, filter url.Values) (wire.Object, error)
}

// Find returns the one object of the store that matches the filter.
func (c *Call) Find(ctx context.Context, filter url.Values) (wire.Object, error) {
	store, canFind := c.Store().(finder)
	if !canFind {
		return nil, fmt.Errorf("the store of %s cannot be searched. This is a bug in the provider: report it",
			c.of.Name)
	}
	return store.Find(ctx, filter)
}

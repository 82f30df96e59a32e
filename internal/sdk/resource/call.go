package resource

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// Op is what Terraform asked for.
type Op string

// The operations, as error messages name them.
const (
	OpCreate Op = "create"
	OpRead   Op = "read"
	OpUpdate Op = "update"
	OpDelete Op = "delete"
	OpLookup Op = "look up"
)

// Call is one operation on one resource or data source.
type Call struct {
	Op      Op
	Clients *shared.Clients
	// Prior is the state before the call; nil in a create.
	Prior fields.Values
	// Planned is what a create or an update asks for, with nil for whatever the user left to Rancher.
	Planned fields.Values
	// Config is the configuration of a create or an update.
	Config fields.Values
	// Values is the best that is known: Planned over Prior, or a data source's arguments.
	Values fields.Values
	// Notes are kept in the private state from call to call, for Definition.Unchanged. They can be lost.
	Notes fields.Values

	def   *Definition
	data  *schema.ResourceData
	saved bool
	// written is Values as the user spelt them, which is how the state holds them.
	written fields.Values
}

// ID is the state's id, which is empty before a create.
func (c *Call) ID() string { return c.data.Id() }

// Changed reports whether an update changes a top-level attribute or block.
func (c *Call) Changed(name string) bool { return c.def.Fields.Changed(name, c.Prior, c.Planned) }

// Store is where the object lives.
func (c *Call) Store() shared.Store { return c.def.Store(c.Clients, c.Values) }

// CreateObject is the plain create. An object that was made and did not become ready is stored, tainted.
func (c *Call) CreateObject(ctx context.Context) error {
	store, body := c.Store(), shared.Object{}
	if err := c.Write(ctx, body); err != nil {
		return err
	}
	object, err := store.Create(ctx, body)
	if object == nil {
		return err
	}
	return errors.Join(err, c.SaveObject(ctx, store.ID(object), object))
}

// ReadObject is the plain read.
func (c *Call) ReadObject(ctx context.Context) error {
	object, err := c.Store().Get(ctx, c.ID())
	if err != nil {
		return err
	}
	return c.SaveObject(ctx, c.ID(), object)
}

// UpdateObject is the plain update.
func (c *Call) UpdateObject(ctx context.Context) error {
	object, err := c.Store().Update(ctx, c.ID(), func(current shared.Object) error { return c.Write(ctx, current) })
	if object == nil {
		return err
	}
	return errors.Join(err, c.SaveObject(ctx, c.ID(), object))
}

// DeleteObject is the plain delete.
func (c *Call) DeleteObject(ctx context.Context) error { return c.Store().Delete(ctx, c.ID()) }

// Write applies the planned changes to Rancher's object, through the mapper and Encode.
func (c *Call) Write(ctx context.Context, object shared.Object) error {
	merges := c.def.Store == nil || c.Store().Merges()
	if err := c.def.Fields.Write(object, c.Prior, c.Planned, merges); err != nil || c.def.Encode == nil {
		return err
	}
	return c.def.Encode(ctx, c, object)
}

// SaveObject stores Rancher's object in the state, through View, the mapper and Decode.
func (c *Call) SaveObject(ctx context.Context, id string, object shared.Object) error {
	c.data.SetId(id)
	if c.def.View != nil {
		c.def.View(c, object)
	}
	values := c.def.Fields.Read(object, c.Values)
	var err error
	if c.def.Decode != nil {
		// The object was just seen, so something else that is missing does not make it gone.
		if err = c.def.Decode(ctx, c, object, values); errors.Is(err, shared.ErrGone) {
			err = errors.New(err.Error())
		}
	}
	dropped := c.def.Fields.Dropped(c.Planned, values)
	for _, path := range slices.Sorted(maps.Keys(dropped)) {
		shared.Warn(ctx, "This Rancher does not have "+path,
			"Rancher dropped %s of %s %q, which needs Rancher %s or later. It stays in every plan until Rancher is upgraded or the argument is removed.",
			path, c.def.Name, id, dropped[path])
	}
	return errors.Join(err, c.Save(id, values))
}

// Save stores an id and some attributes in the state.
func (c *Call) Save(id string, values fields.Values) error {
	c.data.SetId(id)
	c.saved = true
	values = values.Clone()
	c.def.Fields.Respell(values, c.written)
	for name, value := range values {
		f, declared := c.def.Fields[name]
		// Turning a null into a zero would be a change to whatever uses it, and one that no plan showed.
		_, had := c.Values[name]
		staysNull := had && c.Op != OpLookup && c.Values[name] == nil && shared.IsZero(value) && !f.Spec().Computed
		if !declared && c.Op == OpLookup || staysNull {
			continue
		}
		if err := c.data.Set(name, value); err != nil {
			return fmt.Errorf("storing %s: %w", name, err)
		}
	}
	return nil
}

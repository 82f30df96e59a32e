package lifecycle

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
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
//
// The value of a write-only `x_wo` is found at `x`, where Prior has mapping.Unknown if the version has changed.
// Save keeps that value out of the state.
type Call struct {
	Op      Op
	Clients *shared.Clients
	Fields  mapping.Object
	// Prior is the state before the call; nil in a create.
	Prior mapping.Values
	// Planned is what a create or an update asks for, with nil for whatever the user left to Rancher.
	Planned mapping.Values
	// Config is the configuration of a create or an update.
	Config mapping.Values
	// Values is the latest that is known of each attribute: the plan over the state, or a data source's arguments.
	Values mapping.Values
	// Notes are kept in the private state, for later calls and plans. They can be lost.
	Notes wire.Object

	of *Type
	id string
	// saved is what the state is to get. It is nil until Save.
	saved mapping.Values
	// written is Values as the user spelt them, which is how the state holds them.
	written mapping.Values
}

// ID is the state's id, which is empty before a create.
func (c *Call) ID() string { return c.id }

// Changed reports whether an update changes a top-level attribute or block.
func (c *Call) Changed(name string) bool { return c.Fields.Changed(name, c.Prior, c.Planned) }

// Store is where the object lives.
func (c *Call) Store() shared.Store { return c.of.Store(c) }

// CreateObject is the plain create. An object that was made and did not become ready is stored, and Terraform taints
// it.
func (c *Call) CreateObject(ctx context.Context) error {
	store, body := c.Store(), wire.Object{}
	if err := c.Write(ctx, body); err != nil {
		return err
	}
	object, err := store.Create(ctx, body)
	if object == nil {
		return err
	}
	return errors.Join(err, c.SaveObject(ctx, store.ID(object), object))
}

// ReadObject is the plain read: it gets the object from the store and saves it.
func (c *Call) ReadObject(ctx context.Context) error {
	object, err := c.Store().Get(ctx, c.ID())
	if err != nil {
		return err
	}
	return c.SaveObject(ctx, c.ID(), object)
}

// UpdateObject is the plain update: it writes the planned changes to Rancher's current object and saves the result.
func (c *Call) UpdateObject(ctx context.Context) error {
	object, err := c.Store().Update(ctx, c.ID(), func(current wire.Object) error { return c.Write(ctx, current) })
	if object == nil {
		return err
	}
	return errors.Join(err, c.SaveObject(ctx, c.ID(), object))
}

// DeleteObject is the plain delete, which leaves all the work to the store.
func (c *Call) DeleteObject(ctx context.Context) error { return c.Store().Delete(ctx, c.ID()) }

// Write applies the planned changes to Rancher's object, through the mapper and Encode.
func (c *Call) Write(ctx context.Context, object wire.Object) error {
	c.LearnSecrets(ctx, object)
	merges := c.of.Store == nil || c.Store().Merges()
	if err := c.Fields.Write(object, c.Prior, c.Planned, merges); err != nil || c.of.Encode == nil {
		return err
	}
	return c.of.Encode(ctx, c, object)
}

// LearnSecrets redacts from all messages the secrets of an object that will be sent back. The state may lack them.
func (c *Call) LearnSecrets(ctx context.Context, object wire.Object) {
	if c.Fields.HasSecrets() {
		rest.LearnSecrets(ctx, c.Fields.Secrets(c.Fields.Read(object, nil))...)
	}
}

// SaveObject stores Rancher's object in the state, through View, the mapper and Decode.
func (c *Call) SaveObject(ctx context.Context, id string, object wire.Object) error {
	c.id = id
	if c.of.View != nil {
		c.of.View(c, object)
	}
	values := c.Fields.Read(object, c.Values)
	var err error
	if c.of.Decode != nil {
		// The object was just read. If Decode finds something else gone, that must not drop the object from the state.
		err = c.of.Decode(ctx, c, object, values)
		if errors.Is(err, shared.ErrGone) {
			err = errors.New(err.Error())
		}
	}
	// The object may have secrets that Rancher does not return, or that a data source leaves out.
	if c.Fields["annotations"].Computed && (c.Op == OpLookup || c.Fields.HasSecrets()) {
		c.dropCopies(ctx, values.Object("annotations"))
	}
	dropped := c.Fields.Dropped(c.Planned, values)
	for _, path := range dropped.Names() {
		shared.Warn(ctx, "This Rancher does not have "+path,
			"Rancher dropped %s of %s %q, which needs Rancher %s or later. "+
				"It stays in every plan until Rancher is upgraded or the argument is removed.",
			path, c.of.Name, id, dropped[path].Since)
	}
	c.Save(id, values)
	return err
}

// dropCopies removes the annotations that hold a copy of the whole object, with its secrets, unless the user sets them.
func (c *Call) dropCopies(ctx context.Context, annotations mapping.Values) {
	for _, key := range manifests.Copies() {
		if c.Config.Object("annotations")[key] == nil && !slices.Contains(applied.From(ctx).Keys["annotations"], key) {
			delete(annotations, key)
		}
	}
}

// Saved reports whether the call has stored anything. An update that was written and did not become ready has.
func (c *Call) Saved() bool { return c.saved != nil }

// Save stores an id and some attributes in the state.
func (c *Call) Save(id string, values mapping.Values) {
	c.id = id
	if c.saved == nil {
		c.saved = mapping.Values{}
	}
	values = mapping.AsValues(mapping.FillUnknown(values.Clone(), nil))
	c.Fields.Respell(values, c.written)
	c.Fields.Conceal(values, c.Values, c.Config)
	for name, value := range values {
		f, declared := c.Fields[name]
		// Turning a null into a zero would change whatever refers to the attribute, and no plan showed that change.
		_, had := c.Values[name]
		staysNull := had && c.Op != OpLookup && c.Values[name] == nil && wire.IsZero(value) && !f.Computed
		if declared && !staysNull {
			c.saved[name] = value
		}
	}
}

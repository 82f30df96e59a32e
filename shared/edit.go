package shared

import (
	"context"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// An Edit is a read-change-write of one object.
type Edit struct {
	// Read returns the object as it is now. It makes its own retries.
	Read func() (wire.Object, error)
	// Change modifies a copy of the object. It runs again after a conflict.
	Change func(wanted wire.Object) error
	// Write makes one attempt to store the changed copy, and returns the stored object.
	Write func(current, wanted wire.Object) (wire.Object, error)
	// Rules names the refusals of Write that are retried, besides conflicts and transient failures.
	Rules rest.Rules
}

// Edit runs a read-change-write, and starts over when somebody else wrote in between.
// If the change leaves the object as it was, nothing is written and the object is returned as it was read.
func (c *Clients) Edit(ctx context.Context, edit Edit) (wire.Object, error) {
	var result wire.Object
	err := c.Retry(ctx, edit.Rules, func() error {
		current, err := edit.Read()
		if err != nil {
			return rest.Final{Err: err}
		}
		wanted := current.Clone()
		if err := edit.Change(wanted); err != nil {
			return rest.Final{Err: err}
		}
		if wire.SameJSON(current, wanted) {
			result = current
			return nil
		}
		result, err = edit.Write(current, wanted)
		return err
	})
	return result, err
}

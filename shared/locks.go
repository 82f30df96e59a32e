package shared

import (
	"context"
	"sync"
)

// keyedLocks serialises the work of this process that would race on the server.
type keyedLocks struct{ slots sync.Map }

// lock waits for the key, or for Ctrl-C.
func (c *Clients) lock(ctx context.Context, key string) (unlock func(), err error) {
	s, err := c.connection()
	if err != nil {
		return nil, err
	}
	stored, _ := s.locks.slots.LoadOrStore(key, make(chan struct{}, 1))
	slot, _ := stored.(chan struct{})
	return acquire(ctx, slot)
}

// acquire takes one of a channel's slots.
func acquire(ctx context.Context, slots chan struct{}) (release func(), err error) {
	select {
	case slots <- struct{}{}:
		return func() { <-slots }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

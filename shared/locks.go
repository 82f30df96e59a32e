package shared

import (
	"context"
	"sync"
)

// keyedLocks serialises the work of this process that would race on the server.
type keyedLocks struct{ slots sync.Map }

// Lock waits until no other call holds the key, or until Ctrl-C.
func (c *Clients) Lock(ctx context.Context, key string) (unlock func(), err error) {
	return c.Acquire(ctx, key, 1)
}

// Acquire waits until fewer than limit calls hold the key, or until Ctrl-C. A key always has the same limit.
func (c *Clients) Acquire(ctx context.Context, key string, limit int) (release func(), err error) {
	s, err := c.connection()
	if err != nil {
		return nil, err
	}
	stored, _ := s.locks.slots.LoadOrStore(key, make(chan struct{}, limit))
	slots, _ := stored.(chan struct{})
	select {
	case slots <- struct{}{}:
		return func() { <-slots }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

package shared

import (
	"context"
	"reflect"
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

// RunState returns the one value of type T that belongs to the configured server. An area package keeps in it what
// it learns during a run. T starts as its zero value, and must be safe for parallel use.
func RunState[T any](c *Clients) *T {
	s := c.server.Load()
	if s == nil {
		return new(T)
	}
	stored, _ := s.areas.LoadOrStore(reflect.TypeFor[T](), new(T))
	state, _ := stored.(*T)
	return state
}

// remembered holds the results of Once.
type remembered struct{ byKey sync.Map }

// Once returns what compute gave the first time that it succeeded in this run, for this key and credential.
// It suits what does not change during a run. Parallel calls wait for the first.
func Once[T any](ctx context.Context, c *Clients, key string, compute func() (T, error)) (result T, err error) {
	key += " " + c.Credential().Token
	unlock, err := c.Lock(ctx, "once "+key)
	if err != nil {
		return result, err
	}
	defer unlock()
	results := &RunState[remembered](c).byKey
	if stored, known := results.Load(key); known {
		result, _ = stored.(T)
		return result, nil
	}
	result, err = compute()
	if err == nil {
		results.Store(key, result)
	}
	return result, err
}

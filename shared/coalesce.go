package shared

import (
	"context"
	"sync"
	"time"

	"terraform-provider-rancher2/shared/rest"
)

// waveGap is how long after a shared read more parallel calls are expected.
const waveGap = 2 * time.Second

// coalescer gathers the calls that want the same read.
type coalescer struct {
	mu sync.Mutex
	// joined is when a call last came, and shared is when a call last joined another's read.
	joined, shared time.Time
	// open is the read that has not begun yet, or nil.
	open *coalescedRead
	// latest is closed when the read that began last has ended.
	latest chan struct{}
}

type coalescedRead struct {
	// atOnce is set for a call that is alone. Any other read waits for the end of the previous one, which closes after.
	atOnce bool
	after  chan struct{}

	done   chan struct{}
	result any
	err    error
	// abandoned is set if the context of the call that was to make the read ended first.
	abandoned bool
}

// coalescers holds a *coalescer for each key.
type coalescers struct{ byKey sync.Map }

// Coalesce lets parallel calls with the same key and credential share one run of read. The run begins after the last
// of them has joined, so its result is as fresh as a run of each call's own. Callers must not change the result.
func Coalesce[T any](ctx context.Context, c *Clients, key string, read func() (T, error)) (T, error) {
	// The read follows one caller's context, whose purpose and timeout say how long it waits for a cluster.
	alike := [...]any{key, c.Credential().Token, PurposeOf(ctx), c.WaitTimeout(ctx)}
	stored, _ := RunState[coalescers](c).byKey.LoadOrStore(alike, &coalescer{})
	calls, _ := stored.(*coalescer)
	run, leads := calls.join()
	if leads {
		calls.gather(ctx, run)
		result, err := read()
		run.result, run.err, run.abandoned = result, err, ctx.Err() != nil
		close(run.done)
		return result, err
	}
	select {
	case <-run.done:
		if !run.abandoned {
			result, _ := run.result.(T)
			return result, run.err
		}
	case <-ctx.Done():
	}
	return read()
}

// join returns the read to share, and whether the caller must make it.
func (c *coalescer) join() (run *coalescedRead, leads bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Terraform's parallel calls come in waves, and the first of a wave should wait for the others too.
	alone := time.Since(c.joined) > parallelGap && time.Since(c.shared) > waveGap
	c.joined = time.Now()
	if c.open != nil {
		c.shared = c.joined
		return c.open, false
	}
	run = &coalescedRead{done: make(chan struct{}), atOnce: alone, after: c.latest}
	c.latest = run.done
	if !alone {
		c.open = run
	}
	return run, true
}

// gather lets other calls join a read. It waits for the previous read first, so that the calls of that one can join
// too. Otherwise two groups of calls would keep taking turns. If the context ends, the read will report that.
func (c *coalescer) gather(ctx context.Context, run *coalescedRead) {
	if run.atOnce {
		return
	}
	select {
	case <-run.after:
	case <-ctx.Done():
	case <-time.After(sharedRequestTimeout):
	}
	_ = rest.Sleep(ctx, gatherPause)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open = nil
}

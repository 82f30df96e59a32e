package rest

import (
	"context"
	"time"
)

type waitTimeoutKey struct{}

// WithWaitTimeout sets how long each wait under ctx may take, which is normally the resource's own timeout. It also
// bounds the wait for a downstream cluster to connect. Without it, the provider's timeout applies.
func WithWaitTimeout(ctx context.Context, d time.Duration) context.Context {
	return context.WithValue(ctx, waitTimeoutKey{}, d)
}

// WaitTimeout returns the duration that WithWaitTimeout has set, or else the provider's timeout.
func WaitTimeout(ctx context.Context, timeout time.Duration) time.Duration {
	if d, ok := ctx.Value(waitTimeoutKey{}).(time.Duration); ok && d > 0 {
		return d
	}
	return timeout
}

// InterruptGrace is how long work that would otherwise leave something behind
// may go on after Ctrl-C.
const InterruptGrace = 1500 * time.Millisecond

// Outliving returns a context that ends a grace period after ctx does.
func Outliving(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return detached, func() {
		stop()
		cancel()
	}
}

package rest

import (
	"context"
	"time"
)

type waitTimeoutKey struct{}

// WithWaitTimeout sets how long each wait under ctx may take, which is a
// resource's own timeout. It also covers a downstream cluster that is not yet
// connected. Without it the provider's timeout holds.
func WithWaitTimeout(ctx context.Context, d time.Duration) context.Context {
	return context.WithValue(ctx, waitTimeoutKey{}, d)
}

// WaitTimeout is what WithPatience has set, or else the timeout.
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

package shared

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

// A Warning is something that the user should know, and that is no failure.
type Warning struct{ Summary, Detail string }

type (
	warningsKey struct{}
	patienceKey struct{}
)

type warningList struct {
	sync.Mutex
	list []Warning
}

// CollectWarnings returns a context for one Terraform call, and a function
// that gives the warnings raised under it.
func CollectWarnings(ctx context.Context) (context.Context, func() []Warning) {
	w := &warningList{}
	return context.WithValue(ctx, warningsKey{}, w), func() []Warning {
		w.Lock()
		defer w.Unlock()
		return slices.Clone(w.list)
	}
}

// Warn raises a warning for the user of the current call, once.
func Warn(ctx context.Context, summary, format string, args ...any) {
	w, ok := ctx.Value(warningsKey{}).(*warningList)
	if !ok {
		return
	}
	warning := Warning{summary, Redact(ctx, fmt.Sprintf(format, args...))}
	w.Lock()
	defer w.Unlock()
	if !slices.Contains(w.list, warning) {
		w.list = append(w.list, warning)
	}
}

// WithPatience sets how long each wait under ctx may take, which is a
// resource's own timeout. It also covers a downstream cluster that is not yet
// connected. Without it the provider's timeout holds.
func WithPatience(ctx context.Context, d time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, d)
}

func (c *Clients) patience(ctx context.Context) time.Duration {
	if d, ok := ctx.Value(patienceKey{}).(time.Duration); ok && d > 0 {
		return d
	}
	return c.config().Timeout
}

// interruptGrace is how long work that would otherwise leave something behind
// may go on after Ctrl-C.
const interruptGrace = 1500 * time.Millisecond

// outliving returns a context that ends a grace period after ctx does.
func outliving(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return detached, func() {
		stop()
		cancel()
	}
}

package shared

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"terraform-provider-rancher2/shared/rest"
)

// CleanUpGrace is how long one step of a clean-up may go on after Ctrl-C, where giving up would leave access open or
// take it away. A busy Rancher needs more than rest.InterruptGrace for a write.
const CleanUpGrace = 10 * time.Second

// A Warning is something that the user should know, although the call has succeeded.
type Warning struct{ Summary, Detail string }

type warningsKey struct{}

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
	warning := Warning{summary, rest.Redact(ctx, fmt.Sprintf(format, args...))}
	w.Lock()
	defer w.Unlock()
	if !slices.Contains(w.list, warning) {
		w.list = append(w.list, warning)
	}
}

// AdviceTimeout bounds a request that only serves a warning.
const AdviceTimeout = 10 * time.Second

type progressKey struct{}

// WithProgress returns a context under which each step of the work, and each new status of a wait, is passed to tell.
func WithProgress(ctx context.Context, tell func(message string)) context.Context {
	return context.WithValue(ctx, progressKey{}, tell)
}

// ReportProgress tells the user of a step, if the call is one that shows progress.
func ReportProgress(ctx context.Context, format string, args ...any) {
	if tell, ok := ctx.Value(progressKey{}).(func(string)); ok {
		tell(rest.Redact(ctx, fmt.Sprintf(format, args...)))
	}
}

package shared

import (
	"context"
	"fmt"
)

type progressKey struct{}

// WithProgress has each step of the work under ctx, and each change in what a wait sees, told to the user.
func WithProgress(ctx context.Context, tell func(message string)) context.Context {
	return context.WithValue(ctx, progressKey{}, tell)
}

func progress(ctx context.Context, format string, args ...any) {
	if tell, ok := ctx.Value(progressKey{}).(func(string)); ok {
		tell(Redact(ctx, fmt.Sprintf(format, args...)))
	}
}

package shared

import (
	"context"
	"time"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// The halves import this package alone, so it offers what they need of the two below it.

type (
	// Object is a JSON object, whose accessors take dotted paths.
	Object = wire.Object
	// Recovered is a secret that Rancher leaves out of an object, and that its store has read some other way.
	Recovered = wire.Recovered
	// Error is a reply that was not the one asked for.
	Error = rest.Error
)

// AsObject returns v if it is an object, and otherwise nil.
func AsObject(v any) Object { return wire.AsObject(v) }

// AsList returns v if it is a list, and otherwise nil.
func AsList(v any) []any { return wire.AsList(v) }

// AsString returns the text of a string, a number or a boolean.
func AsString(v any) string { return wire.AsString(v) }

// AsInt returns the whole number in v, which may be written as a string.
func AsInt(v any) int { return wire.AsInt(v) }

// SameJSON reports whether two values encode to the same JSON.
func SameJSON(a, b any) bool { return wire.SameJSON(a, b) }

// IsZero reports whether a JSON value says nothing: null, false, 0, "", or an empty list or object.
func IsZero(v any) bool { return wire.IsZero(v) }

// AsError returns the reply behind err, or else an empty Error.
func AsError(err error) *Error { return rest.AsError(err) }

// WithSecrets names values that no error, warning or log line under ctx may show.
func WithSecrets(ctx context.Context, secrets ...string) context.Context {
	return rest.WithSecrets(ctx, secrets...)
}

// LearnSecrets adds to the secrets of ctx.
func LearnSecrets(ctx context.Context, secrets ...string) { rest.LearnSecrets(ctx, secrets...) }

// Redact blanks the secrets of ctx in text.
func Redact(ctx context.Context, text string) string { return rest.Redact(ctx, text) }

// WithWaitTimeout sets how long each wait under ctx may take, which is a resource's own timeout.
func WithWaitTimeout(ctx context.Context, d time.Duration) context.Context {
	return rest.WithWaitTimeout(ctx, d)
}

package manifests

import (
	"context"

	"terraform-provider-rancher2/shared/rest"
)

// Reworded returns an error with another text, which errors.Is and errors.As take for the original.
func Reworded(err error, text string) error { return rewordedError{err, text} }

type rewordedError struct {
	cause error
	text  string
}

func (e rewordedError) Error() string { return e.text }

func (e rewordedError) Unwrap() error { return e.cause }

// Redacted blanks the secrets of ctx in an error that is going to be reported under another context. It may be nil.
func Redacted(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	return Reworded(err, rest.Redact(ctx, err.Error()))
}

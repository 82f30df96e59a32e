package acctest

import (
	"context"
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/wire"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal compares two values as JSON, so that 1 equals json.Number("1") and []string equals []any.
func Equal(t testing.TB, what string, got, want any) {
	t.Helper()
	if !wire.SameJSON(got, want) {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

// Contains checks that a text holds each part, however the CLI wrapped its lines.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(strings.ReplaceAll(text, "│", " ")), " ")
	for _, part := range parts {
		if !strings.Contains(flat, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// withoutCancel is for a clean-up, which runs after the test's context has ended.
func withoutCancel(t testing.TB) context.Context { return context.WithoutCancel(t.Context()) }

package fleet

import (
	"testing"

	"terraform-provider-rancher2/shared/wire"
)

func object(t *testing.T, text string) (o wire.Object) {
	t.Helper()
	if err := o.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return o
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !wire.SameJSON(got, want) {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

package bridge

import (
	"context"
	"testing"
)

func TestALentContextServesTheCallAndThenHoldsNothing(t *testing.T) {
	t.Parallel()
	type key struct{}
	ctx, interrupt := context.WithCancel(context.WithValue(t.Context(), key{}, "logger"))
	defer interrupt()
	kept, _ := lend(ctx, func(lent context.Context, _ any) (context.Context, error) {
		derived, cancel := context.WithCancel(lent)
		t.Cleanup(cancel)
		if derived.Value(key{}) != "logger" || derived.Err() != nil {
			t.Errorf("the call has the value %v, and the error %v", derived.Value(key{}), derived.Err())
		}
		interrupt()
		<-derived.Done()
		return derived, nil
	}, nil)
	if kept.Value(key{}) != nil {
		t.Error("the context still leads to the call's")
	}
}

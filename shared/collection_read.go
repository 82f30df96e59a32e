package shared

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// RecheckPause is the pause before a 403 is asked again, where believing it would lose something.
const RecheckPause = 250 * time.Millisecond

// Get implements Store. During a plan, the answer may come from a list that the plan's calls share.
// Parallel data sources share their requests too.
func (col Collection) Get(ctx context.Context, id string) (wire.Object, error) {
	if object := col.listed(ctx, id); object != nil {
		return col.WithoutMarker(object), nil
	}
	if object := col.lookUpInBatch(ctx, id); object != nil {
		return col.WithoutMarker(object), nil
	}
	object, err := col.Read(ctx, id, rest.Rules{})
	if rest.AsError(err).Refused(http.StatusForbidden) && col.CheckGone != nil {
		// The rights on a new or a moved object come a moment late.
		err = rest.Sleep(ctx, RecheckPause)
		if err == nil {
			object, err = col.Read(ctx, id, rest.Rules{})
		}
	}
	return col.WithoutMarker(object), col.ClassifyFailure(ctx, id, err)
}

// Read always asks Rancher, and returns Rancher's own error in place of ErrGone or ErrHidden.
// Only if the object's cluster has been deleted does it return ErrGone.
func (col Collection) Read(ctx context.Context, id string, rules rest.Rules) (wire.Object, error) {
	got, err := col.Call(ctx, col.getRequest(id), rules)
	if err != nil {
		return nil, err
	}
	return got.Object, nil
}

// Peek reads an object with no retries, for a wait that will poll again. A missing or hidden object gives nil.
func (col Collection) Peek(ctx context.Context, id string) (wire.Object, error) {
	got, err := col.Clients.Send(ctx, col.getRequest(id))
	switch {
	case IsMissingOrHidden(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return got.Object, nil
}

// GetIfPresent returns no object and no error if Rancher says that the object does not exist.
func GetIfPresent(ctx context.Context, store Store, id string) (wire.Object, error) {
	object, err := store.Get(ctx, id)
	switch {
	case errors.Is(err, ErrHidden):
		return nil, fmt.Errorf("cannot tell whether %q exists, because this user may not read it. "+
			"Give the user that right: %w", id, err)
	case errors.Is(err, ErrGone):
		return nil, nil
	}
	return object, err
}

// ClassifyFailure wraps the error of a read in ErrGone or ErrHidden where one applies.
// It is the one place that decides whether a failure means that the object is gone.
func (col Collection) ClassifyFailure(ctx context.Context, id string, err error) error {
	e := rest.AsError(err)
	forbidden := e.Refused(http.StatusForbidden)
	// The v1 API gives this answer both for a type that is not installed and for a user with no right on the type.
	unknownType := e.UnknownType() && col.IsV1
	switch {
	case e.NotFound():
		return fmt.Errorf("%w: %w", ErrGone, err)
	case (forbidden || unknownType) && col.wentWithCluster(ctx, id):
		return fmt.Errorf("%w, because its cluster has been deleted: %w", ErrGone, err)
	case forbidden:
		return col.classifyForbidden(ctx, id, err)
	case unknownType:
		return fmt.Errorf("%w, or its type is not installed: %w", ErrHidden, err)
	}
	return err
}

// classifyForbidden decides on a 403. The object counts as hidden, unless CheckGone proves that it is gone.
func (col Collection) classifyForbidden(ctx context.Context, id string, err error) error {
	var checkErr error
	if col.CheckGone != nil {
		checkErr = col.CheckGone(ctx, id)
	}
	switch {
	case errors.Is(checkErr, ErrGone):
		return fmt.Errorf("%w: %w", ErrGone, err)
	case checkErr == nil, errors.Is(checkErr, ErrHidden), rest.AsError(checkErr).Refused(http.StatusUnauthorized):
		return fmt.Errorf("%w: %w", ErrHidden, err)
	}
	return checkErr
}

func (col Collection) getRequest(id string) rest.Request {
	return rest.Request{Method: http.MethodGet, Path: col.ObjectPath(id), Expect: col.HasID(id)}
}

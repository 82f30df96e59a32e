package shared

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Verdict is what one look at an object says of a wait.
type Verdict struct {
	Done bool
	// Trouble is a failure that Rancher may yet recover from.
	Trouble error
	// Failure is one that Rancher will not retry. It ends the wait at once.
	Failure error
	// Status replaces the object's own state in progress reports.
	Status string
}

// AwaitVerdict is await for what takes many minutes, and is too dear to fail lightly.
// It outlasts a restart of Rancher, and gives up on a refusal or on trouble only
// once that has lasted for the provider's timeout. It starts from object unless
// that is nil, and returns the last copy that it saw.
func (col Collection) AwaitVerdict(ctx context.Context, id string, object wire.Object, judge func(wire.Object) Verdict) (wire.Object, error) {
	inHand, tolerance := object != nil, col.Clients.Config().Timeout
	var troubleSince time.Time
	err := col.poll(ctx, fmt.Sprintf("%q", id), func() wire.Object { return object }, func(ctx context.Context, seen sighting) (bool, string, error) {
		var err error
		if seen.object != nil {
			object = seen.object
		} else if !inHand {
			var got *rest.Reply
			if got, err = col.Clients.Send(ctx, rest.Request{Method: http.MethodGet, Path: col.ObjectPath(id), Expect: col.HasID(id)}); err == nil {
				object = got.Object
			}
		}
		inHand = false
		var v Verdict
		switch e := rest.AsError(err); {
		case err == nil:
			v = judge(object)
		case rest.Transient(err), e.StaleVersion(), e.Status == http.StatusInternalServerError:
			return false, err.Error(), nil
		case e.Refused(http.StatusForbidden), e.UnknownType():
			v.Trouble = fmt.Errorf("this user may not read it. A creator's rights follow from the annotation field.cattle.io/creatorId, "+
				"which Rancher's webhook adds: ask an administrator to check it, or to grant a role on %q: %w", id, err)
		case e.NotFound() && object == nil:
			v.Trouble = err
		default:
			return false, "", err
		}
		switch {
		case v.Failure != nil:
			return false, "", v.Failure
		case v.Trouble == nil:
			troubleSince = time.Time{}
			return v.Done, cmp.Or(v.Status, object.Progress()), nil
		case troubleSince.IsZero():
			troubleSince = time.Now()
		case time.Since(troubleSince) > tolerance:
			return false, "", fmt.Errorf("for %s, the provider's timeout, %w", tolerance, v.Trouble)
		}
		return false, v.Trouble.Error(), nil
	})
	return col.WithoutMarker(object), err
}

// ConditionVerdict is done when a condition is True, and troubled while it is False.
func ConditionVerdict(o wire.Object, kind string) Verdict {
	condition := o.Condition(kind)
	if condition.String("status") == "False" {
		return Verdict{Trouble: fmt.Errorf("its condition %s has been False: %s", kind, cmp.Or(condition.String("message"), condition.String("reason")))}
	}
	return Verdict{Done: o.Holds(kind)}
}

// StateVerdict is troubled while a v3 object reports an error.
func StateVerdict(o wire.Object, done bool) Verdict {
	if !done && o.String("transitioning") == "error" {
		return Verdict{Trouble: fmt.Errorf("it has been in %s", o.Progress())}
	}
	return Verdict{Done: done}
}

package shared

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"terraform-provider-rancher2/shared/rest"
)

// verdict is what one look at an object says of a wait.
type verdict struct {
	done bool
	// trouble is a failure that Rancher may yet recover from.
	trouble error
	// failure is one that Rancher will not retry. It ends the wait at once.
	failure error
	// status replaces the object's own state in progress reports.
	status string
}

// watch is await for what takes many minutes, and is too dear to fail lightly.
// It outlasts a restart of Rancher, and gives up on a refusal or on trouble only
// once that has lasted for the provider's timeout. It starts from object unless
// that is nil, and returns the last copy that it saw.
func (col Collection) watch(ctx context.Context, id string, object Object, judge func(Object) verdict) (Object, error) {
	inHand, tolerance := object != nil, col.clients.config().Timeout
	var troubleSince time.Time
	err := col.poll(ctx, fmt.Sprintf("%q", id), func() Object { return object }, func(ctx context.Context, seen sighting) (bool, string, error) {
		var err error
		if seen.object != nil {
			object = seen.object
		} else if !inHand {
			var got *rest.Reply
			if got, err = col.clients.send(ctx, rest.Request{Method: http.MethodGet, Path: col.objectPath(id), Expect: col.is(id)}); err == nil {
				object = got.Object
			}
		}
		inHand = false
		var v verdict
		switch e := AsError(err); {
		case err == nil:
			v = judge(object)
		case rest.Transient(err), e.StaleVersion(), e.Status == http.StatusInternalServerError:
			return false, err.Error(), nil
		case e.Refused(http.StatusForbidden), e.UnknownType():
			v.trouble = fmt.Errorf("this user may not read it. A creator's rights follow from the annotation field.cattle.io/creatorId, "+
				"which Rancher's webhook adds: ask an administrator to check it, or to grant a role on %q: %w", id, err)
		case e.NotFound() && object == nil:
			v.trouble = err
		default:
			return false, "", err
		}
		switch {
		case v.failure != nil:
			return false, "", v.failure
		case v.trouble == nil:
			troubleSince = time.Time{}
			return v.done, cmp.Or(v.status, object.Progress()), nil
		case troubleSince.IsZero():
			troubleSince = time.Now()
		case time.Since(troubleSince) > tolerance:
			return false, "", fmt.Errorf("for %s, the provider's timeout, %w", tolerance, v.trouble)
		}
		return false, v.trouble.Error(), nil
	})
	return col.withoutMarker(object), err
}

// conditionVerdict is done when a condition is True, and troubled while it is False.
func conditionVerdict(o Object, kind string) verdict {
	condition := o.Condition(kind)
	if condition.String("status") == "False" {
		return verdict{trouble: fmt.Errorf("its condition %s has been False: %s", kind, cmp.Or(condition.String("message"), condition.String("reason")))}
	}
	return verdict{done: o.Holds(kind)}
}

// stateVerdict is troubled while a v3 object reports an error.
func stateVerdict(o Object, done bool) verdict {
	if !done && o.String("transitioning") == "error" {
		return verdict{trouble: fmt.Errorf("it has been in %s", o.Progress())}
	}
	return verdict{done: done}
}

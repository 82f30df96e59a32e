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

// Verdict is what one poll of an object means for a wait.
type Verdict struct {
	Done bool
	// Trouble is a failure that Rancher may still recover from.
	Trouble error
	// Failure is a failure that Rancher will not retry. It ends the wait at once.
	Failure error
	// Status replaces the object's own state in progress reports.
	Status string
}

// AwaitVerdict is AwaitReady for work that takes many minutes, and is costly to start again. It outlasts a restart of
// Rancher. It gives up on a refusal or on Trouble only once that has lasted for the provider's timeout.
// If object is not nil, it serves as the first poll. The last copy that was seen is returned.
func (col Collection) AwaitVerdict(
	ctx context.Context, id string, object wire.Object, judge func(wire.Object) Verdict,
) (wire.Object, error) {
	inHand, tolerance := object != nil, col.Clients.Config().Timeout
	var troubleSince time.Time
	what, last := fmt.Sprintf("%q", id), func() wire.Object { return object }
	err := col.poll(ctx, what, last, func(ctx context.Context, polled pollResult) (bool, string, error) {
		var err error
		if polled.object != nil {
			object = polled.object
		} else if !inHand {
			var got *rest.Reply
			got, err = col.Clients.Send(ctx, col.getRequest(id))
			if err == nil {
				object = got.Object
			}
		}
		inHand = false
		var v Verdict
		e := rest.AsError(err)
		switch {
		case err == nil:
			v = judge(object)
		case rest.Transient(err), e.StaleVersion(), e.Status == http.StatusInternalServerError:
			return false, err.Error(), nil
		case e.Refused(http.StatusForbidden), e.UnknownType():
			v.Trouble = fmt.Errorf("this user may not read the object. "+
				"A creator's rights follow from the annotation field.cattle.io/creatorId, which Rancher's webhook "+
				"adds: ask an administrator to check it, or to grant a role on %q: %w", id, err)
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
			return false, "", fmt.Errorf("gave up after %s, the provider's timeout: %w", tolerance, v.Trouble)
		}
		return false, v.Trouble.Error(), nil
	})
	return col.WithoutMarker(object), err
}

// ConditionVerdict is done when a condition is True, and troubled while it is False.
func ConditionVerdict(o wire.Object, kind string) Verdict {
	condition := o.Condition(kind)
	if condition.String("status") == "False" {
		return Verdict{Trouble: fmt.Errorf("its condition %s has been False: %s",
			kind, cmp.Or(condition.String("message"), condition.String("reason")))}
	}
	return Verdict{Done: o.Holds(kind)}
}

// StateVerdict is troubled while a v3 object reports an error.
func StateVerdict(o wire.Object, done bool) Verdict {
	if !done && o.String("transitioning") == "error" {
		return Verdict{Trouble: fmt.Errorf("the object is still in %s", o.Progress())}
	}
	return Verdict{Done: done}
}

// AwaitReady polls an object until ready accepts it. The given object serves as the first poll.
// It returns the last copy that it saw, together with the error if there is one.
func (col Collection) AwaitReady(
	ctx context.Context, object wire.Object, ready func(wire.Object) (bool, error),
) (wire.Object, error) {
	if ready == nil {
		return col.WithoutMarker(object), nil
	}
	id, first := col.ID(object), true
	what := fmt.Sprintf("%s %q", object.String("type"), id)
	last := func() wire.Object { return object }
	err := col.poll(ctx, what, last, func(ctx context.Context, polled pollResult) (bool, string, error) {
		if polled.object != nil {
			object = polled.object
		} else if !first {
			// The creator's rights on a new object come a moment after it.
			fresh, err := col.Read(ctx, id, rest.Rules{Lagging: col.Clients.LateCreatorRights})
			if err != nil {
				return false, "", err
			}
			object = fresh
		}
		first = false
		done, err := ready(object)
		return done, object.Progress(), err
	})
	return col.WithoutMarker(object), err
}

// LateCreatorRights recognises a refusal to show an object to the user who has just written it.
// Rancher's controllers are then behind, so the rights that later requests need will be late too.
func (c *Clients) LateCreatorRights(e *rest.Error) bool {
	if e.LateRights() {
		c.server.Load().Server.ExpectLateRights()
	}
	return e.LateRights()
}

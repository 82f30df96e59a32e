package shared

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Update implements Store.
func (col Collection) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	object, err := col.Put(ctx, id, change)
	if err != nil {
		return nil, err
	}
	return col.AwaitReady(ctx, object, col.Ready)
}

// Put is read, change, write back. It writes nothing when nothing changed, and does not wait.
func (col Collection) Put(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	var result wire.Object
	err := col.Clients.Retry(ctx, rest.Rules{Lagging: col.laggingWrite}, func() error {
		current, err := col.Read(ctx, id, rest.Rules{})
		if err != nil {
			return rest.Final{Err: err}
		}
		wanted := current.Clone()
		if err := change(wanted); err != nil {
			return rest.Final{Err: err}
		}
		if wire.SameJSON(current, wanted) {
			result = current
			return nil
		}
		body := wanted
		if !col.IsV1 {
			if current, err = col.patch(ctx, id, current, wanted); err != nil {
				return err
			}
			if body = col.ChangedFields(current, wanted); wire.SameJSON(current, wanted) {
				result, err = col.Read(ctx, id, rest.Rules{})
				return err
			}
		}
		got, err := col.Clients.Send(ctx, rest.Request{Method: http.MethodPut, Path: col.ObjectPath(id), Body: body, Expect: col.HasID(id)})
		if err != nil {
			return err
		}
		result = got.Object
		if !col.IsV1 {
			warnOfProtectedKeys(ctx, id, current, wanted, result)
		}
		return nil
	})
	return result, err
}

func (col Collection) laggingWrite(e *rest.Error) bool {
	return e.FromWebhook() && e.LateRights() || col.Busy != nil && col.Busy(e)
}

// ChangedFields is the body of a v3 update. That API merges and has no version
// check, so a field sent back unchanged could undo somebody else's write.
func (col Collection) ChangedFields(current, wanted wire.Object) wire.Object {
	body := wire.Object{}
	for key := range current {
		if _, kept := wanted[key]; !kept {
			body[key] = nil
		}
	}
	for key, value := range wanted {
		if old, had := current[key]; !had || !wire.SameJSON(old, value) || slices.Contains(col.AlwaysSent, key) {
			body[key] = value
		}
	}
	if slices.ContainsFunc(col.SentTogether, func(key string) bool { _, sent := body[key]; return sent }) {
		for _, key := range col.SentTogether {
			body.Set(key, wanted[key])
			// Rancher's own count, which a stale copy must not overwrite.
			body.Delete(key + ".usedLimit")
		}
	}
	return body
}

// warnOfProtectedKeys reports the changes to cattle.io/ keys that v3 drops without a word.
func warnOfProtectedKeys(ctx context.Context, id string, before, wanted, after wire.Object) {
	for _, field := range []string{"labels", "annotations"} {
		was, want, got := before.Object(field), wanted.Object(field), after.Object(field)
		keys := slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(want)))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			if strings.Contains(key, "cattle.io/") && !wire.SameJSON(was[key], want[key]) && !wire.SameJSON(want[key], got[key]) {
				Warn(ctx, "Rancher ignored a change to a protected key",
					"The key %q in the %s of %q can be set only when the object is created. Put the configuration back, or replace the object.", key, field, id)
			}
		}
	}
}

// Delete implements Store.
func (col Collection) Delete(ctx context.Context, id string) error {
	r := rest.Request{Method: http.MethodDelete, Path: col.ObjectPath(id)}
	got, err := col.Call(ctx, r, rest.Rules{Lagging: col.laggingWrite})
	switch e := rest.AsError(err); {
	case errors.Is(err, ErrGone), e.NotFound():
		return nil
	case e.Refused(http.StatusForbidden), e.UnknownType():
		// Only a read can tell "may not delete" from "already gone".
		if _, getErr := col.Get(ctx, id); errors.Is(getErr, ErrGone) {
			return nil
		}
		return err
	case err != nil:
		return err
	case got.Status == http.StatusNoContent:
		return nil
	case col.HasID(id)(got.Object):
		return col.AwaitGone(ctx, id, got.Object)
	}
	return col.AwaitGone(ctx, id, nil)
}

// AwaitGone waits out the finalizers of an object whose deletion Rancher has accepted, starting from
// the copy in hand unless that is nil. Its owner's rights go with it, so here a refusal means gone.
func (col Collection) AwaitGone(ctx context.Context, id string, object wire.Object) error {
	inHand, last := object != nil, func() wire.Object { return object }
	err := col.poll(ctx, fmt.Sprintf("the deletion of %q", id), last, func(ctx context.Context, seen sighting) (gone bool, status string, err error) {
		switch {
		case seen.missing:
			return true, "", nil
		case seen.object != nil:
			object = seen.object
		case !inHand:
			object, err = col.Read(ctx, id, rest.Rules{})
		}
		inHand = false
		if e := rest.AsError(err); errors.Is(err, ErrGone) || errors.Is(err, ErrHidden) || e.NotFound() || e.Refused(http.StatusForbidden) || e.UnknownType() {
			return true, "", nil
		}
		return false, object.Progress(), err
	})
	if errors.Is(err, ErrTimeout) {
		return fmt.Errorf("%w%s", err, col.finalizers(ctx, id))
	}
	return err
}

// finalizers says what holds a deletion up, if this user may see that. Only the v1 API shows it.
func (col Collection) finalizers(ctx context.Context, id string) string {
	v1, shown := col.InV1()
	if !col.IsV1 {
		id = V1ID(id)
	}
	if !shown {
		return ""
	}
	got, err := col.Clients.Send(ctx, rest.Request{Method: http.MethodGet, Path: v1.ObjectPath(id), Within: AdviceTimeout})
	if err != nil {
		return ""
	}
	names := slices.Concat(got.Object.Strings("metadata.finalizers"), got.Object.Strings("spec.finalizers"))
	if len(names) == 0 {
		return ""
	}
	text := ". It is held by the finalizers " + strings.Join(names, ", ") + ", and goes when their controllers have finished"
	for _, name := range names {
		if strings.HasPrefix(name, "clusterscoped.controller.cattle.io/") {
			return text + ". One that ends in a cluster's id waits for that cluster: reconnect it, or finish its removal"
		}
	}
	return text
}

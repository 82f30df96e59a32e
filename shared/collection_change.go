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

// Put is Update without the wait for the object to become ready.
func (col Collection) Put(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	return col.Clients.Edit(ctx, Edit{
		Read:   func() (wire.Object, error) { return col.Read(ctx, id, rest.Rules{}) },
		Change: change,
		Write: func(current, wanted wire.Object) (wire.Object, error) {
			if col.IsV1 {
				return col.sendPut(ctx, id, wanted)
			}
			return col.writeV3(ctx, id, current, wanted)
		},
		Rules: rest.Rules{Lagging: col.laggingWrite},
	})
}

// writeV3 patches the fields that it can, and sends the other changed fields in a PUT.
func (col Collection) writeV3(ctx context.Context, id string, current, wanted wire.Object) (wire.Object, error) {
	patched, err := col.patch(ctx, id, current, wanted)
	if err != nil {
		return nil, err
	}
	if wire.SameJSON(patched, wanted) {
		return col.Read(ctx, id, rest.Rules{})
	}
	stored, err := col.sendPut(ctx, id, col.ChangedFields(patched, wanted))
	if err != nil {
		return nil, err
	}
	warnOfProtectedKeys(ctx, id, patched, wanted, stored)
	return stored, nil
}

func (col Collection) sendPut(ctx context.Context, id string, body wire.Object) (wire.Object, error) {
	request := rest.Request{Method: http.MethodPut, Path: col.ObjectPath(id), Body: body, Expect: col.HasID(id)}
	got, err := col.Clients.Send(ctx, request)
	if err != nil {
		return nil, err
	}
	return got.Object, nil
}

func (col Collection) laggingWrite(e *rest.Error) bool {
	return e.FromWebhook() && e.LateRights() || col.Busy != nil && col.Busy(e)
}

// ChangedFields returns the body of a v3 update. That API merges and has no version check, so a field that is sent
// back unchanged could undo somebody else's write.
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
	inBody := func(key string) bool {
		_, sent := body[key]
		return sent
	}
	if slices.ContainsFunc(col.SentTogether, inBody) {
		for _, key := range col.SentTogether {
			body.Set(key, wanted[key])
			// Rancher counts the used part of a quota itself, and a stale copy must not overwrite that count.
			body.Delete(key + ".usedLimit")
		}
	}
	return body
}

// warnOfProtectedKeys reports the changes to cattle.io/ keys that v3 silently drops.
func warnOfProtectedKeys(ctx context.Context, id string, before, wanted, after wire.Object) {
	for _, field := range []string{"labels", "annotations"} {
		was, want, got := before.Object(field), wanted.Object(field), after.Object(field)
		keys := slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(want)))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			ignored := !wire.SameJSON(was[key], want[key]) && !wire.SameJSON(want[key], got[key])
			if ignored && strings.Contains(key, "cattle.io/") {
				Warn(ctx, "Rancher ignored a change to a protected key",
					"The key %q in the %s of %q can be set only when the object is created. "+
						"Put the configuration back, or replace the object.", key, field, id)
			}
		}
	}
}

// Delete implements Store.
func (col Collection) Delete(ctx context.Context, id string) error {
	r := rest.Request{Method: http.MethodDelete, Path: col.ObjectPath(id)}
	got, err := col.Call(ctx, r, rest.Rules{Lagging: col.laggingWrite})
	e := rest.AsError(err)
	switch {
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

// AwaitGone waits for the finalizers of an object whose deletion Rancher has accepted. If object is not nil, it serves
// as the first poll. An owner's rights are deleted with the object, so here a refused read means that it is gone.
func (col Collection) AwaitGone(ctx context.Context, id string, object wire.Object) error {
	inHand := object != nil
	look := func(ctx context.Context, polled pollResult) (gone bool, status string, err error) {
		switch {
		case polled.missing:
			return true, "", nil
		case polled.object != nil:
			object = polled.object
		case !inHand:
			object, err = col.Read(ctx, id, rest.Rules{})
		}
		inHand = false
		if errors.Is(err, ErrGone) || errors.Is(err, ErrHidden) || IsMissingOrHidden(err) {
			return true, "", nil
		}
		return false, object.Progress(), err
	}
	err := col.poll(ctx, fmt.Sprintf("the deletion of %q", id), func() wire.Object { return object }, look)
	if errors.Is(err, ErrTimeout) {
		return fmt.Errorf("%w%s", err, col.finalizers(ctx, id))
	}
	return err
}

// finalizers describes what holds a deletion up, if this user may see it. Only the v1 API shows finalizers.
func (col Collection) finalizers(ctx context.Context, id string) string {
	v1, shown := col.InV1()
	if !col.IsV1 {
		id = V1ID(id)
	}
	if !shown {
		return ""
	}
	got, err := col.Clients.Send(ctx, rest.Request{
		Method: http.MethodGet, Path: v1.ObjectPath(id), Within: AdviceTimeout,
	})
	if err != nil {
		return ""
	}
	names := slices.Concat(got.Object.Strings("metadata.finalizers"), got.Object.Strings("spec.finalizers"))
	if len(names) == 0 {
		return ""
	}
	text := ". It is held by the finalizers " + strings.Join(names, ", ") +
		", and goes when their controllers have finished"
	for _, name := range names {
		if strings.HasPrefix(name, "clusterscoped.controller.cattle.io/") {
			return text + ". A finalizer whose name ends in a cluster's id waits for that cluster: " +
				"reconnect it, or finish its removal"
		}
	}
	return text
}

package access

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// restartLag bounds the wait for a restart to begin. Rancher exits about three seconds after the change, and
// replicas that restart in turn may never all be down.
const restartLag = 10 * time.Second

// FeatureStore holds feature flags, which exist whether or not anybody has set them.
type FeatureStore struct{ shared.Collection }

// Features is the store of feature flags.
func Features(c *shared.Clients) FeatureStore { return FeatureStore{c.Management("features")} }

// Create sets the flag with the body's name.
func (s FeatureStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	feature, err := s.Update(ctx, body.String("name"), func(current wire.Object) error {
		current["value"] = body.Bool("value")
		for _, field := range []string{"labels", "annotations"} {
			current.ChangeKeys(field, nil, body.StringMap(field))
		}
		return nil
	})
	if feature == nil && rest.AsError(err).NotFound() {
		return nil, fmt.Errorf("this Rancher has no feature %q, and features cannot be added. "+
			"Check name against the list under Global Settings, Feature Flags: %w",
			body.String("name"), err)
	}
	return feature, err
}

// Update sets a flag, and returns once the restart that this may cause is over.
func (s FeatureStore) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	// One restart must be over before the next flag causes another.
	unlock, err := s.Clients.Lock(ctx, "features")
	if err != nil {
		return nil, err
	}
	defer unlock()
	current, err := s.Read(ctx, id, rest.Rules{})
	if err != nil {
		return nil, err
	}
	wanted := current.Clone()
	if err := change(wanted); err != nil {
		return nil, err
	}
	value := wanted.Bool("value")
	if current.Get("status.lockedValue") != nil {
		if value != current.Bool("status.lockedValue") {
			return nil, fmt.Errorf("the feature %q is locked to %t on this Rancher: "+
				"set that value, or remove the resource", id, !value)
		}
		if wire.SameJSON(current, wanted) {
			return current, nil
		}
	}
	// The value is written even if it reads the same, since it may only be the default, which an upgrade can change.
	body := s.ChangedFields(current, wanted)
	body["value"] = value
	request := rest.Request{Method: http.MethodPut, Path: s.ObjectPath(id), Body: body, Expect: s.HasID(id)}
	got, err := s.Call(ctx, request, rest.Rules{Pending: serverDown})
	if err != nil {
		return nil, err
	}
	feature := got.Object
	switch {
	case value && !feature.Bool("value"):
		err = fmt.Errorf("the feature %q still reads false, since Rancher did not take the value: "+
			"some features can be turned on only in Rancher Prime. If this is one of them, set value = false or "+
			"remove the resource", id)
	case !value && feature.Bool("value"):
		err = fmt.Errorf("the feature %q still reads true, since Rancher did not take the value. "+
			"Rancher's log may say why", id)
	case current.Bool("value") != value && !current.Bool("status.dynamic"):
		err = s.awaitRestart(ctx, id)
	}
	return feature, err
}

// serverDown recognises a request that got no reply at all, or a proxy's reply that Rancher is unreachable.
func serverDown(e *rest.Error) bool {
	return e.Status == 0 || e.Status == http.StatusBadGateway || e.Status == http.StatusServiceUnavailable ||
		e.Status == http.StatusGatewayTimeout
}

func (s FeatureStore) awaitRestart(ctx context.Context, id string) error {
	until := func(up bool) func(context.Context) (bool, string, error) {
		return func(ctx context.Context) (bool, string, error) {
			request := rest.Request{Method: http.MethodGet, Path: s.ObjectPath(id), Expect: s.HasID(id)}
			if _, err := s.Clients.Send(ctx, request); err != nil {
				return !up, err.Error(), ctx.Err()
			}
			return up, "Rancher answers", nil
		}
	}
	begin := rest.WithWaitTimeout(ctx, min(restartLag, s.Clients.Config().Timeout))
	if err := s.Clients.Wait(begin, "Rancher's restart to begin", until(false)); err != nil &&
		!errors.Is(err, shared.ErrTimeout) {
		return err
	}
	return s.Clients.Wait(ctx, "Rancher's restart to end", until(true))
}

// Delete leaves the flag as it is.
func (FeatureStore) Delete(context.Context, string) error { return nil }

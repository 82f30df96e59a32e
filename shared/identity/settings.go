package identity

import (
	"context"
	"errors"
	"net/http"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// SettingStore is Rancher's settings, most of which always exist.
type SettingStore struct{ shared.Collection }

// Settings is the store of settings.
func Settings(c *shared.Clients) SettingStore {
	col := c.Management("settings")
	col.ListedAs = shared.ManagementResource("settings")
	col.Patchable = true
	return SettingStore{col}
}

// Create adopts a setting that exists, and keeps the labels and annotations that it has.
func (s SettingStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	name := body.String("name")
	current, err := s.Read(ctx, name, rest.Rules{})
	if rest.AsError(err).NotFound() {
		body["value"] = body.String("value")
		return s.Collection.Create(ctx, body)
	} else if err != nil {
		return nil, err
	}
	// The value is sent even when it equals the default, which pins it.
	change := wire.Object{"value": body.String("value")}
	for _, field := range []string{"labels", "annotations"} {
		if keys := body.StringMap(field); len(keys) > 0 {
			current.ChangeKeys(field, nil, keys)
			change[field] = current[field]
		}
	}
	return s.write(ctx, name, change)
}

// Update always sends `value`, without which Rancher answers 500. A setting that is on its default stays on it.
func (s SettingStore) Update(ctx context.Context, name string, change func(wire.Object) error) (wire.Object, error) {
	s.AlwaysSent = []string{"value"}
	return s.Collection.Update(ctx, name, func(setting wire.Object) error {
		before := setting.Clone()
		err := change(setting)
		if setting["value"] == before["value"] && before.String("source") == "default" &&
			!wire.SameJSON(setting, before) {
			setting["value"] = ""
		}
		return err
	})
}

func (s SettingStore) write(ctx context.Context, name string, change wire.Object) (wire.Object, error) {
	setting, err := s.Clients.Fetch(ctx, rest.Request{
		Method: http.MethodPut, Path: s.ObjectPath(name), Body: change, Expect: s.HasID(name),
	})
	return s.WithoutMarker(setting), err
}

// Delete deletes a setting that a user created, and puts a built-in setting back to its default.
func (s SettingStore) Delete(ctx context.Context, name string) error {
	setting, err := s.Get(ctx, name)
	switch {
	case errors.Is(err, shared.ErrGone):
		return nil
	case err != nil:
		return err
	case setting.String("creatorId") != "":
		return s.Collection.Delete(ctx, name)
	}
	_, err = s.write(ctx, name, wire.Object{"value": ""})
	if rest.AsError(err).Refused(http.StatusUnprocessableEntity) {
		// A few numeric settings refuse the empty value that means "default".
		_, err = s.write(ctx, name, wire.Object{"value": setting.String("default")})
	}
	return err
}

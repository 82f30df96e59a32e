package identity

import (
	"context"
	"fmt"
	"net/http"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// A user's own retention periods are in its UserAttribute, which only Kubernetes' API can write.
func (s UserStore) Attributes() shared.NativeCollection {
	return s.Clients.Native("management.cattle.io", "v3", "userattributes")
}

// Retention returns an object with a user's `disableAfter` and `deleteAfter`, if it has any.
func (s UserStore) Retention(ctx context.Context, id string) (wire.Object, error) {
	attribute, err := s.Attributes().Do(ctx, http.MethodGet, id, nil)
	if rest.AsError(err).NotFound() {
		return wire.Object{}, nil
	}
	return attribute, err
}

// SetRetention gives a user these of `disableAfter` and `deleteAfter`. An empty one is removed.
func (s UserStore) SetRetention(ctx context.Context, id string, periods map[string]string) error {
	change := func(attribute wire.Object) error {
		for field, period := range periods {
			if attribute[field] = period; period == "" {
				delete(attribute, field)
			}
		}
		return nil
	}
	_, err := s.Attributes().Edit(ctx, id, change)
	if rest.AsError(err).NotFound() {
		if err = s.createAttribute(ctx, id); err == nil {
			_, err = s.Attributes().Edit(ctx, id, change)
		}
	}
	if err != nil {
		return fmt.Errorf("setting disable_after and delete_after, which needs the right to write userattributes: %w", err)
	}
	return nil
}

// createAttribute makes what Rancher would at the user's first login. It goes with its owner.
func (s UserStore) createAttribute(ctx context.Context, id string) error {
	user, err := s.Read(ctx, id, rest.Rules{})
	if err != nil {
		return err
	}
	const version = "management.cattle.io/v3"
	r := s.Attributes().Request(http.MethodPost, id, wire.Object{
		"apiVersion": version, "kind": "UserAttribute", "GroupPrincipals": wire.Object{}, "ExtraByProvider": wire.Object{},
		"metadata": wire.Object{"name": id, "ownerReferences": []wire.Object{{"apiVersion": version, "kind": "User", "name": id, "uid": user["uuid"]}}},
	})
	r.Path = s.Attributes().Path
	// Its name is fixed, so a second try makes no second one.
	return s.Clients.Retry(ctx, rest.Rules{}, func() error {
		if _, err := s.Clients.Send(ctx, r); !rest.AsError(err).Refused(http.StatusConflict) || rest.AsError(err).StaleVersion() {
			return err
		}
		return nil
	})
}

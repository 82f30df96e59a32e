package identity

import (
	"context"
	"fmt"
	"net/http"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Attributes returns the UserAttributes, which hold each user's own retention periods and groups.
// Only Kubernetes' API can write them.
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

// SetRetention sets a user's `disableAfter` and `deleteAfter`, as far as periods has them. An empty value removes one.
func (s UserStore) SetRetention(ctx context.Context, id string, periods map[string]string) error {
	change := func(attribute wire.Object) error {
		for field, period := range periods {
			attribute[field] = period
			if period == "" {
				delete(attribute, field)
			}
		}
		return nil
	}
	_, err := s.Attributes().Edit(ctx, id, change)
	if rest.AsError(err).NotFound() {
		err = s.createAttribute(ctx, id)
		if err == nil {
			_, err = s.Attributes().Edit(ctx, id, change)
		}
	}
	if err != nil {
		return fmt.Errorf("setting disable_after and delete_after, which needs the right to write userattributes: %w",
			err)
	}
	return nil
}

// createAttribute creates the UserAttribute that Rancher would create at the user's first login.
// The user owns it, so it is deleted with the user.
func (s UserStore) createAttribute(ctx context.Context, id string) error {
	user, err := s.Read(ctx, id, rest.Rules{})
	if err != nil {
		return err
	}
	const version = "management.cattle.io/v3"
	r := s.Attributes().Request(http.MethodPost, id, wire.Object{
		"apiVersion": version, "kind": "UserAttribute", "GroupPrincipals": wire.Object{},
		"ExtraByProvider": wire.Object{},
		"metadata": wire.Object{
			"name":            id,
			"ownerReferences": []wire.Object{{"apiVersion": version, "kind": "User", "name": id, "uid": user["uuid"]}},
		},
	})
	r.Path = s.Attributes().Path
	// The name is fixed, so a retry cannot create a second object.
	return s.Clients.Retry(ctx, rest.Rules{}, func() error {
		_, err := s.Clients.Send(ctx, r)
		e := rest.AsError(err)
		if exists := e.Refused(http.StatusConflict) && !e.StaleVersion(); exists {
			return nil
		}
		return err
	})
}

package identity

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// UserStore is Rancher's users.
type UserStore struct{ shared.Collection }

// knownUsers holds the principal ids of the users that this run has seen, by user id.
type knownUsers struct{ principals sync.Map }

// Users is the store of users.
func Users(c *shared.Clients) UserStore {
	col := c.Management("users")
	col.ListedAs, col.HasDisplayName = shared.ManagementResource("users"), true
	col.Patchable = true
	col.UniqueFields = []string{"username"}
	// A new user's password secret reaches Rancher's cache a moment after the user.
	col.Busy = func(e *rest.Error) bool { return strings.Contains(e.Message, "failed to get password secret") }
	return UserStore{col}
}

// Create implements Store.
func (s UserStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	user, err := s.Collection.Create(ctx, body)
	if err == nil {
		s.Remember(user)
	}
	return user, err
}

// Delete implements Store.
func (s UserStore) Delete(ctx context.Context, id string) error {
	defer shared.RunState[knownUsers](s.Clients).principals.Delete(id)
	return s.Collection.Delete(ctx, id)
}

// Remember notes that a user exists, so that the bindings that follow in this run need not look the user up.
func (s UserStore) Remember(user wire.Object) {
	shared.RunState[knownUsers](s.Clients).principals.Store(s.ID(user), user.Strings("principalIds"))
}

// Known reports whether this run has seen the user. If principal is not empty, the user must have it too.
func (s UserStore) Known(id, principal string) bool {
	seen, exists := shared.RunState[knownUsers](s.Clients).principals.Load(id)
	principals, _ := seen.([]string)
	return exists && (principal == "" || slices.Contains(principals, principal))
}

// Update also sets the password, if change puts a `password` in the object.
func (s UserStore) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	var password string
	user, err := s.Put(ctx, id, func(user wire.Object) error {
		err := change(user)
		password = user.String("password")
		delete(user, "password")
		return err
	})
	if err != nil || password == "" {
		return s.WithoutMarker(user), err
	}
	if _, err := s.setPassword(ctx, id, password); err != nil {
		return nil, err
	}
	if !user.Bool("mustChangePassword") {
		return s.WithoutMarker(user), nil
	}
	// Setting a password clears mustChangePassword, so it is set again.
	return s.Collection.Update(ctx, id, func(user wire.Object) error {
		user["mustChangePassword"] = true
		return nil
	})
}

// setPassword reports whether the password may have been set, even with an error, since any attempt may have arrived.
func (s UserStore) setPassword(ctx context.Context, id, password string) (maybe bool, err error) {
	ctx = rest.WithSecrets(ctx, password)
	r := s.ActionRequest(id, "setpassword", wire.Object{"newPassword": password})
	r.Expect = s.HasID(id)
	_, err = s.Clients.Call(ctx, r, rest.Rules{Lagging: s.Busy, Review: func(_ context.Context, err error) error {
		maybe = maybe || rest.InDoubt(err)
		return err
	}})
	if err != nil {
		return maybe, fmt.Errorf("setting the password: %w", err)
	}
	return true, nil
}

// CurrentUser returns the user whom the provider's credential acts as.
func CurrentUser(ctx context.Context, c *shared.Clients) (wire.Object, error) {
	user, err := Users(c).Find(ctx, url.Values{"me": {"true"}})
	if rest.AsError(err).Refused(http.StatusUnauthorized) {
		return nil, fmt.Errorf("cannot find the provider's own user, because its token is invalid or scoped to a "+
			"cluster. Use a token with no scope: %w", err)
	}
	return user, err
}

package shared

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"terraform-provider-rancher2/shared/rest"
)

// UserStore is Rancher's users.
type UserStore struct{ Collection }

// knownUsers holds the principal ids of the users that this run has seen, by user id.
type knownUsers struct{ principals sync.Map }

// Users is the store of users.
func (c *Clients) Users() UserStore {
	col := c.Management("users")
	col.ListedAs = ManagementResource("users")
	col.Patchable = true
	col.UniqueFields = []string{"username"}
	// A new user's password secret reaches Rancher's cache a moment after the user.
	col.Busy = func(e *Error) bool { return strings.Contains(e.Message, "failed to get password secret") }
	return UserStore{col}
}

// Create implements Store.
func (s UserStore) Create(ctx context.Context, body Object) (Object, error) {
	user, err := s.Collection.Create(ctx, body)
	if err == nil {
		s.Remember(user)
	}
	return user, err
}

// Delete implements Store.
func (s UserStore) Delete(ctx context.Context, id string) error {
	defer RunState[knownUsers](s.Clients).principals.Delete(id)
	return s.Collection.Delete(ctx, id)
}

// Remember saves the bindings that follow in this run from looking the user up.
func (s UserStore) Remember(user Object) {
	RunState[knownUsers](s.Clients).principals.Store(s.ID(user), user.Strings("principalIds"))
}

// Known reports whether this run has seen the user, with the principal unless that is empty.
func (s UserStore) Known(id, principal string) bool {
	seen, exists := RunState[knownUsers](s.Clients).principals.Load(id)
	principals, _ := seen.([]string)
	return exists && (principal == "" || slices.Contains(principals, principal))
}

// Update also sets the password, if change puts a `password` in the object.
func (s UserStore) Update(ctx context.Context, id string, change func(Object) error) (Object, error) {
	var password string
	user, err := s.Put(ctx, id, func(user Object) error {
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
	// Setting a password clears that flag.
	return s.Collection.Update(ctx, id, func(user Object) error {
		user["mustChangePassword"] = true
		return nil
	})
}

// setPassword reports whether the password may have been set, even with an error: any one try may have got through.
func (s UserStore) setPassword(ctx context.Context, id, password string) (maybe bool, err error) {
	ctx = WithSecrets(ctx, password)
	r := s.ActionRequest(id, "setpassword", Object{"newPassword": password})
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
func (c *Clients) CurrentUser(ctx context.Context) (Object, error) {
	user, err := c.Users().Find(ctx, url.Values{"me": {"true"}})
	if AsError(err).Refused(http.StatusUnauthorized) {
		return nil, fmt.Errorf("a token that is dead, or scoped to a cluster, cannot ask whose it is: %w", err)
	}
	return user, err
}

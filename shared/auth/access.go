package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// offNote is an annotation on a provider that this store turned off. While a provider is off, Rancher disables the API
// tokens of the users who have no other login, and it never enables them again. The annotation holds what is needed to
// enable them later: the time, and then the ids of the tokens that were already disabled and must stay so.
const offNote = "terraform.cattle.io/turned-off"

// AccessPending is a field that Get adds. It is true if the provider is on, its users do not have their access back
// yet, and an update by the caller would restore it. That happens after an interrupted apply, or after somebody has
// turned the provider on in the dashboard.
const AccessPending = "accessPending"

func (s ConfigStore) mayRestoreAccess(ctx context.Context) (bool, error) {
	return s.Clients.May(ctx, "patch", "", "*")
}

// noteAccess saves the users' groups, and returns the value for offNote. For a caller who is no admin, it only warns.
func (s ConfigStore) noteAccess(ctx context.Context) (string, error) {
	// Whoever may use a verb on every resource gets everyone's ext tokens, and not only their own.
	if admin, err := s.Clients.May(ctx, "list", "", "*"); !admin {
		if err == nil {
			shared.Warn(ctx, "Rancher disables the API tokens of the authentication provider's users",
				"The users and role bindings of %q are kept. Their API tokens and groups will not be restored when "+
					"the authentication provider is turned back on. Only an admin can turn it off in a way that "+
					"restores them.", s.id)
		}
		return "", err
	}
	if err := s.saveGroups(ctx); err != nil {
		return "", err
	}
	note := []string{s.Clients.Now().Add(identity.ClockSlack).UTC().Format(time.RFC3339)}
	disabled, err := s.disabledTokens(ctx)
	for _, token := range disabled {
		note = append(note, token.String("id"))
	}
	return strings.Join(note, " "), err
}

// disabledTokens returns the API tokens that came through the provider and are disabled, from both APIs.
func (s ConfigStore) disabledTokens(ctx context.Context) (tokens []wire.Object, err error) {
	for _, api := range []struct {
		shared.NativeCollection
		present func(wire.Object) wire.Object
	}{
		{identity.V3Tokens(s.Clients), identity.NativeTokenPresenter(s.Clients)},
		{identity.ExtTokens(s.Clients), identity.PresentExtToken},
	} {
		all, err := api.List(ctx, nil)
		// Rancher 2.12 has no ext tokens while the feature "ext-tokens" is off.
		if err != nil && !rest.AsError(err).NotFound() && !identity.NoSuchEndpoint(err) {
			return nil, err
		}
		for _, raw := range all {
			token := api.present(raw)
			disabled := !token.Bool("enabled") && !token.Bool("expired")
			if disabled && token.String("authProvider") == s.id && token.Bool("isDerived") {
				tokens = append(tokens, token)
			}
		}
	}
	return tokens, nil
}

// restoreAccess gives back the groups and the tokens that Rancher took while the provider was off. Removing offNote is
// a write, upon which Rancher checks each user again, and disables the tokens of those who may no longer log in.
func (s ConfigStore) restoreAccess(ctx context.Context) error {
	config, err := s.Read(ctx, s.id, rest.Rules{})
	note := strings.Fields(config.StringMap("annotations")[offNote])
	if err != nil || len(note) == 0 {
		return err
	}
	if admin, err := s.mayRestoreAccess(ctx); !admin {
		// The note stays for an admin's next update.
		return err
	}
	if err := s.restoreGroups(ctx); err != nil {
		return fmt.Errorf("the authentication provider is on, but its users do not all have their groups again. "+
			"Apply again to finish: %w", err)
	}
	if err := s.enableTokens(ctx, note[0], note[1:]); err != nil {
		return fmt.Errorf("the authentication provider is on, but its users' API tokens are not all enabled again. "+
			"Apply again to finish: %w", err)
	}
	_, err = s.objects().Edit(ctx, s.id, func(config wire.Object) error {
		delete(config.Object("metadata.annotations"), offNote)
		return nil
	})
	return err
}

func (s ConfigStore) enableTokens(ctx context.Context, madeBefore string, except []string) error {
	tokens, err := s.disabledTokens(ctx)
	if err != nil || len(tokens) == 0 {
		return err
	}
	// Rancher does not disable the tokens of a user with a local login, so such a token was disabled on purpose.
	users, err := identity.Users(s.Clients).List(ctx, url.Values{})
	if err != nil {
		return err
	}
	external := map[string]bool{}
	for _, user := range users {
		external[user.String("id")] = user.String("username") == ""
	}
	slices.Sort(except)
	for _, token := range tokens {
		id, patch := token.String("id"), wire.Object{"enabled": true}
		_, excepted := slices.BinarySearch(except, id)
		if excepted || !external[token.String("userId")] || token.String("created") > madeBefore {
			continue
		}
		if identity.IsExtToken(id) {
			patch = wire.Object{"spec": patch}
		}
		if _, err := identity.NativeToken(ctx, s.Clients, http.MethodPatch, id, patch); err != nil &&
			!errors.Is(err, shared.ErrGone) {
			return err
		}
	}
	return nil
}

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
// tokens of the users who have no other login, and it never enables them again. The note has what is needed to do
// that for it: the time, and then the ids of the tokens that were disabled already, and must stay so.
const offNote = "terraform.cattle.io/turned-off"

// AccessPending is a field that Get adds. It is true if the provider is on, its users have yet to get their access back,
// and an update by the caller would give it to them. That follows an interrupted apply, or a switch in the dashboard.
const AccessPending = "accessPending"

func (s ConfigStore) mayRestoreAccess(ctx context.Context) (bool, error) {
	return s.Clients.May(ctx, "patch", "", "*")
}

// noteAccess saves the users' groups and returns the value of offNote. For a caller who is no admin, it does neither.
func (s ConfigStore) noteAccess(ctx context.Context) (string, error) {
	// Whoever may use a verb on every resource gets everyone's ext tokens, and not only their own.
	if admin, err := s.Clients.May(ctx, "list", "", "*"); !admin {
		if err == nil {
			shared.Warn(ctx, "Rancher disables the provider's API tokens",
				"The users and role bindings of %q are kept. Only an admin who turns it off can have their API tokens and groups restored when it is turned back on.", s.id)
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
	}{{identity.V3Tokens(s.Clients), identity.NativeTokenPresenter(s.Clients)}, {identity.ExtTokens(s.Clients), identity.PresentExtToken}} {
		all, err := api.List(ctx, nil)
		// Rancher 2.12 has no ext tokens while the feature "ext-tokens" is off.
		if err != nil && !rest.AsError(err).NotFound() && !identity.NoSuchEndpoint(err) {
			return nil, err
		}
		for _, raw := range all {
			if token := api.present(raw); token.String("authProvider") == s.id && token.Bool("isDerived") && !token.Bool("enabled") && !token.Bool("expired") {
				tokens = append(tokens, token)
			}
		}
	}
	return tokens, nil
}

// restoreAccess gives back the groups and the tokens that Rancher took while the provider was off. Taking the note away is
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
		return fmt.Errorf("the provider is on, and its users do not all have their groups again: %w", err)
	}
	if err := s.enableTokens(ctx, note[0], note[1:]); err != nil {
		return fmt.Errorf("the provider is on, and its users' API tokens are not all enabled again: %w", err)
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
	// Rancher leaves the tokens of a user with a local login alone, so one of those was disabled on purpose.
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
		if _, excepted := slices.BinarySearch(except, id); excepted || !external[token.String("userId")] || token.String("created") > madeBefore {
			continue
		}
		if identity.IsExtToken(id) {
			patch = wire.Object{"spec": patch}
		}
		if _, err := identity.NativeToken(ctx, s.Clients, http.MethodPatch, id, patch); err != nil && !errors.Is(err, shared.ErrGone) {
			return err
		}
	}
	return nil
}

package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Rancher keeps each user's groups in a UserAttribute, and empties that list while the provider is off. Most providers
// report the groups only when the user logs in. Until then, a user whose access comes through a group has none, and
// Rancher disables that user's API tokens at each check. So the groups are saved in an annotation, and restored later.

const (
	// savedGroupsPrefix, with the provider's id, is that annotation. It holds a savedGroups.
	savedGroupsPrefix = "terraform.cattle.io/groups-"
	// attributeWriters is how many UserAttributes are written at once.
	attributeWriters = 8
	// stalledRefresh is how long Rancher may go without finishing any user's refresh, before the rest count as stuck.
	stalledRefresh = 15 * time.Second
)

type savedGroups struct {
	// LastLogin tells whether the user has logged in since, which gave Rancher newer groups.
	LastLogin string        `json:"lastLogin"`
	Groups    []wire.Object `json:"groups"`
}

// refetchesGroups reports whether Rancher can ask the provider for a user's groups with credentials of its own.
func (s ConfigStore) refetchesGroups() bool {
	return slices.Contains([]string{"activedirectory", "openldap", "freeipa", "azuread", "githubapp"}, s.id)
}

func (s ConfigStore) groupsPath() string { return "GroupPrincipals." + s.id + ".Items" }

// editAttributes applies a change to each UserAttribute that it would alter, and reports whether it wrote any.
func (s ConfigStore) editAttributes(
	ctx context.Context, attributes []wire.Object, change func(wire.Object) error,
) (bool, error) {
	var wrote atomic.Bool
	var group errgroup.Group
	group.SetLimit(attributeWriters)
	var failed atomic.Bool
	for _, listed := range attributes {
		wanted := listed.Clone()
		if err := change(wanted); err == nil && wire.SameJSON(listed, wanted) {
			continue
		}
		group.Go(func() error {
			if failed.Load() {
				return nil
			}
			changed, err := identity.Users(s.Clients).Attributes().Edit(ctx, listed.String("metadata.name"), change)
			if changed {
				wrote.Store(true)
			}
			if err == nil || rest.AsError(err).NotFound() {
				return nil
			}
			failed.Store(true)
			return fmt.Errorf("user %q: %w", listed.String("metadata.name"), err)
		})
	}
	err := group.Wait()
	return wrote.Load(), err
}

// saveGroups sets the groups of the provider's users aside.
func (s ConfigStore) saveGroups(ctx context.Context) error {
	if s.refetchesGroups() {
		return nil
	}
	save := func(attribute wire.Object) error {
		groups := attribute.Objects(s.groupsPath())
		if len(groups) == 0 {
			return nil
		}
		encoded, err := json.Marshal(savedGroups{LastLogin: attribute.String("lastLogin"), Groups: groups})
		annotate(attribute, savedGroupsPrefix+s.id, string(encoded))
		return err
	}
	// The second pass is for the users who logged in during the first.
	for range 2 {
		attributes, err := identity.Users(s.Clients).Attributes().List(ctx, nil)
		wrote := false
		if err == nil {
			wrote, err = s.editAttributes(ctx, attributes, save)
		}
		if err != nil {
			return fmt.Errorf("the authentication provider is still on, since its users' groups could not be saved. "+
				"Apply again to retry: %w", err)
		}
		if !wrote {
			break
		}
	}
	return nil
}

// restoreGroups puts the groups back, and returns once Rancher has no refresh of a user under way. A refresh that
// began without the groups would overwrite them, and disable the tokens that the caller is about to enable.
func (s ConfigStore) restoreGroups(ctx context.Context) error {
	if s.refetchesGroups() {
		return nil
	}
	key := savedGroupsPrefix + s.id
	fewest, progressAt := -1, time.Now()
	return s.Clients.Wait(ctx, fmt.Sprintf("Rancher to refresh the users of %q", s.id),
		func(ctx context.Context) (bool, string, error) {
			attributes, err := identity.Users(s.Clients).Attributes().List(ctx, nil)
			if err != nil {
				return false, "", err
			}
			refreshing := 0
			for _, attribute := range attributes {
				if attribute.Bool("NeedsRefresh") {
					refreshing++
				}
			}
			if fewest < 0 || refreshing < fewest {
				fewest, progressAt = refreshing, time.Now()
			}
			// A refresh that keeps failing writes nothing, so it need not be waited for.
			stuck := time.Since(progressAt) > stalledRefresh
			if refreshing > 0 && !stuck {
				return false, fmt.Sprintf("%d users are left", refreshing), nil
			}
			_, err = s.editAttributes(ctx, attributes, func(attribute wire.Object) error {
				text, has := attribute.StringMap("metadata.annotations")[key]
				if !has {
					return nil
				}
				if attribute.Bool("NeedsRefresh") && !stuck {
					return errRefreshing
				}
				var saved savedGroups
				if json.Unmarshal([]byte(text), &saved) == nil && saved.LastLogin == attribute.String("lastLogin") &&
					len(attribute.Objects(s.groupsPath())) == 0 {
					attribute.Set(s.groupsPath(), saved.Groups)
				}
				delete(attribute.Object("metadata.annotations"), key)
				return nil
			})
			if errors.Is(err, errRefreshing) {
				fewest = -1
				return false, err.Error(), nil
			}
			return true, "", err
		})
}

var errRefreshing = errors.New("another refresh has begun")

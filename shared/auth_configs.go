package shared

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"
)

const (
	// cleanupAnnotation is "unlocked" while turning the provider off would make Rancher erase it.
	cleanupAnnotation = "management.cattle.io/auth-provider-cleanup"
	// handOverLag is how long another provider may take to be turned off by the same apply.
	handOverLag = 5 * time.Second
)

// AuthConfigStore is the configuration of one authentication provider, which always exists.
type AuthConfigStore struct {
	Collection
	id string
	// login, for a directory, is the input of testAndApply less the configuration.
	login Object
}

// AuthConfig is the store of the provider with an id and a type, such as "okta" and "oktaConfig".
func (c *Clients) AuthConfig(id, wireType string) AuthConfigStore {
	col := c.Management(wireType + "s")
	// Rancher picks by the type which fields to move into secrets.
	col.resend = []string{"name", "type"}
	return AuthConfigStore{Collection: col, id: id}
}

// Stating makes every write carry these fields. Rancher shows a default for one that it has never stored, so a
// value that reads as unchanged may not be in the object that its providers work with.
func (s AuthConfigStore) Stating(fields ...string) AuthConfigStore {
	s.resend = slices.Concat(s.resend, fields)
	return s
}

// TestedBy is for a directory, which Rancher turns on only once this user has logged in to it.
func (s AuthConfigStore) TestedBy(username, password string) AuthConfigStore {
	s.login = Object{"username": username, "password": password}
	return s
}

// Create sets the body's fields, and leaves the others as they are.
func (s AuthConfigStore) Create(ctx context.Context, body Object) (Object, error) {
	return s.Update(ctx, s.id, func(current Object) error {
		maps.Copy(current, body)
		return nil
	})
}

// Update writes the settings, and turns the provider on or off as they say.
func (s AuthConfigStore) Update(ctx context.Context, id string, change func(Object) error) (Object, error) {
	current, err := s.get(ctx, id, retryRules{})
	if e := AsError(err); e.UnknownType() || e.notFound() {
		return nil, fmt.Errorf("this Rancher does not have the authentication provider %q%s: %w", id, map[string]string{"githubapp": ", which needs Rancher 2.13 or later"}[id], err)
	} else if err != nil {
		return nil, err
	}
	wanted := current.Clone()
	if err := change(wanted); err != nil {
		return nil, err
	}
	was, will := current.Bool("enabled"), wanted.Bool("enabled")
	switch {
	case will && !was:
		unlock, err := s.becomeOnlyProvider(ctx)
		if err != nil {
			return nil, err
		}
		defer unlock()
	case !will && was:
		if err := s.disable(ctx); err != nil {
			return nil, err
		}
	}
	// A clean-up, ours or somebody else's, would erase what is written before it.
	if was && !will || cleanupPending(current) {
		if err := s.awaitCleanup(ctx); err != nil {
			return nil, err
		}
	}
	if will && s.login != nil {
		if err := s.testAndApply(ctx, wanted); err != nil {
			return nil, err
		}
		return s.put(ctx, id, func(fresh Object) error {
			copyKeyChanges(fresh, current, wanted)
			return nil
		})
	}
	return s.put(ctx, id, func(fresh Object) error {
		maps.Copy(fresh, settingsOf(wanted))
		copyKeyChanges(fresh, current, wanted)
		return nil
	})
}

// settingsOf leaves out of a configuration what is not the provider's own settings.
func settingsOf(config Object) Object {
	settings := config.Clone()
	for _, field := range []string{"links", "actions", "status", "labels", "annotations"} {
		delete(settings, field)
	}
	return settings
}

func copyKeyChanges(to, before, after Object) {
	for _, field := range []string{"labels", "annotations"} {
		to.ChangeKeys(field, before.StringMap(field), after.StringMap(field))
	}
}

// becomeOnlyProvider refuses while another external provider is on, and keeps this process from turning one on.
func (s AuthConfigStore) becomeOnlyProvider(ctx context.Context) (unlock func(), err error) {
	var rival string
	patient := WithPatience(ctx, min(handOverLag, s.clients.config().Timeout))
	// The calls take the outer context, so that the short wait does not cut their own retries short.
	err = s.clients.Wait(patient, "the other authentication provider to be turned off", func(context.Context) (bool, string, error) {
		if unlock, err = s.clients.lock(ctx, "authConfigs"); err != nil {
			return false, "", err
		}
		enabled, err := s.clients.Management("authConfigs").List(ctx, url.Values{"enabled": {"true"}})
		rival = ""
		for _, config := range enabled {
			if id := config.String("id"); id != "local" && id != s.id {
				rival = id
			}
		}
		if err != nil || rival != "" {
			unlock()
		}
		return rival == "", rival + " is enabled", err
	})
	if errors.Is(err, ErrTimeout) && rival != "" {
		return nil, fmt.Errorf("the authentication provider %q is enabled, and Rancher allows one besides local: disable it first, or set enabled = false here", rival)
	}
	return unlock, err
}

func (s AuthConfigStore) testAndApply(ctx context.Context, config Object) error {
	input := s.login.Clone()
	if s.id == "activedirectory" {
		input["activeDirectoryConfig"], input["enabled"] = settingsOf(config), true
	} else {
		input["ldapConfig"] = settingsOf(config)
	}
	err := s.action(ctx, s.id, "testAndApply", input)
	// The token has just worked, so this 401 is the directory's.
	if e := AsError(err); e.Refused(http.StatusUnauthorized) && e.Code != "" {
		return fmt.Errorf("the directory refused the login of the test user %q, or of the service account: check both, and the search base. Rancher answered 401: %s",
			s.login.String("username"), e.Message)
	}
	return err
}

func (s AuthConfigStore) disable(ctx context.Context) error {
	err := s.action(ctx, s.id, "disable", nil)
	// Rancher withdraws the action once it has run, as it has when only its answer was lost.
	if AsError(err).Code == "ActionNotAvailable" {
		return nil
	}
	return err
}

func cleanupPending(config Object) bool {
	return !config.Bool("enabled") && config.StringMap("annotations")[cleanupAnnotation] == "unlocked"
}

func (s AuthConfigStore) awaitCleanup(ctx context.Context) error {
	return s.clients.Wait(ctx, fmt.Sprintf("Rancher to clean up after the authentication provider %q", s.id), func(ctx context.Context) (bool, string, error) {
		config, err := s.get(ctx, s.id, retryRules{})
		return !cleanupPending(config), "the clean-up has not run", err
	})
}

// Delete turns the provider off, upon which Rancher erases its settings. One that is off keeps them.
func (s AuthConfigStore) Delete(ctx context.Context, id string) error {
	config, err := s.Get(ctx, id)
	switch {
	case errors.Is(err, ErrGone), err == nil && !config.Bool("enabled"):
		return nil
	case err != nil:
		return err
	}
	if err := s.disable(ctx); err != nil {
		return err
	}
	return s.awaitCleanup(ctx)
}

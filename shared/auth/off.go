package auth

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// CleanupAnnotation tells Rancher's controller what to do about a provider that is off. Only the value "unlocked" has
// it erase the settings and delete the users, tokens and role bindings. The v3 API silently drops a change to it.
const CleanupAnnotation = "management.cattle.io/auth-provider-cleanup"

const (
	unlocked      = "unlocked"
	rancherLocked = "rancher-locked"
	userLocked    = "user-locked"
	// controllerLag is how long the controller may keep working from an outdated copy.
	controllerLag = time.Second
)

// ErrLockOut marks a refusal to turn off the authentication provider that the caller's own token came from.
var ErrLockOut = errors.New("turning it off would lock Terraform out")

// RefuseLockOut fails with ErrLockOut if Rancher would refuse the caller's token once the provider is off.
func (s ConfigStore) RefuseLockOut(ctx context.Context) error {
	id, secret := identity.SplitToken(s.Clients.Credential().Token)
	if secret == "" {
		return nil
	}
	own, err := identity.Tokens(s.Clients).Get(ctx, id)
	switch {
	case errors.Is(err, shared.ErrGone), errors.Is(err, shared.ErrHidden):
		return nil
	case err != nil || own.String("authProvider") != s.id:
		return err
	}
	return fmt.Errorf("the token from %s (%q) was issued through the authentication provider %q, and Rancher refuses "+
		"such tokens while that provider is off, so %w. Nothing was changed. Log in as a local admin, make a token "+
		"there, and use that one", s.Clients.Credential().Source, id, s.id, ErrLockOut)
}

// prepare turns the provider off if it is to be off. Otherwise it sets CleanupAnnotation for a later turning off.
// It reports whether a clean-up has erased the settings.
func (s ConfigStore) prepare(ctx context.Context, current wire.Object, staysOn bool) (erased bool, err error) {
	if current.Bool("enabled") && !staysOn {
		return s.deletesUsers, s.turnOff(ctx, true)
	}
	// A clean-up that somebody else has started cannot be stopped, and would erase whatever is written before it ends.
	erased = cleanupPending(current)
	if erased {
		if err := s.awaitCleanup(ctx); err != nil {
			return true, err
		}
	}
	switch locked := current.StringMap("annotations")[CleanupAnnotation] == userLocked; {
	case !locked && !s.deletesUsers:
		err = s.lockCleanup(ctx)
	case locked && s.deletesUsers && staysOn:
		// The controller unlocks this value once the provider is on, and not before.
		_, err = s.objects().Edit(ctx, s.id, func(config wire.Object) error {
			annotate(config, CleanupAnnotation, rancherLocked)
			return nil
		})
	}
	if shared.NoAccessToLocal(err) {
		// The lock only counts when the provider is turned off, which checks it again.
		return erased, nil
	}
	return erased, err
}

func annotate(config wire.Object, key, value string) {
	config.ChangeKeys("metadata.annotations", nil, map[string]string{key: value})
}

// lockCleanup sets CleanupAnnotation to "user-locked", and makes sure that the value stays. The controller decides by a
// cached copy and then writes over the newest one. So it can undo a lock that is set while it has a change of its own
// to make. If a provider is locked before it is turned on, the controller never has such a change.
func (s ConfigStore) lockCleanup(ctx context.Context) error {
	what := fmt.Sprintf("Rancher's controller to be done with the authentication provider %q", s.id)
	return s.Clients.Wait(ctx, what, func(ctx context.Context) (bool, string, error) {
		var on, busy bool
		wrote, err := s.objects().Edit(ctx, s.id, func(config wire.Object) error {
			value := config.StringMap("metadata.annotations")[CleanupAnnotation]
			on = config.Bool("enabled")
			busy = value == "" || on && value == rancherLocked || !on && value == unlocked
			if !busy {
				annotate(config, CleanupAnnotation, userLocked)
			}
			return nil
		})
		if err == nil && wrote && on {
			// The controller may only just have unlocked the provider, so the lock counts once it has been seen to
			// stay.
			return false, "the lock is new", rest.Sleep(ctx, controllerLag)
		}
		return !busy, "the controller has yet to set " + CleanupAnnotation, err
	})
}

// turnOff turns the provider off, and has Rancher keep or delete its users.
func (s ConfigStore) turnOff(ctx context.Context, isOn bool) error {
	if isOn {
		if err := s.RefuseLockOut(ctx); err != nil {
			return err
		}
	}
	err := s.turnOffThroughKubernetes(ctx, isOn)
	if shared.NoAccessToLocal(err) {
		return s.turnOffThroughV3(ctx)
	}
	return err
}

// turnOffThroughKubernetes sets `enabled` and the annotation in one write, so that the controller sees both together.
func (s ConfigStore) turnOffThroughKubernetes(ctx context.Context, isOn bool) (err error) {
	lock, note := unlocked, ""
	if !s.deletesUsers {
		lock = userLocked
		err = s.lockCleanup(ctx)
		if err == nil && isOn {
			note, err = s.noteAccess(ctx)
		}
		if err != nil {
			return err
		}
	}
	_, err = s.objects().Edit(ctx, s.id, func(config wire.Object) error {
		annotate(config, CleanupAnnotation, lock)
		if s.deletesUsers {
			delete(config.Object("metadata.annotations"), offNote)
		} else if note != "" && config.Bool("enabled") {
			annotate(config, offNote, note)
		}
		config["enabled"] = false
		return nil
	})
	if err != nil || !s.deletesUsers {
		return err
	}
	return s.awaitCleanup(ctx)
}

func cleanupPending(config wire.Object) bool {
	return !config.Bool("enabled") && config.StringMap("annotations")[CleanupAnnotation] == unlocked
}

func (s ConfigStore) awaitCleanup(ctx context.Context) error {
	what := fmt.Sprintf("Rancher to clean up after the authentication provider %q", s.id)
	return s.Clients.Wait(ctx, what, func(ctx context.Context) (bool, string, error) {
		config, err := s.Read(ctx, s.id, rest.Rules{})
		return !cleanupPending(config), "the clean-up has not run", err
	})
}

// Delete turns the provider off, and erases its settings and secrets.
func (s ConfigStore) Delete(ctx context.Context, id string) error {
	config, err := s.Get(ctx, id)
	if errors.Is(err, shared.ErrGone) {
		return nil
	}
	if err == nil {
		err = s.turnOff(ctx, config.Bool("enabled"))
	}
	if err != nil || s.deletesUsers {
		return err
	}
	if err := s.erase(ctx); err != nil {
		return err
	}
	return s.deleteIssuedSecrets(ctx)
}

// erase removes the settings and secrets, as Rancher's clean-up does, but keeps the users.
// The secrets are overwritten through v3, which needs no right to the Kubernetes secrets that hold them.
func (s ConfigStore) erase(ctx context.Context) error {
	config, err := s.objects().Do(ctx, http.MethodGet, s.id, nil)
	if err != nil {
		return err
	}
	if body := overwritten(config); len(body) > 0 {
		body["name"], body["type"] = s.id, config["type"]
		if err := s.sendFields(ctx, body); err != nil {
			return err
		}
	}
	kept := []string{"apiVersion", "kind", "metadata", "type", "logoutAllSupported", "enabled", "status"}
	_, err = s.objects().Edit(ctx, s.id, func(config wire.Object) error {
		if !config.Bool("enabled") {
			maps.DeleteFunc(config, func(field string, _ any) bool { return !slices.Contains(kept, field) })
		}
		return nil
	})
	return err
}

// overwritten returns a body that gives a placeholder to each field that refers to one of Rancher's secrets.
func overwritten(config wire.Object) wire.Object {
	body := wire.Object{}
	for field, value := range config {
		if text, _ := value.(string); strings.HasPrefix(text, "cattle-global-data:") {
			body[field] = "erased"
		} else if field != "metadata" {
			if inner := overwritten(wire.AsObject(value)); len(inner) > 0 {
				body[field] = inner
			}
		}
	}
	return body
}

// sendFields writes some fields through v3, without reading the configuration first.
func (s ConfigStore) sendFields(ctx context.Context, body wire.Object) error {
	request := rest.Request{Method: http.MethodPut, Path: s.ObjectPath(s.id), Body: body, Expect: s.HasID(s.id)}
	_, err := s.Clients.Fetch(ctx, request)
	return err
}

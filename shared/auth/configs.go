package auth

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// handOverLag is how long another provider may take to be turned off by the same apply.
const handOverLag = 5 * time.Second

// ConfigStore is the configuration of one authentication provider, which always exists.
//
// Settings go through v3, which moves their secrets into Kubernetes secrets, and merges what it is sent into the
// object as it is by then. Labels, annotations and the turning off go through Kubernetes, under its version check.
type ConfigStore struct {
	shared.Collection
	id string
	// login is the test user of a directory, as the action testAndApply takes it.
	login wire.Object
	// stated names the fields that are sent even when they read as unchanged: see Stating.
	stated []string
	// deletesUsers lets Rancher clean up after the provider when it is turned off.
	deletesUsers bool
}

// Config returns the store of the provider with an id and a type, such as "okta" and "oktaConfig".
func Config(c *shared.Clients, id, wireType string) ConfigStore {
	col := c.Management(wireType + "s")
	// Rancher decides by the type which fields to move into secrets.
	col.AlwaysSent = []string{"name", "type"}
	return ConfigStore{Collection: col, id: id}
}

// Stating names fields that are sent whenever a provider is set up or turned on. Rancher shows a default for a field
// that it has never stored, so a value that reads as unchanged may be missing from the object that logins use.
func (s ConfigStore) Stating(fields ...string) ConfigStore {
	s.stated = slices.Concat(s.stated, fields)
	return s
}

// TestedBy sets the test user of a directory. Rancher turns a directory on only once that user has logged in to it.
func (s ConfigStore) TestedBy(username, password string) ConfigStore {
	s.login = wire.Object{"username": username, "password": password}
	return s
}

// DeletingUsers says whether turning the provider off has Rancher delete its users, tokens and role bindings.
func (s ConfigStore) DeletingUsers(deletes bool) ConfigStore {
	s.deletesUsers = deletes
	return s
}

func (s ConfigStore) objects() shared.NativeCollection {
	return s.Clients.Native("management.cattle.io", "v3", "authconfigs")
}

// Get implements Store.
func (s ConfigStore) Get(ctx context.Context, id string) (wire.Object, error) {
	config, err := s.Collection.Get(ctx, id)
	if err == nil && config.Bool("enabled") && config.StringMap("annotations")[offNote] != "" {
		config[AccessPending], err = s.mayRestoreAccess(ctx)
	}
	return withoutOwnNotes(config), err
}

func withoutOwnNotes(config wire.Object) wire.Object {
	delete(config.Object("annotations"), offNote)
	delete(config.Object("annotations"), lockNote)
	return config
}

// Create sets the body's fields, and leaves the others as they are.
func (s ConfigStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	return s.TakeOver(ctx, func(current wire.Object) error {
		maps.Copy(current, body)
		return nil
	})
}

// TakeOver is Update for the first write of a resource.
func (s ConfigStore) TakeOver(ctx context.Context, change func(wire.Object) error) (wire.Object, error) {
	s.AlwaysSent = slices.Concat(s.AlwaysSent, s.stated)
	return s.Update(ctx, s.id, change)
}

// Update writes the changed settings, and turns the provider on or off as they say.
func (s ConfigStore) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	current, err := s.Read(ctx, id, rest.Rules{})
	if e := rest.AsError(err); e.UnknownType() || e.NotFound() {
		needs := map[string]string{"githubapp": ", which needs Rancher 2.13 or later"}[id]
		return nil, fmt.Errorf("this Rancher does not have the authentication provider %q%s. "+
			"Upgrade Rancher, or remove the resource: %w", id, needs, err)
	}
	if err != nil {
		return nil, err
	}
	wanted := withoutOwnNotes(current).Clone()
	if err := change(wanted); err != nil {
		return nil, err
	}
	was, will := current.Bool("enabled"), wanted.Bool("enabled")
	if will && !was {
		unlock, err := s.becomeOnlyProvider(ctx)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	erased, err := s.prepare(ctx, current, will)
	if err != nil {
		return nil, err
	}
	if erased || will && !was {
		s.AlwaysSent = slices.Concat(s.AlwaysSent, s.stated)
	}
	err = s.writeSettings(ctx, func(fresh wire.Object) error {
		if erased {
			maps.Copy(fresh, settingsOf(wanted))
		}
		return change(fresh)
	})
	if err == nil {
		err = s.writeKeys(ctx, current, wanted)
	}
	if err == nil && will {
		err = s.restoreAccess(ctx)
	}
	if err != nil {
		return nil, err
	}
	config, err := s.Read(ctx, id, rest.Rules{})
	return withoutOwnNotes(config), err
}

func (s ConfigStore) writeSettings(ctx context.Context, change func(wire.Object) error) error {
	settingsOnly := func(config wire.Object) error {
		before := config.Clone()
		err := change(config)
		for _, field := range []string{"labels", "annotations"} {
			delete(config, field)
			if before[field] != nil {
				config[field] = before[field]
			}
		}
		return err
	}
	if s.login != nil {
		return s.writeDirectory(ctx, settingsOnly)
	}
	_, err := s.Put(ctx, s.id, settingsOnly)
	return err
}

// writeKeys writes the changed labels and annotations, except CleanupAnnotation, which the store sets itself.
func (s ConfigStore) writeKeys(ctx context.Context, before, after wire.Object) error {
	changes := map[string][2]map[string]string{}
	for _, field := range []string{"labels", "annotations"} {
		from, to := before.StringMap(field), after.StringMap(field)
		delete(from, CleanupAnnotation)
		delete(to, CleanupAnnotation)
		if !maps.Equal(from, to) {
			changes[field] = [2]map[string]string{from, to}
		}
	}
	if len(changes) == 0 {
		return nil
	}
	changeUnder := func(prefix string) func(wire.Object) error {
		return func(config wire.Object) error {
			for field, keys := range changes {
				config.ChangeKeys(prefix+field, keys[0], keys[1])
			}
			return nil
		}
	}
	_, err := s.objects().Edit(ctx, s.id, changeUnder("metadata."))
	if shared.NoAccessToLocal(err) {
		_, err = s.Put(ctx, s.id, changeUnder(""))
	}
	return err
}

// settingsOf returns a configuration without its metadata and status.
func settingsOf(config wire.Object) wire.Object {
	settings := config.Clone()
	for _, field := range []string{"links", "actions", "status", "labels", "annotations"} {
		delete(settings, field)
	}
	return settings
}

// becomeOnlyProvider fails while another external provider is on.
// Until unlock is called, no other call of this process can turn a provider on.
func (s ConfigStore) becomeOnlyProvider(ctx context.Context) (unlock func(), err error) {
	var rival string
	briefly := rest.WithWaitTimeout(ctx, min(handOverLag, s.Clients.Config().Timeout))
	const what = "the other authentication provider to be turned off"
	// The calls take the outer context, so that the short wait does not cut their own retries short.
	err = s.Clients.Wait(briefly, what, func(context.Context) (bool, string, error) {
		unlock, err = s.Clients.Lock(ctx, "authConfigs")
		if err != nil {
			return false, "", err
		}
		enabled, err := s.Clients.Management("authConfigs").List(ctx, url.Values{"enabled": {"true"}})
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
	if errors.Is(err, shared.ErrTimeout) && rival != "" {
		return nil, fmt.Errorf("the authentication provider %q is enabled, and Rancher allows one besides local: "+
			"disable it first, or set enabled = false here", rival)
	}
	return unlock, err
}

package provisioning

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// DriverStore holds either the node drivers or the cluster drivers.
type DriverStore struct {
	shared.Collection
	// builtin and appliedURL are the names of two fields that differ between node drivers and cluster drivers.
	builtin, appliedURL string
}

// NodeDrivers returns the store of node drivers.
func NodeDrivers(c *shared.Clients) DriverStore {
	col := c.Management("nodeDrivers")
	col.ListedAs, col.HasDisplayName = shared.ManagementResource("nodedrivers"), true
	col.Patchable = true
	return DriverStore{col, "builtin", "status.appliedURL"}
}

// ClusterDrivers returns the store of cluster drivers.
func ClusterDrivers(c *shared.Clients) DriverStore {
	col := c.Management("kontainerDrivers")
	col.ListedAs, col.HasDisplayName = shared.ManagementResource("kontainerdrivers"), true
	col.Patchable = true
	return DriverStore{col, "builtIn", "actualUrl"}
}

// Create implements Store.
func (s DriverStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	driver, err := s.Post(ctx, body)
	if err != nil {
		return nil, err
	}
	return s.AwaitVerdict(ctx, s.ID(driver), driver, s.settled)
}

// Update implements Store.
func (s DriverStore) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	driver, err := s.Put(ctx, id, change)
	if err != nil {
		return nil, err
	}
	return s.AwaitVerdict(ctx, id, driver, s.settled)
}

// settled is done when a driver has the state that was asked for. A downloaded driver must also come from its present
// URL.
func (s DriverStore) settled(driver wire.Object) shared.Verdict {
	if !driver.Bool("active") {
		return shared.StateVerdict(driver, driver.State() == "inactive")
	}
	current := driver.Bool(s.builtin) || driver.String(s.appliedURL) == driver.String("url")
	return shared.StateVerdict(driver, driver.State() == "active" && current)
}

// Delete implements Store. A driver that ships with Rancher is left as it is.
func (s DriverStore) Delete(ctx context.Context, id string) error {
	driver, err := s.Get(ctx, id)
	switch {
	case errors.Is(err, shared.ErrGone):
		return nil
	case err != nil || driver.Bool(s.builtin):
		return err
	}
	return s.Collection.Delete(ctx, id)
}

// named reads a driver by its name. For a built-in driver, the name is also the id.
func (s DriverStore) named(ctx context.Context, name string) (wire.Object, error) {
	driver, err := s.Read(ctx, name, rest.Rules{})
	if rest.AsError(err).NotFound() {
		if all, listErr := s.ReadList(ctx, url.Values{"name": {name}}); len(all) > 0 || listErr != nil {
			return append(all, nil)[0], listErr
		}
	}
	return driver, err
}

// awaitInstalled waits until an active driver is installed. It returns false for a driver that is off or hidden.
func (s DriverStore) awaitInstalled(ctx context.Context, name string) (bool, error) {
	driver, _ := s.named(ctx, name) // A user who may not read the driver may still use it.
	if !driver.Bool("active") {
		return false, nil
	}
	if _, err := s.AwaitVerdict(ctx, s.ID(driver), driver, s.settled); err != nil {
		return false, fmt.Errorf("the node driver %q is not ready. Check the driver under Cluster Management, "+
			"Drivers: %w", name, err)
	}
	return true, nil
}

// activate switches a driver on. It does nothing if the driver is missing or this user may not switch it,
// since the caller's own request may still succeed.
func (s DriverStore) activate(ctx context.Context, name string) error {
	unlock, err := s.Clients.Lock(ctx, s.ObjectPath(name))
	if err != nil {
		return err
	}
	defer unlock()
	checks := &shared.RunState[activationChecks](s.Clients).at
	stored, _ := checks.Load(name)
	if checked, _ := stored.(time.Time); time.Since(checked) < activationLifetime {
		return nil
	}
	if err := s.switchOn(ctx, name); err != nil {
		return err
	}
	checks.Store(name, time.Now())
	return nil
}

// activationChecks holds, by a node driver's name, when activate last checked that driver.
type activationChecks struct{ at sync.Map }

// activationLifetime is how long one check serves the credentials of an apply.
const activationLifetime = 2 * time.Second

func (s DriverStore) switchOn(ctx context.Context, name string) error {
	driver, err := s.named(ctx, name)
	id := s.ID(driver)
	if err == nil && !driver.Bool("active") {
		driver = nil
		err = s.Action(ctx, id, "activate", nil)
	}
	if err == nil {
		_, err = s.AwaitVerdict(ctx, id, driver, func(driver wire.Object) shared.Verdict {
			return shared.StateVerdict(driver, driver.State() == "active")
		})
	}
	e := rest.AsError(err)
	if err == nil || e.Refused(http.StatusForbidden) || e.Refused(http.StatusNotFound) || e.Code == "InvalidAction" {
		return nil
	}
	return fmt.Errorf("activating the node driver %q: %w", name, err)
}

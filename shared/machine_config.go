package shared

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// MachineConfigs is the machine templates of one node driver.
type MachineConfigs struct {
	Collection
	kind string
}

// MachineConfigs returns the store for a kind, such as "Amazonec2Config".
func (c *Clients) MachineConfigs(kind string) MachineConfigs {
	return MachineConfigs{c.Kubernetes("local", "rke-machine-config.cattle.io."+strings.ToLower(kind)+"s"), kind}
}

// MachineKind returns the kind of a node driver's machine configs.
func MachineKind(driver string) string {
	first := min(1, len(driver))
	return strings.ToUpper(driver[:first]) + driver[first:] + "Config"
}

// MachineDriver is the inverse of MachineKind.
func MachineDriver(kind string) string { return strings.ToLower(strings.TrimSuffix(kind, "Config")) }

// FindMachineConfig returns the machine config with an id, whether it is of one of these kinds or of another active driver.
func (c *Clients) FindMachineConfig(ctx context.Context, id string, kinds []string) (Object, error) {
	drivers, err := c.NodeDrivers().list(ctx, url.Values{"active": {"true"}})
	if err != nil && !AsError(err).Refused(http.StatusForbidden) {
		return nil, fmt.Errorf("listing the node drivers: %w", err)
	}
	for _, driver := range drivers {
		if kind := MachineKind(driver.String("name")); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	for _, kind := range kinds {
		if object, err := c.MachineConfigs(kind).Get(ctx, id); !errors.Is(err, ErrGone) && !errors.Is(err, ErrHidden) {
			return object, err
		}
	}
	return nil, fmt.Errorf("%w, or is not of an active driver, or is hidden from this user", ErrGone)
}

// Create implements Store. The type exists only while its node driver is active,
// so it waits for one that a cloud credential is activating in the same apply.
func (s MachineConfigs) Create(ctx context.Context, body Object) (Object, error) {
	body = body.Clone()
	body["apiVersion"], body["kind"] = "rke-machine-config.cattle.io/v1", s.kind
	object, err := s.Collection.Create(ctx, body)
	if !AsError(err).UnknownType() {
		return object, err
	}
	name := MachineDriver(s.kind)
	switch installed, driverErr := s.clients.NodeDrivers().awaitInstalled(ctx, name); {
	case driverErr != nil:
		return nil, driverErr
	case installed:
		if object, err = s.Collection.Create(ctx, body); !AsError(err).UnknownType() {
			return object, err
		}
	}
	return nil, fmt.Errorf("this Rancher has no %s, or not for this user. It needs the node driver %q to be active: "+
		"a rancher2_cloud_credential of that driver activates it, so add depends_on with one: %w", s.kind, name, err)
}

// Delete implements Store. A machine config goes with the cluster that used it,
// and its creator's rights go too, so one that can no longer be seen is gone.
func (s MachineConfigs) Delete(ctx context.Context, id string) error {
	err := s.Collection.Delete(ctx, id)
	if e := AsError(err); e.Refused(http.StatusForbidden) || e.UnknownType() {
		if _, getErr := s.Get(ctx, id); errors.Is(getErr, ErrHidden) {
			Warn(ctx, "A machine config that Rancher refuses to show is taken as deleted",
				"Rancher deletes %q with the cluster that used it, and then answers a non-admin as if it were hidden.", id)
			return nil
		}
	}
	return err
}

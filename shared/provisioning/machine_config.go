package provisioning

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/rand"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// MachineConfigStore holds the machine configs of one node driver.
type MachineConfigStore struct {
	shared.Collection
	kind string
}

// MachineConfigs returns the store for a kind, such as "Amazonec2Config".
func MachineConfigs(c *shared.Clients, kind string) MachineConfigStore {
	s := MachineConfigStore{c.Kubernetes("local", "rke-machine-config.cattle.io."+strings.ToLower(kind)+"s"), kind}
	s.ListedAs = shared.NativeResource("local", machineConfigAPI, kind)
	s.CheckGone = s.proveGone
	return s
}

// proveGone finds out whether a machine config is deleted. A non-admin gets 403 for a deleted one, since a creator's
// rights go with the object. A dry run of a create, which stores nothing, succeeds only if the name is free.
func (s MachineConfigStore) proveGone(ctx context.Context, id string) error {
	namespace, name := shared.SplitID(id)
	_, err := s.Clients.Fetch(ctx, rest.Request{
		Method: http.MethodPost, Path: s.Path, Query: url.Values{"dryRun": {"All"}}, Inquiry: true,
		Expect: shared.HasAnyID,
		Body: wire.Object{
			"apiVersion": machineConfigAPI,
			"kind":       s.kind,
			"metadata":   wire.Object{"namespace": namespace, "name": name},
		},
	})
	switch {
	case err == nil:
		return shared.ErrGone
	case rest.AsError(err).Structured && !rest.Transient(err):
		return shared.ErrHidden
	}
	return err
}

// pin makes a machine config an owner of itself, so that it outlives its cluster, or undoes that. Kubernetes deletes an
// object only when all of its owners have gone. Removing the cluster as an owner would not work: Rancher adds it again.
func (s MachineConfigStore) pin(ctx context.Context, id string, pinned bool) error {
	_, err := s.Put(ctx, id, func(config wire.Object) error {
		uid := config.String("metadata.uid")
		owners := slices.DeleteFunc(config.Objects("metadata.ownerReferences"), func(owner wire.Object) bool {
			// With only the deleted cluster as its owner, the config would be garbage-collected after all.
			return owner.String("uid") == uid || !pinned && owner.String("kind") == "Cluster"
		})
		if pinned {
			owners = append(owners, wire.Object{
				"apiVersion": machineConfigAPI, "kind": s.kind, "name": config.String("metadata.name"), "uid": uid,
			})
		}
		config.Set("metadata.ownerReferences", owners)
		return nil
	})
	if shared.IsMissingOrHidden(err) {
		return nil
	}
	return err
}

// MachineKind returns the kind of a node driver's machine configs.
func MachineKind(driver string) string {
	first := min(1, len(driver))
	return strings.ToUpper(driver[:first]) + driver[first:] + "Config"
}

// MachineDriver is the inverse of MachineKind.
func MachineDriver(kind string) string { return strings.ToLower(strings.TrimSuffix(kind, "Config")) }

// FindMachineConfig returns the machine config with an id, whether it is of one of these kinds or of another active
// driver.
func FindMachineConfig(ctx context.Context, c *shared.Clients, id string, kinds []string) (wire.Object, error) {
	drivers, err := NodeDrivers(c).List(ctx, url.Values{"active": {"true"}})
	if err != nil && !rest.AsError(err).Refused(http.StatusForbidden) {
		return nil, fmt.Errorf("listing the node drivers: %w", err)
	}
	for _, driver := range drivers {
		if kind := MachineKind(driver.String("name")); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	for _, kind := range kinds {
		if object, err := MachineConfigs(c, kind).Get(ctx, id); !errors.Is(err, shared.ErrGone) &&
			!errors.Is(err, shared.ErrHidden) {
			return object, err
		}
	}
	return nil, fmt.Errorf("%w, or its node driver is not active, or it is hidden from this user. "+
		"Check the id, the driver and the user's rights", shared.ErrGone)
}

// generatedName makes the name that Kubernetes would make from a generateName. If Kubernetes chose the name and the
// answer were lost, only a list could find the object, and a non-admin's list comes from a cache that may lack it.
func generatedName(prefix string) string {
	const longestPrefix, suffixLength = 58, 5
	return prefix[:min(len(prefix), longestPrefix)] + rand.String(suffixLength)
}

// Create implements Store. The type exists only while its node driver is active, so Create waits for a driver that
// a cloud credential is activating in the same apply.
func (s MachineConfigStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	body = body.Clone()
	body["apiVersion"], body["kind"] = machineConfigAPI, s.kind
	if body.String("metadata.name") == "" {
		body.Set("metadata.name", generatedName(body.String("metadata.generateName")))
	}
	object, err := s.Collection.Create(ctx, body)
	if !rest.AsError(err).UnknownType() {
		return object, err
	}
	name := MachineDriver(s.kind)
	installed, driverErr := NodeDrivers(s.Clients).awaitInstalled(ctx, name)
	switch {
	case driverErr != nil:
		return nil, driverErr
	case installed:
		object, err = s.Collection.Create(ctx, body)
		if !rest.AsError(err).UnknownType() {
			return object, err
		}
	}
	return nil, fmt.Errorf("this user cannot see the type %s. The node driver %q must be active. "+
		"A rancher2_cloud_credential of that driver activates it, so add depends_on with that credential: %w",
		s.kind, name, err)
}

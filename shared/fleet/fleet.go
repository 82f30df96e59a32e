package fleet

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	fleetVersion = "fleet.cattle.io/v1alpha1"
)

// Store is one of Fleet's types, whose objects are in workspaces and have the id "<workspace>/<name>".
type Store struct {
	shared.Collection
	// WaitForReady has a write of a source also wait for each cluster that it targets.
	WaitForReady bool
	// DeleteNamespace has a delete also remove the source's target namespace from the clusters that it was deployed to.
	DeleteNamespace bool
	// AlwaysKept says that the source has had keepResources since it was created, so every release of it has the flag.
	AlwaysKept bool
	// HasSecretValues says that a HelmOp's values are or were secret, and that the caller cannot blank all of them.
	HasSecretValues bool

	// name is the type's Kind, and since the first Rancher that has it.
	name, since string
}

func fleetObjects(c *shared.Clients, kind, since string) Store {
	col := c.Kubernetes("local", "fleet.cattle.io."+strings.ToLower(kind)+"s")
	col.ListedAs = shared.NativeResource("local", fleetVersion, kind)
	// A new workspace gets its namespace a moment later.
	col.Busy = shared.LacksNamespace
	return Store{Collection: col, name: kind, since: since}
}

func (s Store) isGitRepo() bool { return s.name == "GitRepo" }
func (s Store) isGroup() bool   { return s.name == "ClusterGroup" }

// listFleet lists one of Fleet's kinds, uncached, in a workspace or in all. The label selector may be empty.
func listFleet(ctx context.Context, c *shared.Clients, kind, workspace, selector string) ([]wire.Object, error) {
	var query url.Values
	if selector != "" {
		query = url.Values{"labelSelector": {selector}}
	}
	return c.KubernetesAPI("local").List(ctx, shared.KubernetesType{APIVersion: fleetVersion, Kind: kind, Plural: strings.ToLower(kind) + "s", Namespaced: true}, workspace, query)
}

// selector selects the bundles of a source in its workspace.
func (s Store) selector(source wire.Object) string {
	if s.isGitRepo() {
		return shared.GitRepoLabel + "=" + source.String("metadata.name")
	}
	return shared.HelmOpLabel + "=" + source.String("metadata.name")
}

// bundles returns the bundles of a source, including those that are being deleted.
func (s Store) bundles(ctx context.Context, source wire.Object) ([]wire.Object, error) {
	bundles, err := listFleet(ctx, s.Clients, "Bundle", source.String("metadata.namespace"), s.selector(source))
	if err != nil {
		return nil, fmt.Errorf("listing its bundles: %w", err)
	}
	return bundles, nil
}

// GitRepos returns the store of Fleet's Git repositories.
func GitRepos(c *shared.Clients) Store { return fleetObjects(c, "GitRepo", "2.5") }

// HelmOps returns the store of Fleet's Helm charts.
func HelmOps(c *shared.Clients) Store { return fleetObjects(c, "HelmOp", "2.12") }

// ClusterGroups returns the store of Fleet's cluster groups.
func ClusterGroups(c *shared.Clients) Store { return fleetObjects(c, "ClusterGroup", "2.5") }

// Create implements Store.
func (s Store) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	body = body.Clone()
	body["apiVersion"], body["kind"] = fleetVersion, s.name
	polling := holdPolling(nil, nil, body)
	s.adjustSpec(nil, body)
	if err := s.checkNamedTargets(ctx, nil, body); err != nil {
		return nil, err
	}
	started := time.Now()
	object, err := s.Post(ctx, body)
	// A new Rancher installs Fleet some time after it has begun to answer.
	for rest.AsError(err).UnknownType() && ctx.Err() == nil && time.Since(started) < s.Clients.Config().Timeout && identity.RequireVersion(ctx, s.Clients, "a "+s.name, s.since) == nil {
		object, err = s.Post(ctx, body)
	}
	switch {
	case shared.LacksNamespace(rest.AsError(err)):
		return nil, fmt.Errorf("there is no Fleet workspace %q: check the name, or make it with rancher2_fleet_workspace: %w", body.String("metadata.namespace"), err)
	case err != nil:
		return nil, s.ExplainUnknownType(ctx, err)
	}
	return s.awaitWrite(ctx, nil, object, polling)
}

// Get implements Store.
func (s Store) Get(ctx context.Context, id string) (wire.Object, error) {
	object, err := s.Collection.Get(ctx, id)
	return object, s.ExplainUnknownType(ctx, err)
}

// Update implements Store. A change that may remove something from a cluster is checked before it is written.
func (s Store) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	// The checks can take minutes, so they run between two attempts and not inside one.
	errUnchecked := errors.New("the change has not been checked")
	var before, wanted wire.Object
	var polling *heldPolling
	checked := false
	write := func(current wire.Object) error {
		held := current.Clone()
		// New values would be merged with the placeholder. adjustSpec puts it back if there are none.
		dropNoValues(current)
		if err := change(current); err != nil {
			return err
		}
		s.adjustSpec(held, current)
		if !checked && s.needsChecks(held, current) {
			before, wanted = held, current
			return errUnchecked
		}
		polling = holdPolling(polling, held, current)
		s.adjustSpec(held, current)
		// A write whose answer was lost comes here again, and finds its own result.
		if before == nil || !wire.SameJSON(held["spec"], current["spec"]) {
			before = held
		}
		return nil
	}
	object, err := s.Put(ctx, id, write)
	if errors.Is(err, errUnchecked) {
		if err := s.checkChange(ctx, before, wanted); err != nil {
			return nil, err
		}
		checked = true
		object, err = s.Put(ctx, id, write)
	}
	if err != nil {
		return nil, err
	}
	return s.awaitWrite(ctx, before, object, polling)
}

// specDiffers reports whether two copies of an object differ in any of these fields of the spec.
func specDiffers(a, b wire.Object, fields ...string) bool {
	return slices.ContainsFunc(fields, func(field string) bool { return !wire.SameJSON(a.Get("spec."+field), b.Get("spec."+field)) })
}

// needsChecks reports whether a change can affect what is deployed where. Fleet looks at a HelmOp's version again after any change.
func (s Store) needsChecks(before, wanted wire.Object) bool {
	if s.name == "HelmOp" {
		return !wire.SameJSON(before, wanted)
	}
	return specDiffers(before, wanted, "targets", "selector", "paths", "bundles", "repo", "branch", "revision")
}

// checkChange refuses a change that would remove workloads by mistake.
func (s Store) checkChange(ctx context.Context, before, wanted wire.Object) error {
	if err := s.checkNamedTargets(ctx, before, wanted); err != nil {
		return err
	}
	if err := s.checkSelectors(ctx, before, wanted); err != nil {
		return err
	}
	if err := s.checkFolders(ctx, before, wanted); err != nil {
		return err
	}
	if err := s.keepBeforeRemoving(ctx, before, wanted); err != nil {
		return err
	}
	return s.repairVersion(ctx, before, wanted)
}

// awaitWrite waits until Fleet has acted on a write. Before is the object as the write found it, and nil for a new one.
func (s Store) awaitWrite(ctx context.Context, before, written wire.Object, polling *heldPolling) (_ wire.Object, err error) {
	if s.isGroup() {
		return s.WithoutMarker(written), nil
	}
	if polling != nil {
		if written, err = s.resumePolling(ctx, polling, before, written); err != nil {
			return s.WithoutMarker(written), err
		}
	}
	w := s.newWait(before, written)
	if err = w.run(ctx); err == nil {
		err = s.checkNewFolders(ctx, before, w.source, w.bundles)
	}
	if err == nil && w.wantsReady() {
		err = w.awaitCounts(ctx)
	}
	if err == nil && w.source.Bool("spec.paused") && w.source.Bool("spec.keepResources") && before != nil && !before.Bool("spec.keepResources") {
		shared.Warn(ctx, "keep_resources has not reached the clusters",
			"Fleet sends nothing to the clusters while the %s %q is paused. A destroy is refused until you have applied paused = false.", s.name, s.ID(written))
	}
	return s.WithoutMarker(w.source), err
}

func (s Store) ExplainUnknownType(ctx context.Context, err error) error {
	if !rest.AsError(err).UnknownType() {
		return err
	}
	if old := identity.RequireVersion(ctx, s.Clients, "a "+s.name, s.since); old != nil {
		return fmt.Errorf("%w: %w", old, err)
	}
	return fmt.Errorf("there is no type %s for this user. It needs Rancher %s or later with Fleet running, and a role that grants %ss in the workspace: %w",
		s.name, s.since, strings.ToLower(s.name), err)
}

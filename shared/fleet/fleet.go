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

// Store holds the objects of one of Fleet's types. Each is in a workspace, and has the id "<workspace>/<name>".
// GitRepos and HelmOps are called sources here: Fleet makes bundles from a source, and deploys those to clusters.
type Store struct {
	shared.Collection
	// WaitForReady has a write of a source also wait for each cluster that it targets.
	WaitForReady bool
	// DeleteNamespace has a delete also remove the source's target namespace from the clusters that it was deployed to.
	DeleteNamespace bool
	// AlwaysKept is true if the source has had keepResources since its creation, so that all its releases have the
	// flag.
	AlwaysKept bool
	// HasSecretValues is true if a HelmOp's values are or were secret, and the caller cannot redact all of them.
	HasSecretValues bool

	// name is the type's Kind. since is the first version of Rancher that has the type.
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

// listFleet lists one of Fleet's kinds through Kubernetes' own API, which has no cache.
// An empty workspace stands for all workspaces, and an empty label selector for all objects.
func listFleet(ctx context.Context, c *shared.Clients, kind, workspace, selector string) ([]wire.Object, error) {
	var query url.Values
	if selector != "" {
		query = url.Values{"labelSelector": {selector}}
	}
	return c.KubernetesAPI("local").List(ctx, shared.KubernetesType{
		APIVersion: fleetVersion, Kind: kind, Plural: strings.ToLower(kind) + "s", Namespaced: true,
	}, workspace, query)
}

// selector returns the label selector for a source's bundles.
func (s Store) selector(source wire.Object) string {
	if s.isGitRepo() {
		return wire.GitRepoLabel + "=" + source.String("metadata.name")
	}
	return wire.HelmOpLabel + "=" + source.String("metadata.name")
}

// bundles returns the bundles of a source, including those that are being deleted.
func (s Store) bundles(ctx context.Context, source wire.Object) ([]wire.Object, error) {
	bundles, err := listFleet(ctx, s.Clients, "Bundle", source.String("metadata.namespace"), s.selector(source))
	if err != nil {
		return nil, fmt.Errorf("listing the source's bundles: %w", err)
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
	object, err := s.postOnceInstalled(ctx, body)
	switch {
	case shared.LacksNamespace(rest.AsError(err)):
		return nil, fmt.Errorf("there is no Fleet workspace %q. Check the argument workspace, or create the "+
			"workspace with rancher2_fleet_workspace: %w", body.String("metadata.namespace"), err)
	case err != nil:
		return nil, s.ExplainUnknownType(ctx, err)
	}
	return s.awaitWrite(ctx, nil, object, polling)
}

// postOnceInstalled repeats a create while its type is unknown, since a new Rancher installs Fleet only some time after
// it has begun to answer.
func (s Store) postOnceInstalled(ctx context.Context, body wire.Object) (wire.Object, error) {
	deadline := time.Now().Add(s.Clients.Config().Timeout)
	for {
		object, err := s.Post(ctx, body)
		if !rest.AsError(err).UnknownType() || ctx.Err() != nil || !time.Now().Before(deadline) {
			return object, err
		}
		if identity.RequireVersion(ctx, s.Clients, "a "+s.name, s.since) != nil {
			return object, err
		}
	}
}

// Get implements Store.
func (s Store) Get(ctx context.Context, id string) (wire.Object, error) {
	object, err := s.Collection.Get(ctx, id)
	return object, s.ExplainUnknownType(ctx, err)
}

// Update implements Store. A change that may remove something from a cluster is checked before it is written.
func (s Store) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	// The checks can take minutes, and an attempt to write must be short. The first attempt therefore stops with this
	// error, and the write starts again after the checks.
	errUnchecked := errors.New("the change has not been checked")
	var before, wanted wire.Object
	var polling *heldPolling
	checked := false
	write := func(current wire.Object) error {
		held := current.Clone()
		// New values must not be merged with the placeholder for no values. adjustSpec puts the placeholder back if
		// need be.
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
		// When the answer to a write is lost, the retry reads that write's result. before must then stay as it was.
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
	return slices.ContainsFunc(fields, func(field string) bool {
		return !wire.SameJSON(a.Get("spec."+field), b.Get("spec."+field))
	})
}

// needsChecks reports whether a change can affect what is deployed where.
// Any change to a HelmOp can, since Fleet then looks at the chart's version again.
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

// awaitWrite waits until Fleet has acted on a write. before is the object from before the write, and nil in a create.
func (s Store) awaitWrite(
	ctx context.Context, before, written wire.Object, polling *heldPolling,
) (_ wire.Object, err error) {
	if s.isGroup() {
		return s.WithoutMarker(written), nil
	}
	if polling != nil {
		written, err = s.resumePolling(ctx, polling, before, written)
		if err != nil {
			return s.WithoutMarker(written), err
		}
	}
	w := s.newWait(before, written)
	err = w.run(ctx)
	if err == nil {
		err = s.checkNewFolders(ctx, before, w.source, w.bundles)
	}
	if err == nil && w.wantsReady() {
		err = w.awaitCounts(ctx)
	}
	if err == nil && w.source.Bool("spec.paused") && w.source.Bool("spec.keepResources") && before != nil &&
		!before.Bool("spec.keepResources") {
		shared.Warn(ctx, "keep_resources has not reached the clusters",
			"Fleet sends nothing to the clusters while the %s %q is paused. "+
				"A destroy is refused until you have applied paused = false.", s.name, s.ID(written))
	}
	return s.WithoutMarker(w.source), err
}

// ExplainUnknownType adds the likely causes to Rancher's error for a type that it does not know. Other errors pass.
func (s Store) ExplainUnknownType(ctx context.Context, err error) error {
	if !rest.AsError(err).UnknownType() {
		return err
	}
	if old := identity.RequireVersion(ctx, s.Clients, "a "+s.name, s.since); old != nil {
		return fmt.Errorf("%w: %w", old, err)
	}
	return fmt.Errorf("this user cannot see the type %s. The type needs Rancher %s or later with Fleet running, "+
		"and a role that grants %ss in the workspace: %w",
		s.name, s.since, strings.ToLower(s.name), err)
}

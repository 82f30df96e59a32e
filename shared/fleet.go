package shared

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"terraform-provider-rancher2/shared/rest"
)

const (
	fleetVersion = "fleet.cattle.io/v1alpha1"
	// The labels by which a bundle names its source.
	gitRepoLabel, helmOpLabel = "fleet.cattle.io/repo-name", "fleet.cattle.io/fleet-helm-name"
)

// FleetObjects is one of Fleet's types, whose objects are in workspaces and have the id "<workspace>/<name>".
type FleetObjects struct {
	Collection
	// WaitForReady has a write of a source also wait for each cluster that it targets.
	WaitForReady bool

	// name is the type's Kind, and since the first Rancher that has it.
	name, since string
}

func (c *Clients) fleetObjects(kind, since string) FleetObjects {
	col := c.Kubernetes("local", "fleet.cattle.io."+strings.ToLower(kind)+"s")
	// A new workspace gets its namespace a moment later.
	col.busy = lacksNamespace
	return FleetObjects{Collection: col, name: kind, since: since}
}

func lacksNamespace(e *Error) bool {
	return e.NotFound() && strings.HasPrefix(e.Message, "namespaces ")
}

// GitRepos returns the store of Fleet's Git repositories.
func (c *Clients) GitRepos() FleetObjects { return c.fleetObjects("GitRepo", "2.5") }

// HelmOps returns the store of Fleet's Helm charts.
func (c *Clients) HelmOps() FleetObjects { return c.fleetObjects("HelmOp", "2.12") }

// ClusterGroups returns the store of Fleet's cluster groups.
func (c *Clients) ClusterGroups() FleetObjects { return c.fleetObjects("ClusterGroup", "2.5") }

// Create implements Store.
func (s FleetObjects) Create(ctx context.Context, body Object) (Object, error) {
	body = body.Clone()
	body["apiVersion"], body["kind"] = fleetVersion, s.name
	if err := s.checkTargets(ctx, nil, body); err != nil {
		return nil, err
	}
	started := time.Now()
	object, err := s.post(ctx, body)
	// A new Rancher installs Fleet some time after it has begun to answer.
	for AsError(err).UnknownType() && ctx.Err() == nil && time.Since(started) < s.clients.config().Timeout && s.clients.RequireVersion(ctx, "a "+s.name, s.since) == nil {
		object, err = s.post(ctx, body)
	}
	switch {
	case lacksNamespace(AsError(err)):
		return nil, fmt.Errorf("there is no Fleet workspace %q: check the name, or make it with rancher2_fleet_workspace: %w", body.String("metadata.namespace"), err)
	case err != nil:
		return nil, s.explainUnknownType(ctx, err)
	}
	return s.awaitSource(ctx, nil, object)
}

// Get implements Store.
func (s FleetObjects) Get(ctx context.Context, id string) (Object, error) {
	object, err := s.Collection.Get(ctx, id)
	return object, s.explainUnknownType(ctx, err)
}

// Update implements Store.
func (s FleetObjects) Update(ctx context.Context, id string, change func(Object) error) (Object, error) {
	var before Object
	object, err := s.put(ctx, id, func(current Object) error {
		// A write whose answer was lost comes here again.
		if before == nil {
			before = current.Clone()
		}
		held := current.Clone()
		if err := change(current); err != nil {
			return err
		}
		return s.checkTargets(ctx, held, current)
	})
	if err != nil {
		return nil, err
	}
	return s.awaitSource(ctx, before, object)
}

// Inventory lists the objects of one workspace, or of all.
func (s FleetObjects) Inventory(ctx context.Context, query Query) ([]Entry, error) {
	entries, err := s.inventory(ctx, query, url.Values{"metadata.namespace": {query.Workspace}}, madeByController)
	if err == nil && len(entries) == 0 && query.Workspace != "" {
		if _, err := s.clients.Workspaces().get(ctx, query.Workspace, rest.Rules{}); AsError(err).NotFound() {
			return nil, fmt.Errorf("there is no Fleet workspace %q: %w", query.Workspace, err)
		}
	}
	return entries, s.explainUnknownType(ctx, err)
}

func (s FleetObjects) explainUnknownType(ctx context.Context, err error) error {
	if !AsError(err).UnknownType() {
		return err
	}
	if old := s.clients.RequireVersion(ctx, "a "+s.name, s.since); old != nil {
		return fmt.Errorf("%w: %w", old, err)
	}
	return fmt.Errorf("there is no type %s for this user. It needs Rancher %s or later with Fleet running, and a role that grants %ss in the workspace: %w",
		s.name, s.since, strings.ToLower(s.name), err)
}

// ForceSync has Fleet fetch a source and deploy it again, and waits as for any update.
func (s FleetObjects) ForceSync(ctx context.Context, id string) error {
	generation := 0
	source, err := s.Update(ctx, id, func(source Object) error {
		// A write whose answer was lost comes here again.
		generation = cmp.Or(generation, source.Int("spec.forceSyncGeneration")+1)
		source.Set("spec.forceSyncGeneration", generation)
		return nil
	})
	if err == nil {
		progress(ctx, "Fleet has synced %q at %s", id, cmp.Or(source.String("status.commit"), source.String("status.version"), source.String("spec.helm.chart")))
	}
	return s.explainUnknownType(ctx, err)
}

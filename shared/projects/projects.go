package projects

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Rancher takes the two quotas of a project together or not at all.
const (
	projectQuota = "resourceQuota"
	defaultQuota = "namespaceDefaultResourceQuota"
)

// ProjectStore is the store of projects.
type ProjectStore struct {
	shared.Collection
	// ForceDestroy lets Delete take the project's namespaces with it.
	ForceDestroy bool
}

// Projects returns the store of projects.
func Projects(c *shared.Clients) ProjectStore {
	col := c.Management("projects")
	col.ListedAs, col.HasDisplayName = shared.ManagementResource("projects"), true
	col.Patchable, col.Namespaced = true, true
	col.ClusterOf = shared.ClusterInID
	col.UniqueFields, col.SentTogether = []string{"clusterId", "name"}, []string{projectQuota, defaultQuota}
	col.Ready = isActive
	return ProjectStore{Collection: col}
}

func isActive(o wire.Object) (bool, error) { return o.State() == "active", nil }

// Create implements Store. Rancher lets projects share a name, which is seldom meant, so that gives a warning.
func (p ProjectStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	project, err := p.Collection.Create(ctx, body)
	if err != nil {
		return project, err
	}
	asking, cancel := context.WithTimeout(ctx, shared.AdviceTimeout)
	defer cancel()
	// The search comes after the create, so that two projects of one apply see each other.
	namesakes, _ := p.ListBatched(asking, url.Values{
		"clusterId": {body.String("clusterId")}, "name": {body.String("name")},
	})
	for _, other := range namesakes {
		if p.ID(other) != p.ID(project) && other.State() != "removing" {
			shared.Warn(ctx, "Another project has the same name",
				"Project %q was created, and %q is also named %q, so a lookup by that name now fails. "+
					"If that is the project you meant, destroy the new one and import it with the id %q.",
				p.ID(project), p.ID(other), body.String("name"), p.ID(other))
		}
	}
	if slices.ContainsFunc(namesakes, p.HasID(p.ID(project))) {
		return project, nil
	}
	return project, p.awaitCreatorRights(ctx, project)
}

// creatorRolesKey is the annotation in which Rancher lists the roles that it gives a project's creator.
const creatorRolesKey = "authz.management.cattle.io/creator-role-bindings"

// awaitCreatorRights waits until the caller may read a project that it has created. A cluster member may do so only
// once Rancher's controllers have made that user the project's owner, which takes long on a busy server.
func (p ProjectStore) awaitCreatorRights(ctx context.Context, project wire.Object) error {
	var roles wire.Object
	// Without the annotation, the creator gets no role to wait for.
	_ = roles.UnmarshalJSON([]byte(project.StringMap("annotations")[creatorRolesKey]))
	if len(roles.Strings("required")) == 0 {
		return nil
	}
	id := p.ID(project)
	what := fmt.Sprintf("the creator's rights on project %q", id)
	return p.Clients.Wait(ctx, what,
		func(ctx context.Context) (bool, string, error) {
			_, err := p.Read(ctx, id, rest.Rules{})
			if p.Clients.LateCreatorRights(rest.AsError(err)) {
				return false, "Rancher has not yet given this user the role " +
					strings.Join(roles.Strings("required"), ", "), nil
			}
			return true, "", err
		})
}

// Update implements Store.
func (p ProjectStore) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	defer noteQuota(p.Clients, id, true)
	edit := func(project wire.Object) error {
		before := project.Clone()
		if err := change(project); err != nil || wire.SameJSON(before, project) {
			return err
		}
		for _, quota := range []string{projectQuota, defaultQuota} {
			if project[quota] != nil && project.Object(quota+".limit") == nil {
				project[quota] = nil
			}
		}
		if sameFields(before, project, projectQuota, defaultQuota) {
			return nil
		}
		return checkQuotas(project)
	}
	// Rancher's count of the used quota trails the namespaces that have just shrunk or gone, so that refusal is
	// retried.
	started, pauses := time.Now(), rest.NewBackOff()
	for {
		project, err := p.Collection.Update(ctx, id, edit)
		if !errors.Is(err, errBelowUse) && !strings.Contains(rest.AsError(err).Message, errBelowUse.Error()) {
			return project, err
		}
		outOfTime := time.Since(started) > min(rest.CacheLag, p.Clients.WaitTimeout(ctx))
		if outOfTime || rest.Sleep(ctx, pauses.NextBackOff()) != nil {
			return nil, p.explainBelowUse(ctx, id, err)
		}
	}
}

// sameFields reports whether two objects agree in each of these fields.
func sameFields(a, b wire.Object, fields ...string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool { return !wire.SameJSON(a[field], b[field]) })
}

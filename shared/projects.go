package shared

import (
	"context"
	"net/url"
	"strings"
	"time"
)

// The two quotas of a project, which Rancher takes together or not at all.
const (
	projectQuota = "resourceQuota"
	defaultQuota = "namespaceDefaultResourceQuota"
)

// adviceTimeout bounds a request that only serves a warning.
const adviceTimeout = 10 * time.Second

// Projects is the store of projects.
type Projects struct{ Collection }

// Projects returns the store of projects.
func (c *Clients) Projects() Projects {
	col := c.Management("projects")
	col.unique, col.resend = []string{"clusterId", "name"}, []string{projectQuota, defaultQuota}
	col.ready = isActive
	return Projects{col}
}

func isActive(o Object) (bool, error) { return o.State() == "active", nil }

// Create implements Store. Rancher lets projects share a name, which is seldom meant.
func (p Projects) Create(ctx context.Context, body Object) (Object, error) {
	project, err := p.Collection.Create(ctx, body)
	if err != nil {
		return project, err
	}
	asking, cancel := context.WithTimeout(ctx, adviceTimeout)
	defer cancel()
	// After the create, so that two made in one apply see each other.
	namesakes, _ := p.namesakes(asking, body)
	for _, other := range namesakes {
		if p.ID(other) != p.ID(project) && other.State() != "removing" {
			Warn(ctx, "Another project has the same name",
				"Project %q was created, and %q is also named %q, so a lookup by that name now fails. "+
					"If that is the project you meant, destroy the new one and import it with the id %q.",
				p.ID(project), p.ID(other), body.String("name"), p.ID(other))
		}
	}
	return project, nil
}

// Update implements Store.
func (p Projects) Update(ctx context.Context, id string, change func(Object) error) (Object, error) {
	defer p.clients.noteQuota(id, true)
	return p.Collection.Update(ctx, id, func(project Object) error {
		before := project.Clone()
		if err := change(project); err != nil || SameJSON(before, project) {
			return err
		}
		// Rancher's own count, which a stale copy must not overwrite.
		project.Delete(projectQuota + ".usedLimit")
		for _, quota := range []string{projectQuota, defaultQuota} {
			if project[quota] != nil && project.Object(quota+".limit") == nil {
				project[quota] = nil
			}
		}
		return nil
	})
}

// Delete implements Store, and names the namespaces that go with the project.
func (p Projects) Delete(ctx context.Context, id string) error {
	doomed := p.doomedNamespaces(ctx, id, func(Object) bool { return true })
	err := p.Collection.Delete(ctx, id)
	if err == nil && doomed != "" {
		Warn(ctx, "Namespaces were deleted with their project",
			"Rancher deleted these namespaces, and all that they held, with project %q: %s.", id, doomed)
	}
	return err
}

// WarnOfDeletion names, for a plan, the namespaces that Rancher would delete
// with the project and that this provider did not make.
func (p Projects) WarnOfDeletion(ctx context.Context, id string) {
	foreign := func(namespace Object) bool { return namespace.Object("annotations")[createMarker] == nil }
	if doomed := p.doomedNamespaces(ctx, id, foreign); doomed != "" {
		Warn(ctx, "Destroying this project deletes its namespaces",
			"With project %q Rancher deletes these namespaces and all that they hold, whether or not Terraform manages them: %s. "+
				"Move any that must stay to another project first.", id, doomed)
	}
}

// doomedNamespaces lists those that were made through Rancher: it only detaches the others.
func (p Projects) doomedNamespaces(ctx context.Context, id string, keep func(Object) bool) string {
	// A cluster that is away must not hold up the project's deletion.
	ctx, cancel := context.WithTimeout(WithPatience(ctx, firstPause), adviceTimeout)
	defer cancel()
	namespaces, _ := p.clients.Namespaces(id).list(ctx, url.Values{"projectId": {id}})
	var names []string
	for _, namespace := range namespaces {
		if namespace.String("creatorId") != "" && namespace.State() != "removing" && keep(namespace) {
			names = append(names, namespace.String("id"))
		}
	}
	return strings.Join(names, ", ")
}

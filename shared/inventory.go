package shared

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Query narrows an inventory. What is empty narrows nothing.
type Query struct {
	Name, Username, ClusterID, ProjectID string
	// Workspace is one of Fleet's.
	Workspace string
	// APIVersion, Kind and Namespace are for objects of any kind.
	APIVersion, Kind, Namespace string
	// Labels must all be on an object, with these values.
	Labels map[string]string
}

// Entry is an object in an inventory.
type Entry struct {
	Object
	ImportID, Name string
	// BuiltIn marks what Rancher or Kubernetes made by itself.
	BuiltIn bool
}

// OwnedElsewhere reports whether the object is built in, or belongs to a release or a bundle.
func (e Entry) OwnedElsewhere() bool { return e.BuiltIn || isDeployed(e.Object) }

// Inventory lists one type's objects, in the order of their names and then their ids. Those that are being deleted are left out.
type Inventory func(c *Clients, ctx context.Context, query Query) ([]Entry, error)

// bootstrapLabel marks the first admin and its binding.
const bootstrapLabel = "authz.management.cattle.io/bootstrapping"

func (col Collection) inventory(ctx context.Context, query Query, filter url.Values, builtIn func(Object) bool) ([]Entry, error) {
	prefix := ""
	if col.IsV1 {
		prefix = "metadata."
	}
	filter.Set(prefix+"name", query.Name)
	for field := range filter {
		if filter.Get(field) == "" {
			filter.Del(field)
		}
	}
	objects, err := col.List(ctx, filter)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, o := range objects {
		if o.String("removed") == "" && o.String("metadata.deletionTimestamp") == "" && hasLabels(o.StringMap(prefix+"labels"), query.Labels) {
			entries = append(entries, Entry{Object: o, ImportID: col.ID(o), Name: cmp.Or(o.String("username"), o.String(prefix+"name")), BuiltIn: builtIn(o)})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	if len(entries) == 0 {
		return nil, col.Clients.checkScope(ctx, query)
	}
	return entries, nil
}

// hasLabels is needed because neither API filters by any label.
func hasLabels(have, want map[string]string) bool {
	for key, value := range want {
		if got, present := have[key]; !present || got != value {
			return false
		}
	}
	return true
}

// checkScope tells an empty cluster or project from a mistyped one, which Rancher lists alike.
func (c *Clients) checkScope(ctx context.Context, query Query) error {
	for _, scope := range []struct {
		kind, id string
		col      Collection
	}{
		{"cluster", query.ClusterID, c.ClusterRecords()},
		{"project", ProjectOnWire(query.ProjectID), c.Projects().Collection},
	} {
		kind, id := scope.kind, scope.id
		if id == "" {
			continue
		}
		switch _, err := scope.col.Get(ctx, id); {
		case errors.Is(err, ErrGone), errors.Is(err, ErrHidden):
			return fmt.Errorf("this user can see no %s %q (give its id, not its name): %w", kind, id, err)
		case err != nil:
			return err
		}
	}
	return nil
}

func isSystemUser(user Object) bool {
	return slices.ContainsFunc(user.Strings("principalIds"), func(id string) bool { return strings.HasPrefix(id, "system://") })
}

// ListUsers is the Inventory of users. An entry's name is its username, where it has one.
func (c *Clients) ListUsers(ctx context.Context, query Query) ([]Entry, error) {
	return c.Users().inventory(ctx, query, url.Values{"username": {query.Username}}, func(user Object) bool {
		return HasLabel(user, bootstrapLabel) || isSystemUser(user)
	})
}

func markedBuiltIn(role Object) bool { return role.Bool("builtin") }

// ListGlobalRoles is the Inventory of global roles.
func (c *Clients) ListGlobalRoles(ctx context.Context, query Query) ([]Entry, error) {
	return c.GlobalRoles().inventory(ctx, query, url.Values{}, markedBuiltIn)
}

// ListRoleTemplates is the Inventory of cluster and project roles.
func (c *Clients) ListRoleTemplates(ctx context.Context, query Query) ([]Entry, error) {
	return c.RoleTemplates().inventory(ctx, query, url.Values{}, markedBuiltIn)
}

// ListGlobalRoleBindings is the Inventory of global role bindings.
func (c *Clients) ListGlobalRoleBindings(ctx context.Context, query Query) ([]Entry, error) {
	return c.listBindings(ctx, c.GlobalRoleBindings().Collection, query, url.Values{})
}

// ListClusterRoleBindings is the Inventory of cluster role template bindings.
func (c *Clients) ListClusterRoleBindings(ctx context.Context, query Query) ([]Entry, error) {
	return c.listBindings(ctx, c.ClusterRoleBindings().Collection, query, url.Values{"clusterId": {query.ClusterID}})
}

// ListProjectRoleBindings is the Inventory of project role template bindings.
func (c *Clients) ListProjectRoleBindings(ctx context.Context, query Query) ([]Entry, error) {
	entries, err := c.listBindings(ctx, c.ProjectRoleBindings().Collection, query, url.Values{"projectId": {query.ProjectID}})
	entries = slices.DeleteFunc(entries, func(e Entry) bool {
		// The resource has no argument for a Kubernetes service account.
		return e.String("serviceAccount") != "" || query.ClusterID != "" && !strings.HasPrefix(e.String("projectId"), query.ClusterID+":")
	})
	if err == nil && len(entries) == 0 {
		return nil, c.checkScope(ctx, query)
	}
	return entries, err
}

func (c *Clients) listBindings(ctx context.Context, bindings Collection, query Query, filter url.Values) ([]Entry, error) {
	isSystemAccount, err := c.systemAccounts(ctx)
	if err != nil {
		return nil, err
	}
	return bindings.inventory(ctx, query, filter, func(binding Object) bool {
		name := binding.String("name")
		return name == "creator-cluster-owner" || name == "creator-project-owner" || isSystemAccount(binding.String("userId")) ||
			HasLabel(binding, bootstrapLabel) || IsRanchersBinding(binding)
	})
}

// ListClusters is the Inventory of v3 clusters, which is every cluster however it was made.
func (c *Clients) ListClusters(ctx context.Context, query Query) ([]Entry, error) {
	return c.Clusters().inventory(ctx, query, url.Values{}, func(cluster Object) bool { return cluster.String("id") == "local" })
}

// ListProvisioningClusters is the Inventory of the RKE2 and K3s clusters that Rancher builds.
func (c *Clients) ListProvisioningClusters(ctx context.Context, query Query) ([]Entry, error) {
	entries, err := c.ProvisioningClusters().inventory(ctx, query, url.Values{}, func(Object) bool { return false })
	// The rest stand for local, imported and hosted clusters.
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Get("spec.rkeConfig") == nil }), err
}

// ListProjects is the Inventory of projects.
func (c *Clients) ListProjects(ctx context.Context, query Query) ([]Entry, error) {
	return c.Projects().inventory(ctx, query, url.Values{"clusterId": {query.ClusterID}}, func(project Object) bool {
		return HasLabel(project, "authz.management.cattle.io/default-project") || HasLabel(project, "authz.management.cattle.io/system-project")
	})
}

// ListNamespaces is the Inventory of the namespaces of a cluster or of a project.
func (c *Clients) ListNamespaces(ctx context.Context, query Query) ([]Entry, error) {
	store := c.Namespaces(cmp.Or(query.ProjectID, query.ClusterID))
	entries, err := store.inventory(ctx, query, url.Values{"projectId": {store.ProjectID}}, func(namespace Object) bool {
		marks := namespace.StringMap("annotations")
		return marks["management.cattle.io/system-namespace"] == "true" || namespace.String("creatorId") == "" &&
			(marks["management.cattle.io/no-default-sa-token"] == "true" || SystemNamespace.MatchString(namespace.String("name")))
	})
	for i := range entries {
		entries[i].ImportID = store.ClusterID + "." + entries[i].Name
	}
	return entries, err
}

// ListRepositories is the Inventory of a cluster's Helm repositories.
func (c *Clients) ListRepositories(ctx context.Context, query Query) ([]Entry, error) {
	return c.Repositories(query.ClusterID).inventory(ctx, query, url.Values{}, func(repo Object) bool {
		return isRanchersRepository(repo.String("metadata.name")) || MadeByController(repo)
	})
}

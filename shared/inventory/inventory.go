package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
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
	wire.Object
	ImportID, Name string
	// BuiltIn marks what Rancher or Kubernetes made by itself.
	BuiltIn bool
}

// OwnedElsewhere reports whether the object is built in, or belongs to a release or a bundle.
func (e Entry) OwnedElsewhere() bool { return e.BuiltIn || isDeployed(e.Object) }

// Lister lists one type's objects, in the order of their names and then their ids. Those that are being deleted are left out.
type Lister func(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error)

// bootstrapLabel marks the first admin and its binding.
const bootstrapLabel = "authz.management.cattle.io/bootstrapping"

func inventory(ctx context.Context, col shared.Collection, query Query, filter url.Values, builtIn func(wire.Object) bool) ([]Entry, error) {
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
		return nil, checkScope(ctx, col.Clients, query)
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
func checkScope(ctx context.Context, c *shared.Clients, query Query) error {
	for _, scope := range []struct {
		kind, id string
		col      shared.Collection
	}{
		{"cluster", query.ClusterID, c.ClusterRecords()},
		{"project", projects.ProjectOnWire(query.ProjectID), projects.Projects(c).Collection},
	} {
		kind, id := scope.kind, scope.id
		if id == "" {
			continue
		}
		switch _, err := scope.col.Get(ctx, id); {
		case errors.Is(err, shared.ErrGone), errors.Is(err, shared.ErrHidden):
			return fmt.Errorf("this user can see no %s %q (give its id, not its name): %w", kind, id, err)
		case err != nil:
			return err
		}
	}
	return nil
}

func isSystemUser(user wire.Object) bool {
	return slices.ContainsFunc(user.Strings("principalIds"), func(id string) bool { return strings.HasPrefix(id, "system://") })
}

// ListUsers is the Inventory of users. An entry's name is its username, where it has one.
func ListUsers(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return inventory(ctx, identity.Users(c).Collection, query, url.Values{"username": {query.Username}}, func(user wire.Object) bool {
		return shared.HasLabel(user, bootstrapLabel) || isSystemUser(user)
	})
}

func markedBuiltIn(role wire.Object) bool { return role.Bool("builtin") }

// ListGlobalRoles is the Inventory of global roles.
func ListGlobalRoles(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return inventory(ctx, access.GlobalRoles(c).Collection, query, url.Values{}, markedBuiltIn)
}

// ListRoleTemplates is the Inventory of cluster and project roles.
func ListRoleTemplates(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return inventory(ctx, access.RoleTemplates(c).Collection, query, url.Values{}, markedBuiltIn)
}

// ListGlobalRoleBindings is the Inventory of global role bindings.
func ListGlobalRoleBindings(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return listBindings(ctx, c, access.GlobalRoleBindings(c).Collection, query, url.Values{})
}

// ListClusterRoleBindings is the Inventory of cluster role template bindings.
func ListClusterRoleBindings(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return listBindings(ctx, c, access.ClusterRoleBindings(c).Collection, query, url.Values{"clusterId": {query.ClusterID}})
}

// ListProjectRoleBindings is the Inventory of project role template bindings.
func ListProjectRoleBindings(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	entries, err := listBindings(ctx, c, access.ProjectRoleBindings(c).Collection, query, url.Values{"projectId": {query.ProjectID}})
	entries = slices.DeleteFunc(entries, func(e Entry) bool {
		// The resource has no argument for a Kubernetes service account.
		return e.String("serviceAccount") != "" || query.ClusterID != "" && !strings.HasPrefix(e.String("projectId"), query.ClusterID+":")
	})
	if err == nil && len(entries) == 0 {
		return nil, checkScope(ctx, c, query)
	}
	return entries, err
}

func listBindings(ctx context.Context, c *shared.Clients, bindings shared.Collection, query Query, filter url.Values) ([]Entry, error) {
	isSystemAccount, err := systemAccounts(ctx, c)
	if err != nil {
		return nil, err
	}
	return inventory(ctx, bindings, query, filter, func(binding wire.Object) bool {
		name := binding.String("name")
		return name == "creator-cluster-owner" || name == "creator-project-owner" || isSystemAccount(binding.String("userId")) ||
			shared.HasLabel(binding, bootstrapLabel) || access.IsRanchersBinding(binding)
	})
}

// ListClusters is the Inventory of v3 clusters, which is every cluster however it was made.
func ListClusters(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return inventory(ctx, clusters.Clusters(c).Collection, query, url.Values{}, func(cluster wire.Object) bool { return cluster.String("id") == "local" })
}

// ListProvisioningClusters is the Inventory of the RKE2 and K3s clusters that Rancher builds.
func ListProvisioningClusters(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	entries, err := inventory(ctx, provisioning.Clusters(c).Collection, query, url.Values{}, func(wire.Object) bool { return false })
	// The rest stand for local, imported and hosted clusters.
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Get("spec.rkeConfig") == nil }), err
}

// ListProjects is the Inventory of projects.
func ListProjects(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return inventory(ctx, projects.Projects(c).Collection, query, url.Values{"clusterId": {query.ClusterID}}, func(project wire.Object) bool {
		return shared.HasLabel(project, "authz.management.cattle.io/default-project") || shared.HasLabel(project, "authz.management.cattle.io/system-project")
	})
}

// ListNamespaces is the Inventory of the namespaces of a cluster or of a project.
func ListNamespaces(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	store := projects.Namespaces(c, cmp.Or(query.ProjectID, query.ClusterID))
	entries, err := inventory(ctx, store.Collection, query, url.Values{"projectId": {store.ProjectID}}, func(namespace wire.Object) bool {
		marks := namespace.StringMap("annotations")
		return marks["management.cattle.io/system-namespace"] == "true" || namespace.String("creatorId") == "" &&
			(marks["management.cattle.io/no-default-sa-token"] == "true" || projects.SystemNamespace.MatchString(namespace.String("name")))
	})
	for i := range entries {
		entries[i].ImportID = store.ClusterID + "." + entries[i].Name
	}
	return entries, err
}

// ListPlacedNamespaces is ListNamespaces without the namespaces that are in no project.
func ListPlacedNamespaces(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	entries, err := ListNamespaces(ctx, c, query)
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.String("projectId") == "" }), err
}

// ListRepositories is the Inventory of a cluster's Helm repositories.
func ListRepositories(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return inventory(ctx, workloads.Repositories(c, query.ClusterID), query, url.Values{}, func(repo wire.Object) bool {
		return isRanchersRepository(repo.String("metadata.name")) || shared.MadeByController(repo)
	})
}

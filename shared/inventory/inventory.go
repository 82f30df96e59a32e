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

// Query narrows a list. A field that is empty narrows nothing.
type Query struct {
	Name, Username, ClusterID, ProjectID string
	// Workspace is one of Fleet's.
	Workspace string
	// APIVersion, Kind and Namespace are for objects of any kind.
	APIVersion, Kind, Namespace string
	// Labels must all be on an object, with these values.
	Labels map[string]string
}

// Entry is one listed object.
type Entry struct {
	wire.Object
	ImportID, Name string
	// BuiltIn marks what Rancher or Kubernetes made by itself.
	BuiltIn bool
}

// OwnedElsewhere reports whether the object is built in, or belongs to a release or a bundle.
func (e Entry) OwnedElsewhere() bool { return e.BuiltIn || isDeployed(e.Object) }

// Lister lists one type's objects, in the order of their names and then their ids. Those that are being deleted are
// left out.
type Lister func(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error)

// bootstrapLabel marks the first admin and its binding.
const bootstrapLabel = "authz.management.cattle.io/bootstrapping"

// listEntries lists the objects of a collection that match the query's name and labels, and the filter's fields that
// are not empty.
func listEntries(
	ctx context.Context, col shared.Collection, query Query, filter url.Values, builtIn func(wire.Object) bool,
) ([]Entry, error) {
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
		if shared.BeingDeleted(o) || !hasLabels(o.StringMap(prefix+"labels"), query.Labels) {
			continue
		}
		name := cmp.Or(o.String("username"), o.String(prefix+"name"))
		entries = append(entries, Entry{Object: o, ImportID: col.ID(o), Name: name, BuiltIn: builtIn(o)})
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	if len(entries) == 0 {
		return nil, checkScope(ctx, col.Clients, query)
	}
	return entries, nil
}

// hasLabels filters by label, which neither of Rancher's APIs can do for every label.
func hasLabels(have, want map[string]string) bool {
	for key, value := range want {
		if got, present := have[key]; !present || got != value {
			return false
		}
	}
	return true
}

// checkScope fails for a cluster or a project that does not exist. Rancher lists a mistyped one as empty.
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
		_, err := scope.col.Get(ctx, id)
		switch {
		case errors.Is(err, shared.ErrGone), errors.Is(err, shared.ErrHidden):
			return fmt.Errorf("this user can see no %s %q (give its id, not its name): %w", kind, id, err)
		case err != nil:
			return err
		}
	}
	return nil
}

func isSystemUser(user wire.Object) bool {
	return slices.ContainsFunc(user.Strings("principalIds"), func(id string) bool {
		return strings.HasPrefix(id, "system://")
	})
}

// ListUsers lists users. An entry's name is its username, where it has one.
func ListUsers(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return listEntries(ctx, identity.Users(c).Collection, query, url.Values{"username": {query.Username}},
		func(user wire.Object) bool {
			return wire.HasLabel(user, bootstrapLabel) || isSystemUser(user)
		})
}

func markedBuiltIn(role wire.Object) bool { return role.Bool("builtin") }

// ListGlobalRoles lists global roles.
func ListGlobalRoles(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return listEntries(ctx, access.GlobalRoles(c).Collection, query, url.Values{}, markedBuiltIn)
}

// ListRoleTemplates lists cluster and project roles.
func ListRoleTemplates(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return listEntries(ctx, access.RoleTemplates(c).Collection, query, url.Values{}, markedBuiltIn)
}

// ListGlobalRoleBindings lists global role bindings.
func ListGlobalRoleBindings(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return listBindings(ctx, c, access.GlobalRoleBindings(c).Collection, query, url.Values{})
}

// ListClusterRoleBindings lists cluster role template bindings.
func ListClusterRoleBindings(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return listBindings(ctx, c, access.ClusterRoleBindings(c).Collection, query, url.Values{
		"clusterId": {query.ClusterID},
	})
}

// ListProjectRoleBindings lists project role template bindings.
func ListProjectRoleBindings(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	entries, err := listBindings(ctx, c, access.ProjectRoleBindings(c).Collection, query, url.Values{
		"projectId": {query.ProjectID},
	})
	entries = slices.DeleteFunc(entries, func(e Entry) bool {
		// The resource has no argument for a Kubernetes service account.
		return e.String("serviceAccount") != "" ||
			query.ClusterID != "" && !strings.HasPrefix(e.String("projectId"), query.ClusterID+":")
	})
	if err == nil && len(entries) == 0 {
		return nil, checkScope(ctx, c, query)
	}
	return entries, err
}

func listBindings(
	ctx context.Context, c *shared.Clients, bindings shared.Collection, query Query, filter url.Values,
) ([]Entry, error) {
	isSystemAccount, err := systemAccounts(ctx, c)
	if err != nil {
		return nil, err
	}
	return listEntries(ctx, bindings, query, filter, func(binding wire.Object) bool {
		name := binding.String("name")
		return name == "creator-cluster-owner" || name == "creator-project-owner" ||
			isSystemAccount(binding.String("userId")) ||
			wire.HasLabel(binding, bootstrapLabel) || access.IsRanchersBinding(binding)
	})
}

// ListClusters lists v3 clusters, which is every cluster however it was made.
func ListClusters(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return listEntries(ctx, clusters.Clusters(c).Collection, query, url.Values{}, func(cluster wire.Object) bool {
		return cluster.String("id") == "local"
	})
}

// ListProvisioningClusters lists the RKE2 and K3s clusters that Rancher builds.
func ListProvisioningClusters(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	entries, err := listEntries(ctx, provisioning.Clusters(c).Collection, query, url.Values{}, neverBuiltIn)
	// A provisioning cluster with no rkeConfig only stands for a local, imported or hosted cluster.
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Get("spec.rkeConfig") == nil }), err
}

// ListProjects lists projects.
func ListProjects(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return listEntries(ctx, projects.Projects(c).Collection, query, url.Values{"clusterId": {query.ClusterID}},
		func(project wire.Object) bool {
			return wire.HasLabel(project, "authz.management.cattle.io/default-project") ||
				wire.HasLabel(project, "authz.management.cattle.io/system-project")
		})
}

// ListNamespaces lists the namespaces of a cluster or of a project.
func ListNamespaces(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	store := projects.Namespaces(c, cmp.Or(query.ProjectID, query.ClusterID))
	builtIn := func(namespace wire.Object) bool {
		marks := namespace.StringMap("annotations")
		looksBuiltIn := marks["management.cattle.io/no-default-sa-token"] == "true" ||
			projects.SystemNamespace.MatchString(namespace.String("name"))
		return marks["management.cattle.io/system-namespace"] == "true" ||
			looksBuiltIn && namespace.String("creatorId") == ""
	}
	entries, err := listEntries(ctx, store.Collection, query, url.Values{"projectId": {store.ProjectID}}, builtIn)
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

// ListRepositories lists a cluster's Helm repositories.
func ListRepositories(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return listEntries(ctx, workloads.Repositories(c, query.ClusterID), query, url.Values{},
		func(repo wire.Object) bool {
			return isRanchersRepository(repo.String("metadata.name")) || shared.MadeByController(repo)
		})
}

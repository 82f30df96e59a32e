package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// subjectLag bounds the wait for a binding's user and principal, which a controller fills in.
const subjectLag = 3 * time.Second

// RoleBindingStore holds the bindings of role templates in clusters, or in projects.
type RoleBindingStore struct {
	shared.Collection
	// target is "cluster" or "project".
	target string
	// targets is the collection of clusters, or of projects.
	targets shared.Collection
}

// ClusterRoleBindings is the store of cluster role template bindings.
func ClusterRoleBindings(c *shared.Clients) RoleBindingStore {
	s := roleBindings(c, "cluster", c.ClusterRecords())
	s.ClusterOf = shared.ClusterInID
	return s
}

// ProjectRoleBindings is the store of project role template bindings.
func ProjectRoleBindings(c *shared.Clients) RoleBindingStore {
	s := roleBindings(c, "project", projects.Projects(c).Collection)
	s.ClusterOf = clusterOfProjectBinding
	return s
}

// backingNamespace matches the namespace of a project's bindings and secrets, which starts with the cluster's id.
var backingNamespace = regexp.MustCompile(`^(.+)-p-[a-z0-9]{5}$`)

// clusterOfProjectBinding returns "" for a binding in an older project, whose id does not name the cluster.
func clusterOfProjectBinding(id string) string {
	namespace, _ := shared.SplitID(id)
	if match := backingNamespace.FindStringSubmatch(namespace); match != nil {
		return match[1]
	}
	return ""
}

// In tells the store the project of a binding, for a binding whose id does not name its cluster.
func (s RoleBindingStore) In(projectID string) RoleBindingStore {
	fromID := s.ClusterOf
	s.ClusterOf = func(id string) string { return cmp.Or(fromID(id), shared.ClusterInID(projectID)) }
	return s
}

func roleBindings(c *shared.Clients, target string, targets shared.Collection) RoleBindingStore {
	plural := target + "roletemplatebindings"
	col := c.Management(plural)
	col.ListedAs = shared.ManagementResource(plural)
	col.Patchable, col.Namespaced = true, true
	col.UniqueFields = []string{target + "Id", "name"}
	// The namespace that holds the bindings comes a moment after its cluster or project.
	col.Busy = shared.LacksNamespace
	return RoleBindingStore{col, target, targets}
}

// Create waits a little for Rancher to fill in the user from its principal, or the reverse.
func (s RoleBindingStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	if _, err := checkUser(ctx, s.Clients, body.String("userId"), body.String("userPrincipalId")); err != nil {
		return nil, err
	}
	lagging, missing := s.Busy, error(nil)
	s.Busy = func(e *rest.Error) bool {
		if !lagging(e) {
			return false
		}
		missing = missingReference(ctx, s.targets, s.target, body.String(s.target+"Id"))
		return missing == nil
	}
	binding, err := s.Post(ctx, body)
	if rest.AsError(err).Status == http.StatusInternalServerError {
		missing = missingReference(ctx, RoleTemplates(s.Clients).Collection, "role template",
			body.String("roleTemplateId"))
	}
	switch e := rest.AsError(err); {
	case err != nil && missing != nil:
		return nil, fmt.Errorf("%w: %w", missing, err)
	case e.FromWebhook() && e.Status == http.StatusConflict:
		return nil, fmt.Errorf("another binding already gives that subject this role, as Rancher's binding for the "+
			"creator of a %s does. Import that binding, or remove this resource: %w", s.target, err)
	case err != nil:
		return nil, err
	}
	binding, err = s.AwaitReady(rest.WithWaitTimeout(ctx, subjectLag), binding, func(o wire.Object) (bool, error) {
		return (o.String("userId") == "") == (o.String("userPrincipalId") == ""), nil
	})
	if errors.Is(err, shared.ErrTimeout) {
		return binding, nil
	}
	return binding, err
}

// missingReference returns an error if Rancher says that no object has this id.
func missingReference(ctx context.Context, col shared.Collection, noun, id string) error {
	if _, err := col.Get(ctx, id); errors.Is(err, shared.ErrGone) {
		return fmt.Errorf("there is no %s %q (give its id, not its display name)", noun, id)
	}
	return nil
}

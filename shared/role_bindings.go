package shared

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// subjectLag bounds the wait for a binding's user and principal, which a controller fills in.
const subjectLag = 3 * time.Second

// RoleBindingStore holds the bindings of role templates in clusters, or in projects.
type RoleBindingStore struct {
	Collection
	// target is "cluster" or "project".
	target string
}

// ClusterRoleBindings is the store of cluster role template bindings.
func (c *Clients) ClusterRoleBindings() RoleBindingStore { return c.roleBindings("cluster") }

// ProjectRoleBindings is the store of project role template bindings.
func (c *Clients) ProjectRoleBindings() RoleBindingStore { return c.roleBindings("project") }

// In tells the store the project of a binding. The id of one in an older project does not say which cluster it goes with.
func (s RoleBindingStore) In(projectID string) RoleBindingStore {
	s.owner, _, _ = strings.Cut(projectID, ":")
	return s
}

func (c *Clients) roleBindings(target string) RoleBindingStore {
	col := c.Management(target + "RoleTemplateBindings")
	col.unique = []string{target + "Id", "name"}
	// The namespace that holds the bindings comes a moment after its cluster or project.
	col.busy = func(e *Error) bool { return e.NotFound() && strings.HasPrefix(e.Message, "namespaces ") }
	return RoleBindingStore{col, target}
}

// Create waits a little for Rancher to fill in the user from its principal, or the reverse.
func (s RoleBindingStore) Create(ctx context.Context, body Object) (Object, error) {
	if _, err := s.clients.checkUser(ctx, body.String("userId"), body.String("userPrincipalId")); err != nil {
		return nil, err
	}
	lagging, missing := s.busy, error(nil)
	s.busy = func(e *Error) bool {
		if !lagging(e) {
			return false
		}
		missing = s.missingReference(ctx, s.target+"s", s.target, body.String(s.target+"Id"))
		return missing == nil
	}
	binding, err := s.post(ctx, body)
	if AsError(err).Status == http.StatusInternalServerError {
		missing = s.missingReference(ctx, "roleTemplates", "role template", body.String("roleTemplateId"))
	}
	switch e := AsError(err); {
	case err != nil && missing != nil:
		return nil, fmt.Errorf("%w: %w", missing, err)
	case e.FromWebhook() && e.Status == http.StatusConflict:
		return nil, fmt.Errorf("another binding already gives that subject this role, as one does for whoever created the %s: import that one, or remove this one: %w", s.target, err)
	case err != nil:
		return nil, err
	}
	binding, err = s.await(WithPatience(ctx, subjectLag), binding, func(o Object) (bool, error) {
		return (o.String("userId") == "") == (o.String("userPrincipalId") == ""), nil
	})
	if errors.Is(err, ErrTimeout) {
		return binding, nil
	}
	return binding, err
}

// missingReference says that an id names nothing, if Rancher says so.
func (s RoleBindingStore) missingReference(ctx context.Context, plural, noun, id string) error {
	if _, err := s.clients.Management(plural).Get(ctx, id); errors.Is(err, ErrGone) {
		return fmt.Errorf("there is no %s %q (give its id, not its display name)", noun, id)
	}
	return nil
}

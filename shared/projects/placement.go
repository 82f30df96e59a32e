package projects

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// PlacementStore puts existing namespaces in a project, and takes them out again. It never creates or deletes a
// namespace. Its objects are the namespaces, and its ids their names.
type PlacementStore struct{ NamespaceStore }

// Placements returns the store for the namespaces that are put in one project.
func Placements(c *shared.Clients, projectID string) PlacementStore {
	return PlacementStore{Namespaces(c, projectID)}
}

// Create moves the namespace with the body's name into the project.
func (s PlacementStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	name := body.String("name")
	// Whatever makes the namespace, such as an operator or Fleet, may be a moment behind.
	late := func(e *rest.Error) bool { return e.NotFound() || e.LateRights() }
	namespace, err := s.Read(ctx, name, rest.Rules{Lagging: late})
	switch {
	case shared.IsMissingOrHidden(err):
		return nil, fmt.Errorf("cluster %q has no namespace %q that this user can see. This resource creates no "+
			"namespace: add depends_on with what creates it, or use rancher2_namespace: %w", s.ClusterID, name, err)
	case err != nil:
		return nil, err
	case namespace.String("projectId") == s.ProjectID:
		return namespace, nil
	}
	moved, err := s.Update(ctx, name, nil)
	if err == nil || moved != nil {
		return moved, err
	}
	// The move may have been made before a later step failed, and the state must then hold it.
	checking, cancel := rest.Outliving(rest.WithWaitTimeout(ctx, shared.AdviceTimeout), rest.InterruptGrace)
	defer cancel()
	namespace, _ = s.Peek(checking, name) // The first error is the one to report.
	if namespace.String("projectId") == s.ProjectID {
		return namespace, err
	}
	return nil, err
}

// Update moves a namespace into the project, and changes nothing else.
func (s PlacementStore) Update(ctx context.Context, name string, _ func(wire.Object) error) (wire.Object, error) {
	return s.NamespaceStore.Update(ctx, name, func(namespace wire.Object) error {
		namespace["projectId"] = s.ProjectID
		return nil
	})
}

// Delete takes a namespace out of the project. One that somebody has moved to another project stays there.
func (s PlacementStore) Delete(ctx context.Context, name string) error {
	namespace, err := s.Collection.Get(ctx, name)
	switch {
	case errors.Is(err, shared.ErrGone), errors.Is(err, shared.ErrClusterRemoving):
		return nil
	case err != nil:
		return err
	case namespace.String("projectId") == "", shared.BeingDeleted(namespace):
		return nil
	case namespace.String("projectId") != s.ProjectID:
		shared.Warn(ctx, "The namespace stays in its project",
			"Namespace %q was moved to project %q outside this resource, so it is left there.",
			name, namespace.String("projectId"))
		return nil
	}
	if err := Namespaces(s.Clients, s.ClusterID).move(ctx, namespace); err != nil {
		return err
	}
	if !madeThroughRancher(namespace) {
		return nil
	}
	// The project may be deleted next, and Rancher would delete this namespace with it while its cache is behind.
	return rest.Sleep(ctx, informerLag)
}

// WarnOfMove tells a plan that a namespace will leave another project. It says nothing if Rancher cannot be asked.
func (s PlacementStore) WarnOfMove(ctx context.Context, name string) {
	ctx, cancel := context.WithTimeout(rest.WithWaitTimeout(ctx, rest.FirstPause), shared.AdviceTimeout)
	defer cancel()
	namespace, _ := s.GetBatched(ctx, name)
	if from := namespace.String("projectId"); from != "" && from != s.ProjectID {
		shared.Warn(ctx, "The namespace leaves another project",
			"Namespace %q is in project %q now. That project's members lose their access to it, and a destroy of "+
				"this resource will leave it in no project.", name, from)
	}
}

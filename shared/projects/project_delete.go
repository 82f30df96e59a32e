package projects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// informerLag is how long Rancher's cache takes to see that a namespace has moved.
// Rancher reads from that cache which namespaces to delete with a project.
const informerLag = 500 * time.Millisecond

// Delete implements Store, and decides what happens to the project's namespaces. With a project, Rancher deletes the
// namespaces that were created through Rancher. So unless ForceDestroy is set, all namespaces are taken out first.
func (p ProjectStore) Delete(ctx context.Context, id string) error {
	if p.ForceDestroy {
		doomed := p.namesForAdvice(ctx, id, madeThroughRancher)
		err := p.Collection.Delete(ctx, id)
		if err == nil && doomed != "" {
			shared.Warn(ctx, "Namespaces were deleted with their project",
				"As force_destroy asks, Rancher deleted these namespaces, and all that they held, with project %q: %s.",
				id, doomed)
		}
		return err
	}
	project, err := p.GetBatched(ctx, id)
	switch {
	case errors.Is(err, shared.ErrGone):
		return nil
	case err != nil:
		return err
	case project.StringMap("labels")["authz.management.cattle.io/system-project"] == "true":
		return errors.New("the System project cannot be deleted: forget it with a `removed` block or " +
			"`terraform state rm`")
	}
	taken, err := p.takeNamespacesOut(ctx, project)
	err = cmp.Or(err, context.Cause(ctx))
	// Namespaces go back only into a project that certainly still exists. Otherwise Rancher might delete them with it.
	stillExists := err != nil
	if err == nil {
		err = p.Collection.Delete(ctx, id)
		status := rest.AsError(err).Status
		stillExists = status >= http.StatusBadRequest && status < http.StatusInternalServerError
	}
	if stillExists {
		taken = p.putBack(ctx, id, taken)
	}
	if len(taken) > 0 {
		shared.Warn(ctx, "Namespaces were taken out of their project",
			"These namespaces of project %q are kept, with all that they hold, and are now in no project: %s.",
			id, namesOf(taken))
	}
	return err
}

// takeNamespacesOut moves every namespace out of a project, and returns those namespaces as they were before.
func (p ProjectStore) takeNamespacesOut(ctx context.Context, project wire.Object) (taken []wire.Object, err error) {
	id := p.ID(project)
	// The controller that deletes namespaces runs only for a connected cluster, and marks the projects that it has
	// seen. An unmarked project deletes no namespace, so its cluster is not waited for.
	mark := "lifecycle.cattle.io/create.project-namespace-auth_" + shared.ClusterInID(id)
	marked := project.Object("annotations")[mark] != nil
	listing := ctx
	if !marked {
		listing = rest.WithWaitTimeout(ctx, rest.FirstPause)
	}
	what := fmt.Sprintf("the namespaces to leave project %q", id)
	err = p.Clients.Wait(ctx, what, func(ctx context.Context) (bool, string, error) {
		namespaces, err := p.namespaces(listing, id)
		unreachable := rest.AsError(err).ClusterAway() || errors.As(err, &rest.AwayError{})
		switch {
		case errors.Is(err, shared.ErrGone), errors.Is(err, shared.ErrClusterRemoving), !marked && unreachable:
			return true, "", nil
		case err != nil, len(namespaces) == 0:
			return true, "", err
		case taken == nil && p.mayNotDelete(ctx, id):
			return false, "", errMayNotDelete
		}
		for _, namespace := range namespaces {
			mayHaveMoved, err := p.takeOut(ctx, id, namespace)
			if mayHaveMoved && !slices.ContainsFunc(taken, p.HasID(p.ID(namespace))) {
				taken = append(taken, namespace)
			}
			if err != nil {
				return false, "", err
			}
		}
		return false, "it held " + namesOf(namespaces), rest.Sleep(ctx, informerLag)
	})
	if err != nil && ctx.Err() != nil {
		return taken, fmt.Errorf("the project is kept, because its deletion was interrupted. "+
			"Destroy it again to finish: %w", context.Cause(ctx))
	}
	if err != nil && !errors.Is(err, errMayNotDelete) {
		return taken, fmt.Errorf("the project is kept, because Rancher would delete the namespaces that could not be "+
			"taken out of it. To have them deleted, apply force_destroy = true first: %w", err)
	}
	return taken, err
}

// takeOut moves one namespace out of a project. A namespace that has been deleted meanwhile is no error.
func (p ProjectStore) takeOut(ctx context.Context, id string, namespace wire.Object) (mayHaveMoved bool, err error) {
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	noProject := Namespaces(p.Clients, shared.ClusterInID(id))
	// A move that is under way at Ctrl-C is seen to its end, or it could land after the namespace was put back.
	moving, stop := rest.Outliving(ctx, shared.CleanUpGrace)
	defer stop()
	err = noProject.move(moving, namespace)
	if !rest.AsError(err).NotFound() {
		return err == nil || rest.InDoubt(err), err
	}
	// Rancher gives this answer for a deleted namespace, and also to a user who may not change the namespace.
	_, err = noProject.Collection.Get(ctx, p.ID(namespace))
	if errors.Is(err, shared.ErrGone) {
		return false, nil
	}
	return false, cmp.Or(err, fmt.Errorf("this user may not move namespace %q", p.ID(namespace)))
}

var errMayNotDelete = errors.New("the provider's user may not delete the project, so the project and its " +
	"namespaces are unchanged. Destroy it as an owner of the project or of its cluster")

// mayNotDelete asks Kubernetes beforehand, since a member who takes a namespace out can no longer put it back.
func (p ProjectStore) mayNotDelete(ctx context.Context, id string) bool {
	cluster, name, _ := strings.Cut(id, ":")
	spec := wire.Object{"resourceAttributes": wire.Object{
		"verb": "delete", "group": "management.cattle.io", "resource": "projects", "namespace": cluster, "name": name,
	}}
	local := rest.Path("k8s", "clusters", "local")
	request := shared.SelfReview(local, "authorization.k8s.io", "SelfSubjectAccessReview", spec)
	request.Within = shared.AdviceTimeout
	got, err := p.Clients.Send(ctx, request)
	return err == nil && got.Object.String("status.allowed") == "false"
}

// putBack moves namespaces, with their quotas, back into their project. It returns those that stay outside.
func (p ProjectStore) putBack(ctx context.Context, id string, taken []wire.Object) []wire.Object {
	ctx = rest.WithWaitTimeout(ctx, shared.AdviceTimeout)
	silent := false
	return slices.DeleteFunc(taken, func(namespace wire.Object) bool {
		if silent {
			return false
		}
		// The moves go on after Ctrl-C, for as long as Rancher answers.
		moving, stop := rest.Outliving(ctx, shared.CleanUpGrace)
		defer stop()
		err := Namespaces(p.Clients, id).MoveHere(moving, namespace)
		silent = moving.Err() != nil
		return err == nil
	})
}

// WarnOfDeletion tells a plan what the project's deletion does to its namespaces.
func (p ProjectStore) WarnOfDeletion(ctx context.Context, id string) {
	if !p.ForceDestroy {
		if kept := p.namesForAdvice(ctx, id, func(wire.Object) bool { return true }); kept != "" {
			shared.Warn(ctx, "Destroying this project takes its namespaces out of it",
				"Unless the plan shows otherwise for them, these namespaces of project %q are kept, in no project, "+
					"and so without its members and quota: %s. Rancher leaves in them the copies of any project-wide "+
					"secrets, registries and certificates that are not destroyed first.", id, kept)
		}
	} else if doomed := p.namesForAdvice(ctx, id, madeThroughRancher); doomed != "" {
		shared.Warn(ctx, "Destroying this project deletes its namespaces",
			"As force_destroy asks, Rancher deletes these namespaces and all that they hold with project %q, even "+
				"one that this plan moves: %s. To keep them, apply force_destroy = false first.", id, doomed)
	}
}

// madeThroughRancher reports whether Rancher would delete a namespace with its project. It only takes the others out.
func madeThroughRancher(namespace wire.Object) bool { return namespace.String("creatorId") != "" }

// namespaces lists a project's namespaces, except those that are being deleted.
func (p ProjectStore) namespaces(ctx context.Context, id string) ([]wire.Object, error) {
	namespaces, err := Namespaces(p.Clients, id).ListBatched(ctx, url.Values{"projectId": {id}})
	return slices.DeleteFunc(namespaces, func(namespace wire.Object) bool {
		return namespace.State() == "removing"
	}), err
}

// namesForAdvice names the project's namespaces that keep accepts. It names none if the cluster is unreachable.
func (p ProjectStore) namesForAdvice(ctx context.Context, id string, keep func(wire.Object) bool) string {
	ctx, cancel := context.WithTimeout(rest.WithWaitTimeout(ctx, rest.FirstPause), shared.AdviceTimeout)
	defer cancel()
	namespaces, _ := p.namespaces(ctx, id)
	return namesOf(slices.DeleteFunc(namespaces, func(namespace wire.Object) bool { return !keep(namespace) }))
}

func namesOf(objects []wire.Object) string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.String("id")
	}
	return strings.Join(names, ", ")
}

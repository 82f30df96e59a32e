package projects

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// The keys under which Kubernetes holds a namespace's project and quota.
const (
	projectKey = "field.cattle.io/projectId"
	quotaKey   = "field.cattle.io/resourceQuota"
)

// MoveHere moves a namespace into the store's project, and waits for room in the project's quota if need be.
func (n NamespaceStore) MoveHere(ctx context.Context, namespace wire.Object) error {
	_, err := n.whenThereIsRoom(ctx, func() (wire.Object, error) { return nil, n.move(ctx, namespace) })
	return err
}

// move puts a namespace in the store's project, or in none. The caller must hold the lock on the project's quota.
func (n NamespaceStore) move(ctx context.Context, namespace wire.Object) error {
	id, limited := n.ID(namespace), false
	rules := n.Rules(ctx, rest.Rules{})
	rules.Review = func(ctx context.Context, err error) error {
		limited = strings.Contains(rest.AsError(err).Message, "has resource quota set")
		if limited {
			return rest.Final{Err: err}
		}
		return n.UnlessClusterGone(ctx, err)
	}
	_, err := n.Clients.Call(ctx, n.ActionRequest(id, "move", wire.Object{"projectId": n.ProjectID}), rules)
	if limited {
		err = n.moveWithQuota(ctx, namespace)
	} else if err == nil {
		// The action refuses a project with a quota, so the next namespaces need not wait for each other.
		noteQuota(n.Clients, n.ProjectID, false)
	}
	if err != nil && n.ProjectID == "" {
		return fmt.Errorf("moving namespace %q out of its project: %w", id, err)
	}
	if err != nil {
		return fmt.Errorf("moving namespace %q to project %q: %w", id, n.ProjectID, err)
	}
	return nil
}

// moveWithQuota edits the namespace's annotations, as Rancher's dashboard does.
// The move action refuses a project that has a quota.
func (n NamespaceStore) moveWithQuota(ctx context.Context, namespace wire.Object) error {
	id, share := n.ID(namespace), n.quota
	project, err := Projects(n.Clients).Read(ctx, n.ProjectID, rest.Rules{Lagging: (*rest.Error).LateRights})
	switch {
	case rest.AsError(err).Refused(http.StatusUnauthorized):
		// A token that is scoped to the cluster may read no project, so only Rancher's controller checks the quota.
	case err != nil:
		return err
	default:
		share, err = n.shareOf(namespace, project)
		if err != nil {
			return err
		}
		if err := n.requireRoom(ctx, id, share, project); err != nil {
			return err
		}
	}
	quota, err := json.Marshal(wire.Object{"limit": share})
	if err != nil {
		return err
	}
	col := n.ThroughV1()
	// The rights on a new project come a moment after it.
	col.Busy = func(e *rest.Error) bool { return strings.Contains(e.Message, "manage-namespaces") }
	_, err = col.Put(ctx, id, func(o wire.Object) error {
		annotations := map[string]string{projectKey: n.ProjectID}
		if len(share) > 0 {
			annotations[quotaKey] = string(quota)
		}
		_, name, _ := strings.Cut(n.ProjectID, ":")
		o.ChangeKeys("metadata.annotations", nil, annotations)
		o.ChangeKeys("metadata.labels", nil, map[string]string{projectKey: name})
		return nil
	})
	if err != nil {
		return err
	}
	return n.awaitQuotaCheck(ctx, id)
}

// awaitQuotaCheck waits a little for Rancher's controller to validate the quota of a namespace that has moved.
func (n NamespaceStore) awaitQuotaCheck(ctx context.Context, id string) error {
	briefly, what := rest.WithWaitTimeout(ctx, rest.CacheLag), fmt.Sprintf("the quota of namespace %q", id)
	err := n.Clients.Wait(briefly, what,
		func(ctx context.Context) (bool, string, error) {
			namespace, err := n.Read(ctx, id, rest.Rules{Lagging: (*rest.Error).LateRights})
			status, _ := namespaceCondition(namespace, "ResourceQuotaValidated")
			return status == "True" || status == "False", status, err
		})
	if errors.Is(err, shared.ErrTimeout) {
		return nil
	}
	return err
}

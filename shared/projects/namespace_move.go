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

// MoveHere is takeIn for a caller that does not hold the project's turn.
func (n NamespaceStore) MoveHere(ctx context.Context, namespace wire.Object) error {
	_, err := n.whenThereIsRoom(ctx, func() (wire.Object, error) { return nil, n.takeIn(ctx, namespace) })
	return err
}

// takeIn moves a namespace to the store's project, or out of any.
func (n NamespaceStore) takeIn(ctx context.Context, namespace wire.Object) error {
	id, limited := n.ID(namespace), false
	rules := n.Rules(ctx, rest.Rules{})
	rules.Review = func(ctx context.Context, err error) error {
		if limited = strings.Contains(rest.AsError(err).Message, "has resource quota set"); limited {
			return rest.Final{Err: err}
		}
		return n.UnlessClusterGone(ctx, err)
	}
	_, err := n.Clients.Call(ctx, n.ActionRequest(id, "move", wire.Object{"projectId": n.ProjectID}), rules)
	if limited {
		err = n.takeInWithQuota(ctx, namespace)
	}
	if err != nil {
		return fmt.Errorf("moving namespace %q to project %q: %w", id, n.ProjectID, err)
	}
	return nil
}

// takeInWithQuota edits the namespace's annotations, as Rancher's dashboard does: the action refuses a project with a quota.
func (n NamespaceStore) takeInWithQuota(ctx context.Context, namespace wire.Object) error {
	id, share := n.ID(namespace), n.quota
	project, err := Projects(n.Clients).Read(ctx, n.ProjectID, rest.Rules{Lagging: (*rest.Error).LateRights})
	switch {
	case rest.AsError(err).Refused(http.StatusUnauthorized):
		// A token that is scoped to the cluster reads no project, so Rancher's controller has the only word.
	case err != nil:
		return err
	default:
		if share, err = n.shareOf(namespace, project); err != nil {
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
	return n.awaitVerdict(ctx, id)
}

// awaitVerdict waits a little for Rancher's controller to judge the quota of a namespace that has come to a project.
func (n NamespaceStore) awaitVerdict(ctx context.Context, id string) error {
	err := n.Clients.Wait(rest.WithWaitTimeout(ctx, rest.CacheLag), fmt.Sprintf("the quota of namespace %q", id), func(ctx context.Context) (bool, string, error) {
		namespace, err := n.Read(ctx, id, rest.Rules{Lagging: (*rest.Error).LateRights})
		status, _ := namespaceCondition(namespace, "ResourceQuotaValidated")
		return status == "True" || status == "False", status, err
	})
	if errors.Is(err, shared.ErrTimeout) {
		return nil
	}
	return err
}

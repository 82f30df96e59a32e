package projects

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// roomWait is how long a namespace waits for room in its project's quota after the used amount last changed.
const roomWait = 30 * time.Second

var errNoRoom = errors.New("exceeds projectLimit")

// whenThereIsRoom runs a write that takes a share of the project's quota. Namespaces that Rancher admits at the same
// time can overrun the quota, and then all get a quota of zero, so these writes run one at a time. A namespace that
// does not fit releases the lock and tries again, since another write of this run may make room.
func (n NamespaceStore) whenThereIsRoom(ctx context.Context, write func() (wire.Object, error)) (wire.Object, error) {
	started, pauses, timeout := time.Now(), rest.NewBackOff(), n.Clients.WaitTimeout(ctx)
	var excess string
	var since time.Time
	for {
		release, err := n.lockQuota(ctx)
		if err != nil {
			return nil, err
		}
		namespace, err := write()
		release()
		e := rest.AsError(err)
		refusedByRancher := e.Code == "MaxLimitExceeded" && strings.Contains(e.Message, errNoRoom.Error())
		if !refusedByRancher && !errors.Is(err, errNoRoom) {
			return n.present(namespace), err
		}
		if err.Error() != excess {
			excess, since = err.Error(), time.Now()
		}
		pause := pauses.NextBackOff()
		if time.Since(since)+pause > roomWait || time.Since(started)+pause > timeout || rest.Sleep(ctx, pause) != nil {
			return nil, fmt.Errorf("the quota of project %q had no room for this namespace's quota within %s. "+
				"Lower resource_quota, or raise the project's project_limit. If this run goes on to lower another "+
				"namespace's quota, apply again: %w", n.ProjectID, time.Since(started).Round(time.Second), err)
		}
	}
}

// lockQuota locks the project's quota, unless an earlier namespace has shown that the project has none.
func (n NamespaceStore) lockQuota(ctx context.Context) (release func(), err error) {
	if n.ProjectID == "" {
		return func() {}, nil
	}
	release, err = n.Clients.Lock(ctx, "quota of "+n.ProjectID)
	if err != nil {
		return nil, err
	}
	if _, unlimited := shared.RunState[projectsWithoutQuota](n.Clients).ids.Load(n.ProjectID); unlimited {
		release()
		return func() {}, nil
	}
	return release, nil
}

// namespaceCondition reads a condition from the annotation that Rancher keeps them in.
func namespaceCondition(namespace wire.Object, kind string) (status, message string) {
	// Rancher writes these keys in both letter cases, which a struct accepts.
	var stored struct {
		Conditions []struct{ Type, Status, Message string }
	}
	_ = json.Unmarshal([]byte(namespace.StringMap("annotations")["cattle.io/status"]), &stored)
	for _, condition := range stored.Conditions {
		if condition.Type == kind {
			return condition.Status, condition.Message
		}
	}
	return "", ""
}

// QuotaFailure returns the reason why Rancher does not grant the quota that a namespace shows, or nil.
func QuotaFailure(namespace wire.Object) error {
	// The condition stays after the quota has been removed.
	status, message := namespaceCondition(namespace, "ResourceQuotaValidated")
	if status != "False" || namespace.Object(ownQuota+".limit") == nil {
		return nil
	}
	return fmt.Errorf("the namespace's quota failed validation (%s), so Rancher gives it a quota of zero, or the one "+
		"that it had before. Raise the project's limit, or lower the quotas of its namespaces", message)
}

// awaitValidQuota gives Rancher's controller time to validate a quota again, since a failure may be the old quota's.
func (n NamespaceStore) awaitValidQuota(ctx context.Context, namespace wire.Object) (wire.Object, error) {
	ctx = rest.WithWaitTimeout(ctx, min(rest.CacheLag, n.Clients.WaitTimeout(ctx)))
	namespace, err := n.AwaitReady(ctx, namespace, func(o wire.Object) (bool, error) {
		return QuotaFailure(o) == nil, nil
	})
	if errors.Is(err, shared.ErrTimeout) {
		err = QuotaFailure(namespace)
	}
	return namespace, err
}

// shareOf returns the limit that a namespace gets in a project. That is the configured limit if there is one.
// Otherwise the namespace keeps what it has of the resources that the project limits, and gets the default for the
// rest.
func (n NamespaceStore) shareOf(namespace, project wire.Object) (wire.Object, error) {
	share := wire.Object(withoutBlanks(project.Object(defaultQuota + ".limit")))
	for resource, amount := range withoutBlanks(namespace.Object(ownQuota + ".limit")) {
		if share[resource] != nil {
			share[resource] = amount
		}
	}
	if len(n.quota) == 0 {
		return share, nil
	}
	if err := requireSameResources(n.quota, share); err != nil {
		return nil, err
	}
	maps.Copy(share, n.quota)
	return share, nil
}

// requireRoom is the check that the v3 API makes of a namespace's quota, and the v1 API does not.
func (n NamespaceStore) requireRoom(ctx context.Context, name string, share, project wire.Object) error {
	others, err := n.limitsOfOthers(ctx, name, share)
	if err != nil {
		return err
	}
	total := amountsOf(share)
	for _, other := range others {
		for resource, amount := range amountsOf(other) {
			if total[resource] != nil {
				total[resource].Add(total[resource], amount)
			}
		}
	}
	if over := exceeding(total, amountsOf(project.Object(projectQuota+".limit")), share); over != "" {
		return fmt.Errorf("the namespace's quota %w on fields: %s", errNoRoom, over)
	}
	return nil
}

// projectsWithoutQuota holds the ids of the projects that this run knows to have no quota.
type projectsWithoutQuota struct{ ids sync.Map }

func noteQuota(c *shared.Clients, projectID string, mayHaveOne bool) {
	known := shared.RunState[projectsWithoutQuota](c)
	if mayHaveOne {
		known.ids.Delete(projectID)
		return
	}
	known.ids.Store(projectID, true)
}

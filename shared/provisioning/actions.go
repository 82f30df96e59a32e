package provisioning

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// stuckAfter is how long a certificate rotation may stand still before a new one replaces it, when no node reports a failure.
const stuckAfter = 10 * time.Minute

// TakeSnapshot saves etcd on each of its nodes, and waits until Rancher lists the snapshots.
func (s ClusterStore) TakeSnapshot(ctx context.Context, id string) error {
	return s.operate(ctx, id, snapshotOperation(), untilOperationsFinish, wire.Object{})
}

// RotateCertificates renews those of some services, or of all, and waits until every node has its new ones.
func (s ClusterStore) RotateCertificates(ctx context.Context, id string, services []string) error {
	request := wire.Object{}
	if len(services) > 0 {
		request.Set("services", services)
	}
	return s.operate(ctx, id, certificateOperation(), untilApplied, request)
}

// RotateEncryptionKeys gives the cluster a new key for its secrets, and waits until all are encrypted with it.
func (s ClusterStore) RotateEncryptionKeys(ctx context.Context, id string) error {
	return s.operate(ctx, id, keyOperation(), untilApplied, wire.Object{})
}

// WithdrawKeyRotation takes an unfinished rotation of the encryption keys out of the spec, and waits until the cluster is ready.
func (s ClusterStore) WithdrawKeyRotation(ctx context.Context, id string) error {
	cluster, err := s.provisioned(ctx, id)
	if err != nil {
		return err
	}
	id = s.ID(cluster)
	plane, err := s.controlPlanes().Read(ctx, id, rest.Rules{})
	if err != nil {
		return fmt.Errorf("reading the cluster's control plane: %w", err)
	}
	op := keyOperation()
	if !op.unfinished(cluster.Object(rkePath), plane) {
		shared.ReportProgress(ctx, "Cluster %q has no unfinished %s to withdraw", id, op.name)
		return nil
	}
	_, err = s.rollOut(ctx, id, untilApplied, func(current wire.Object) error {
		putRequest(current, op.field, nil)
		return nil
	})
	if err == nil {
		shared.ReportProgress(ctx, "The %s is withdrawn, and the cluster is ready", op.name)
	}
	return err
}

// operate asks the planner for an operation, and follows it.
func (s ClusterStore) operate(ctx context.Context, id string, op operation, until rolloutEnd, request wire.Object) error {
	cluster, err := s.provisioned(ctx, id)
	if err != nil {
		return err
	}
	id = s.ID(cluster)
	ask := func(current wire.Object) error {
		if request["generation"] == nil {
			request["generation"] = op.nextGeneration(current)
		}
		putRequest(current, op.field, request)
		return nil
	}
	// What would be refused is refused before any wait.
	trial := cluster.Clone()
	trial.Set(op.path(), wire.Object{"generation": op.nextGeneration(cluster), "services": request["services"]})
	if err := checkRotations(cluster, trial); err != nil {
		return err
	}
	unlock, err := s.Clients.Lock(ctx, "operation "+id)
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.awaitTurn(ctx, id, op); err != nil {
		return err
	}
	_, err = s.rollOut(ctx, id, until, ask)
	return err
}

// awaitTurn waits until the planner can start an operation at once. Asked of a cluster with no nodes, the
// operation would happen at some later time, unannounced. And one that is under way must not be cut short.
func (s ClusterStore) awaitTurn(ctx context.Context, id string, next operation) error {
	var lastMessage string
	lastChange := time.Now()
	_, err := s.AwaitVerdict(ctx, id, nil, func(cluster wire.Object) shared.Verdict {
		plane, err := s.controlPlanes().Read(ctx, id, rest.Rules{Lagging: func(e *rest.Error) bool { return e.NotFound() || e.LateRights() }})
		switch {
		case rest.Transient(err):
			return shared.Verdict{Status: err.Error()}
		case err != nil:
			return shared.Verdict{Failure: fmt.Errorf("reading the cluster's control plane: %w", err)}
		case planeMessage(plane) != lastMessage:
			lastMessage, lastChange = planeMessage(plane), time.Now()
		}
		earlier, busy := unfinishedOperation(cluster.Object(rkePath), plane)
		// The planner starts a key rotation only in a cluster that is ready.
		if !busy && isInitialized(plane) && (next != keyOperation() || plane.Holds("Ready")) {
			return shared.Verdict{Done: true}
		}
		// If the machines cannot be listed, the next look tries again.
		failures, _ := s.failedNodes(ctx, cluster)
		stopped := failures.holdingUp(lastMessage).asError()
		replaces := busy && earlier == next && next == certificateOperation()
		switch {
		case replaces && (stopped != nil || time.Since(lastChange) > stuckAfter):
			shared.ReportProgress(ctx, "An earlier %s is stuck, and this one replaces it", earlier.name)
			return shared.Verdict{Done: true}
		case busy && stopped != nil && earlier != snapshotOperation():
			return shared.Verdict{Failure: fmt.Errorf("the %s cannot start, because %w", next.name, earlier.failure(id, stopped))}
		case busy:
			return shared.Verdict{Status: fmt.Sprintf("an earlier %s has not finished, %s", earlier.name, lastMessage)}
		case stopped != nil:
			return shared.Verdict{Failure: fmt.Errorf("the %s cannot start, because %w. %s", next.name, stopped, nodeCure)}
		case isInitialized(plane):
			return shared.Verdict{Status: "the cluster is not ready, " + lastMessage}
		}
		return shared.Verdict{Status: "its control plane has not come up, " + lastMessage}
	})
	return err
}

// provisioned returns a cluster that Rancher builds, by its own id or by that of its v3 cluster.
func (s ClusterStore) provisioned(ctx context.Context, id string) (cluster wire.Object, err error) {
	if strings.Contains(id, "/") {
		cluster, err = s.Read(ctx, id, rest.Rules{})
	} else {
		var found []wire.Object
		found, err = s.ReadList(ctx, url.Values{"status.clusterName": {id}})
		cluster = append(found, nil)[0]
	}
	switch {
	case err != nil:
		return nil, err
	case cluster.Get("spec.rkeConfig") != nil:
		return cluster, nil
	case cluster == nil:
		if _, err := clusters.VisibleCluster(ctx, s.Clients, id); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%q is no RKE2 or K3s cluster that Rancher builds, or this user does not own it. For an imported or a hosted cluster, use its own tools", id)
}

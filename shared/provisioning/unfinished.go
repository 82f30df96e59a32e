package provisioning

import (
	"errors"
	"time"

	"terraform-provider-rancher2/shared/wire"
)

// Rancher's planner never gives up on an operation. While an operation is unfinished, the planner keeps the Cluster API
// cluster paused and does nothing else.

// settleUnfinished adds to a change whatever keeps an unfinished operation from blocking that change.
// It refuses a change that would abandon a restore. plane may be nil.
func settleUnfinished(before, wanted, plane wire.Object) error {
	if plane == nil {
		return nil
	}
	restore, certificates := restoreOperation(), certificateOperation()
	unfinishedIn := func(cluster wire.Object, op operation) bool {
		return op.unfinished(cluster.Object(rkePath), plane)
	}
	withdrawn := func(op operation) bool { return unfinishedIn(before, op) && !op.requestedIn(wanted.Object(rkePath)) }
	switch {
	case restore.startedBy(before, wanted):
		// A restore withdraws the other operations. The planner would try to finish a snapshot first, which is
		// impossible while etcd is down, and would resume a rotation afterwards.
		for _, op := range operations() {
			if op != restore && !op.startedBy(before, wanted) && unfinishedIn(wanted, op) {
				putRequest(wanted, op.field, nil)
			}
		}
	case withdrawn(restore) && restore.phase(plane, before.Int(restore.path()+".generation")) != "":
		return errors.New("the cluster's restore has not finished, and removing etcd_snapshot_restore would start " +
			"the nodes on whatever is left of etcd. Put the block back. " +
			"If the restore has failed, name a good snapshot and raise generation")
	case (withdrawn(keyOperation()) || withdrawn(certificates)) && !unfinishedIn(wanted, certificates):
		// A withdrawal leaves the Cluster API cluster paused, and an owner may not write that object. The planner
		// unpauses it at the end of every certificate rotation. A rotation of "supervisor" alone selects no node, so it
		// has no other effect.
		putRequest(wanted, certificates.field, wire.Object{
			"generation": certificates.nextGeneration(before), "services": []any{"supervisor"},
		})
	}
	return nil
}

// nextGeneration returns the generation for an action's request. It is the Unix time, which is far above any
// generation that a configuration counts up to.
func (op operation) nextGeneration(cluster wire.Object) int {
	return max(int(time.Now().Unix()), cluster.Int(op.path()+".generation")+1)
}

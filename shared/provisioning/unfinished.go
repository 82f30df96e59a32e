package provisioning

import (
	"errors"
	"time"

	"terraform-provider-rancher2/shared/wire"
)

// The planner never gives an operation up. While one is unfinished it keeps the Cluster API cluster paused, and does nothing else.

// settleUnfinished completes a change to a cluster so that it leaves no unfinished operation in its own way. plane may be nil.
func settleUnfinished(before, wanted, plane wire.Object) error {
	if plane == nil {
		return nil
	}
	restore, certificates := restoreOperation(), certificateOperation()
	unfinishedIn := func(cluster wire.Object, op operation) bool { return op.unfinished(cluster.Object(rkePath), plane) }
	withdrawn := func(op operation) bool { return unfinishedIn(before, op) && !op.requestedIn(wanted.Object(rkePath)) }
	switch {
	case restore.startedBy(before, wanted):
		// The planner would finish a snapshot first, which it cannot while etcd is down, and would resume a rotation afterwards.
		for _, op := range operations() {
			if op != restore && !op.startedBy(before, wanted) && unfinishedIn(wanted, op) {
				putRequest(wanted, op.field, nil)
			}
		}
	case withdrawn(restore) && restore.phase(plane, before.Int(restore.path()+".generation")) != "":
		return errors.New("the cluster's restore has not finished, and removing etcd_snapshot_restore would start the nodes on whatever is left of etcd. " +
			"Put the block back. If the restore has failed, name a good snapshot and raise generation")
	case (withdrawn(keyOperation()) || withdrawn(certificates)) && !unfinishedIn(wanted, certificates):
		// A withdrawal leaves the cluster paused, and an owner may not write the Cluster API cluster. The planner unpauses it at the
		// end of every certificate rotation, and a rotation of "supervisor" alone selects no node, so it does nothing else.
		putRequest(wanted, certificates.field, wire.Object{"generation": certificates.nextGeneration(before), "services": []any{"supervisor"}})
	}
	return nil
}

// nextGeneration is that of a request which no configuration makes. The time is far from any number that one counts up to.
func (op operation) nextGeneration(cluster wire.Object) int {
	return max(int(time.Now().Unix()), cluster.Int(op.path()+".generation")+1)
}

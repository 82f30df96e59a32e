package provisioning

import (
	"testing"

	"terraform-provider-rancher2/shared/wire"
)

const snapshotGeneration = "spec.rkeConfig.etcdSnapshotCreate.generation"

// afterTwoActions returns a cluster that is configured with generation 1, in which actions have asked for 7 and 8.
func afterTwoActions(t *testing.T) wire.Object {
	t.Helper()
	cluster := object(t, `{"spec": {"rkeConfig": {"etcdSnapshotCreate": {"generation": 1}}}}`)
	putRequest(cluster, "etcdSnapshotCreate", wire.Object{"generation": 7})
	putRequest(cluster, "etcdSnapshotCreate", wire.Object{"generation": 8})
	return cluster.Clone()
}

func TestTheResourceSeesItsOwnRequestAfterActions(t *testing.T) {
	cluster := afterTwoActions(t)
	HideRequests(cluster)
	equal(t, "the generation", cluster.Int(snapshotGeneration), 1)
	equal(t, "the number of annotations", len(cluster.StringMap("metadata.annotations")), 0)
}

func TestARequestFromOutsideIsNotHidden(t *testing.T) {
	cluster := afterTwoActions(t)
	cluster.Set(snapshotGeneration, 9)
	HideRequests(cluster)
	equal(t, "the generation", cluster.Int(snapshotGeneration), 9)
}

func TestOnlyANewGenerationReplacesAnActionsRequest(t *testing.T) {
	for configured, want := range map[int]int{1: 8, 2: 2} {
		cluster := afterTwoActions(t)
		err := keepingRequests(func(seen wire.Object) error {
			seen.Set(snapshotGeneration, configured)
			return nil
		})(cluster)
		equal(t, "the error and the generation sent", []any{err, cluster.Int(snapshotGeneration)}, []any{nil, want})
	}
}

package shared

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared/rest"
)

// snapshotReport bounds the wait for Rancher to list a snapshot that has been taken.
const snapshotReport = time.Minute

// provisioned returns a cluster that Rancher builds, by its own id or by that of its v3 cluster.
func (s ProvisioningClusters) provisioned(ctx context.Context, id string) (cluster Object, err error) {
	if strings.Contains(id, "/") {
		cluster, err = s.get(ctx, id, rest.Rules{})
	} else {
		var found []Object
		found, err = s.list(ctx, url.Values{"status.clusterName": {id}})
		cluster = append(found, nil)[0]
	}
	switch {
	case err != nil:
		return nil, err
	case cluster.Get("spec.rkeConfig") != nil:
		return cluster, nil
	case cluster == nil:
		if _, err := s.clients.visibleCluster(ctx, id); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%q is no RKE2 or K3s cluster that Rancher builds, or this user does not own it: an imported or a hosted cluster has its own tools for this", id)
}

// visibleCluster reads a v3 cluster, of which Rancher tells a non-admin only that it is forbidden.
func (c *Clients) visibleCluster(ctx context.Context, id string) (Object, error) {
	cluster, err := c.Clusters().get(ctx, id, rest.Rules{})
	if err == nil || !outOfSight(err) {
		return cluster, err
	}
	return nil, fmt.Errorf("this user can see no cluster %q: %w", id, err)
}

// operation is something that Rancher's planner does once, when a generation in the spec changes.
type operation struct {
	what, field string
	// phase is how far the control plane has got with a generation, and "" if it has not begun.
	phase func(plane Object, generation int) string
	// finished is the last phase, and advice is for the phase Failed.
	finished, advice string
}

func phased(field string) func(Object, int) string {
	return func(plane Object, generation int) string {
		if plane.Int("status."+field+".generation") != generation {
			return ""
		}
		return plane.String("status." + field + "Phase")
	}
}

// awaitPlane looks at a cluster's control plane until judge is done. It outlasts a restart of Rancher.
func (s ProvisioningClusters) awaitPlane(ctx context.Context, id, what string, judge func(plane Object) (bool, string, error)) error {
	planes := s.clients.Kubernetes("local", "rke.cattle.io.rkecontrolplanes")
	return s.clients.Wait(ctx, what, func(ctx context.Context) (bool, string, error) {
		plane, err := planes.get(ctx, id, rest.Rules{Lagging: func(e *Error) bool { return e.NotFound() || e.LateRights() }})
		switch {
		case rest.Transient(err):
			return false, err.Error(), nil
		case err != nil:
			return false, "", fmt.Errorf("reading the cluster's control plane: %w", err)
		}
		return judge(plane)
	})
}

func planeMessage(plane Object) string {
	return strings.TrimSuffix(", "+cmp.Or(plane.Condition("Reconciled").String("message"), plane.Condition("Ready").String("message")), ", ")
}

func (s ProvisioningClusters) operate(ctx context.Context, cluster Object, op operation, request Object) error {
	id := s.ID(cluster)
	unlock, err := s.clients.lock(ctx, "operation "+id)
	if err != nil {
		return err
	}
	defer unlock()
	// Asked of a cluster with no nodes, it would happen at some later time, unannounced. And one that is under way must not be cut short.
	err = s.awaitPlane(ctx, id, fmt.Sprintf("cluster %q", id), func(plane Object) (bool, string, error) {
		if !plane.Bool("status.initialized") && !plane.Bool("status.initialization.controlPlaneInitialized") {
			return false, "its control plane has not come up" + planeMessage(plane), nil
		}
		// A rotation of certificates has no phases.
		if earlier := plane.Int("spec." + op.field + ".generation"); op.field == "rotateCertificates" && earlier != 0 && op.phase(plane, earlier) == "" {
			return false, "an earlier " + op.what + " has not finished" + planeMessage(plane), nil
		}
		phase := plane.String("status." + op.field + "Phase")
		return slices.Contains([]string{"", op.finished, "Failed"}, phase), "an earlier " + op.what + " is in the phase " + phase, nil
	})
	if err != nil {
		return err
	}
	_, err = s.put(ctx, id, func(current Object) error {
		if request["generation"] == nil {
			// The time is far from any number that a configuration counts up to.
			request["generation"] = max(int(time.Now().Unix()), current.Int("spec.rkeConfig."+op.field+".generation")+1)
		}
		putRequest(current, op.field, request)
		return nil
	})
	if err != nil {
		return err
	}
	progress(ctx, "Asked for the %s of cluster %q", op.what, id)
	err = s.awaitPlane(ctx, id, "the "+op.what, func(plane Object) (bool, string, error) {
		phase := op.phase(plane, request.Int("generation"))
		if phase == "Failed" {
			return false, "", fmt.Errorf("the %s of cluster %q has failed%s. %s", op.what, id, planeMessage(plane), op.advice)
		}
		return phase == op.finished, "phase " + cmp.Or(phase, "Requested") + planeMessage(plane), nil
	})
	switch {
	case err == nil:
		progress(ctx, "The %s has finished", op.what)
	case errors.Is(err, ErrTimeout), ctx.Err() != nil:
		err = fmt.Errorf("%w. Rancher carries on with it", err)
	}
	return err
}

// RotateCertificates renews those of some services, or of all, and waits until every node has its new ones.
func (s ProvisioningClusters) RotateCertificates(ctx context.Context, id string, services []string) error {
	cluster, err := s.provisioned(ctx, id)
	if err != nil {
		return err
	}
	request := Object{}
	if len(services) > 0 {
		request.Set("services", services)
	}
	return s.operate(ctx, cluster, operation{what: "certificate rotation", field: "rotateCertificates", finished: "Done", phase: func(plane Object, generation int) string {
		if plane.Int("status.certificateRotationGeneration") == generation {
			return "Done"
		}
		return ""
	}}, request)
}

// RotateEncryptionKeys gives the cluster a new key for its secrets, and waits until all are encrypted with it.
func (s ProvisioningClusters) RotateEncryptionKeys(ctx context.Context, id string) error {
	cluster, err := s.provisioned(ctx, id)
	if err != nil {
		return err
	}
	return s.operate(ctx, cluster, operation{
		what: "encryption key rotation", field: "rotateEncryptionKeys", phase: phased("rotateEncryptionKeys"), finished: "Done",
		advice: "K3s needs secrets-encryption: true in machine_global_config. If the nodes now disagree about the key, restore an etcd snapshot",
	}, Object{})
}

// TakeSnapshot saves etcd on each of its nodes, and waits until Rancher lists a new snapshot.
func (s ProvisioningClusters) TakeSnapshot(ctx context.Context, id string) error {
	cluster, err := s.provisioned(ctx, id)
	if err != nil {
		return err
	}
	before, err := s.snapshotsOf(ctx, cluster)
	if err != nil {
		return err
	}
	err = s.operate(ctx, cluster, operation{
		what: "etcd snapshot", field: "etcdSnapshotCreate", phase: phased("etcdSnapshotCreate"), finished: "Finished",
		advice: "Check the disks of the etcd nodes, and the cluster's S3 settings",
	}, Object{})
	if err != nil {
		return err
	}
	err = s.clients.Wait(WithPatience(ctx, snapshotReport), "Rancher to list the snapshot", func(ctx context.Context) (listed bool, _ string, err error) {
		now, err := s.snapshotsOf(ctx, cluster)
		for _, snapshot := range now {
			if named(before, "id", snapshot.String("id")) == nil {
				listed = true
				progress(ctx, "The snapshot is %q", snapshot.String("metadata.name"))
			}
		}
		return listed, "not listed yet", err
	})
	if errors.Is(err, ErrTimeout) {
		Warn(ctx, "Rancher does not list the snapshot yet", "The nodes of %q report that it was taken. It can be restored only once rancher2_etcd_snapshots has it.", id)
		return nil
	}
	return err
}

// Snapshots returns those of a cluster that can be restored, the newest first.
func (s ProvisioningClusters) Snapshots(ctx context.Context, id string) ([]Object, error) {
	cluster, err := s.provisioned(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.snapshotsOf(ctx, cluster)
}

// snapshotsOf goes through v1, since a cluster's owner may read its snapshots by name alone.
func (s ProvisioningClusters) snapshotsOf(ctx context.Context, cluster Object) ([]Object, error) {
	col := s.clients.Kubernetes("local", "rke.cattle.io.etcdsnapshots")
	col.path += rest.Path(cluster.String("metadata.namespace"))
	all, err := col.list(ctx, url.Values{"spec.clusterName": {cluster.String("metadata.name")}})
	if AsError(err).UnknownType() {
		// That is v1's answer to an owner whose cluster has none.
		return nil, nil
	}
	all = slices.DeleteFunc(all, func(o Object) bool {
		return beingDeleted(o) || o.Bool("status.missing") || o.String("snapshotFile.status") == "failed"
	})
	slices.SortStableFunc(all, func(a, b Object) int { return SnapshotTime(b).Compare(SnapshotTime(a)) })
	return all, err
}

// SnapshotTime is when a snapshot was taken, which can be long before Rancher heard of it.
func SnapshotTime(snapshot Object) time.Time {
	taken, _ := time.Parse(time.RFC3339, cmp.Or(snapshot.String("snapshotFile.createdAt"), snapshot.String("metadata.creationTimestamp"))) // Kubernetes writes no other form.
	return taken
}

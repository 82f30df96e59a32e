package provisioning

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

const (
	rkePath     = "spec.rkeConfig"
	failedPhase = "Failed"
)

// operation is something that Rancher's planner does once, when a generation in the spec changes.
type operation struct {
	// name is for messages, and field is the request's key in rkeConfig and in the control plane's status.
	name, field string
	lastPhase   string
	// advice tells the user what to do after the operation has failed.
	advice string
}

func snapshotOperation() operation {
	return operation{
		"etcd snapshot", "etcdSnapshotCreate", "Finished",
		"Check etcd and the disks of the etcd nodes, and take another snapshot",
	}
}

func restoreOperation() operation {
	return operation{"etcd restore", "etcdSnapshotRestore", "Finished",
		"The cluster stays down until a restore succeeds. Correct the cause or name another snapshot, " +
			"and then run rancher2_restore_etcd_snapshot or raise generation in etcd_snapshot_restore"}
}

func certificateOperation() operation {
	return operation{"certificate rotation", "rotateCertificates", "Done",
		"The node's server may be stopped. Correct the cause and start a new rotation, which replaces the " +
			"failed rotation"}
}

func keyOperation() operation {
	return operation{"encryption key rotation", "rotateEncryptionKeys", "Done",
		"Rancher does not retry the rotation, and does nothing else with the cluster meanwhile. " +
			"Restore a snapshot from before the rotation, with rancher2_restore_etcd_snapshot or " +
			"etcd_snapshot_restore, which also withdraws the rotation. " +
			"To only withdraw it, run rancher2_rotate_encryption_keys with withdraw = true, or remove the " +
			"rotate_encryption_keys block that started it"}
}

// operations returns every operation, in the order in which the planner takes them.
func operations() []operation {
	return []operation{snapshotOperation(), restoreOperation(), certificateOperation(), keyOperation()}
}

// path is where a provisioning cluster holds the request.
func (op operation) path() string { return rkePath + "." + op.field }

// requestedIn reports whether an rkeConfig, or a control plane's spec, asks for the operation.
func (op operation) requestedIn(spec wire.Object) bool {
	request := spec.Object(op.field)
	switch op {
	case snapshotOperation():
		return request != nil
	case restoreOperation():
		return request.String("name") != ""
	}
	return request.Int("generation") != 0
}

// startedBy reports whether a change to a provisioning cluster starts the operation.
func (op operation) startedBy(before, wanted wire.Object) bool {
	generation := op.path() + ".generation"
	return op.requestedIn(wanted.Object(rkePath)) &&
		(!op.requestedIn(before.Object(rkePath)) || before.Int(generation) != wanted.Int(generation))
}

// phase returns how far the control plane has got with a generation of the operation, or "" if it has not begun.
func (op operation) phase(plane wire.Object, generation int) string {
	status := plane.Object("status")
	if op == certificateOperation() {
		// A certificate rotation has no phases. The planner records its generation when it ends.
		if status.Int("certificateRotationGeneration") == generation {
			return op.lastPhase
		}
		return ""
	}
	if status.Int(op.field+".generation") != generation {
		return ""
	}
	return status.String(op.field + "Phase")
}

// unfinished reports whether the spec asks for the operation, and the planner has not got past it yet. The planner does
// get past the phase Failed, which marks a failed snapshot, or a key rotation that the version does not support.
func (op operation) unfinished(spec, plane wire.Object) bool {
	phase := op.phase(plane, spec.Int(op.field+".generation"))
	return op.requestedIn(spec) && phase != op.lastPhase && phase != failedPhase
}

// unfinishedOperation returns the operation that the planner is working on, if there is one.
func unfinishedOperation(spec, plane wire.Object) (_ operation, found bool) {
	for _, op := range operations() {
		if op.unfinished(spec, plane) {
			return op, true
		}
	}
	return operation{}, false
}

func (op operation) failure(clusterID string, cause error) error {
	return fmt.Errorf("the %s of cluster %q has failed: %w. %s", op.name, clusterID, cause, op.advice)
}

// planeMessage returns what the planner says it is doing. The condition Reconciled is of no use for that,
// since its message never changes during a wait.
func planeMessage(plane wire.Object) string {
	return plane.Condition("Ready").String("message")
}

// checkRotations refuses a rotation that the cluster's nodes would fail, or skip.
func checkRotations(before, wanted wire.Object) error {
	version, certificates := wanted.String("spec.kubernetesVersion"), certificateOperation()
	if certificates.startedBy(before, wanted) {
		if err := CheckCertificateServices(version, wanted.Strings(certificates.path()+".services")); err != nil {
			return err
		}
	}
	if keyOperation().startedBy(before, wanted) && distribution(version) == "k3s" &&
		!turnsOn(wanted, "secrets-encryption") {
		return errors.New("this K3s cluster does not encrypt its secrets, so it has no key to rotate. " +
			"Set secrets-encryption: true in machine_global_config, and apply that first")
	}
	return nil
}

// turnsOn reports whether a cluster sets a flag of RKE2 or K3s, for all machines or for some.
func turnsOn(cluster wire.Object, flag string) bool {
	selected := cluster.Objects(rkePath + ".machineSelectorConfig")
	return cluster.Bool(rkePath+".machineGlobalConfig."+flag) ||
		slices.ContainsFunc(selected, func(o wire.Object) bool { return o.Bool("config." + flag) })
}

// distribution returns "k3s" or "rke2". Like Rancher, it decides by the version alone.
func distribution(kubernetesVersion string) string {
	if strings.Contains(kubernetesVersion, "k3s") {
		return "k3s"
	}
	return "rke2"
}

// CertificateServices are the services whose certificates RKE2 or K3s can rotate.
func CertificateServices() []string {
	return strings.Fields(
		`admin api-server auth-proxy cloud-controller controller-manager etcd k3s-controller k3s-server
		kube-proxy kubelet rke2-controller rke2-server scheduler supervisor`)
}

// CheckCertificateServices refuses services that a rotation must not name. Rancher stops a node's
// server before it rotates, and leaves the server stopped if the distribution does not know a service.
func CheckCertificateServices(kubernetesVersion string, services []string) error {
	own := distribution(kubernetesVersion)
	other := map[string]string{"k3s": "rke2-", "rke2": "k3s-"}[own]
	known := slices.DeleteFunc(CertificateServices(), func(service string) bool {
		return strings.HasPrefix(service, other)
	})
	for _, service := range services {
		if !slices.Contains(known, service) {
			return fmt.Errorf("services names %q, which Kubernetes %s does not have. "+
				"The rotation would leave the node's server stopped. Choose from: %s",
				service, kubernetesVersion, strings.Join(known, ", "))
		}
	}
	picksServers := func(service string) bool { return service != "supervisor" && service != "etcd" }
	if slices.Contains(services, "supervisor") && !slices.ContainsFunc(services, picksServers) {
		return fmt.Errorf(
			`services has "supervisor", but Rancher picks the nodes to rotate by their services, and picks none `+
				`for "supervisor". Add "%s-server" to services, or omit services to rotate every certificate`, own)
	}
	return nil
}

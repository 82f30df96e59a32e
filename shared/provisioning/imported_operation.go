package provisioning

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// An operation on an imported cluster holds a lock, the cluster's beacon, until it reaches a final phase. Rancher does
// not release the beacon when an operation is deleted, and never ends a snapshot or a restore that a node has failed.
// The provider therefore deletes no operation. It sets the phase Canceled, after which Rancher releases the beacon.

const (
	operationVersion = "operation.cattle.io/v1alpha1"
	// operationTTL is how long Rancher keeps a finished operation. By default it deletes one before a poll can see it.
	operationTTL = time.Hour
	// withdrawnAnnotation marks an operation that the provider has paused, because this user may not cancel it.
	withdrawnAnnotation = "terraform.cattle.io/withdrawn"
)

// importedKind is one of the kinds of operation.cattle.io.
type importedKind struct {
	// name is for messages.
	name, kind string
	// advice tells the user what to do after a failure.
	advice string
}

func importedSnapshot() importedKind {
	return importedKind{snapshotOperation().name, "ETCDSnapshotSave", snapshotOperation().advice}
}

func importedRestore() importedKind {
	return importedKind{restoreOperation().name, "ETCDSnapshotRestore",
		"The cluster may stay down until a restore succeeds. Correct the cause or name another snapshot, and " +
			"restore again"}
}

func importedKeyRotation() importedKind {
	return importedKind{keyOperation().name, "EncryptionKeyRotation",
		"Check `secrets-encrypt status` on a server node. K3s must have been started with secrets-encryption. " +
			"If the keys are half rotated, restore a snapshot with rancher2_restore_etcd_snapshot"}
}

func (k importedKind) plural() string { return strings.ToLower(k.kind) + "s" }

func (k importedKind) kubernetesType() shared.KubernetesType {
	return shared.KubernetesType{APIVersion: operationVersion, Kind: k.kind, Plural: k.plural(), Namespaced: true}
}

// importedOperation is one operation, with the copy of its object that was last read.
type importedOperation struct {
	cluster importedCluster
	kind    importedKind
	object  wire.Object
}

func (i importedCluster) store(kind importedKind) shared.Collection {
	return i.clients.Kubernetes("local", "operation.cattle.io."+kind.plural())
}

// unfinished lists the cluster's operations of some kinds that have not reached a final phase.
func (i importedCluster) unfinished(ctx context.Context, kinds ...importedKind) (all []*importedOperation, err error) {
	for _, kind := range kinds {
		objects, err := i.clients.KubernetesAPI("local").List(ctx, kind.kubernetesType(), i.id, nil)
		if shared.IsMissingOrHidden(err) {
			return nil, fmt.Errorf("listing the cluster's operations, which needs an owner of the cluster "+
				"and Rancher's feature imported-day-2-ops: %w", err)
		}
		if err != nil {
			return nil, fmt.Errorf("listing the cluster's operations: %w", err)
		}
		for _, object := range objects {
			if op := (&importedOperation{i, kind, object}); !op.hasEnded() {
				all = append(all, op)
			}
		}
	}
	return all, nil
}

func (i importedCluster) start(ctx context.Context, kind importedKind, args wire.Object) (*importedOperation, error) {
	object, err := i.store(kind).Post(ctx, wire.Object{
		"apiVersion": operationVersion, "kind": kind.kind,
		"metadata": wire.Object{"namespace": i.id, "name": "terraform-" + strings.ToLower(rand.Text()[:10])},
		"spec": wire.WithoutZeros(wire.Object{
			"clusterRef": wire.Object{"apiVersion": "management.cattle.io/v3", "kind": "Cluster", "name": i.id},
			"ttl":        int(operationTTL.Seconds()),
			"args":       args,
		}),
	}.Clone())
	if err != nil {
		return nil, err
	}
	shared.ReportProgress(ctx, "Asked for the %s of cluster %q", kind.name, i.id)
	return &importedOperation{i, kind, object}, nil
}

func (op *importedOperation) name() string { return op.object.String("metadata.name") }
func (op *importedOperation) id() string   { return op.cluster.id + "/" + op.name() }
func (op *importedOperation) phase() string {
	return cmp.Or(op.object.String("status.phase"), "Pending")
}

// message is Rancher's account of the present phase.
func (op *importedOperation) message() string {
	return op.object.Condition(op.phase()).String("message")
}

func (op *importedOperation) hasEnded() bool {
	return slices.Contains([]string{"Succeeded", "Failed", "Canceled"}, op.phase())
}

// hasFailedNode reports whether a node has failed a step that its agent does not try again.
// In a key rotation the agent does try again, and Rancher itself ends the operation after the fifth failure.
func (op *importedOperation) hasFailedNode() bool {
	return op.kind != importedKeyRotation() &&
		op.phase() == "InProgress" && strings.Contains(op.message(), "failing plan for")
}

func (op *importedOperation) isWithdrawn() bool {
	return op.object.Bool("spec.paused") && op.object.StringMap("metadata.annotations")[withdrawnAnnotation] != ""
}

func (op *importedOperation) describe() string {
	return strings.TrimSuffix(fmt.Sprintf("the %s is in phase %s: %s", op.kind.name, op.phase(), op.message()), ": ")
}

func (op *importedOperation) failure() error {
	advice, step := op.kind.advice, op.object.String("status.step")
	switch {
	case step == "Preflight":
		advice = "Nothing was changed. Rancher needs the server's token as `token` in config.yaml on every etcd node. " +
			"Rancher remembers the failed check, so add the token and then reset the check, as the day-2 guide shows"
	case op.hasFailedNode():
		advice = "The node's log has the reason: run `journalctl -u rancher-system-agent` there. " + advice
	}
	reason := cmp.Or(op.message(), "the operation was cancelled")
	return fmt.Errorf("the %s of cluster %q has failed in step %s (%s). %s",
		op.kind.name, op.cluster.id, cmp.Or(step, "Pending"), reason, advice)
}

// await follows the operation to its end. It leaves behind no operation that is stuck or that has yet to begin.
func (op *importedOperation) await(ctx context.Context) (err error) {
	judge := func(object wire.Object) shared.Verdict {
		op.object = object
		if op.phase() != "Succeeded" && (op.hasEnded() || op.hasFailedNode()) {
			return shared.Verdict{Failure: op.failure()}
		}
		return shared.Verdict{Done: op.hasEnded(), Status: op.describe()}
	}
	_, err = op.cluster.store(op.kind).AwaitVerdict(ctx, op.id(), op.object, judge)
	if err == nil {
		shared.ReportProgress(ctx, "The %s has finished", op.kind.name)
		return nil
	}
	cleaning, stop := rest.Outliving(ctx, rest.InterruptGrace)
	defer stop()
	switch {
	case op.hasEnded():
		return err
	case op.hasFailedNode():
		return errors.Join(err, op.cancel(cleaning))
	}
	return fmt.Errorf("%w. %s", err, op.withdrawIfPending(cleaning))
}

// withdrawIfPending keeps an operation that has not begun from beginning unannounced. It says what became of it.
func (op *importedOperation) withdrawIfPending(ctx context.Context) (outcome string) {
	withdrawn := false
	// The write carries the version that was read, so it cannot pause an operation that has begun since.
	_, err := op.cluster.store(op.kind).Put(ctx, op.id(), func(current wire.Object) error {
		op.object = current
		withdrawn = op.phase() == "Pending"
		if withdrawn {
			current.Set("spec.paused", true)
			current.ChangeKeys("metadata.annotations", nil, map[string]string{withdrawnAnnotation: "true"})
		}
		return nil
	})
	switch {
	case err != nil:
		return fmt.Sprintf("Rancher may still carry the %s out, since withdrawing it failed: %v", op.kind.name, err)
	case !withdrawn:
		return "Rancher carries on with the " + op.kind.name
	}
	outcome = fmt.Sprintf("The %s had not begun, and is withdrawn. "+
		"Check that rancher-system-agent runs on every node of the cluster", op.kind.name)
	if err := op.cancel(ctx); err != nil {
		return fmt.Sprintf("%s. However, %v", outcome, err)
	}
	return outcome
}

// cancel ends the operation, so that Rancher releases the cluster's beacon.
func (op *importedOperation) cancel(ctx context.Context) error {
	api := op.cluster.clients.KubernetesAPI("local")
	patch := func(body wire.Object, subresource ...string) error {
		path := api.Path(op.kind.kubernetesType(), op.cluster.id) + rest.Path(op.name()) + rest.Path(subresource...)
		isOperation := func(o wire.Object) bool { return o.String("kind") == op.kind.kind }
		request := rest.Request{Method: http.MethodPatch, Path: path, Body: body, Expect: isOperation}
		_, err := api.Collection.Call(ctx, request, rest.Rules{})
		return err
	}
	err := patch(wire.Object{"status": wire.Object{"phase": "Canceled"}}, "status")
	// Rancher does nothing for a paused operation, and so would not release the beacon.
	if err == nil && op.object.Bool("spec.paused") {
		err = patch(wire.Object{"spec": wire.Object{"paused": nil}})
	}
	if err == nil {
		return nil
	}
	command := fmt.Sprintf("kubectl -n %s patch %s %s --type=merge", op.cluster.id, op.kind.plural(), op.name())
	commands := fmt.Sprintf("`%s --subresource=status -p '{\"status\":{\"phase\":\"Canceled\"}}'`", command)
	if op.object.Bool("spec.paused") {
		commands += fmt.Sprintf(" and then `%s -p '{\"spec\":{\"paused\":false}}'`", command)
	}
	return fmt.Errorf("the operation %q blocks the cluster's later operations until an administrator cancels it, "+
		"with %s in the cluster \"local\". Do not delete the operation. Cancelling it failed: %w",
		op.id(), commands, err)
}

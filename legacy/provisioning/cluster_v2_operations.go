package provisioning

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/shared/wire"
)

// Four blocks of rke_config are requests, and not settings: each starts an operation when its generation changes.

const (
	restoreBlock      = "rke_config.0.etcd_snapshot_restore"
	certificatesBlock = "rke_config.0.rotate_certificates"
	keysBlock         = "rke_config.0.rotate_encryption_keys"
	versionArgument   = "kubernetes_version"

	// noteRolledBack holds the kubernetes_version that was configured when a restore put back the snapshot's settings.
	noteRolledBack = "rolled_back_from"
	// noteKeysUnfinished is set by a refresh that finds a rotation of the encryption keys unfinished.
	noteKeysUnfinished = "key_rotation_unfinished"
)

// restoredSettings are the arguments, besides the version, that Rancher puts back for restore_rke_config = "all".
func restoredSettings() []string {
	return strings.Fields(
		`rke_config.0.machine_global_config rke_config.0.machine_selector_config rke_config.0.chart_values
		rke_config.0.registries rke_config.0.upgrade_strategy rke_config.0.additional_manifest rke_config.0.networking
		default_pod_security_admission_configuration_template_name cluster_agent_deployment_customization
		fleet_agent_deployment_customization`)
}

func planOperations(ctx context.Context, plan *lifecycle.Plan) error {
	// For a replacement, Terraform plans the new cluster in a call of its own.
	if plan.Changes("name", "fleet_namespace") {
		return nil
	}
	planKeyWithdrawal(ctx, plan)
	if err := checkPlannedServices(plan); err != nil {
		return err
	}
	restores, err := planRestore(ctx, plan)
	if !restores {
		holdRolledBackVersion(ctx, plan)
	}
	return err
}

// planRestore plans a restore only for a new block or a higher generation. Rancher would restore again after any change
// to the request, such as a name that follows a data source, or a generation that is put back after a restore in the
// UI.
func planRestore(ctx context.Context, plan *lifecycle.Plan) (restores bool, err error) {
	prior, config := plan.Prior.Object(restoreBlock+".0"), plan.Config.Object(restoreBlock+".0")
	if config == nil || config["name"] == "" {
		return false, nil
	}
	if prior.String("name") != "" && mapping.Known(config["generation"]) &&
		config.Int("generation") <= prior.Int("generation") {
		if mapping.Known(config["name"]) &&
			plan.Changes(restoreBlock+".0.name", restoreBlock+".0.restore_rke_config", restoreBlock+".0.generation") {
			shared.Warn(ctx, "No snapshot will be restored",
				"Cluster %q was last restored from %q, with generation %d. "+
					"The change to etcd_snapshot_restore is ignored until its generation is higher than that. If the "+
					"restore is over, remove the block.", plan.ID, prior.String("name"), prior.Int("generation"))
		}
		plan.Keep(restoreBlock)
		return false, nil
	}
	if plan.ID != "" {
		snapshot := "a snapshot whose name is known only at apply"
		if mapping.Known(config["name"]) {
			snapshot = fmt.Sprintf("the snapshot %q", config.String("name"))
		}
		shared.Warn(ctx, "The cluster will be rolled back",
			"Applying this plan stops cluster %q, and restores its etcd from %s. "+
				"Every Kubernetes object that was created or changed since that snapshot is lost. "+
				"If you do not mean to restore, remove etcd_snapshot_restore.", plan.ID, snapshot)
	}
	if !mapping.Known(config) || !mapping.Known(plan.Config["name"]) || !mapping.Known(plan.Config["fleet_namespace"]) {
		return true, nil
	}
	restore := provisioning.Restore{
		ClusterID: plan.ID, Name: config.String("name"), LocalFile: config.Bool("local_file"),
		Scope: config.String("restore_rke_config"),
	}
	if plan.ID == "" {
		namespace := plan.Config.String("fleet_namespace")
		if namespace == "" {
			namespace = wire.AsString(plan.Fields["fleet_namespace"].Default)
		}
		restore.ClusterID, restore.NewCluster = namespace+"/"+plan.Config.String("name"), true
	}
	// The apply checks again, before it writes.
	if err := provisioning.Clusters(plan.Clients).CheckRestore(ctx, restore); !errors.Is(err, shared.ErrUnknown) {
		return true, err
	}
	return true, nil
}

// noteRollback records a restore that has put back the snapshot's settings, which the next plan would otherwise undo.
func noteRollback(ctx context.Context, call *lifecycle.Call, values mapping.Values) {
	const generation = restoreBlock + ".0.generation"
	configured, running := call.Config.String(versionArgument), values.String(versionArgument)
	restored := call.Prior.Get(generation) == nil || call.Prior.Int(generation) != call.Values.Int(generation)
	switch {
	case restored && provisioning.RestoresSpec(call.Values.String(restoreBlock+".0.restore_rke_config")):
		call.Notes[noteRolledBack] = configured
		if running != configured {
			shared.Warn(ctx, "The restore has changed the Kubernetes version",
				"Cluster %q is now at %s, the version of the snapshot. Set kubernetes_version to that version.",
				call.ID(), running)
		}
	case running == configured:
		delete(call.Notes, noteRolledBack)
	}
}

// holdRolledBackVersion plans no upgrade after such a restore, until the user changes the version or removes the block.
func holdRolledBackVersion(ctx context.Context, plan *lifecycle.Plan) {
	from := plan.Notes.String(noteRolledBack)
	if from == "" {
		return
	}
	running := plan.Prior.String(versionArgument)
	switch {
	case plan.Config[versionArgument] != from || running == from:
	case plan.Config.Get(restoreBlock+".0") != nil:
		plan.Keep(versionArgument)
		shared.Warn(ctx, "The upgrade is held back after a restore",
			"The restore took cluster %q back to %s, and kubernetes_version still says %s. "+
				"Set kubernetes_version to %[2]q to stay there. To upgrade again, remove etcd_snapshot_restore.",
			plan.ID, running, from)
	default:
		shared.Warn(ctx, "This plan undoes a restore's rollback",
			"The restore took cluster %q back to %s. This plan upgrades it to %s again. "+
				"To stay on the restored version, set kubernetes_version to %[2]q.", plan.ID, running, from)
	}
	if plan.Prior.String(restoreBlock+".0.restore_rke_config") != "all" {
		return
	}
	changed := slices.DeleteFunc(restoredSettings(), func(path string) bool { return !plan.Changes(path) })
	if len(changed) > 0 {
		shared.Warn(ctx, "This plan undoes a restore's rollback",
			"The restore put back the settings that cluster %q had at the snapshot. This plan changes them again in: "+
				"%s. To keep the restored values, write them into the configuration.",
			plan.ID, strings.Join(changed, ", "))
	}
}

// checkPlannedServices fails the plan of a certificate rotation that the apply would refuse.
func checkPlannedServices(plan *lifecycle.Plan) error {
	config := plan.Config.Object(certificatesBlock + ".0")
	if config.Int("generation") == 0 || config.Int("generation") == plan.Prior.Int(certificatesBlock+".0.generation") ||
		!mapping.Known(config) || !mapping.Known(plan.Config[versionArgument]) {
		return nil
	}
	err := provisioning.CheckCertificateServices(plan.Config.String(versionArgument), config.Strings("services"))
	if err != nil {
		return fmt.Errorf("in rotate_certificates: %w", err)
	}
	return nil
}

// planKeyWithdrawal lets the removal of rotate_encryption_keys reach Rancher only while that rotation is unfinished.
// A finished request stays, so that putting the block back rotates nothing.
func planKeyWithdrawal(ctx context.Context, plan *lifecycle.Plan) {
	if plan.Prior.Get(keysBlock+".0") == nil || plan.Config.Get(keysBlock+".0") != nil ||
		!mapping.Known(plan.Config.Get(keysBlock)) {
		return
	}
	if !plan.Notes.Bool(noteKeysUnfinished) || !applied.From(ctx).Has("rke_config[0].rotate_encryption_keys") {
		plan.Keep(keysBlock)
		return
	}
	shared.Warn(ctx, "The encryption key rotation will be withdrawn",
		"The rotation in cluster %q has not finished. Applying this plan takes the request back, and the nodes keep "+
			"whatever keys the rotation has given them. To let the rotation finish, put rotate_encryption_keys back.",
		plan.ID)
}

// reportHealth warns of a cluster that Rancher has stopped working on. The plan itself shows nothing,
// since the cluster's spec is as configured.
func reportHealth(ctx context.Context, call *lifecycle.Call, cluster wire.Object) {
	health, err := provisioning.Clusters(call.Clients).Health(ctx, cluster)
	if err != nil {
		shared.Warn(ctx, "The cluster's nodes were not checked",
			"Rancher has not finished updating cluster %q, and the reason cannot be read. "+
				"Check the cluster under Cluster Management. Cause: %v.", call.ID(), err)
		return
	}
	delete(call.Notes, noteKeysUnfinished)
	if health.KeyRotationUnfinished {
		call.Notes[noteKeysUnfinished] = true
	}
	if health.Problem != nil {
		shared.Warn(ctx, "The cluster has not recovered", "Rancher has stored the configuration, but %v.",
			health.Problem)
	}
}

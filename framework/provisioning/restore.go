package provisioning

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/provisioning"
)

func restoreScopes() []string { return []string{"none", "kubernetesVersion", "all"} }

func restoreSnapshot() fw.Action {
	attributes := withClusterID(rke2OrK3sDescription)
	attributes["name"] = schema.StringAttribute{
		Description: "Name of the snapshot, from the data source `rancher2_etcd_snapshots`. " +
			"With `local_file`, the name of a file.",
		Required: true, Validators: []validator.String{fw.NotBlank(), fw.Check(check.OneLine)},
	}
	attributes["local_file"] = schema.BoolAttribute{
		Description: "Whether `name` may be a file in `server/db/snapshots` on the cluster's only etcd node, " +
			"of which Rancher has no record. Nothing can check such a name, and the node's etcd data is deleted " +
			"even if the file is missing. Defaults to `false`.",
		Optional: true,
	}
	attributes["restore_rke_config"] = schema.StringAttribute{
		Description: "What is restored besides etcd, in a cluster that Rancher builds: " +
			"`none`, `kubernetesVersion` or `all` settings. Defaults to `none`.",
		Optional: true, Validators: []validator.String{fw.OneOf(restoreScopes()...)},
	}
	return fw.Action{
		Type: "rancher2_restore_etcd_snapshot", Verb: "restore the etcd snapshot", Timeout: time.Hour,
		Description: "Stops an RKE2 or K3s cluster, restores its etcd from a snapshot, and waits until it runs " +
			"again. Every Kubernetes object that was created or changed since the snapshot is lost.",
		Attributes: attributes,
		Plan:       planRestore,
		Run: onCluster(func(ctx context.Context, cluster provisioning.Operator, config mapping.Values) error {
			return cluster.RestoreSnapshot(ctx, restoreOf(config))
		}),
	}
}

func restoreOf(config mapping.Values) provisioning.Restore {
	restore := provisioning.Restore{Name: config.String("name"), LocalFile: config.Bool("local_file")}
	// The validator takes any letter case, and Rancher only its own.
	isConfigured := func(scope string) bool { return strings.EqualFold(scope, config.String("restore_rke_config")) }
	if i := slices.IndexFunc(restoreScopes(), isConfigured); i >= 0 {
		restore.Scope = restoreScopes()[i]
	}
	return restore
}

// planRestore warns of the rollback, and checks the snapshot if it can. The action checks again before it starts.
func planRestore(ctx context.Context, c *shared.Clients, config mapping.Values) error {
	describe := func(noun, argument string) string {
		if !mapping.Known(config[argument]) {
			return "a " + noun + " that is known only at apply"
		}
		return fmt.Sprintf("the %s %q", noun, config.String(argument))
	}
	shared.Warn(ctx, "The cluster will be rolled back",
		"Applying this plan stops %s, and restores its etcd from %s. "+
			"Every Kubernetes object that was created or changed since that snapshot is lost.",
		describe("cluster", "cluster_id"), describe("snapshot", "name"))
	if !mapping.Known(map[string]any(config)) {
		return nil
	}
	cluster, err := provisioning.OperatorOf(ctx, c, config.String("cluster_id"))
	if err == nil {
		err = cluster.CheckRestore(ctx, restoreOf(config))
	}
	if errors.Is(err, shared.ErrUnknown) {
		return nil
	}
	return err
}

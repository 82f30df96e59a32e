package fleet

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
)

// source is the part of the model that a Git repository and a HelmOp have in common.
type source struct {
	placed
	PollingInterval             fw.Duration  `tfsdk:"polling_interval" wire:"spec.pollingInterval"`
	Paused                      types.Bool   `tfsdk:"paused" wire:"spec.paused,OmitEmpty"`
	KeepResources               types.Bool   `tfsdk:"keep_resources" wire:"spec.keepResources,OmitEmpty"`
	DeleteNamespace             types.Bool   `tfsdk:"delete_namespace" wire:",Local"`
	CorrectDrift                types.Bool   `tfsdk:"correct_drift" wire:"spec.correctDrift.enabled,OmitEmpty"`
	CorrectDriftForce           types.Bool   `tfsdk:"correct_drift_force" wire:"spec.correctDrift.force,OmitEmpty"`
	CorrectDriftKeepFailHistory types.Bool   `tfsdk:"correct_drift_keep_fail_history" wire:"spec.correctDrift.keepFailHistory,OmitEmpty"`
	InsecureSkipTLSVerify       types.Bool   `tfsdk:"insecure_skip_tls_verify" wire:"spec.insecureSkipTLSVerify,OmitEmpty"`
	HelmSecretName              types.String `tfsdk:"helm_secret_name" wire:"spec.helmSecretName"`
	ServiceAccount              types.String `tfsdk:"service_account" wire:"spec.serviceAccount"`
	WaitForReady                types.Bool   `tfsdk:"wait_for_ready" wire:",Local"`
	ReadyClusters               types.Int64  `tfsdk:"ready_clusters" wire:"status.readyClusters"`
	DesiredClusters             types.Int64  `tfsdk:"desired_clusters" wire:"status.desiredReadyClusters"`
}

type targetModel struct {
	Name                 types.String    `tfsdk:"name"`
	ClusterName          types.String    `tfsdk:"cluster_name"`
	ClusterGroup         types.String    `tfsdk:"cluster_group"`
	ClusterSelector      []selectorModel `tfsdk:"cluster_selector" wire:",One,EmptyCounts"`
	ClusterGroupSelector []selectorModel `tfsdk:"cluster_group_selector" wire:",One,EmptyCounts"`
}

// sourceSchema adds a source's own attributes and blocks to those that both have.
func sourceSchema(
	ctx context.Context, noun, description string, own map[string]schema.Attribute, ownBlocks map[string]schema.Block,
) schema.Schema {
	attributes := withPlace(noun, map[string]schema.Attribute{
		"paused": fw.Flag("Whether Fleet holds changes back from the clusters."),
		"keep_resources": fw.Flag("Whether the deployed objects stay in the clusters when the " +
			"resource is destroyed. Apply the flag before the destroy, which waits until every cluster has it."),
		"delete_namespace": fw.Flag("Whether a destroy also deletes `target_namespace`, in each " +
			"cluster that has installed the source. It has no effect with `keep_resources`."),
		"correct_drift": fw.Flag("Whether Fleet undoes changes that are made in a cluster."),
		"correct_drift_force": fw.Flag("Whether `correct_drift` recreates objects, as Helm's " +
			"`--force` does."),
		"correct_drift_keep_fail_history": fw.Flag("Whether a correction that fails stays in Helm's history."),
		"insecure_skip_tls_verify":        fw.Flag("Whether to accept any certificate from the repository."),
		"target_namespace": fw.Optional("Namespace that every object is put in, which rules out cluster-wide "+
			"objects. When omitted, each object chooses its own.",
			check.DNSLabel),
		"wait_for_ready": fw.Flag("Whether an apply also waits until every bundle is ready in every cluster that " +
			"is targeted. It has no effect while `paused` is true."),
		"desired_clusters": clusterCount("Number of clusters that Fleet deploys the " + noun + " to."),
		"ready_clusters": clusterCount("Number of clusters in which every bundle is ready. Without " +
			"`wait_for_ready`, an apply ends before the clusters have the change, and the next refresh counts them."),
	})
	maps.Copy(attributes, own)
	blocks := map[string]schema.Block{"timeouts": fw.Timeouts(ctx)}
	maps.Copy(blocks, ownBlocks)
	return schema.Schema{Description: description, Attributes: attributes, Blocks: blocks}
}

func clusterCount(description string) schema.Attribute {
	return schema.Int64Attribute{
		Description: description, Computed: true, PlanModifiers: []planmodifier.Int64{fw.Volatile()},
	}
}

// targets is the block `target`, with any attributes that only one kind of source has.
func targets(own map[string]schema.Attribute) schema.Block {
	attributes := clusterChoice()
	attributes["name"] = fw.Optional("Name of the target, for Fleet's messages. Unset by default.", check.OneLine)
	maps.Copy(attributes, own)
	return fw.Blocks("Clusters to deploy to: those that meet every condition of the block. "+
		"With no block, Fleet deploys to the workspace's group `default`.", attributes, clusterSelectors())
}

// clusterChoice and clusterSelectors are the conditions by which a target or a partition chooses clusters.
func clusterChoice() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"cluster_name": fw.Optional("Name of one cluster in Fleet, which is the `name` of a `rancher2_cluster_v2` "+
			"and the `id` of a `rancher2_cluster`. Unset by default.", check.OneLine),
		"cluster_group": fw.Optional("Name of a group in the same workspace. Unset by default.", check.DNSSubdomain),
	}
}

func clusterSelectors() map[string]schema.Block {
	return map[string]schema.Block{
		"cluster_selector": selector("Chooses clusters by their labels. " +
			"An empty block chooses every cluster of the workspace."),
		"cluster_group_selector": selector("Chooses groups by their labels. An empty block chooses every group."),
	}
}

func choosesClusters(block mapping.Values) bool {
	conditions := []string{"cluster_name", "cluster_group", "cluster_selector", "cluster_group_selector"}
	return slices.ContainsFunc(conditions, func(name string) bool { return isSet(block, name) })
}

func validateClusterSelectors(config mapping.Values, block string) mapping.Problems {
	return append(validateSelector(config, block+".cluster_selector"),
		validateSelector(config, block+".cluster_group_selector")...)
}

func pollingInterval(description string) schema.Attribute {
	return schema.StringAttribute{
		Description: description,
		Optional:    true,
		CustomType:  fw.TypeOf[fw.Duration](),
		Validators:  []validator.String{fw.Check(check.Duration)},
	}
}

func secretName(description string) schema.StringAttribute {
	return fw.Optional("Name of a secret in the workspace"+description, check.DNSSubdomain)
}

func validateTargets(config mapping.Values) (problems mapping.Problems) {
	for i, target := range config.Objects("target") {
		at := fmt.Sprint("target.", i)
		problems = append(problems, validateClusterSelectors(config, at)...)
		if !choosesClusters(target) {
			problems = append(problems, mapping.Problem{
				Warning: true, Path: at, Summary: "A target chooses no cluster",
				Detail: "Give the target cluster_name, cluster_group or a selector. " +
					"For every cluster of the workspace, give it an empty cluster_selector {}.",
			})
		}
	}
	return problems
}

func validateDeleteNamespace(config mapping.Values) mapping.Problems {
	if !config.Bool("delete_namespace") || isSet(config, "target_namespace") {
		return nil
	}
	return mapping.Problems{{
		Warning: true, Path: "delete_namespace", Summary: "delete_namespace has no effect without target_namespace",
		Detail: "Only the namespace that target_namespace names is deleted. " +
			"Set target_namespace, or remove delete_namespace.",
	}}
}

// isSet reports whether an argument has a value. A value that is not known yet counts as set.
func isSet(config mapping.Values, name string) bool { return !wire.IsZero(config[name]) }

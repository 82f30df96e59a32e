package fleet

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
)

// This file has the blocks of a HelmOp that say in which order clusters and bundles get a change.

func rolloutStrategy() schema.Block {
	amount := func(description string) schema.Attribute { return fw.Optional(description, countOrPercentage) }
	count := func(description string) schema.Attribute {
		atLeastOne := []validator.Int64{int64validator.AtLeast(1)}
		return schema.Int64Attribute{Description: description, Optional: true, Validators: atLeastOne}
	}
	partition := clusterChoice()
	maps.Copy(partition, map[string]schema.Attribute{
		"name": fw.Optional("Name of the partition, for Fleet's messages. Unset by default.", check.OneLine),
		"max_unavailable": amount("Number or percentage of the partition's clusters that are updated at a time. " +
			"The partition counts as ready while no more than that many are behind or not ready. " +
			"When omitted, the strategy's `max_unavailable` holds."),
	})
	return fw.Block("How many clusters get a change at a time. With no block, all get it at once.",
		map[string]schema.Attribute{
			"max_unavailable": amount("Number or percentage of clusters that may be not ready, such as `2` or `10%`. " +
				"Fleet updates no further cluster while that many are not ready. When omitted, it is `100%`."),
			"max_unavailable_partitions": amount("Number or percentage of partitions that may be not ready " +
				"when Fleet goes on to the next partition. When omitted, it is `0`."),
			"auto_partition_size": amount("Number or percentage of clusters in each partition that Fleet forms " +
				"by itself. `0` turns those partitions off. When omitted, it is `25%`."),
			"auto_partition_threshold": count("Number of clusters from which Fleet forms partitions by itself. " +
				"When omitted, it is 200. Needs Rancher 2.14 or later."),
			"max_new": count("Most clusters that get the bundle for the first time in one step. " +
				"When omitted, it is 50."),
		}, map[string]schema.Block{
			"partition": fw.Blocks("Clusters that get a change together. Fleet takes the partitions in order. "+
				"A cluster is in the partition if it meets every condition of the block. Once there is a partition, "+
				"Fleet deploys nothing to a cluster that is in none.", partition, clusterSelectors()),
		})
}

type rolloutStrategyModel struct {
	MaxUnavailable           types.String `tfsdk:"max_unavailable"`
	MaxUnavailablePartitions types.String `tfsdk:"max_unavailable_partitions"`
	AutoPartitionSize        types.String `tfsdk:"auto_partition_size"`
	AutoPartitionThreshold   types.Int64  `tfsdk:"auto_partition_threshold" wire:",OmitEmpty,Needs=2.14"`
	MaxNew                   types.Int64  `tfsdk:"max_new" wire:",OmitEmpty"`
	Partition                []struct {
		targetModel
		MaxUnavailable types.String `tfsdk:"max_unavailable"`
	} `tfsdk:"partition" wire:"partitions,EmptyCounts"`
}

var countOrPercentageForm = regexp.MustCompile(`^(0|[1-9]\d{0,8}|([1-9]?\d|100)%)$`)

func countOrPercentage(value string) error {
	if !countOrPercentageForm.MatchString(value) {
		return errors.New(`must be a whole number such as "2", or a percentage such as "10%"`)
	}
	return nil
}

// encodeCounts sends each count of a rollout strategy as a number. Fleet fails on the text "0".
func encodeCounts(helmOp wire.Object) {
	strategy := helmOp.Object("spec.rolloutStrategy")
	for _, holder := range append(strategy.Objects("partitions"), strategy) {
		for _, field := range []string{"maxUnavailable", "maxUnavailablePartitions", "autoPartitionSize"} {
			if count, err := strconv.Atoi(holder.String(field)); err == nil {
				holder[field] = count
			}
		}
	}
}

func dependency() schema.Block {
	states := []string{"Ready", "NotReady", "Pending", "OutOfSync", "Modified", "WaitApplied", "ErrApplied"}
	return fw.Blocks("Bundles that must be ready in a cluster before Fleet deploys the chart there.",
		map[string]schema.Attribute{
			"name": fw.Optional("Name of a bundle in the same workspace. "+
				"A HelmOp's bundle has the HelmOp's `name`, and a Git repository's has `<name>-<path>`. "+
				"When omitted, `selector` is required.", check.DNSSubdomain),
			"accepted_states": schema.ListAttribute{
				Description: "States in which those bundles count as ready, such as `Ready` and `Modified`. " +
					"When omitted, only `Ready` does. Needs Rancher 2.14 or later.",
				Optional: true, ElementType: types.StringType, Validators: []validator.List{fw.OneOf(states...)},
			},
		}, map[string]schema.Block{
			"selector": selector("Chooses bundles by their labels: a HelmOp's `bundle_labels`, or a Git " +
				"repository's `labels`."),
		})
}

type dependencyModel struct {
	Name           types.String    `tfsdk:"name"`
	AcceptedStates types.List      `tfsdk:"accepted_states" wire:",Needs=2.14"`
	Selector       []selectorModel `tfsdk:"selector" wire:",One"`
}

// validateOrder refuses partitions and dependencies that Fleet would skip in silence, or wait on for ever.
func validateOrder(config mapping.Values) (problems mapping.Problems) {
	problems = warnOfFreeze(config, "rollout_strategy.0")
	for i, partition := range config.Objects("rollout_strategy.0.partition") {
		at := fmt.Sprint("rollout_strategy.0.partition.", i)
		problems = append(problems, warnOfFreeze(config, at)...)
		problems = append(problems, validateClusterSelectors(config, at)...)
		if !choosesClusters(partition) {
			problems = append(problems, mapping.Problem{
				Path: at, Summary: "Invalid partition",
				Detail: "Give the block cluster_name, cluster_group or a selector.",
			})
		}
	}
	for i, block := range config.Objects("dependency") {
		at, selector := fmt.Sprint("dependency.", i), block.Object("selector.0")
		problems = append(problems, validateSelector(config, at+".selector")...)
		selects := !mapping.Known(block["selector"]) || isSet(selector, "match_labels") ||
			isSet(selector, "match_expressions")
		name := block.String("name")
		switch {
		case !isSet(block, "name") && !selects:
			problems = append(problems, mapping.Problem{
				Path: at, Summary: "Invalid dependency",
				Detail: "Give the block a name, or a selector that tests a label.",
			})
		case name != "" && name == config.String("name"):
			problems = append(problems,
				invalid(at+".name", "A HelmOp cannot depend on itself. Name another bundle.")...)
		}
	}
	return problems
}

func warnOfFreeze(config mapping.Values, block string) mapping.Problems {
	path := block + ".max_unavailable"
	if config.String(path) != "0" {
		return nil
	}
	return mapping.Problems{{
		Warning: true, Path: path, Summary: "max_unavailable = 0 stops updates",
		Detail: "Fleet counts a cluster as unavailable while it updates the cluster, so with 0 it updates no cluster " +
			"that is ready. For one cluster at a time, set max_unavailable to 1.",
	}}
}

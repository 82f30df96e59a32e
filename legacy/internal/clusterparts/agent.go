// Package clusterparts declares what rancher2_cluster, rancher2_cluster_v2 and their neighbours have in common.
package clusterparts

import (
	"encoding/json"
	"math"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

// Agents is the settings of the two agents and the webhook that Rancher runs in a cluster.
func Agents() fields.Object {
	return fields.Object{
		"agent_env_vars": fields.Blocks("Environment variable of Rancher's agents.", fields.Object{
			"name":  fields.String("Name of the variable.").Required(),
			"value": fields.String("Value of the variable.").Required().OftenSecret(),
		}).MatchBy("name").LastCounts(),
		"cluster_agent_deployment_customization": customization("Changes to the cluster agent's deployment."),
		"fleet_agent_deployment_customization":   customization("Changes to the Fleet agent's deployment."),
		"webhook_deployment_customization":       webhookCustomization(),
	}
}

func customization(description string) fields.Field {
	return fields.Blocks(description, placement("agent").With(fields.Object{
		"scheduling_customization": fields.Blocks("Protects the agent from eviction. "+
			"Needs the feature `cluster-agent-scheduling-customization`.", fields.Object{
			"priority_class": fields.Blocks("Priority of the agent's pods.", fields.Object{
				"value": fields.Int("Priority, where higher is more important.").Required().
					Between(-1e9, 1e9),
				"preemption_policy": fields.String("Whether the agent may displace other pods.").
					OneOf("PreemptLowerPriority", "Never").ClearsToNull(),
			}).One(),
			"pod_disruption_budget": disruptionBudget("agent"),
		}).One(),
	})).One()
}

func webhookCustomization() fields.Field {
	return fields.Block("Changes to the deployment of Rancher's webhook in the cluster.",
		placement("webhook").With(fields.Object{
			"replica_count": fields.Int("Number of the webhook's pods. 0 leaves it to Rancher.").
				Between(0, math.MaxInt32).ClearsToNull(),
			"pod_disruption_budget": disruptionBudget("webhook"),
		})).Clearable().Needs("2.15")
}

// placement says where and with what resources one of Rancher's own deployments runs.
func placement(whose string) fields.Object {
	amount := func(description, path string) fields.Field {
		return fields.String(description).Check(check.Quantity).As(mapping.Form{Same: check.SameQuantity}).Wire(path)
	}
	return fields.Object{
		"append_tolerations": fields.Blocks("Toleration to add to the "+whose+"'s own.", Toleration()),
		"override_affinity": fields.String("Kubernetes affinity, as JSON or YAML, that replaces the " + whose +
			"'s own.").
			Check(check.YAML).ClearsToNull().
			As(mapping.Form{Same: sameAffinity, ToWire: affinityToWire, FromWire: affinityFromWire}),
		"override_resource_requirements": fields.Blocks("Resources that replace the "+whose+"'s own.", fields.Object{
			"cpu_limit":      amount("CPU limit, such as `500m`.", "limits.cpu"),
			"cpu_request":    amount("CPU to reserve.", "requests.cpu"),
			"memory_limit":   amount("Memory limit, such as `512Mi`.", "limits.memory"),
			"memory_request": amount("Memory to reserve.", "requests.memory"),
		}).One().LastCounts(),
	}
}

func disruptionBudget(whose string) fields.Field {
	return fields.Blocks("Disruption budget of the "+whose+"'s pods. Give one of its two values.", fields.Object{
		"min_available": fields.String("Number or percentage of pods that must stay up.").
			Check(check.NumberOrPercent),
		"max_unavailable": fields.String("Number or percentage of pods that may be down.").Check(check.NumberOrPercent),
	}).One()
}

// Toleration is a Kubernetes toleration.
func Toleration() fields.Object {
	return fields.Object{
		"key":      fields.String("Key of the taint to tolerate.").Required(),
		"operator": fields.String("How the value is matched.").Default("Equal").OneOf("Equal", "Exists"),
		"value":    fields.String("Value of the taint."),
		"effect":   effect(),
		"seconds": fields.Int("How long a pod stays on a node after the node gets a `NoExecute` taint. " +
			"0 means no limit.").Clearable().ClearsToNull().Wire("tolerationSeconds"),
	}
}

// Taint is a Kubernetes taint.
func Taint() fields.Object {
	return fields.Object{
		"key":    fields.String("Key of the taint.").Required(),
		"value":  fields.String("Value of the taint.").Required(),
		"effect": effect(),
	}
}

// effect is the effect of a taint.
func effect() fields.Field {
	return fields.String("Effect of the taint.").Default("NoSchedule").
		OneOf("NoExecute", "NoSchedule", "PreferNoSchedule")
}

func affinityToWire(value any) (any, error) { return check.ParseYAML(wire.AsString(value)) }

func affinityFromWire(stored any) any {
	bare := withoutNoise(stored)
	text, err := json.Marshal(bare)
	if err != nil || wire.IsZero(bare) {
		return ""
	}
	return string(text)
}

func sameAffinity(a, b string) bool {
	x, errX := check.ParseYAML(a)
	y, errY := check.ParseYAML(b)
	return errX == nil && errY == nil && wire.SameJSON(withoutNoise(x), withoutNoise(y))
}

// withoutNoise drops what Rancher adds or leaves out unpredictably: nulls, empty lists, and v3's `type` of each object.
func withoutNoise(value any) any {
	if list, isList := value.([]any); isList {
		bare := make([]any, len(list))
		for i, item := range list {
			bare[i] = withoutNoise(item)
		}
		return bare
	}
	object := wire.AsObject(value)
	if object == nil {
		return value
	}
	bare := map[string]any{}
	for key, item := range object {
		list, isList := item.([]any)
		if item != nil && (!isList || len(list) > 0) &&
			(key != "type" || !strings.HasPrefix(wire.AsString(item), "/v3/")) {
			bare[key] = withoutNoise(item)
		}
	}
	return bare
}

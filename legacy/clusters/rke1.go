package clusters

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/shared"
)

// What is left of RKE1 validates, loads from a state and can be destroyed. Making it fails
// at apply and not in the plan, which `terraform destroy` also runs once the object is gone.

var errRKE1 = errors.New("RKE1, with its cluster templates and node pools, left Rancher in 2.12: " +
	"use rancher2_cluster_v2 and its machine_pools for an RKE2 or K3s cluster")

func templateFields() fields.Object {
	const gone = "Belongs to RKE1's cluster templates, which left Rancher in 2.12. It loads from a state; setting or changing it is an error."
	return fields.Object{
		"cluster_template_id":          fields.String(gone).Local(),
		"cluster_template_revision_id": fields.String(gone).Local(),
		"cluster_template_answers": block(each(text().Computed(), "cluster_id project_id"), each(dict().Computed(), "values")).
			Computed().Describe(gone).Local(),
		"cluster_template_questions": repeated(
			each(text().Required(), "default variable"), each(flag().Default(false), "required"),
			each(text().Default("string").OneOf("int", "boolean", "string", "password"), "type"),
		).Computed().Describe(gone).Local(),
	}
}

func refuseRKE1(call *resource.Call) error {
	for _, name := range append(templateFields().Names(), "rke_config") {
		set := !shared.IsZero(call.Planned[name])
		if set && (call.Op == resource.OpCreate || call.Changed(name)) {
			return fmt.Errorf("%s cannot be used: %w", name, errRKE1)
		}
	}
	return nil
}

func warnOfRKE1(ctx context.Context, diff *schema.ResourceDiff, _ any) error {
	if diff.Id() == "" && (!shared.IsZero(diff.Get("rke_config")) || diff.Get("cluster_template_id") != "") {
		shared.Warn(ctx, "An RKE1 cluster cannot be created", "The apply will fail: %v.", errRKE1)
	}
	return nil
}

// upgradeKubeAPI converts the settings of the API server that version 1 held as maps.
func upgradeKubeAPI(state fields.Values) error {
	api := state.Object("rke_config.0.services.0.kube_api.0")
	for block, name := range map[string]string{"event_rate_limit.0": "configuration", "secrets_encryption_config.0": "custom_config"} {
		if settings := api.Object(block + "." + name); settings != nil {
			api.Object(block)[name] = check.FormatYAML(settings)
		}
	}
	admission := api.Object("admission_configuration")
	switch {
	case admission == nil:
		return nil
	case len(admission) == 0:
		api["admission_configuration"] = []any{}
		return nil
	}
	if version, spelt := admission["apiVersion"]; spelt {
		admission["api_version"] = version
	}
	// A map held only strings, so its plugins are YAML.
	if plugins, isText := admission["plugins"].(string); isText {
		parsed, err := check.ParseYAML("plugins:\n  " + strings.ReplaceAll(plugins, "\n", "\n  "))
		if err != nil {
			return fmt.Errorf("admission_configuration.plugins %w", err)
		}
		for _, plugin := range parsed.Objects("plugins") {
			plugin["configuration"] = check.FormatYAML(plugin.Object("configuration"))
		}
		admission["plugins"] = shared.AsList(parsed["plugins"])
	}
	api["admission_configuration"] = []any{map[string]any(admission)}
	return nil
}

func nodePool() resource.Definition {
	refuse := func(context.Context, *resource.Call) error { return errRKE1 }
	taint := clusterparts.Taint().With(fields.Object{"time_added": fields.String("When the taint was added.").Computed()})
	return resource.Definition{
		Name:        "rancher2_node_pool",
		Description: "A pool of an RKE1 cluster. RKE1 left Rancher in 2.12, so one that is in a state can be refreshed and destroyed, and creating or changing one is an error.",
		Timeouts:    resource.Minutes(10),
		Store:       resource.Management("nodePools"),
		Import: &resource.Import{
			Form:  "<cluster_id>:<pool>",
			Parse: func(id string) (string, fields.Values, bool) { return id, nil, check.ProjectID(id) == nil },
		},
		Fields: fields.WithMetadata(fields.Object{
			"cluster_id":                  fields.String("Id of the cluster.").Required().ForceNew().Check(check.ClusterID),
			"name":                        fields.String("Name of the pool.").Required().ForceNew(),
			"hostname_prefix":             fields.String("Start of the nodes' host names.").Required(),
			"node_template_id":            fields.String("Id of the node template.").Required(),
			"quantity":                    fields.Int("Number of nodes.").Default(1).Between(1, math.MaxInt32),
			"control_plane":               fields.Bool("Whether the nodes run the control plane."),
			"etcd":                        fields.Bool("Whether the nodes run etcd."),
			"worker":                      fields.Bool("Whether the nodes run workloads."),
			"delete_not_ready_after_secs": fields.Int("Seconds after which an unreachable node is replaced.").Default(0).Between(0, math.MaxInt32),
			"drain_before_delete":         fields.Bool("Whether a node is drained before it is deleted."),
			"node_taints":                 fields.Blocks("Taint of the nodes.", taint),
		}),
		Create: refuse,
		Update: refuse,
		Read:   func(ctx context.Context, call *resource.Call) error { return typeGone(call.ReadObject(ctx)) },
		Delete: func(ctx context.Context, call *resource.Call) error { return typeGone(call.DeleteObject(ctx)) },
	}
}

// typeGone takes Rancher's word that it has no node pools at all, from 2.15, for each of them.
func typeGone(err error) error {
	if e := shared.AsError(err); e.UnknownType() && e.Message != "" {
		return fmt.Errorf("%w: %w", shared.ErrGone, errRKE1)
	}
	return err
}

func nodePoolLookup() resource.Lookup {
	return resource.Lookup{
		Of: nodePool(), Description: "Finds a pool of an RKE1 cluster, on a Rancher before 2.15 that still lists them.",
		Required: []string{"cluster_id", "name"}, Optional: []string{"node_template_id"}, Omit: []string{"drain_before_delete"},
		Find: func(ctx context.Context, call *resource.Call) (shared.Object, error) {
			filter := url.Values{"clusterId": {call.Values.String("cluster_id")}, "name": {call.Values.String("name")}}
			if template := call.Values.String("node_template_id"); template != "" {
				filter.Set("nodeTemplateId", template)
			}
			pool, err := call.Find(ctx, filter)
			return pool, typeGone(err)
		},
	}
}

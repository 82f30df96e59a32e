package clusters

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

// hosted is one cloud's configuration in a request that creates or changes a cluster. Rancher's operators refuse to
// build a cluster or a pool that lacks certain keys. For an imported cluster they apply every key that is there, even
// if empty.
type hosted struct {
	// config is the object on the wire; prior and planned are the block.
	config         wire.Object
	prior, planned mapping.Values
	clusterName    string
}

func encodeHosted(call *lifecycle.Call, cluster wire.Object) error {
	for _, cloud := range []struct {
		block, wire string
		encode      func(hosted) error
	}{
		{"eks_config_v2", "eksConfig", encodeEKS}, {"aks_config_v2", "aksConfig", encodeAKS},
		{"gke_config_v2", "gkeConfig", encodeGKE}, {"oke_config", "okeEngineConfig", encodeOKE},
	} {
		if config := cluster.Object(cloud.wire); config != nil && call.Changed(cloud.block) {
			return cloud.encode(hosted{
				config, call.Prior.Object(cloud.block + ".0"), call.Planned.Object(cloud.block + ".0"),
				call.Values.String("name"),
			})
		}
	}
	return nil
}

func (h hosted) isNew() bool { return h.prior == nil }

func (h hosted) imported() bool { return h.config.Bool("imported") }

// ownPools returns the pools in the request, without those pools of an imported cluster that no block configures.
func (h hosted) ownPools(block, wireList, wireName string) []wire.Object {
	configured := slices.Concat(h.prior.Objects(block), h.planned.Objects(block))
	return slices.DeleteFunc(h.config.Objects(wireList), func(pool wire.Object) bool {
		return h.imported() && clusterparts.Named(configured, "name", pool.String(wireName)) == nil
	})
}

// newPools returns those of ownPools that the state does not have yet.
func (h hosted) newPools(block, wireList, wireName string) []wire.Object {
	return slices.DeleteFunc(h.ownPools(block, wireList, wireName), func(pool wire.Object) bool {
		return clusterparts.Named(h.prior.Objects(block), "name", pool.String(wireName)) != nil
	})
}

// sendOnly removes from a new configuration every field that does not identify the cluster.
func (h hosted) sendOnly(identity fields.Object) {
	if !h.isNew() {
		return
	}
	var keys []string
	for name, f := range identity {
		keys = append(keys, f.Spec.WirePath(name))
	}
	maps.DeleteFunc(h.config, func(key string, _ any) bool { return !slices.Contains(keys, key) })
}

// unlessImported marks the settings that are ignored for an imported AKS or GKE cluster, which are all but its pools.
// Modules pass those settings whether or not they import, and sending them would reconfigure a live cluster.
func unlessImported(settings fields.Object) fields.Object {
	marked := maps.Clone(settings)
	for name, f := range settings.Without("node_pools") {
		kept := f.Spec.KeepWhen
		marked[name] = f.KeepWhen(func(prior, planned mapping.Values) bool {
			return prior.Bool("imported") || kept != nil && kept(prior, planned)
		})
	}
	return marked
}

// refuseIgnored fails a plan that changes a value which Rancher takes only at creation, such as encryption or a region.
// Omitting such a value or switching it off passes, since the cluster then only has more than was asked for.
func refuseIgnored(plan *lifecycle.Plan) error {
	if plan.ID == "" || plan.Changes(replacing()...) {
		return nil
	}
	for _, path := range plan.Fields.Without("rke_config").Ignored(plan.Prior, plan.Config) {
		block, name, _ := strings.Cut(path, ".")
		have, want := plan.Prior.Object(block+".0"), plan.Config.Object(block+".0")
		// An empty value proves nothing if the cluster is imported, or if an older Rancher may lack the field.
		unseen := wire.IsZero(have[name]) && (have.Bool("imported") || plan.Fields[block].Fields[name].Since != "")
		if !wire.IsZero(want[name]) && !unseen {
			return fmt.Errorf("%s of %q can be set only at creation, and Rancher would ignore the change. "+
				"Put it back to %s. To replace the cluster instead, run `terraform taint` on it",
				path, plan.ID, asHCL(have[name]))
		}
	}
	return nil
}

// replacing names the arguments whose change replaces a cluster.
func replacing() []string {
	return []string{"windows_prefered_cluster", "aks_config_v2.0.dns_prefix"} //nolint:misspell // Rancher's spelling.
}

func asHCL(value any) string {
	text, _ := json.Marshal(value) //nolint:errchkjson // Plain values always encode.
	return string(text)
}

func validateImport(config mapping.Values) mapping.Problems {
	var diags mapping.Problems
	for name, ignored := range map[string]fields.Object{
		"eks_config_v2": nil, "aks_config_v2": aksSettings(), "gke_config_v2": gkeSettings(),
	} {
		block := config.Object(name + ".0")
		if block == nil || block["imported"] == (mapping.Unknown{}) {
			continue
		}
		set := slices.DeleteFunc(ignored.Without("node_pools").Names(), func(setting string) bool {
			return wire.IsZero(block[setting])
		})
		switch {
		case !block.Bool("imported") && len(config.Objects("imported_config")) > 0:
			diags = append(diags, mapping.Problem{
				Summary: "imported_config is for imported clusters",
				Detail:  fmt.Sprintf("Set imported = true in %s, or remove imported_config.", name),
			})
		case block.Bool("imported") && len(set) > 0:
			diags = append(diags, mapping.Problem{
				Warning: true, Summary: "An imported cluster ignores these arguments",
				Detail: fmt.Sprintf("With imported = true, %s only names the cluster and its node_pools. "+
					"These are never sent: %s.", name, strings.Join(set, ", ")),
			})
		}
	}
	return diags
}

// validateHosted refuses combinations that Rancher would store, and that its operators would then fail at or ignore.
func validateHosted(config mapping.Values) (problems mapping.Problems) {
	refuse := func(path, detail string) {
		problems = append(problems, mapping.Problem{
			Path: path, Summary: "Invalid combination of arguments", Detail: detail,
		})
	}
	if gke := config.Object("gke_config_v2.0"); gke.Bool("autopilot") && len(gke.Objects("node_pools")) > 0 {
		refuse("gke_config_v2.0.autopilot",
			"GKE manages the nodes of an Autopilot cluster. Remove the node_pools blocks, or remove autopilot.")
	}
	aks := config.Object("aks_config_v2.0")
	if !wire.IsZero(aks["user_assigned_identity"]) && wire.IsZero(aks["managed_identity"]) {
		refuse("aks_config_v2.0.user_assigned_identity",
			"Rancher ignores user_assigned_identity without a managed identity. Set managed_identity = true.")
	}
	for i, group := range config.Objects("eks_config_v2.0.node_groups") {
		path := fmt.Sprintf("eks_config_v2.0.node_groups.%d.arm", i)
		switch {
		case !group.Bool("arm"):
		case group.Bool("gpu"):
			refuse(path, "A node group has either the ARM image or the GPU image. Remove arm or gpu.")
		case group["instance_type"] == nil:
			refuse(path, "The default instance_type cannot run the ARM image. "+
				"Set instance_type to a Graviton type, such as t4g.medium.")
		}
	}
	return problems
}

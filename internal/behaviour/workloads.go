package behaviour

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/workloads"
)

// ConfigMapV2 returns the behaviour of rancher2_config_map_v2.
func ConfigMapV2() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store: func(call *lifecycle.Call) shared.Store {
			return workloads.ConfigMaps(call.Clients, call.Values.String("cluster_id"))
		},
		Import: NamespacedImport(),
		Plan:   replaceWhileImmutable("immutable", "data"),
		Lookup: readIfPresent,
	}
}

// StorageClassV2 returns the behaviour of rancher2_storage_class_v2.
func StorageClassV2() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store: func(call *lifecycle.Call) shared.Store {
			return workloads.StorageClasses(call.Clients, call.Values.String("cluster_id"))
		},
		Import: clusterWideImport(),
		Lookup: readIfPresent,
	}
}

// SameMountOptions ignores the order of `mount_options`, since the incumbent sent them sorted.
func SameMountOptions(prior, planned mapping.Values) bool {
	sorted := func(values mapping.Values) []string {
		return slices.Sorted(slices.Values(values.Strings("mount_options")))
	}
	return mapping.Known(planned["mount_options"]) && slices.Equal(sorted(prior), sorted(planned))
}

func replaceWhileImmutable(names ...string) func(context.Context, *lifecycle.Plan) error {
	return func(_ context.Context, plan *lifecycle.Plan) error {
		if plan.Prior.Bool("immutable") {
			plan.Replace(names...)
		}
		return nil
	}
}

// NamespacedImport is the import of an object in a namespace of any cluster.
func NamespacedImport() *lifecycle.Import {
	return &lifecycle.Import{
		Form: "<cluster_id>.<namespace>/<name>",
		Parse: func(importID string) (string, mapping.Values, bool) {
			cluster, rest, _ := strings.Cut(importID, ".")
			namespace, name, _ := strings.Cut(rest, "/")
			return importID, mapping.Values{"cluster_id": cluster}, cluster != "" && namespace != "" && name != "" &&
				!strings.Contains(cluster+name, "/")
		},
	}
}

func clusterWideImport() *lifecycle.Import {
	return &lifecycle.Import{Form: "<cluster_id>.<name>", Parse: func(importID string) (string, mapping.Values, bool) {
		cluster, name, _ := strings.Cut(importID, ".")
		return importID, mapping.Values{"cluster_id": cluster}, cluster != "" && name != "" &&
			!strings.Contains(importID, "/")
	}}
}

// readIfPresent reads an object by name. Configurations use these data sources to test whether an object exists, so a
// missing object is only a warning.
func readIfPresent(ctx context.Context, call *lifecycle.Call) error {
	id := workloads.WorkloadID(call.Values.String("cluster_id"), call.Values.String("namespace"),
		call.Values.String("name"))
	object, err := shared.GetIfPresent(ctx, call.Store(), id)
	if object == nil && err == nil {
		shared.Warn(ctx, "The object does not exist", "There is no %q, so the data source's attributes are empty. "+
			"If it should exist, check cluster_id, namespace and name.", id)
	}
	if object == nil {
		return err
	}
	return call.SaveObject(ctx, id, object)
}

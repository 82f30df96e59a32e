// Package workloads holds the SDKv2 types for Kubernetes objects and Helm charts.
package workloads

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

// Types returns the package's resources and data sources.
func Types() resource.Area {
	return resource.Area{
		Resources: []resource.Definition{secret(), configMap(), storageClass(), catalog(), app()},
		DataSources: []resource.Lookup{
			secretLookup(), lookup(configMap(), "config map"), lookup(storageClass(), "storage class"), catalogLookup(),
		},
	}
}

func clusterID(what string) fields.Field {
	return fields.String("Cluster that holds the " + what + ". For a `rancher2_cluster_v2`, give its `cluster_v1_id`.").
		Required().ForceNew().Check(check.ClusterID).Local()
}

// clusterWide returns the attributes that every Kubernetes object has.
func clusterWide(what string) fields.Object {
	return fields.WithKubernetesMetadata(fields.Object{
		"cluster_id": clusterID(what),
		"name": fields.String("Name of the " + what + ".").Required().ForceNew().Check(check.DNSSubdomain).
			Wire("metadata.name"),
		"resource_version": fields.String("Kubernetes' version of the object, which every write changes.").ReadOnly().
			Volatile().Wire("metadata.resourceVersion"),
	})
}

// namespacedData returns the attributes that a secret and a config map share.
func namespacedData(what string) fields.Object {
	return clusterWide(what).With(fields.Object{
		"namespace": fields.String("Namespace that holds the " + what + ".").Default("default").ForceNew().
			Check(check.DNSLabel).Wire("metadata.namespace"),
		"immutable": fields.Bool("Whether Kubernetes refuses any change to the data. " +
			"Once it is true, a change to it or to the data replaces the resource.").Default(false),
	})
}

func lookup(of resource.Definition, what string) resource.Lookup {
	l := resource.Lookup{
		Of: of, Description: "Reads a " + what + ". When there is none, every attribute is null and there is no " +
			"error. An object that the user may not read is an error.",
		Required: []string{"cluster_id", "name"},
	}
	if _, namespaced := of.Fields["namespace"]; namespaced {
		l.Optional = []string{"namespace"}
	}
	return l
}

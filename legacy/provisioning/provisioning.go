// Package provisioning holds the SDKv2 types for the RKE2 and K3s clusters that Rancher builds, and what they are built
// from.
package provisioning

import (
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

// Types returns the package's resources and data sources.
func Types() resource.Area {
	return resource.Area{
		Resources:   []resource.Definition{clusterV2(), machineConfig(), cloudCredential(), nodeDriver()},
		DataSources: []resource.Lookup{clusterV2Lookup(), cloudCredentialLookup(), nodeDriverLookup()},
	}
}

func fleetNamespace() fields.Field {
	return fields.String("Fleet workspace that holds the object.").Default("fleet-default").ForceNew().
		Check(check.DNSLabel).Wire("metadata.namespace")
}

func resourceVersion() fields.Field {
	return fields.String("Kubernetes' version of the object.").ReadOnly().Volatile().Wire("metadata.resourceVersion")
}

func namespacedImport() *lifecycle.Import {
	return &lifecycle.Import{
		Form: "<fleet_namespace>/<name>",
		Parse: func(id string) (string, mapping.Values, bool) {
			namespace, name, _ := strings.Cut(id, "/")
			return id, nil, check.DNSLabel(namespace) == nil && check.DNSSubdomain(name) == nil
		},
	}
}

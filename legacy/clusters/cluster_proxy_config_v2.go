package clusters

import (
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func proxyConfig() resource.Definition {
	return resource.Definition{
		Name: "rancher2_cluster_proxy_config_v2",
		Description: "Lets the tokens of a cluster's own service accounts through Rancher's proxy to that cluster. " +
			"A cluster has at most one.",
		Timeouts:  lifecycle.Minutes(10),
		Behaviour: behaviour.ClusterProxyConfigV2(),
		Fields: fields.WithKubernetesMetadata(fields.Object{
			"cluster_id": fields.String("Id of the cluster.").Required().ForceNew().Check(check.ClusterID).
				Wire("metadata.namespace"),
			"enabled": fields.Bool("Whether the proxy takes those tokens.").Required().ForceNew(),
		}),
	}
}

func proxyConfigLookup() resource.Lookup {
	return resource.Lookup{
		Of: proxyConfig(), Description: "Reads a cluster's proxy configuration.",
		Omit: []string{"labels", "annotations"},
		Fields: fields.Object{
			"cluster_id": fields.String("Id of the cluster. When omitted, nothing is read.").Computed().
				Check(check.ClusterID).Wire("metadata.namespace"),
		},
	}
}

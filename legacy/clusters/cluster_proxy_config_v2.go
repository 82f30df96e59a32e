package clusters

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func proxyConfig() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_cluster_proxy_config_v2",
		Description: "Lets the tokens of a cluster's own service accounts through Rancher's proxy to that cluster. A cluster has at most one.",
		Timeouts:    resource.Minutes(10),
		Store:       func(clients *shared.Clients, _ fields.Values) shared.Store { return clients.ProxyConfigs() },
		Import: &resource.Import{
			Form: "<cluster_id>/" + shared.ProxyConfigName,
			Parse: func(id string) (string, fields.Values, bool) {
				clusterID, name, _ := strings.Cut(id, "/")
				return id, nil, check.ClusterID(clusterID) == nil && name == shared.ProxyConfigName
			},
		},
		Fields: fields.WithKubernetesMetadata(fields.Object{
			"cluster_id": fields.String("Id of the cluster.").Required().ForceNew().Check(check.ClusterID).Wire("metadata.namespace"),
			"enabled":    fields.Bool("Whether the proxy takes those tokens.").Required().ForceNew(),
		}),
	}
}

func proxyConfigLookup() resource.Lookup {
	def := proxyConfig()
	return resource.Lookup{
		Of: def, Description: "Reads a cluster's proxy configuration.",
		Omit:   []string{"labels", "annotations"},
		Fields: fields.Object{"cluster_id": def.Fields["cluster_id"].Argument().Computed().Describe("Id of the cluster. When omitted, nothing is read.")},
		Read: func(ctx context.Context, call *resource.Call) error {
			clusterID := call.Values.String("cluster_id")
			if clusterID == "" {
				shared.Warn(ctx, "No cluster_id", "Without cluster_id, the data source rancher2_cluster_proxy_config_v2 reads nothing, and all its attributes are null.")
				return nil
			}
			id := clusterID + "/" + shared.ProxyConfigName
			object, err := call.Store().Get(ctx, id)
			switch {
			case errors.Is(err, shared.ErrGone):
				return fmt.Errorf("not found: cluster %q has no proxy configuration", clusterID)
			case err != nil:
				return err
			}
			return call.SaveObject(ctx, id, object)
		},
	}
}

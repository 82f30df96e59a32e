package behaviour

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
)

// ClusterProxyConfigV2 returns the behaviour of rancher2_cluster_proxy_config_v2.
func ClusterProxyConfigV2() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store: func(call *lifecycle.Call) shared.Store { return clusters.ProxyConfigs(call.Clients) },
		Import: &lifecycle.Import{
			Form: "<cluster_id>/" + clusters.ProxyConfigName,
			Parse: func(id string) (string, mapping.Values, bool) {
				clusterID, name, _ := strings.Cut(id, "/")
				return id, nil, check.ClusterID(clusterID) == nil && name == clusters.ProxyConfigName
			},
		},
		Lookup: readProxyConfig,
	}
}

func readProxyConfig(ctx context.Context, call *lifecycle.Call) error {
	clusterID := call.Values.String("cluster_id")
	if clusterID == "" {
		shared.Warn(ctx, "No cluster_id", "Without cluster_id, the data source rancher2_cluster_proxy_config_v2 "+
			"reads nothing, and all its attributes are null. Set cluster_id to the cluster whose proxy "+
			"configuration you want.")
		return nil
	}
	id := clusterID + "/" + clusters.ProxyConfigName
	object, err := call.Store().Get(ctx, id)
	switch {
	case errors.Is(err, shared.ErrGone):
		return fmt.Errorf("not found: cluster %q has no proxy configuration. "+
			"Check cluster_id, or create one with the resource rancher2_cluster_proxy_config_v2", clusterID)
	case err != nil:
		return err
	}
	return call.SaveObject(ctx, id, object)
}

package clusters

import (
	"context"
	"net/http"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// ProxyConfigStore is the objects that let a cluster's own tokens through Rancher's proxy.
type ProxyConfigStore struct{ shared.Collection }

// ProxyConfigName is the name of the one such object that a cluster may have.
const ProxyConfigName = "clusterproxyconfig"

// ProxyConfigs returns the store of cluster proxy configurations.
func ProxyConfigs(c *shared.Clients) ProxyConfigStore {
	col := c.Kubernetes("local", "management.cattle.io.clusterproxyconfigs")
	col.ClusterOf = shared.ClusterInID
	return ProxyConfigStore{col}
}

// Create implements Store.
func (s ProxyConfigStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	body = body.Clone()
	body["apiVersion"], body["kind"] = "management.cattle.io/v3", "ClusterProxyConfig"
	body.Set("metadata.name", ProxyConfigName)
	object, err := s.Collection.Create(ctx, body)
	if e := rest.AsError(err); e.Status == http.StatusConflict && e.FromWebhook() {
		return nil, s.ExplainExisting(ctx, body, err)
	}
	return object, err
}

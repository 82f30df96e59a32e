package inventory

import (
	"context"
	"net/url"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/shared/wire"
)

// ListRegistrationTokens lists the registration tokens of one cluster, or of all.
func ListRegistrationTokens(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	builtIn := func(token wire.Object) bool { return provisioning.IsRanchersToken(token.String("name")) }
	filter := url.Values{"clusterId": {query.ClusterID}}
	return listEntries(ctx, provisioning.RegistrationTokens(c).Collection, query, filter, builtIn)
}

package shared

import (
	"cmp"
	"context"
)

// MayGet asks Kubernetes what the caller may get in a namespace or, with none, in the whole cluster. A list also shows
// what the caller may only list, so whoever uses a list in place of single reads checks each object with the result.
// Without an answer, the caller may get nothing.
func (api KubernetesAPI) MayGet(ctx context.Context, namespace string) func(group, plural, name string) bool {
	col := api.Collection
	reviewed := rights{gets: col.Clients.reviewGets(ctx, col.ClusterID, cmp.Or(namespace, noNamespace))}
	return func(group, plural, name string) bool {
		return reviewed.allow(Resource{Group: group, Plural: plural}, name)
	}
}

package inventory

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/wire"
)

// ListManifests lists one kind in one cluster.
func ListManifests(ctx context.Context, c *shared.Clients, query Query) (entries []Entry, err error) {
	api, id := c.KubernetesAPI(query.ClusterID),
		manifests.IDOf(query.ClusterID, wire.Object{"apiVersion": query.APIVersion})
	t, err := api.Find(ctx, id.Group, query.APIVersion, query.Kind)
	if err != nil {
		return nil, err
	}
	objects, err := api.List(ctx, t, query.Namespace, nil)
	for _, o := range objects {
		id.Kind, id.Namespace, id.Name = t.Kind, o.String("metadata.namespace"), o.String("metadata.name")
		if !shared.BeingDeleted(o) && cmp.Or(query.Name, id.Name) == id.Name &&
			hasLabels(o.StringMap("metadata.labels"), query.Labels) {
			manifests.RememberQueried(c, id, t, o)
			entries = append(entries, Entry{
				Object: o, ImportID: id.String(), Name: id.Name, BuiltIn: belongsToTheSystem(id, o),
			})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.ImportID, b.ImportID))
	})
	return entries, err
}

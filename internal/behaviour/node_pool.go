package behaviour

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// ErrRKE1 is the error for any attempt to create or change an object of RKE1.
var ErrRKE1 = errors.New("RKE1, with its cluster templates and node pools, was removed in Rancher 2.12: " +
	"use rancher2_cluster_v2 and its machine_pools for an RKE2 or K3s cluster")

// NodePool returns the behaviour of rancher2_node_pool.
func NodePool() lifecycle.Behaviour {
	refuse := func(context.Context, *lifecycle.Call) error { return ErrRKE1 }
	return lifecycle.Behaviour{
		Store:  func(call *lifecycle.Call) shared.Store { return call.Clients.Management("nodePools") },
		Import: importOf("<cluster_id>:<pool>", check.ProjectID),
		Create: refuse,
		Update: refuse,
		Read:   func(ctx context.Context, call *lifecycle.Call) error { return typeGone(call.ReadObject(ctx)) },
		Delete: func(ctx context.Context, call *lifecycle.Call) error { return typeGone(call.DeleteObject(ctx)) },
		Lookup: lifecycle.Finding(func(ctx context.Context, call *lifecycle.Call) (wire.Object, error) {
			filter := url.Values{"clusterId": {call.Values.String("cluster_id")}, "name": {call.Values.String("name")}}
			if template := call.Values.String("node_template_id"); template != "" {
				filter.Set("nodeTemplateId", template)
			}
			pool, err := call.Find(ctx, filter)
			return pool, typeGone(err)
		}),
	}
}

// typeGone treats a node pool as gone when Rancher says that it has no such type, as Rancher 2.15 and later do.
func typeGone(err error) error {
	if e := rest.AsError(err); e.UnknownType() && e.Message != "" {
		return fmt.Errorf("%w: %w", shared.ErrGone, ErrRKE1)
	}
	return err
}

package clusterparts

import (
	"context"
	"slices"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
)

// WarnOfRenamedPools warns when a plan removes one pool and adds another. Terraform shows that as a mere change of
// `name`.
func WarnOfRenamedPools(ctx context.Context, plan *lifecycle.Plan, paths ...string) {
	for _, path := range paths {
		had, wanted := plan.Prior.Objects(path), plan.Config.Objects(path)
		isNew := func(pool mapping.Values) bool {
			return pool.String("name") != "" && Named(had, "name", pool.String("name")) == nil
		}
		if !slices.ContainsFunc(wanted, isNew) || !plan.Changes(path) {
			continue
		}
		for _, pool := range had {
			if name := pool.String("name"); Named(wanted, "name", name) == nil {
				shared.Warn(ctx, "This change replaces machines",
					"A pool cannot be renamed. Rancher deletes the pool %q of %q, with all its machines. "+
						"To move the workloads first, add the new pool in one apply, and remove the old in the next.",
					name, plan.ID)
			}
		}
	}
}

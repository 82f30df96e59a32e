package inventory

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/fleet"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// ListFleet lists one of Fleet's types, in one workspace or in all.
func ListFleet(ctx context.Context, s fleet.Store, query Query) ([]Entry, error) {
	entries, err := listEntries(ctx, s.Collection, query, url.Values{"metadata.namespace": {query.Workspace}},
		shared.MadeByController)
	if err == nil && len(entries) == 0 && query.Workspace != "" {
		if _, err := fleet.Workspaces(s.Clients).Read(ctx, query.Workspace, rest.Rules{}); rest.AsError(err).
			NotFound() {
			return nil, fmt.Errorf("there is no Fleet workspace %q: %w", query.Workspace, err)
		}
	}
	return entries, s.ExplainUnknownType(ctx, err)
}

// ListWorkspaces lists Fleet's workspaces.
func ListWorkspaces(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return listEntries(ctx, fleet.Workspaces(c).Collection, query, url.Values{}, func(workspace wire.Object) bool {
		return slices.Contains([]string{"fleet-default", "fleet-local"}, workspace.String("id")) ||
			!fleet.OwnsNamespace(workspace)
	})
}

package shared

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"terraform-provider-rancher2/shared/rest"
)

// Inventory lists the objects of one workspace, or of all.
func (s FleetObjects) Inventory(ctx context.Context, query Query) ([]Entry, error) {
	entries, err := s.inventory(ctx, query, url.Values{"metadata.namespace": {query.Workspace}}, MadeByController)
	if err == nil && len(entries) == 0 && query.Workspace != "" {
		if _, err := s.Clients.Workspaces().Read(ctx, query.Workspace, rest.Rules{}); AsError(err).NotFound() {
			return nil, fmt.Errorf("there is no Fleet workspace %q: %w", query.Workspace, err)
		}
	}
	return entries, s.ExplainUnknownType(ctx, err)
}

// ListWorkspaces is the Inventory of Fleet's workspaces.
func (c *Clients) ListWorkspaces(ctx context.Context, query Query) ([]Entry, error) {
	return c.Workspaces().inventory(ctx, query, url.Values{}, func(workspace Object) bool {
		return slices.Contains([]string{"fleet-default", "fleet-local"}, workspace.String("id")) || !OwnsNamespace(workspace)
	})
}

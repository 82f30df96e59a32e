package identity

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// FindPrincipal searches the authentication providers for a "user" or a "group". Rancher's search is fuzzy, and its
// order is undefined. So a result with exactly that display name or login wins, and a tie is an error.
// If exact is set, only an exact display name counts.
func FindPrincipal(ctx context.Context, c *shared.Clients, name, kind string, exact bool) (wire.Object, error) {
	found, err := c.Fetch(ctx, rest.Request{
		Method: http.MethodPost, Path: rest.Path("v3", "principals"), Query: url.Values{"action": {"search"}},
		Inquiry: true,
		Body:    wire.Object{"name": name, "principalType": kind}, Expect: rest.IsCollection,
	})
	if err != nil {
		return nil, err
	}
	results := found.Objects("data")
	preferences := []func(wire.Object) bool{
		func(p wire.Object) bool { return p.String("name") == name && p.String("loginName") == name },
		func(p wire.Object) bool { return p.String("name") == name },
		func(p wire.Object) bool { return p.String("loginName") == name },
		func(p wire.Object) bool {
			return strings.EqualFold(p.String("name"), name) || strings.EqualFold(p.String("loginName"), name)
		},
		shared.HasAnyID,
	}
	if exact {
		preferences = preferences[:2]
	}
	for _, fits := range preferences {
		fitting := map[string]wire.Object{}
		for _, principal := range results {
			if fits(principal) {
				fitting[principal.String("id")] = principal
			}
		}
		ids := slices.Sorted(maps.Keys(fitting))
		switch {
		case len(ids) == 1:
			return fitting[ids[0]], nil
		case len(ids) > 1:
			return nil, fmt.Errorf("found %d principals that fit the name %q equally well: "+
				"give an exact login, or use one of these ids in place of the data source: %s",
				len(ids), name, rest.Excerpt(strings.Join(ids, ", ")))
		}
	}
	if len(results) > 0 {
		return nil, fmt.Errorf("not found: no %s has exactly the display name %q; the nearest is %q. "+
			"Check the argument name",
			kind, name, results[0].String("name"))
	}
	return nil, fmt.Errorf("not found: no %s matches %q in the authentication providers that are enabled. "+
		"Check the arguments name and type", kind, name)
}

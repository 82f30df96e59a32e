package shared

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/rest"
)

// warnOfAName is for an id that Rancher takes unchecked, so that a name in its place would do
// nothing, in silence. An id that starts as Rancher's own do costs no request.
func (col Collection) warnOfAName(ctx context.Context, argument, id string, prefixes ...string) {
	if id == "" || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(id, prefix) }) {
		return
	}
	if _, err := col.get(ctx, id, rest.Rules{}); err != nil {
		Warn(ctx, argument+" may be a name, and must be an id",
			"Nothing with the id %q can be seen, and Rancher accepts it all the same. Ids start with %s. Cause: %v.", id, strings.Join(prefixes, " or "), err)
	}
}

package shared

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// List returns the objects whose fields (dotted paths) have exactly these
// values, over all pages, in the order of their ids.
func (col Collection) List(ctx context.Context, filter url.Values) (objects []wire.Object, err error) {
	objects = col.listedWith(ctx, filter)
	if objects == nil {
		objects, err = col.ListBatched(ctx, filter)
	}
	for _, object := range objects {
		col.WithoutMarker(object)
	}
	return objects, err
}

// Find returns the one object that matches the filter.
func (col Collection) Find(ctx context.Context, filter url.Values) (wire.Object, error) {
	objects, err := col.List(ctx, filter)
	if err != nil {
		return nil, err
	}
	var terms, ids []string
	for _, field := range slices.Sorted(maps.Keys(filter)) {
		terms = append(terms, fmt.Sprintf("%s %q", field, filter.Get(field)))
	}
	switch len(objects) {
	case 0:
		return nil, fmt.Errorf("not found: nothing that this user can see has %s. "+
			"Check the spelling, and the user's rights", strings.Join(terms, " and "))
	case 1:
		return objects[0], nil
	}
	for _, object := range objects {
		ids = append(ids, col.ID(object))
	}
	return nil, fmt.Errorf("found %d objects with %s, where one was expected: %s. "+
		"Rename all but one, or use the id itself",
		len(ids), strings.Join(terms, " and "), rest.Excerpt(strings.Join(ids, ", ")))
}

// ReadList is List with a request of its own, which no cache or batch answers.
func (col Collection) ReadList(ctx context.Context, filter url.Values) ([]wire.Object, error) {
	r, paging := rest.Request{Path: col.Path, Query: filter}, rest.ByMarker
	if col.IsV1 {
		r.Query, paging = nil, rest.ByNumber
	}
	objects, err := col.Clients.List(ctx, r, paging, col.Rules(ctx, rest.Rules{}))
	if err != nil {
		return nil, err
	}
	// Rancher ignores a filter that it does not know.
	objects = slices.DeleteFunc(objects, func(object wire.Object) bool { return !MatchesFilter(object, filter) })
	return inOrder(objects), nil
}

// inOrder sorts by id, and keeps the last copy of an object that came twice.
func inOrder(objects []wire.Object) []wire.Object {
	found := map[string]wire.Object{}
	for _, object := range objects {
		found[object.String("id")] = object
	}
	return slices.SortedFunc(maps.Values(found), func(a, b wire.Object) int {
		return strings.Compare(a.String("id"), b.String("id"))
	})
}

// MatchesFilter reports whether each field of the filter has exactly its value in the object.
func MatchesFilter(object wire.Object, filter url.Values) bool {
	for field := range filter {
		if object.String(field) != filter.Get(field) {
			return false
		}
	}
	return true
}

package shared

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-rancher2/shared/rest"
)

const (
	pageSize = 1000
	// maxPages ends a list whose pages never do.
	maxPages = 1000
)

// List returns the objects whose fields (dotted paths) have exactly these
// values, over all pages, in the order of their ids.
func (col Collection) List(ctx context.Context, filter url.Values) ([]Object, error) {
	objects, err := col.list(ctx, filter)
	for _, object := range objects {
		col.withoutMarker(object)
	}
	return objects, err
}

// Find returns the one object that matches the filter.
func (col Collection) Find(ctx context.Context, filter url.Values) (Object, error) {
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
		return nil, fmt.Errorf("not found: nothing that this user can see has %s", strings.Join(terms, " and "))
	case 1:
		return objects[0], nil
	}
	for _, object := range objects {
		ids = append(ids, col.ID(object))
	}
	return nil, fmt.Errorf("found %d objects with %s, where one was expected: %s", len(ids), strings.Join(terms, " and "), rest.Excerpt(strings.Join(ids, ", ")))
}

func (col Collection) list(ctx context.Context, filter url.Values) ([]Object, error) {
	query := url.Values{"pagesize": {strconv.Itoa(pageSize)}}
	if !col.steve {
		query = url.Values{"limit": {strconv.Itoa(pageSize)}}
		maps.Copy(query, filter)
	}
	// A v3 list starts over when its marker has been deleted, so pages can repeat.
	found := map[string]Object{}
	for page := 1; page <= maxPages; page++ {
		got, err := col.call(ctx, rest.Request{Method: http.MethodGet, Path: col.path, Query: query, Expect: isCollection}, rest.Rules{})
		if err != nil {
			return nil, err
		}
		for _, object := range got.Object.Objects("data") {
			// Rancher ignores a filter that it does not know.
			if matches(object, filter) {
				found[object.String("id")] = object
			}
		}
		if !col.nextPage(got.Object, page, query) {
			return slices.SortedFunc(maps.Values(found), func(a, b Object) int { return strings.Compare(a.String("id"), b.String("id")) }), nil
		}
	}
	return nil, fmt.Errorf("the list at %s has more than the limit of %d pages of %d objects", col.path, maxPages, pageSize)
}

// nextPage points query at the page after this one. The reply's own link is
// never followed: v1's loops, and any could name another host.
func (col Collection) nextPage(collection Object, page int, query url.Values) bool {
	if col.steve {
		query.Set("page", strconv.Itoa(page+1))
		// A server that ignores pagesize sends everything at once.
		count := collection.Int("count")
		return len(collection.Objects("data")) == pageSize && (count == 0 || count > page*pageSize)
	}
	next, err := url.Parse(collection.String("pagination.next"))
	if err != nil || next.Query().Get("marker") == "" {
		return false
	}
	query.Set("marker", next.Query().Get("marker"))
	return true
}

func isCollection(o Object) bool { return o.String("type") == "collection" }

func matches(object Object, filter url.Values) bool {
	for field := range filter {
		if object.String(field) != filter.Get(field) {
			return false
		}
	}
	return true
}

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
	objects, err := col.readCandidates(ctx, filter)
	if err != nil {
		return nil, err
	}
	// Rancher ignores a filter that it does not know.
	objects = slices.DeleteFunc(objects, func(object wire.Object) bool { return !MatchesFilter(object, filter) })
	return inOrder(objects), nil
}

// readCandidates returns the objects that match a filter, and possibly others.
//
// Rancher answers a v1 list from a cache, which can lack new objects for minutes. So a type that Kubernetes' own API
// can list is listed there. The v1 list remains for a user who may see only some of the objects, which Kubernetes
// answers with a refusal, and for a type that does not exist, which v1 reports in a way that callers recognise.
func (col Collection) readCandidates(ctx context.Context, filter url.Values) ([]wire.Object, error) {
	rules := col.Rules(ctx, rest.Rules{})
	if !col.IsV1 {
		return col.Clients.List(ctx, rest.Request{Path: col.Path, Query: filter}, rest.ByMarker, rules)
	}
	namespace := filter.Get("metadata.namespace")
	if col.ListedAs.isNative() {
		objects, complete, err := col.readNativeList(ctx, namespace)
		if complete || err != nil && !IsRefusedOrMissing(err) {
			return objects, err
		}
	}
	request := rest.Request{Path: col.Path}
	if namespace != "" {
		request.Path += rest.Path(namespace)
	}
	return col.Clients.List(ctx, request, rest.ByNumber, rules)
}

// readNativeList lists a namespace, or all of them, through Kubernetes' own API. It gives the objects the shape that
// v1 shows. complete is false if that is impossible for one of them.
func (col Collection) readNativeList(
	ctx context.Context, namespace string,
) (objects []wire.Object, complete bool, err error) {
	resource := col.ListedAs
	request := rest.Request{Path: resource.nativePath(namespace), Query: resource.selector()}
	items, err := col.Clients.List(ctx, request, rest.ByContinuation, col.Rules(ctx, rest.Rules{}))
	if err != nil {
		return nil, false, err
	}
	for _, item := range items {
		resource.addTypeFields(item)
		object := resource.asV1(item)
		if object == nil {
			return nil, false, nil
		}
		objects = append(objects, object)
	}
	return objects, true, nil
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

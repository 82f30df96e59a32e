package shared

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// The v3 API has no version check and replaces a map whole, so one of two parallel updates can undo the other.
// A merge patch changes single keys, which Kubernetes does atomically. It is sent to Kubernetes' own API and never to
// v1: Rancher 2.12 and 2.13 turn a merge patch on v1 into a strategic one, which custom resources refuse with 415.

// InV1 returns the v1 collection that shows the same Kubernetes objects, if there is one.
func (col Collection) InV1() (Collection, bool) {
	switch {
	case col.IsV1:
		return col, true
	case col.ClusterID == "":
		return col.Clients.Kubernetes("local", "management.cattle.io."+col.plural), true
	}
	return col.Clients.Kubernetes(col.ClusterID, col.plural), strings.HasPrefix(col.Path, "/v3/clusters/")
}

// PatchRequest builds a merge patch of the Kubernetes object behind a v3 object, if the collection is Patchable.
func (col Collection) PatchRequest(id string, body wire.Object) (_ rest.Request, possible bool) {
	if !col.Patchable {
		return rest.Request{}, false
	}
	objects := col.Clients.Native("management.cattle.io", "v3", col.plural)
	name := id
	if col.Namespaced {
		var namespace string
		namespace, name = SplitID(id)
		objects.Path = rest.Path("apis", "management.cattle.io", "v3", "namespaces", namespace, col.plural)
	}
	return objects.Request(http.MethodPatch, name, body), true
}

// MayNotPatch reports whether the caller may not use a type in Kubernetes' own API, although v3 may take the change.
// Besides the right to patch, most types need access to the cluster "local" there. Without that access Rancher answers
// an empty 403, and a token that is scoped to a downstream cluster gets a 401.
func MayNotPatch(err error) bool {
	e := rest.AsError(err)
	return NoAccessToLocal(err) || e.Refused(http.StatusForbidden) || e.Refused(http.StatusUnauthorized)
}

// NoAccessToLocal recognises the empty 403 that a user with no role in the cluster "local" gets from its API.
func NoAccessToLocal(err error) bool {
	e := rest.AsError(err)
	return e.Status == http.StatusForbidden && e.Stamped && e.Message == ""
}

// patchable returns the changed v3 fields that are safer to patch, each with its path in the Kubernetes object.
func (col Collection) patchable(current, wanted wire.Object) map[string]string {
	paths := map[string]string{}
	changed := func(field string) bool { return !wire.SameJSON(current[field], wanted[field]) }
	for _, field := range []string{"labels", "annotations"} {
		if changed(field) {
			paths[field] = "metadata." + field
		}
	}
	// If only one of the SentTogether fields has changed, v3 would need a copy of the others, which may be stale.
	alone := slices.DeleteFunc(slices.Clone(col.SentTogether), func(field string) bool { return !changed(field) })
	if len(alone) == 1 {
		if current[alone[0]] != nil && wanted[alone[0]] != nil {
			paths[alone[0]] = "spec." + alone[0]
		}
	}
	return paths
}

// patch writes the patchable fields of a change, and returns current with those fields changed.
// For a user who may not patch, it writes nothing.
func (col Collection) patch(ctx context.Context, id string, current, wanted wire.Object) (wire.Object, error) {
	body, patched := wire.Object{}, current.Clone()
	for field, path := range col.patchable(current, wanted) {
		body.Set(path, mergePatch(current.Object(field), wanted.Object(field)))
		patched[field] = wanted[field]
	}
	r, possible := col.PatchRequest(id, body)
	if len(body) == 0 || !possible {
		return current, nil
	}
	_, err := col.Clients.Send(ctx, r)
	if MayNotPatch(err) {
		return current, nil
	}
	return patched, err
}

// mergePatch returns the JSON merge patch (RFC 7386) from one v3 object to another.
// It leaves out the "type" members that v3 adds to nested objects.
func mergePatch(from, to wire.Object) wire.Object {
	patch := wire.Object{}
	for key := range from {
		if to[key] == nil && !strings.HasPrefix(wire.AsString(from[key]), "/v3/schemas/") {
			patch[key] = nil
		}
	}
	for key, value := range to {
		inner := wire.AsObject(value)
		switch {
		case value == nil, wire.SameJSON(from[key], value):
		case inner != nil:
			patch[key] = mergePatch(wire.AsObject(from[key]), inner)
		default:
			patch[key] = value
		}
	}
	return patch
}

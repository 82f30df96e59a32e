package standin

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

var kubernetesPath = regexp.MustCompile(`/api/v1(?:/.*)?|/apis(?:/.*)?`)

// returnedWhenDeleted are the resources whose DELETE answers with the object, and not with a Status.
var returnedWhenDeleted = []string{"services", "serviceaccounts", "persistentvolumeclaims", "pods"}

// kubernetesAPI is a cluster's own API, for the types that v1 stores and for namespaces: discovery, get, list,
// server-side apply, merge patch and delete. It is the last route, so a type's own comes first.
type kubernetesAPI struct {
	owners map[*record]*ownership
	// managers are by the JSON of a kind's schema.
	managers map[string]fieldManager
}

func registerKubernetesAPI(w *world) {
	w.route(kubernetesPath, kubernetesAPI{map[*record]*ownership{}, map[string]fieldManager{}}.serve)
	w.route(openAPIPath, serveOpenAPI)
	registerKubernetesTypes(w)
	registerKubernetesWorkloads(w)
	registerKubernetesResources(w)
	registerOutages(w)
}

// kubernetesKinds are those that the call's cluster serves, by API version.
func (c *call) kubernetesKinds() map[string][]*kind {
	all := map[string][]*kind{}
	for _, name := range slices.Sorted(maps.Keys(c.kinds)) {
		k := c.kinds[name]
		if k.isV1() && k.id != "apigroup" && k.group != "management.cattle.io" && c.served(k) && c.inCluster(k) && c.installed(k) {
			version := c.schemaOf(k).Attributes.apiVersion()
			all[version] = append(all[version], k)
		}
	}
	return all
}

func (api kubernetesAPI) serve(c *call, _ []string) *reply {
	_, rest := c.clusterPath()
	kinds, version := c.kubernetesKinds(), "v1"
	switch {
	case rest[0] == "api":
		rest = rest[2:]
	case len(rest) == 1:
		return listGroups(kinds)
	case len(rest) == 2:
		return nil
	default:
		version, rest = rest[1]+"/"+rest[2], rest[3:]
	}
	if len(rest) == 0 {
		return c.listResources(version, kinds[version])
	}
	if len(rest) > 2 && rest[0] == "namespaces" {
		c.namespace, rest = rest[1], rest[2:]
	}
	i := slices.IndexFunc(kinds[version], func(k *kind) bool { return k.resource == rest[0] })
	if i < 0 || len(rest) > 2 {
		return nil
	}
	k := kinds[version][i]
	if c.kind = cmp.Or(k.mirrored, k); len(rest) == 1 && c.method == http.MethodGet && (k.namespaced || c.namespace == "") {
		return api.list(c, k)
	}
	if len(rest) == 1 || k.namespaced != (c.namespace != "") {
		return nil
	}
	c.id = strings.TrimPrefix(c.namespace+"/"+rest[1], "/")
	if c.method == http.MethodPatch && c.header.Get("Content-Type") == "application/apply-patch+yaml" {
		return api.apply(c, k)
	}
	r, refusal := c.lookUp(verbOf(c.method))
	switch {
	case refusal != nil:
		return refusal
	case c.method == http.MethodPatch:
		return api.patch(c, k, r)
	case c.method == http.MethodDelete:
		if answer := c.delete(r); answer.status >= http.StatusBadRequest {
			return answer
		} else if r.gone && !slices.Contains(returnedWhenDeleted, k.resource) {
			return respond(http.StatusOK, object{"kind": "Status", "apiVersion": "v1", "status": "Success"})
		} else if r.gone {
			prune(r.obj, "metadata.deletionTimestamp")
		}
	case c.method != http.MethodGet:
		return failure(http.StatusNotImplemented, "NotImplemented", "the stand-in has no %s here", c.method)
	}
	return respond(http.StatusOK, api.show(c, k, r))
}

func listGroups(kinds map[string][]*kind) *reply {
	groups := object{}
	for _, apiVersion := range slices.Sorted(maps.Keys(kinds)) {
		if name, version, grouped := strings.Cut(apiVersion, "/"); grouped {
			group, entry := ensure(groups, name), object{"groupVersion": apiVersion, "version": version}
			group["name"], group["versions"] = name, append(items(group, "versions"), entry)
			group["preferredVersion"] = items(group, "versions")[0]
		}
	}
	return respond(http.StatusOK, object{"kind": "APIGroupList", "apiVersion": "v1", "groups": slices.Collect(maps.Values(groups))})
}

func (c *call) listResources(version string, kinds []*kind) *reply {
	if len(kinds) == 0 {
		return pageNotFound()
	}
	var resources []object
	for _, k := range kinds {
		a, verbs := c.schemaOf(k).Attributes, []string{"create", "delete", "get", "list", "patch", "update", "watch"}
		if a.CRD {
			// A subresource has the kind of its parent.
			resources = append(resources, object{"name": a.Resource + "/status", "kind": a.Kind, "namespaced": a.Namespaced, "verbs": []string{"get", "patch", "update"}})
		}
		resources = append(resources, object{"name": a.Resource, "kind": a.Kind, "namespaced": a.Namespaced, "verbs": verbs})
	}
	return respond(http.StatusOK, object{"kind": "APIResourceList", "groupVersion": version, "resources": resources})
}

// native is a stored object as Kubernetes holds it, less its managed fields.
func native(r *record) object {
	o := clone(r.obj)
	if r.kind.isV1() {
		if o["_type"] != nil {
			o["type"] = o["_type"]
		}
		delete(o, "_type")
		return o
	}
	metadata := object{
		"name": r.id, "uid": o["uuid"], "creationTimestamp": o["created"], "resourceVersion": fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, o))),
		"labels": ensure(o, "labels"), "annotations": ensure(o, "annotations"),
	}
	if project := text(o, "projectId"); project != "" {
		child(metadata, "annotations")[projectAnnotation] = project
	}
	phase := "Active"
	if r.removing {
		phase, metadata["deletionTimestamp"] = "Terminating", o["removed"]
	}
	return object{"apiVersion": "v1", "kind": "Namespace", "metadata": metadata, "spec": object{"finalizers": []any{"kubernetes"}}, "status": object{"phase": phase}}
}

func (api kubernetesAPI) show(c *call, k *kind, r *record) object {
	o := native(r)
	if entries := api.ownershipOf(c, k, r).entries; len(entries) > 0 {
		child(o, "metadata")["managedFields"] = entries
	}
	return o
}

// writeNative is the reverse of native. r is nil for a new object.
func (c *call) writeNative(r *record, o object) (*record, *reply) {
	metadata := child(o, "metadata")
	if c.kind.name == "v1:secret" {
		o["_type"] = o["type"]
		delete(o, "type")
	}
	if r == nil && !c.kind.isV1() {
		o = object{"name": metadata["name"], "labels": ensure(metadata, "labels"), "annotations": ensure(metadata, "annotations")}
		if project := text(o, "annotations", projectAnnotation); project != "" {
			o["projectId"] = project
			delete(child(o, "annotations"), projectAnnotation)
		}
	}
	switch {
	case r == nil && !c.mayCreate(o):
		return nil, c.forbidden("create", c.id)
	case r == nil && c.kind.isV1():
		delete(o, "status")
		return c.insertV1(o)
	case r == nil:
		return c.insertV3(o)
	case !c.kind.isV1():
		return r, c.editNamespace(r, metadata)
	}
	if answer := c.writeV1(r, o); answer.status != http.StatusOK {
		return nil, answer
	}
	return r, nil
}

// patch is a merge patch, which may also replace the managed fields.
func (api kubernetesAPI) patch(c *call, k *kind, r *record) *reply {
	if c.header.Get("Content-Type") != "application/merge-patch+json" {
		return failure(http.StatusUnsupportedMediaType, "UnsupportedMediaType", "the body of the request was in an unknown format")
	}
	if refusal := c.parseBody(); refusal != nil {
		return refusal
	}
	owners, next := api.ownershipOf(c, k, r), native(r)
	if version := at(c.body, "metadata", "resourceVersion"); version != nil && version != at(next, "metadata", "resourceVersion") {
		return failure(http.StatusConflict, "Conflict", "Operation cannot be fulfilled on %s %q: %s", c.kind.qualified(), r.name(), modified)
	}
	entries := items(c.body, "metadata", "managedFields")
	prune(c.body, "metadata.managedFields")
	mergePatch(next, c.body)
	if _, refusal := c.writeNative(r, next); refusal != nil {
		return refusal
	}
	if len(entries) > 0 {
		// One empty entry stands for none.
		owners.entries = slices.DeleteFunc(entries, func(entry any) bool { return reflect.DeepEqual(entry, object{}) })
	}
	owners.record(api.managerOf(c, k), native(r), cmp.Or(c.query.Get("fieldManager"), "Go-http-client"))
	return respond(http.StatusOK, api.show(c, k, r))
}

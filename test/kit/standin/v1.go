package standin

import (
	"cmp"
	"maps"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strings"
)

// serveV1 answers for what follows a cluster's /v1.
func (c *call) serveV1(segments []string) *reply {
	c.schemasURL = c.rootURL(rootV1, c.cluster, "") + "/schemas"
	if len(segments) == 0 {
		return c.v1Root()
	}
	if segments[0] == "schemas" {
		return c.serveSchemas(rootV1, segments[1:])
	}
	c.kind = c.byPath[rootV1+"/"+strings.ToLower(segments[0])]
	if c.kind == nil || !c.served(c.kind) || !c.inCluster(c.kind) || len(segments) > 3 {
		return respond(http.StatusNotFound, nil)
	}
	if c.kind.namespaced && len(segments) == 2 {
		c.namespace = segments[1]
	} else {
		c.id = strings.Join(segments[1:], "/")
	}
	if refusal := c.parseBody(); refusal != nil {
		return refusal
	}
	if answer := c.runServe(); answer != nil {
		return answer
	}
	if refusal := c.checkV1Method(); refusal != nil {
		return refusal
	}
	switch {
	case c.kind.mirrored != nil:
		return c.serveMirror()
	case c.query.Has("action") && c.method == http.MethodPost:
		return c.v1Action(c.query.Get("action"))
	case c.id == "" && c.method == http.MethodGet:
		return c.listV1(c.visibleV1())
	case c.id == "":
		return c.createV1()
	case c.method == http.MethodPut:
		return c.updateV1()
	}
	r, refusal := c.lookUp(verbOf(c.method))
	switch {
	case refusal != nil:
		return refusal
	case c.method == http.MethodDelete:
		return c.delete(r)
	case c.method == http.MethodPatch:
		return c.patchV1(r)
	}
	if link := c.kind.handler(c.query.Get("link"), func(r rules) map[string]handler { return r.links }); link != nil {
		return link(c, r)
	}
	return respond(http.StatusOK, c.show(r))
}

// inCluster reports whether the call's cluster has a type: Rancher's own are in "local" alone.
func (c *call) inCluster(k *kind) bool {
	return c.cluster == "local" || !strings.HasSuffix(k.group, "cattle.io") || k.group == "catalog.cattle.io"
}

// checkV1Method stands for v1's schemas, which hold only the types and methods that the caller can use somewhere.
func (c *call) checkV1Method() *reply {
	s := c.schemaOf(c.kind)
	methods := s.ResourceMethods
	if c.id == "" {
		methods = s.CollectionMethods
	}
	switch {
	case !slices.ContainsFunc([]string{"get", "create", "update", "delete"}, c.canSomewhere):
		return respond(http.StatusNotFound, nil)
	case c.query.Has("action") && c.method == http.MethodPost:
		return nil
	case c.id == "" && c.method == http.MethodGet && slices.Contains(methods, http.MethodPost) && c.canSomewhere("create"):
		// Whoever may create may list, and finds what is theirs: see ValidateMethod in rancher/apiserver.
		return nil
	case !slices.Contains(methods, c.method) || !c.canSomewhere(verbOf(c.method)):
		return failure(http.StatusForbidden, "PermissionDenied", "Method %s not supported", c.method)
	}
	return nil
}

func (c *call) v1Action(name string) *reply {
	among := func(r rules) map[string]handler { return r.actions }
	if c.id == "" {
		among = func(r rules) map[string]handler { return r.collectionActions }
	}
	run := c.kind.handler(name, among)
	if run == nil {
		return failure(http.StatusForbidden, "PermissionDenied", "no such action %s", name)
	}
	if c.id == "" {
		return run(c, nil)
	}
	r, refusal := c.lookUp("get")
	if refusal != nil {
		return refusal
	}
	return run(c, r)
}

// kubernetesObject takes from a body what v1 adds to an object.
func (c *call) kubernetesObject() (object, *reply) {
	if refusal := c.runInput(); refusal != nil {
		return nil, refusal
	}
	o := clone(c.body)
	for _, name := range []string{"id", "type", "links", "actions", "metadata.fields", "metadata.relationships", "metadata.state"} {
		prune(o, name)
	}
	metadata := ensure(o, "metadata")
	maps.DeleteFunc(o, func(_ string, value any) bool { return value == nil })
	maps.DeleteFunc(metadata, func(_ string, value any) bool {
		return value == nil || value == "" || reflect.DeepEqual(value, object{}) || reflect.DeepEqual(value, []any{})
	})
	if !c.kind.namespaced {
		delete(metadata, "namespace")
	} else if urlNamespace, _ := c.kind.split(c.id); metadata["namespace"] == nil && cmp.Or(c.namespace, urlNamespace) != "" {
		metadata["namespace"] = cmp.Or(c.namespace, urlNamespace)
	}
	return o, nil
}

func v1ID(o object) string {
	if namespace := text(o, "metadata", "namespace"); namespace != "" {
		return namespace + "/" + text(o, "metadata", "name")
	}
	return text(o, "metadata", "name")
}

func (c *call) createV1() *reply {
	o, refusal := c.kubernetesObject()
	if refusal != nil {
		return refusal
	}
	if c.kind.namespaced && text(o, "metadata", "namespace") == "" {
		return invalidBody("metadata.namespace or apiOp.namespace are required")
	}
	if !c.mayCreate(o) {
		return c.forbidden("create", text(o, "metadata", "namespace")+"/")
	}
	if text(o, "metadata", "resourceVersion") != "" {
		return failure(http.StatusInternalServerError, "InternalError", "resourceVersion should not be set on objects to be created")
	}
	if c.schemaOf(c.kind).Attributes.CRD {
		delete(o, "status")
	}
	r, refusal := c.insertV1(o)
	if refusal != nil {
		return refusal
	}
	return respond(http.StatusCreated, c.show(r))
}

func (c *call) insertV1(o object) (*record, *reply) {
	metadata, a := ensure(o, "metadata"), c.schemaOf(c.kind).Attributes
	if text(metadata, "name") == "" {
		metadata["generateName"] = cmp.Or(text(metadata, "generateName"), c.kind.id[:1]+"-")
		metadata["name"] = c.generateName(text(metadata, "generateName"), 5)
	}
	name := text(metadata, "name")
	if c.kind.namespaced && !c.system {
		if refusal := c.checkNamespace(text(metadata, "namespace"), name); refusal != nil {
			return nil, refusal
		}
	}
	if len(name) > 253 || !dnsSubdomain.MatchString(name) {
		return nil, c.invalid(name, "metadata.name: Invalid value: %q: a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start and end with an alphanumeric character", name)
	}
	o["apiVersion"], o["kind"] = a.apiVersion(), a.Kind
	for _, owned := range []string{"uid", "creationTimestamp", "generation", "deletionTimestamp"} {
		delete(metadata, owned)
	}
	if refusal := c.runValidate(nil, o); refusal != nil {
		return nil, refusal
	}
	if refusal := c.runAdmit(nil, o); refusal != nil {
		return nil, refusal
	}
	return c.store(v1ID(o), o)
}

// invalid is a refusal by Kubernetes' validation of the call's v1 type.
func (c *call) invalid(name, format string, args ...any) *reply {
	a := c.schemaOf(c.kind).Attributes
	return failure(http.StatusUnprocessableEntity, "Invalid", "%s %q is invalid: "+format,
		append([]any{strings.TrimSuffix(a.Kind+"."+a.Group, "."), name}, args...)...)
}

// stampV1 adds what Kubernetes gives every new object.
func (w *world) stampV1(r *record) {
	a, metadata := w.schemaOf(r.kind).Attributes, ensure(r.obj, "metadata")
	r.obj["apiVersion"], r.obj["kind"] = a.apiVersion(), a.Kind
	namespace, name := r.kind.split(r.id)
	metadata["name"], metadata["uid"], metadata["creationTimestamp"] = name, newUUID(), w.timestamp()
	if namespace != "" {
		metadata["namespace"] = namespace
	}
	if a.CRD && metadata["generation"] == nil {
		metadata["generation"] = 1
	}
}

func (c *call) updateV1() *reply {
	next, refusal := c.kubernetesObject()
	if refusal != nil {
		return refusal
	}
	if text(next, "metadata", "resourceVersion") == "" {
		return failure(http.StatusInternalServerError, "ServerError", "metadata.resourceVersion is required for update")
	}
	// The body picks the object, not the URL.
	c.id = v1ID(next)
	r, refusal := c.lookUp("update")
	if refusal != nil {
		return refusal
	}
	return c.writeV1(r, next)
}

func (c *call) patchV1(r *record) *reply {
	if refusal := c.checkV1Patch(); refusal != nil {
		return refusal
	}
	next := clone(r.obj)
	mergePatch(next, c.body)
	return c.writeV1(r, next)
}

// checkV1Patch refuses a patch that Kubernetes would not understand. Before Rancher 2.14, v1 passes a merge patch on
// as a strategic one, which no custom resource takes: see Update in pkg/stores/sqlproxy of rancher/steve.
func (c *call) checkV1Patch() *reply {
	strategic := c.style == styleV1 && !c.atLeast("2.14")
	if c.header.Get("Content-Type") != "application/merge-patch+json" || strategic && c.schemaOf(c.kind).Attributes.CRD {
		return unknownPatchFormat()
	}
	return nil
}

func unknownPatchFormat() *reply {
	return failure(http.StatusUnsupportedMediaType, "UnsupportedMediaType", "the body of the request was in an unknown format - "+
		"accepted media types include: application/json-patch+json, application/merge-patch+json, application/apply-patch+yaml")
}

func mergePatch(target, patch object) {
	for name, value := range patch {
		if nested, ok := value.(object); ok {
			mergePatch(ensure(target, name), nested)
		} else if target[name] = value; value == nil {
			delete(target, name)
		}
	}
}

func (c *call) writeV1(r *record, next object) *reply {
	metadata, stored := ensure(next, "metadata"), child(r.obj, "metadata")
	if metadata["resourceVersion"] != stored["resourceVersion"] {
		return failure(http.StatusConflict, "Conflict", "Operation cannot be fulfilled on %s %q: %s", c.kind.qualified(), r.name(), modified)
	}
	keep := func(to, from object, names ...string) {
		for _, name := range names {
			if to[name] = normal(from[name]); from[name] == nil {
				delete(to, name)
			}
		}
	}
	keep(metadata, stored, "uid", "creationTimestamp", "generation", "deletionTimestamp", "deletionGracePeriodSeconds")
	keep(next, r.obj, "apiVersion", "kind", "status")
	if refusal := c.runValidate(r.obj, next); refusal != nil {
		return refusal
	}
	if refusal := c.runAdmit(r.obj, next); refusal != nil {
		return refusal
	}
	// Kubernetes writes nothing, and so keeps the version, when nothing changed.
	if next = clone(next); reflect.DeepEqual(next, r.obj) {
		return respond(http.StatusOK, c.show(r))
	}
	before, after := maps.Clone(r.obj), maps.Clone(next)
	delete(before, "metadata")
	delete(after, "metadata")
	if generation := number(stored, "generation"); generation > 0 && !reflect.DeepEqual(before, after) {
		ensure(next, "metadata")["generation"] = float64(generation + 1)
	}
	c.replace(r, next)
	return respond(http.StatusOK, c.show(r))
}

func (c *call) showV1(r *record) object {
	return c.dressV1(r.kind, r, r.id, clone(r.obj))
}

// dressV1 adds to a Kubernetes object what v1 adds.
func (c *call) dressV1(k *kind, r *record, id string, out object) object {
	cluster, a := cmp.Or(r.cluster, "local"), c.schemaOf(k).Attributes
	base := c.rootURL(rootV1, cluster, "")
	self := base + "/" + k.plural + "/" + id
	view := path.Join("apis", a.apiVersion())
	if a.Group == "" {
		view = "api/v1"
	}
	namespace, name := k.split(id)
	if namespace != "" {
		view += "/namespaces/" + namespace
	}
	out["id"], out["type"] = id, k.id
	out["links"] = object{
		"self": self, "update": self, "patch": self, "remove": self,
		"view": strings.TrimSuffix(base, "v1") + path.Join(view, a.Resource, name),
	}
	state := object{"name": "active", "error": false, "transitioning": false, "message": "Resource is current"}
	switch observed := at(out, "status", "observedGeneration"); {
	case r.removing:
		state["name"], state["transitioning"], state["message"] = "removing", true, ""
	case observed != nil && observed != at(out, "metadata", "generation"):
		state["name"], state["transitioning"], state["message"] = "in-progress", true, ""
	case k.resource == "secrets" || k.resource == "configmaps":
		state["message"] = "Resource is always ready"
	}
	metadata := ensure(out, "metadata")
	metadata["state"], metadata["relationships"], metadata["fields"] = state, nil, []any{name}
	return c.finishView(k, r, out, self)
}

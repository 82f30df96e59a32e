package standin

import (
	"net/http"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// ownership is an object's managed fields. They are kept beside the store, and brought up to date when they are needed.
type ownership struct {
	entries []any
	// seen is the object that the entries describe.
	seen object
}

// managerOf returns the field manager for a kind of the call's cluster.
func (api kubernetesAPI) managerOf(c *call, k *kind) fieldManager {
	model := c.openAPIOf(c.cluster, k)
	key := string(mustEncode(model))
	if _, built := api.managers[key]; !built {
		api.managers[key] = newFieldManager(c.schemaOf(k).Attributes, model)
	}
	return api.managers[key]
}

// ownershipOf gives what has changed by other means, since the last look, to whoever is taken to have done that.
func (api kubernetesAPI) ownershipOf(c *call, k *kind, r *record) *ownership {
	writer := "kubectl-edit"
	if api.owners[r] == nil {
		api.owners[r], writer = &ownership{}, "rancher"
	}
	api.owners[r].record(api.managerOf(c, k), native(r), writer)
	return api.owners[r]
}

// record notes a write that is no apply.
func (o *ownership) record(manager fieldManager, now object, writer string) {
	if !reflect.DeepEqual(o.seen, now) {
		o.entries, o.seen = manager.update(o.seen, now, o.entries, writer), now
	}
}

// checkApply is what Kubernetes asks of an apply before it merges anything.
func (c *call) checkApply(k *kind, r *record) *reply {
	refusal, a := c.parseBody(), c.schemaOf(k).Attributes
	switch {
	case !c.permitted("patch", c.id, r):
		return c.forbidden("patch", c.id)
	case refusal != nil:
		return refusal
	}
	metadata := ensure(c.body, "metadata")
	if delete(metadata, "namespace"); k.namespaced {
		metadata["namespace"] = c.namespace
	}
	switch version := metadata["resourceVersion"]; {
	case c.query.Get("fieldManager") == "":
		return failure(http.StatusUnprocessableEntity, "Invalid", "PatchOptions.meta.k8s.io \"\" is invalid: fieldManager: Required value: is required for apply patch")
	case metadata["managedFields"] != nil:
		return failure(http.StatusBadRequest, "BadRequest", "metadata.managedFields must be nil")
	case c.body["apiVersion"] != a.apiVersion() || c.body["kind"] != a.Kind:
		return failure(http.StatusBadRequest, "BadRequest", "invalid object type: %v, Kind=%v", c.body["apiVersion"], c.body["kind"])
	case v1ID(c.body) != c.id:
		return failure(http.StatusBadRequest, "BadRequest", "the name of the object (%v) does not match the name on the URL", metadata["name"])
	case c.undeclaredField(k) != "":
		return failure(http.StatusInternalServerError, "", "failed to create typed patch object (%s; %s, Kind=%s): %s: field not declared in schema",
			c.id, a.apiVersion(), a.Kind, c.undeclaredField(k))
	case r == nil && metadata["uid"] != nil:
		return failure(http.StatusConflict, "Conflict", "Operation cannot be fulfilled on %s %q: uid mismatch: the provided object specified uid %s, "+
			"and no existing object was found", c.kind.qualified(), metadata["name"], metadata["uid"])
	// An apply that creates the object ignores the version.
	case r != nil && version != nil && version != at(native(r), "metadata", "resourceVersion"):
		return failure(http.StatusConflict, "Conflict", "Operation cannot be fulfilled on %s %q: %s", c.kind.qualified(), r.name(), modified)
	case metadata["uid"] != nil && metadata["uid"] != at(native(r), "metadata", "uid"):
		return c.invalid(r.name(), "metadata.uid: Invalid value: %q: field is immutable", metadata["uid"])
	}
	delete(metadata, "resourceVersion")
	return nil
}

// apply makes the object if there is none. The body is YAML, of which the stand-in reads only JSON.
func (api kubernetesAPI) apply(c *call, k *kind) *reply {
	r := c.get(c.cluster, c.kind.name, c.id)
	if refusal := c.checkApply(k, r); refusal != nil {
		return refusal
	}
	owners, status := &ownership{}, http.StatusCreated
	if r != nil {
		owners, status = api.ownershipOf(c, k, r), http.StatusOK
	}
	merged, entries, err := api.managerOf(c, k).apply(owners.seen, c.body, owners.entries, c.query.Get("fieldManager"), c.query.Get("force") == "true")
	switch {
	case apierrors.IsConflict(err):
		return failure(http.StatusConflict, "Conflict", "%v", err)
	case err != nil:
		return failure(http.StatusInternalServerError, "", "%v", err)
	}
	if !c.schemaOf(k).Attributes.CRD {
		dropNulls(merged)
	} else if complaint := forbiddenNull("", merged, c.openAPIOf(c.cluster, k)); complaint != "" {
		return c.invalid(text(merged, "metadata", "name"), "%s", complaint)
	}
	if refusal := c.callWebhooks(k, merged); refusal != nil {
		return refusal
	}
	if c.query.Get("dryRun") == "All" {
		return c.dryRun(r, merged, entries, status)
	}
	r, refusal := c.writeNative(r, merged)
	if refusal != nil {
		return refusal
	}
	// What the server has filled in is nobody's.
	api.owners[r] = &ownership{entries, native(r)}
	return respond(status, api.show(c, k, r))
}

// dryRun checks a write as writeNative does, and stores nothing. r is nil for a new object.
func (c *call) dryRun(r *record, merged object, entries []any, status int) *reply {
	var old object
	next := clone(merged)
	if c.kind.name == "v1:secret" {
		next["_type"] = next["type"]
		delete(next, "type")
	}
	var refusal *reply
	switch {
	case r != nil:
		old = clone(r.obj)
	case !c.mayCreate(next):
		refusal = c.forbidden("create", c.id)
	case c.kind.namespaced:
		refusal = c.checkNamespace(c.namespace, text(next, "metadata", "name"))
	}
	if refusal == nil && c.kind.isV1() {
		refusal = c.runValidate(old, next)
	}
	if refusal == nil && c.kind.isV1() {
		refusal = c.runAdmit(old, next)
	}
	if refusal != nil {
		return refusal
	}
	child(merged, "metadata")["managedFields"] = entries
	return respond(status, merged)
}

// dropNulls stands for the Go struct that a built-in kind is decoded into, which cannot hold a null.
func dropNulls(value any) {
	switch typed := value.(type) {
	case []any:
		for _, item := range typed {
			dropNulls(item)
		}
	case object:
		for key, member := range typed {
			if dropNulls(member); member == nil {
				delete(typed, key)
			}
		}
	}
}

// callWebhooks fails an apply that a user's validating webhook selects by resource and labels. No service answers for one here.
func (c *call) callWebhooks(k *kind, o object) *reply {
	for _, configuration := range c.all(c.cluster, webhookKind) {
		for _, hook := range children(configuration.obj, "webhooks") {
			selected := slices.ContainsFunc(children(hook, "rules"), func(rule object) bool { return slices.Contains(texts(rule, "resources"), k.resource) })
			for key, value := range child(hook, "objectSelector", "matchLabels") {
				selected = selected && at(o, "metadata", "labels", key) == value
			}
			if service := child(hook, "clientConfig", "service"); selected {
				host := strings.Join([]string{text(service, "name"), text(service, "namespace"), "svc"}, ".")
				return failure(http.StatusInternalServerError, "InternalError",
					`Internal error occurred: failed calling webhook %q: failed to call webhook: Post "https://%s:443/?timeout=10s": service %q not found`, hook["name"], host, service["name"])
			}
		}
	}
	return nil
}

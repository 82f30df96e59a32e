package standin

import (
	"net/http"
	"strconv"
	"strings"
)

func registerMirrors(w *world) {
	for _, name := range []string{
		"user", "globalRole", "globalRoleBinding", "roleTemplate", "clusterRoleTemplateBinding", "projectRoleTemplateBinding",
		"podSecurityAdmissionConfigurationTemplate", "oidcClient", "nodeDriver", "kontainerDriver",
	} {
		w.mirror("v1:management.cattle.io."+strings.ToLower(name), name, nil)
	}
	w.route(managementObjectPath, patchManagementObject)
}

// mirror makes a v1 type a view of a v3 type. convert, which may be nil, copies from the object as v3 shows
// it to the Kubernetes one, which already has its metadata.
func (w *world) mirror(v1Name, v3Name string, convert func(r *record, v3, v1 object)) {
	k := w.kind(v1Name)
	k.mirrored, k.convert = w.kind(v3Name), convert
}

func (c *call) serveMirror() *reply {
	if c.method != http.MethodGet && c.method != http.MethodPatch {
		return failure(http.StatusNotImplemented, "NotImplemented", "the stand-in writes %s only through v3", c.kind.plural)
	}
	v3 := *c
	v3.kind, v3.id = c.kind.mirrored, strings.Replace(c.id, "/", ":", 1)
	if v3.kind.root == rootManagement {
		v3.cluster = ""
	}
	if c.method == http.MethodPatch {
		if refusal := c.checkV1Patch(); refusal != nil {
			return refusal
		}
		if refusal := c.patchMirror(&v3); refusal != nil {
			return refusal
		}
	}
	reflect := func(r *record) listed {
		shown, a := v3.show(r), c.schemaOf(c.kind).Attributes
		metadata := object{"name": r.name(), "uid": shown["uuid"], "creationTimestamp": shown["created"], "resourceVersion": strconv.Itoa(c.revision)}
		namespace, _ := r.kind.split(r.id)
		for name, value := range (object{"namespace": namespace, "labels": shown["labels"], "annotations": shown["annotations"], "deletionTimestamp": shown["removed"]}) {
			if value != nil && value != "" {
				metadata[name] = value
			}
		}
		if held := r.finalizers(); r.removing {
			if own := r.kind.finalizer(); own != "" && !r.finalized {
				held = append(held, "controller.cattle.io/"+own)
			}
			metadata["finalizers"] = normal(held)
		}
		o := object{"apiVersion": a.apiVersion(), "kind": a.Kind, "metadata": metadata}
		if c.kind.convert != nil {
			c.kind.convert(r, shown, o)
		}
		return listed{v1ID(o), o, func() object { return c.dressV1(c.kind, r, v1ID(o), o) }}
	}
	if c.id != "" {
		r, refusal := v3.lookUp("get")
		if refusal != nil {
			return refusal
		}
		return respond(http.StatusOK, reflect(r).show())
	}
	var all []listed
	for _, r := range c.all(v3.cluster, v3.kind.name) {
		if v3.permitted("get", r.id, r) {
			all = append(all, reflect(r))
		}
	}
	return c.listV1(all)
}

// patchMirror is Kubernetes' merge patch, for metadata and for the fields of the spec that v3 shows under their own
// names. Only the webhook checks it. pkg/api/steve/disallow, as recorded in the schemas, says which types take one.
func (c *call) patchMirror(v3 *call) *reply {
	r, refusal := v3.lookUp("update")
	switch {
	case refusal != nil:
		return refusal
	case c.header.Get("Content-Type") != "application/merge-patch+json":
		return unknownPatchFormat()
	}
	next := clone(r.obj)
	mergePatch(next, child(c.body, "spec"))
	mergePatch(next, child(c.body, "metadata"))
	dropEmpty(next, "labels", "annotations")
	if refusal := v3.runAdmit(r.obj, next); refusal != nil {
		return refusal
	}
	v3.replace(r, next)
	return nil
}

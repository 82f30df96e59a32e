package standin

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
)

// The schemas of built-in kinds hold only what server-side apply cannot deduce: which lists are merged by key, and which
// maps are replaced whole. They follow the markers +listMapKey, +mapType and +structType in k8s.io/api.

var openAPIPath = regexp.MustCompile(`/openapi/v3/apis/([^/]+/[^/]+)`)

func structOf(properties object) object { return object{"type": "object", "properties": properties} }

func keyedList(properties object, keys ...any) object {
	return object{"type": "array", "items": structOf(properties), "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys}
}

func atomicMap() object { return object{"type": "object", "x-kubernetes-map-type": "atomic"} }

func portList(key string) object {
	return keyedList(object{"protocol": object{"type": "string", "default": "TCP"}}, key, "protocol")
}

func metadataSchema() object {
	return structOf(object{
		"finalizers":      object{"type": "array", "items": object{"type": "string"}, "x-kubernetes-list-type": "set"},
		"ownerReferences": keyedList(nil, "uid"),
	})
}

func podSpecSchema() object {
	env := keyedList(object{"value": object{"type": "string"}}, "name")
	containers := keyedList(object{"env": env, "ports": portList("containerPort"), "volumeMounts": keyedList(nil, "mountPath")}, "name")
	return structOf(object{"containers": containers, "initContainers": containers, "volumes": keyedList(nil, "name"), "nodeSelector": atomicMap()})
}

func builtInSpecSchema(kind string) object {
	switch kind {
	case "Pod":
		return podSpecSchema()
	case "Deployment", "StatefulSet", "Job":
		return structOf(object{"selector": atomicMap(), "template": structOf(object{"metadata": metadataSchema(), "spec": podSpecSchema()})})
	case "Service":
		return structOf(object{"selector": atomicMap(), "ports": portList("port")})
	case "NetworkPolicy":
		return structOf(object{"podSelector": atomicMap()})
	}
	return nil
}

// openAPIOf returns the schema of a kind in a cluster. That of a custom resource comes from its definition.
func (w *world) openAPIOf(cluster string, k *kind) object {
	a, model := w.schemaOf(k).Attributes, object{"type": "object", "x-kubernetes-preserve-unknown-fields": true}
	if definition := w.get(cluster, definitionKind, k.qualified()); definition != nil {
		for _, version := range children(definition.obj, "spec", "versions") {
			if defined := child(version, "schema", "openAPIV3Schema"); version["name"] == a.Version && defined != nil {
				model = clone(defined)
			}
		}
	} else if spec := builtInSpecSchema(a.Kind); spec != nil {
		ensure(model, "properties")["spec"] = spec
	}
	if a.Kind == "ServiceAccount" {
		secrets := keyedList(nil, "name")
		child(secrets, "items")["x-kubernetes-map-type"] = "atomic"
		ensure(model, "properties")["secrets"] = secrets
	}
	ensure(model, "properties")["metadata"] = metadataSchema()
	model["x-kubernetes-group-version-kind"] = []any{object{"group": a.Group, "version": a.Version, "kind": a.Kind}}
	return model
}

// serveOpenAPI answers with the schemas of one API version.
func serveOpenAPI(c *call, match []string) *reply {
	schemas := object{}
	for _, k := range c.kubernetesKinds()[match[1]] {
		schemas[k.id] = c.openAPIOf(c.cluster, k)
	}
	if len(schemas) == 0 {
		return pageNotFound()
	}
	return respond(http.StatusOK, object{"openapi": "3.0.0", "components": object{"schemas": schemas}})
}

// forbiddenNull returns Kubernetes' complaint about a null where a custom resource's schema has a type, or "".
// Kubernetes prunes such a null from any other write, but not from the result of a server-side apply.
func forbiddenNull(path string, value any, model object) string {
	switch typed := value.(type) {
	case nil:
		if model["type"] != nil && !flag(model, "nullable") {
			return fmt.Sprintf(`%s: Invalid value: "null": %[1]s in body must be of type %s: "null"`, path[1:], model["type"])
		}
	case []any:
		for i, item := range typed {
			if complaint := forbiddenNull(fmt.Sprintf("%s[%d]", path, i), item, child(model, "items")); complaint != "" {
				return complaint
			}
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			member := child(model, "properties", key)
			if member == nil {
				member = child(model, "additionalProperties")
			}
			if complaint := forbiddenNull(path+"."+key, typed[key], member); complaint != "" {
				return complaint
			}
		}
	}
	return ""
}

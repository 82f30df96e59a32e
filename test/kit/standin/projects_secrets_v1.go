package standin

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
)

// serveProjectSecretInV1 reads, replaces or deletes a secret that v3 made. A project-wide one is in the cluster "local".
func serveProjectSecretInV1(c *call) *reply {
	v3 := c.as("namespacedSecret")
	if namespace, _ := c.kind.split(c.id); c.cluster == "local" && c.projectBacking(namespace) != nil {
		project := c.projectBacking(namespace)
		v3 = c.as("secret")
		v3.cluster, v3.project = text(project.obj, "clusterId"), project.id
	}
	if c.get(v3.cluster, v3.kind.name, v3.id) == nil || c.method == http.MethodPost || c.method == http.MethodPatch {
		return nil
	}
	r, refusal := v3.lookUp(verbOf(c.method))
	switch {
	case refusal != nil:
		return refusal
	case c.method == http.MethodDelete:
		return v3.delete(r)
	case c.method == http.MethodPut && at(c.body, "metadata", "resourceVersion") != at(kubernetesSecret(r), "metadata", "resourceVersion"):
		return failure(http.StatusConflict, "Conflict", "Operation cannot be fulfilled on secrets %q: %s", r.name(), modified)
	case c.method == http.MethodPut:
		storeKubernetesSecret(r, clone(c.body))
		c.save(r)
	}
	return respond(http.StatusOK, c.dressV1(c.kind, r, c.id, kubernetesSecret(r)))
}

func encodeBase64(plain string) string { return base64.StdEncoding.EncodeToString([]byte(plain)) }

func registryAuth(entry object) string {
	return encodeBase64(text(entry, "username") + ":" + text(entry, "password"))
}

// kubernetesSecret gives a v3 secret the form of pkg/schemas/project.cattle.io/v3/schema_secrets.go.
func kubernetesSecret(r *record) object {
	o := clone(r.obj)
	namespace, name := r.kind.split(r.id)
	metadata := object{
		"namespace": namespace, "name": name, "uid": o["uuid"], "resourceVersion": fmt.Sprintf("%x", sha256.Sum256(mustEncode(o))),
		"labels": ensure(o, "labels"), "annotations": ensure(o, "annotations"),
	}
	if description := text(o, "description"); description != "" {
		child(metadata, "annotations")[descriptionAnnotation] = description
	}
	secret := object{"apiVersion": "v1", "kind": "Secret", "_type": "Opaque", "data": child(o, "data"), "metadata": metadata}
	if registries := child(o, "registries"); registries != nil {
		for address := range registries {
			if entry := child(registries, address); text(entry, "username") != "" && text(entry, "password") != "" {
				entry["auth"] = registryAuth(entry)
			}
		}
		secret["_type"], secret["data"] = "kubernetes.io/dockerconfigjson", object{".dockerconfigjson": encodeBase64(string(mustEncode(object{"auths": registries})))}
	} else if o["certs"] != nil {
		secret["_type"], secret["data"] = "kubernetes.io/tls", object{"tls.crt": encodeBase64(text(o, "certs")), "tls.key": encodeBase64(text(o, "key"))}
	}
	return secret
}

// storeKubernetesSecret is the reverse of kubernetesSecret.
func storeKubernetesSecret(r *record, secret object) {
	annotations := ensure(secret, "metadata", "annotations")
	if r.obj["description"] = annotations[descriptionAnnotation]; r.obj["description"] == nil {
		delete(r.obj, "description")
	}
	delete(annotations, descriptionAnnotation)
	r.obj["annotations"], r.obj["labels"] = annotations, ensure(secret, "metadata", "labels")
	decoded := func(key string) []byte {
		plain, _ := base64.StdEncoding.DecodeString(text(secret, "data", key))
		return plain
	}
	switch {
	case r.obj["registries"] != nil:
		var config object
		_ = json.Unmarshal(decoded(".dockerconfigjson"), &config)
		registries := ensure(config, "auths")
		for address := range registries {
			// The store leaves out an auth that follows from the account, and keeps any other for a test to see.
			if entry := child(registries, address); entry["auth"] == registryAuth(entry) {
				delete(entry, "auth")
			}
		}
		r.obj["registries"] = registries
	case r.obj["certs"] != nil:
		r.obj["certs"], r.obj["key"] = string(decoded("tls.crt")), string(decoded("tls.key"))
	default:
		r.obj["data"] = secret["data"]
		dropEmpty(r.obj, "data")
	}
}

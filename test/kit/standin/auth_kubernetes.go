package standin

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"strings"
)

var kubernetesAuthConfigPath = regexp.MustCompile(`/apis/management\.cattle\.io/v3/authconfigs/([^/]+)`)

// serveKubernetesAuthConfig is the object behind a v3 auth config. Unlike v3, it has a version check, and takes
// changes to cattle.io/ keys.
func serveKubernetesAuthConfig(c *call, match []string) *reply {
	if c.cluster != "local" || c.method != http.MethodGet && c.method != http.MethodPut {
		return nil
	}
	c.kind, c.cluster, c.id = c.world.kind("authConfig"), "", match[1]
	r, refusal := c.lookUp(verbOf(c.method))
	if refusal != nil {
		return refusal
	}
	current := kubernetesAuthConfig(r)
	if c.method == http.MethodGet {
		return respond(http.StatusOK, current)
	}
	if refusal := c.parseBody(); refusal != nil {
		return refusal
	}
	if text(c.body, "metadata", "resourceVersion") != text(current, "metadata", "resourceVersion") {
		return failure(http.StatusConflict, "Conflict", "Operation cannot be fulfilled on %s %q: %s", c.kind.qualified(), r.id, modified)
	}
	next := clone(c.body)
	maps.DeleteFunc(next, func(name string, _ any) bool { return name == "apiVersion" || name == "kind" || name == "metadata" })
	for _, name := range []string{"id", "name", "uuid", "created", "status", "_secrets"} {
		if r.obj[name] != nil {
			next[name] = r.obj[name]
		}
	}
	for _, name := range []string{"labels", "annotations"} {
		if keys := child(c.body, "metadata", name); len(keys) > 0 {
			next[name] = keys
		}
	}
	next["enabled"] = flag(next, "enabled")
	for _, name := range secretFields() {
		switch {
		case text(r.obj, name) == "":
		case next[name] == current[name]:
			next[name] = r.obj[name]
		default:
			// The Kubernetes secret outlives the field that named it.
			ensure(next, "_secrets")[name] = r.obj[name]
		}
	}
	c.kind = c.world.kind(text(r.obj, "type"))
	if refusal := c.runAdmit(r.obj, next); refusal != nil {
		return refusal
	}
	c.replace(r, next)
	return respond(http.StatusOK, kubernetesAuthConfig(r))
}

// secretFields are those that v3 moves into Kubernetes secrets: pkg/auth/api/secrets.
func secretFields() []string {
	return []string{"clientSecret", "privateKey", "serviceAccountPassword", "applicationSecret", "spKey"}
}

func kubernetesAuthConfig(r *record) object {
	out := clone(r.obj)
	stored, _ := json.Marshal(out) //nolint:errchkjson // It came from JSON.
	metadata := object{"name": r.id, "uid": out["uuid"], "creationTimestamp": out["created"], "resourceVersion": fmt.Sprintf("%x", sha256.Sum256(stored))}
	for _, name := range []string{"labels", "annotations"} {
		if out[name] != nil {
			metadata[name] = out[name]
		}
	}
	for _, name := range []string{"id", "name", "uuid", "created", "labels", "annotations", "_secrets"} {
		delete(out, name)
	}
	for _, name := range secretFields() {
		if text(out, name) != "" {
			out[name] = strings.ToLower("cattle-global-data:" + text(out, "type") + "-" + name)
		}
	}
	maps.Copy(out, object{"apiVersion": "management.cattle.io/v3", "kind": "AuthConfig", "metadata": metadata})
	return out
}

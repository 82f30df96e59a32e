package standin

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
)

var dataKey = regexp.MustCompile(`^[-._a-zA-Z0-9]+$`)

// registerWorkloads adds the rules of a cluster's secrets, config maps, storage classes, catalogs and apps.
func registerWorkloads(w *world) {
	w.add("v1:secret", rules{
		input: func(c *call, body object) *reply {
			if c.method == http.MethodPost {
				body["_type"] = body["type"]
			}
			return nil
		},
		validate: validateSecret,
		created:  fillServiceAccountToken,
	})
	w.add("v1:configmap", rules{validate: func(c *call, old, next object) *reply {
		keepFields(next, "data", "binaryData", "immutable")
		return c.validateData(old, next)
	}})
	w.add("v1:storage.k8s.io.storageclass", rules{validate: validateStorageClass})
	registerRepositories(w)
	registerHelm(w)
}

// keepFields drops the fields that a type does not have, as Kubernetes does.
func keepFields(o object, names ...string) {
	maps.DeleteFunc(o, func(name string, _ any) bool {
		return !slices.Contains(names, name) && !slices.Contains([]string{"apiVersion", "kind", "metadata"}, name)
	})
}

func validateSecret(c *call, old, next object) *reply {
	name := text(next, "metadata", "name")
	for key := range child(next, "stringData") {
		ensure(next, "data")[key] = base64.StdEncoding.EncodeToString([]byte(text(next, "stringData", key)))
	}
	keepFields(next, "data", "immutable", "_type")
	for key := range child(next, "data") {
		if _, err := base64.StdEncoding.DecodeString(text(next, "data", key)); err != nil {
			return failure(http.StatusBadRequest, "BadRequest", "Secret in version \"v1\" cannot be handled as a Secret: %v", err)
		}
	}
	next["_type"] = cmp.Or(text(next, "_type"), "Opaque")
	if old != nil && next["_type"] != cmp.Or(text(old, "_type"), "Opaque") {
		return c.invalid(name, "type: Invalid value: %q: field is immutable", text(next, "_type"))
	}
	required := map[string][]string{
		"kubernetes.io/tls": {"tls.crt", "tls.key"}, "kubernetes.io/ssh-auth": {"ssh-privatekey"}, "kubernetes.io/dockerconfigjson": {".dockerconfigjson"},
	}
	for _, key := range required[text(next, "_type")] {
		if at(next, "data", key) == nil {
			return c.invalid(name, "data[%s]: Required value", key)
		}
	}
	return c.validateData(old, next)
}

// fillServiceAccountToken is Kubernetes' token controller.
func fillServiceAccountToken(c *call, r *record) {
	if r.obj["_type"] != "kubernetes.io/service-account-token" {
		return
	}
	c.later(r, func() {
		ensure(r.obj, "metadata", "annotations")["kubernetes.io/service-account.uid"] = newUUID()
		for key, value := range map[string]string{"ca.crt": c.caCerts, "namespace": text(r.obj, "metadata", "namespace"), "token": randomText(40)} {
			ensure(r.obj, "data")[key] = base64.StdEncoding.EncodeToString([]byte(value))
		}
	})
}

// validateData is what holds for a secret and a config map alike.
func (c *call) validateData(old, next object) *reply {
	name := text(next, "metadata", "name")
	dropEmpty(next, "data", "binaryData")
	for key := range child(next, "data") {
		if !dataKey.MatchString(key) {
			return c.invalid(name, "data[%s]: Invalid value: %q: a valid config key must consist of alphanumeric characters, '-', '_' or '.'", key, key)
		}
	}
	for _, field := range []string{"immutable", "data", "binaryData"} {
		if flag(old, "immutable") && !reflect.DeepEqual(old[field], next[field]) {
			return c.invalid(name, "%s: Forbidden: field is immutable when `immutable` is set", field)
		}
	}
	return nil
}

func validateStorageClass(c *call, old, next object) *reply {
	name := text(next, "metadata", "name")
	keepFields(next, "provisioner", "parameters", "reclaimPolicy", "volumeBindingMode", "allowVolumeExpansion", "mountOptions", "allowedTopologies")
	dropEmpty(next, "parameters", "mountOptions")
	if text(next, "provisioner") == "" {
		return c.invalid(name, "provisioner: Required value")
	}
	for field, allowed := range map[string][]string{"reclaimPolicy": {"Delete", "Retain"}, "volumeBindingMode": {"Immediate", "WaitForFirstConsumer"}} {
		if next[field] = cmp.Or(text(next, field), allowed[0]); !slices.Contains(allowed, text(next, field)) {
			return c.invalid(name, "%s: Unsupported value: %q: supported values: %q, %q", field, text(next, field), allowed[0], allowed[1])
		}
	}
	for _, field := range []string{"parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"} {
		if old != nil && !reflect.DeepEqual(old[field], next[field]) {
			return c.invalid(name, "%s: Forbidden: updates to %s are forbidden.", field, field)
		}
	}
	return nil
}

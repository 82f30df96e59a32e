package shared

import (
	"context"
	"encoding/base64"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// workloads is a v1 collection whose ids in the state start with their cluster's.
func (c *Clients) workloads(clusterID, plural string) Collection {
	col := c.Kubernetes(clusterID, plural)
	col.idPrefix = clusterID + "."
	return col
}

// ConfigMaps returns the store of a cluster's config maps.
func (c *Clients) ConfigMaps(clusterID string) Collection {
	return c.workloads(clusterID, "configmaps")
}

// StorageClasses returns the store of a cluster's storage classes.
func (c *Clients) StorageClasses(clusterID string) Collection {
	return c.workloads(clusterID, "storage.k8s.io.storageclasses")
}

// WorkloadID is the id in the state of an object in a cluster. The namespace may be empty.
func WorkloadID(clusterID, namespace, name string) string {
	return clusterID + "." + strings.TrimPrefix(namespace+"/"+name, "/")
}

// ParseNamespacedID reads "<cluster>.<namespace>/<name>".
func ParseNamespacedID(importID string) (id string, values Object, ok bool) {
	cluster, rest, _ := strings.Cut(importID, ".")
	namespace, name, _ := strings.Cut(rest, "/")
	ok = cluster != "" && namespace != "" && name != "" && !strings.Contains(cluster+name, "/")
	return importID, Object{"cluster_id": cluster}, ok
}

// ParseClusterWideID reads "<cluster>.<name>".
func ParseClusterWideID(importID string) (id string, values Object, ok bool) {
	cluster, name, _ := strings.Cut(importID, ".")
	return importID, Object{"cluster_id": cluster}, cluster != "" && name != "" && !strings.Contains(importID, "/")
}

// GetIfPresent returns no object and no error for one that is missing, or that this user may not see.
func GetIfPresent(ctx context.Context, store Store, id string) (Object, error) {
	object, err := store.Get(ctx, id)
	switch {
	case errors.Is(err, ErrHidden):
		Warn(ctx, "An object that Rancher refuses to show is taken as missing", "Every attribute of %q is null. Cause: %v.", id, err)
		return nil, nil
	case errors.Is(err, ErrGone):
		return nil, nil
	}
	return object, err
}

// Secrets is the store of a cluster's secrets. Its objects hold `data` as plain
// text. Values that are not text, which Terraform cannot hold, are only named
// in `binaryKeys`, and survive an update.
type Secrets struct{ Collection }

// Secrets returns the store of a cluster's secrets.
func (c *Clients) Secrets(clusterID string) Secrets {
	return Secrets{c.workloads(clusterID, "secrets")}
}

// Create implements Store.
func (s Secrets) Create(ctx context.Context, body Object) (Object, error) {
	body = body.Clone()
	// A create reads the secret's type from `type`, and everything else from `_type`.
	body["type"] = body.String("_type")
	encodeData(body, nil)
	return decoded(s.Collection.Create(ctx, body))
}

// Get implements Store.
func (s Secrets) Get(ctx context.Context, id string) (Object, error) {
	return decoded(s.Collection.Get(ctx, id))
}

// Update implements Store.
func (s Secrets) Update(ctx context.Context, id string, change func(Object) error) (Object, error) {
	return decoded(s.Collection.Update(ctx, id, func(secret Object) error {
		binary := decodeData(secret)
		before := secret.StringMap("data")
		err := change(secret)
		if data := withIssuedKeys(secret.String("_type"), before, secret.StringMap("data")); len(data) > 0 {
			secret.Set("data", data)
		}
		encodeData(secret, binary)
		return err
	}))
}

// withIssuedKeys adds to the wanted data what Kubernetes itself put in a service account's token.
func withIssuedKeys(secretType string, have, want map[string]string) map[string]string {
	for _, key := range []string{"ca.crt", "namespace", "token"} {
		if _, wanted := want[key]; secretType == "kubernetes.io/service-account-token" && !wanted && have[key] != "" {
			want[key] = have[key]
		}
	}
	return want
}

// OnlyIssuedKeysDiffer reports whether a secret's data is as planned, but for what Kubernetes itself put there.
func OnlyIssuedKeysDiffer(prior, planned Object) bool {
	for _, value := range planned.Object("data") {
		if _, known := value.(string); !known {
			return false
		}
	}
	have := prior.StringMap("data")
	return maps.Equal(have, withIssuedKeys(prior.String("type"), have, planned.StringMap("data")))
}

func decoded(secret Object, err error) (Object, error) {
	if secret != nil {
		secret.Set("binaryKeys", slices.Sorted(maps.Keys(decodeData(secret))))
	}
	return secret, err
}

// decodeData turns a secret's data into text, and takes out and returns what is not text.
func decodeData(secret Object) (binary map[string]string) {
	binary = map[string]string{}
	data := secret.Object("data")
	for key, encoded := range secret.StringMap("data") {
		if text, err := base64.StdEncoding.DecodeString(encoded); err == nil && utf8.Valid(text) {
			data[key] = string(text)
			continue
		}
		binary[key] = encoded
		delete(data, key)
	}
	return binary
}

func encodeData(secret Object, binary map[string]string) {
	data := map[string]string{}
	maps.Copy(data, binary)
	for key, text := range secret.StringMap("data") {
		data[key] = base64.StdEncoding.EncodeToString([]byte(text))
	}
	if len(data) > 0 {
		secret.Set("data", data)
	}
}

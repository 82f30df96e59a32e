package workloads

import (
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"unicode/utf8"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// SecretStore holds a cluster's secrets, with `data` as plain text. Terraform cannot hold a value that is not text,
// so such a value is only named in `binaryKeys`, and an update keeps it.
type SecretStore struct{ shared.Collection }

// Secrets returns the store of a cluster's secrets.
func Secrets(c *shared.Clients, clusterID string) SecretStore {
	col := workloads(c, clusterID, "secrets")
	col.ListedAs = shared.NativeResource(clusterID, "v1", "Secret")
	return SecretStore{col}
}

// Create implements Store.
func (s SecretStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	body = body.Clone()
	// In the v1 API, a create takes the secret's type from `type`. Every other request and reply has it in `_type`.
	body["type"] = body.String("_type")
	encodeData(body, nil)
	return decoded(s.Collection.Create(ctx, body))
}

// Get implements Store.
func (s SecretStore) Get(ctx context.Context, id string) (wire.Object, error) {
	return decoded(s.Collection.Get(ctx, id))
}

// Update implements Store.
func (s SecretStore) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	return decoded(s.Collection.Update(ctx, id, func(secret wire.Object) error {
		binary := decodeData(secret)
		before := secret.StringMap("data")
		err := change(secret)
		if data := WithIssuedKeys(secret.String("_type"), before, secret.StringMap("data")); len(data) > 0 {
			secret.Set("data", data)
		}
		encodeData(secret, binary)
		return err
	}))
}

// WithIssuedKeys adds to the wanted data what Kubernetes itself put in a service account's token.
func WithIssuedKeys(secretType string, have, want map[string]string) map[string]string {
	for _, key := range []string{"ca.crt", "namespace", "token"} {
		if _, wanted := want[key]; secretType == "kubernetes.io/service-account-token" && !wanted && have[key] != "" {
			want[key] = have[key]
		}
	}
	return want
}

func decoded(secret wire.Object, err error) (wire.Object, error) {
	if secret != nil {
		secret.Set("binaryKeys", slices.Sorted(maps.Keys(decodeData(secret))))
	}
	return secret, err
}

// decodeData turns a secret's data into text, and takes out and returns what is not text.
func decodeData(secret wire.Object) (binary map[string]string) {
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

func encodeData(secret wire.Object, binary map[string]string) {
	data := map[string]string{}
	maps.Copy(data, binary)
	for key, text := range secret.StringMap("data") {
		data[key] = base64.StdEncoding.EncodeToString([]byte(text))
	}
	if len(data) > 0 {
		secret.Set("data", data)
	}
}

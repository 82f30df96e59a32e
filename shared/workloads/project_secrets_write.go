package workloads

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// The v3 API has no version check and replaces a secret's maps whole, so one of two parallel updates can undo the
// other. An update therefore writes the Kubernetes secret, which has a version check. The caller's change still sees
// v3's shape.

const descriptionKey = "field.cattle.io/description"

// errNeedsV3 marks a change to a certificate or its key. Only v3 checks the pair, and records the certificate's
// details.
var errNeedsV3 = errors.New("the change needs the v3 API")

// Update implements Store.
func (s ProjectSecretStore) Update(
	ctx context.Context, id string, change func(wire.Object) error,
) (wire.Object, error) {
	cluster := s.ClusterID
	if s.namespace == "" {
		cluster = "local"
	}
	_, err := s.Clients.Kubernetes(cluster, "secrets").Put(ctx, shared.V1ID(id), func(secret wire.Object) error {
		if err := changeSecret(ctx, secret, change); err != nil {
			return err
		}
		// Rancher removes this label when it first copies a secret, so a secret that still has it was never copied.
		if s.namespace == "" && secret.StringMap("metadata.labels")["cattle.io/creator"] == "norman" {
			s.labelProjectWide(secret, "metadata.labels")
		}
		return nil
	})
	switch {
	case err == nil:
		return s.Get(ctx, id)
	// A token that is scoped to a downstream cluster can reach that cluster's project-wide secrets only through v3.
	case errors.Is(err, errNeedsV3), errors.Is(err, shared.ErrHidden),
		cluster != s.ClusterID && shared.IsRefusedOrMissing(err):
		return s.inCurrentProject(ctx, id, func(col shared.Collection) (wire.Object, error) {
			return col.Update(ctx, id, change)
		})
	}
	return nil, err
}

// changeSecret hands change a Kubernetes secret in the shape that v3 gives it, and writes the difference back.
func changeSecret(ctx context.Context, secret wire.Object, change func(wire.Object) error) error {
	before := wire.Object{
		"labels": secret.Object("metadata.labels"), "annotations": secret.Object("metadata.annotations"),
	}.Clone()
	before["description"] = before.StringMap("annotations")[descriptionKey]
	registries := registriesIn(secret)
	switch {
	case registries != nil:
		before["registries"] = registries.recovered(ctx)
	case secret.String("_type") == "kubernetes.io/tls":
		// Kubernetes stores nothing else.
		certs, _ := base64.StdEncoding.DecodeString(secret.StringMap("data")["tls.crt"])
		before["certs"] = string(certs)
	default:
		before.Set("data", secret.Object("data"))
	}
	after := before.Clone()
	if err := change(after); err != nil {
		return err
	}
	if after["key"] != nil || !wire.SameJSON(before["certs"], after["certs"]) {
		return errNeedsV3
	}
	for field, path := range map[string]string{
		"labels": "metadata.labels", "annotations": "metadata.annotations", "data": "data",
	} {
		secret.ChangeKeys(path, before.StringMap(field), after.StringMap(field))
	}
	secret.ChangeKeys("metadata.annotations", descriptionEntry(before), descriptionEntry(after))
	if wire.SameJSON(before["registries"], after["registries"]) {
		return nil
	}
	if registries == nil {
		return fmt.Errorf("the secret has the type %q, and holds no registry credentials. "+
			"Manage it with rancher2_secret_v2, or give the registry another name", secret.String("_type"))
	}
	return registries.store(secret, before.Object("registries"), after.Object("registries"))
}

func descriptionEntry(view wire.Object) map[string]string {
	if view.String("description") == "" {
		return nil
	}
	return map[string]string{descriptionKey: view.String("description")}
}

// dockerConfig is the JSON document in a registry secret.
type dockerConfig struct {
	// key is the document's place in the secret's data.
	key      string
	document wire.Object
	// entries is the part of the document that maps addresses to accounts.
	entries wire.Object
}

// registriesIn returns nil for a secret of another type.
func registriesIn(secret wire.Object) *dockerConfig {
	key := map[string]string{
		"kubernetes.io/dockerconfigjson": ".dockerconfigjson", "kubernetes.io/dockercfg": ".dockercfg",
	}[secret.String("_type")]
	if key == "" {
		return nil
	}
	var document wire.Object
	text, _ := base64.StdEncoding.DecodeString(secret.StringMap("data")[key]) // Kubernetes stores nothing else.
	_ = document.UnmarshalJSON(text)                                          // Kubernetes has checked that it is JSON.
	document = document.Clone()
	if key == ".dockercfg" {
		return &dockerConfig{key, document, document}
	}
	document.Set("auths", document.Object("auths"))
	return &dockerConfig{key, document, document.Object("auths")}
}

// recovered returns the entries with their passwords, which v3 never shows.
// Each password is marked as recovered, so that only a planned change replaces it.
func (d *dockerConfig) recovered(ctx context.Context) map[string]any {
	entries := d.entries.Clone()
	for _, value := range entries {
		entry := wire.AsObject(value)
		pair, _ := base64.StdEncoding.DecodeString(entry.String("auth")) // An entry may have none.
		_, password, _ := strings.Cut(string(pair), ":")
		password = cmp.Or(entry.String("password"), password)
		if password != "" {
			rest.LearnSecrets(ctx, password, entry.String("auth"))
			entry["password"] = wire.Recovered(password)
		}
	}
	return entries
}

// store writes the changed entries into the secret, as v3 would. The others stay as they are.
func (d *dockerConfig) store(secret, before, after wire.Object) error {
	maps.DeleteFunc(d.entries, func(address string, _ any) bool { return after[address] == nil })
	for address, value := range after {
		if wire.SameJSON(before[address], value) {
			continue
		}
		entry := wire.AsObject(value).Clone()
		if password, recovered := entry["password"].(wire.Recovered); recovered {
			entry["password"] = string(password)
		}
		delete(entry, "auth")
		if entry.String("username") != "" && entry.String("password") != "" {
			entry["auth"] = base64.StdEncoding.EncodeToString(
				[]byte(entry.String("username") + ":" + entry.String("password")))
		}
		d.entries[address] = entry
	}
	text, err := json.Marshal(d.document)
	if err == nil {
		secret.ChangeKeys("data", nil, map[string]string{d.key: base64.StdEncoding.EncodeToString(text)})
	}
	return err
}

package shared

import (
	"maps"
	"slices"
	"strings"
)

// ServerOwnedKey reports whether a label or an annotation looks like one that
// Rancher or Kubernetes adds by itself.
func ServerOwnedKey(key, value string) bool {
	if strings.HasSuffix(key, "rancher.io/imported-cluster-version-management") {
		// Any other value is somebody's choice, which the configuration overrules.
		return value == "system-default"
	}
	switch key {
	case "publicCredentialFields", "privateCredentialFields", "optionalCredentialFields", "passwordFields", "defaults":
		// An installed node driver describes its schema in these.
		return true
	}
	return strings.Contains(key, "cattle.io/") || strings.Contains(key, "rancher.io/") ||
		strings.HasSuffix(key, ".cattle.io") || key == "kubernetes.io/metadata.name" ||
		key == "migration-ad-guid-migration-status" || key == "migration-statusLastUpdated" ||
		key == "kubernetes.io/service-account.uid" || strings.HasPrefix(key, "kubernetes.io/legacy-token-")
}

// OnlyServerKeys reports whether none of these labels or annotations looks like a user's.
func OnlyServerKeys(keys map[string]string) bool {
	for key, value := range keys {
		if !ServerOwnedKey(key, value) {
			return false
		}
	}
	return true
}

// PlanKeys returns the labels or annotations that an object should end up
// with: the configured ones, and the server's own. A key in wasConfigured, which
// the last apply set, is the user's to remove whatever it looks like.
func PlanKeys(prior, configured map[string]string, wasConfigured []string) map[string]string {
	planned := map[string]string{}
	maps.Copy(planned, configured)
	for key, value := range prior {
		if configured[key] == "" && ServerOwnedKey(key, value) && !slices.Contains(wasConfigured, key) {
			planned[key] = value
		}
	}
	return planned
}

// ConfiguredKeys returns the keys that a later PlanKeys needs as wasConfigured.
func ConfiguredKeys(configured map[string]string) []string {
	var keys []string
	for key, value := range configured {
		if value != "" && ServerOwnedKey(key, value) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// ChangeKeys applies the difference between two maps to the one at a path.
// Keys that the server has gained since prior was read survive.
func (o Object) ChangeKeys(path string, prior, planned map[string]string) {
	if maps.Equal(prior, planned) {
		return
	}
	keys := o.StringMap(path)
	for key := range prior {
		if _, kept := planned[key]; !kept {
			delete(keys, key)
		}
	}
	for key, value := range planned {
		if old, had := prior[key]; !had || old != value {
			keys[key] = value
		}
	}
	o.Set(path, keys)
}

package wire

import "strings"

const (
	// ForceDeployAnnotation has Rancher apply a cluster's agent manifest again. Rancher then sets the annotation to
	// "false".
	ForceDeployAnnotation = "io.cattle.agent.force.deploy"
	// GitRepoLabel names the GitRepo that an object comes from.
	GitRepoLabel = "fleet.cattle.io/repo-name"
	// HelmOpLabel names the HelmOp that an object comes from.
	HelmOpLabel = "fleet.cattle.io/fleet-helm-name"
)

// ServerOwnedKey reports whether a label or an annotation looks like one that Rancher or Kubernetes adds by itself.
// No such list is complete, so use it only where nothing records who set a key: for an old state, and for generated
// configuration.
func ServerOwnedKey(key, value string) bool {
	if strings.HasSuffix(key, "rancher.io/imported-cluster-version-management") {
		// Any other value is somebody's choice, which the configuration overrules.
		return value == "system-default"
	}
	switch key {
	case "publicCredentialFields", "privateCredentialFields", "optionalCredentialFields", "passwordFields", "defaults":
		// An installed node driver describes its schema in these.
		return true
	case "ownerBindingsCreated", ForceDeployAnnotation:
		// Rancher sets the first on a machine config, and the second on a cluster.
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

// HasLabel reports whether a v3 object has a label, whatever its value.
func HasLabel(o Object, key string) bool {
	_, present := o.StringMap("labels")[key]
	return present
}

package shared

import (
	"net/url"
	"path"
	"strings"

	"terraform-provider-rancher2/shared/rest"
)

// kind is a type whose list shows what a single read would.
//
// A v3 list does: norman's proxy store asks Kubernetes for both, and Rancher's stores for these types treat both alike.
// A v1 list does not, since steve answers it from a cache that can lag, and it is never used. For two types
// Kubernetes' own list takes its place. The others are read singly.
type kind struct {
	// cluster, group and resource name it to Kubernetes, which is where the right to read it is decided.
	cluster, group, resource string
	// native is its Kind, if it is listed through Kubernetes.
	native string
}

func (col Collection) kind() (k kind, listable bool) {
	plural := path.Base(col.path)
	if col.steve {
		k = kind{col.cluster, "", plural, map[string]string{"secrets": "Secret", "configmaps": "ConfigMap"}[plural]}
		return k, k.native != ""
	}
	switch plural {
	case "users", "globalroles", "globalrolebindings", "roletemplates", "clusterroletemplatebindings", "projectroletemplatebindings",
		"projects", "clusters", "settings", "podsecurityadmissionconfigurationtemplates":
		return kind{cluster: "local", group: "management.cattle.io", resource: plural}, true
	case "namespaces":
		return kind{cluster: col.cluster, resource: plural}, true
	case "secrets", "certificates", "dockercredentials":
		return kind{cluster: "local", resource: "secrets"}, true
	case "namespacedsecrets", "namespacedcertificates", "namespaceddockercredentials":
		return kind{cluster: col.cluster, resource: "secrets"}, true
	}
	return kind{}, false
}

func (k kind) holdsSecrets() bool { return k.resource == "secrets" }

// splitID parts an id of either API into its Kubernetes namespace, which may be empty, and its name.
func splitID(id string) (namespace, name string) {
	if i := strings.IndexAny(id, ":/"); i >= 0 {
		return id[:i], id[i+1:]
	}
	return "", id
}

// listPaths are the lists that would hold an object of a namespace, the widest first.
func (k kind) listPaths(col Collection, namespace string) []string {
	if k.native == "" {
		return []string{col.path}
	}
	api := rest.Path("k8s", "clusters", k.cluster, "api", "v1")
	return []string{api + rest.Path(k.resource), api + rest.Path("namespaces", namespace, k.resource)}
}

func (k kind) paging() rest.Paging {
	if k.native != "" {
		return rest.ByContinuation
	}
	return rest.ByMarker
}

// selector leaves out Helm's records of its releases, which are many and large.
func (k kind) selector() url.Values {
	if k.native == "Secret" {
		return url.Values{"fieldSelector": {"type!=helm.sh/release.v1"}}
	}
	return nil
}

// asRead gives a listed object the shape of a single read, or is nil for one that a single read shows otherwise.
func (k kind) asRead(object Object) Object {
	if k.native == "" {
		return object
	}
	if labels := object.Object("metadata.labels"); labels["owner"] == "helm" || labels["OWNER"] == "TILLER" {
		// steve takes the release out of these.
		return nil
	}
	if own, has := object["type"]; has {
		object["_type"] = own
	}
	object["id"] = object.String("metadata.namespace") + "/" + object.String("metadata.name")
	object["type"], object["kind"], object["apiVersion"] = strings.ToLower(k.native), k.native, "v1"
	return object
}

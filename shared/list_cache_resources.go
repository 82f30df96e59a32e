package shared

import (
	"net/url"
	"path"
	"strings"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// A Resource names a type of object to Kubernetes, which decides who may read it. A collection that has one as its
// ListedAs promises that a list shows everything that the provider takes from a single read.
//
// A v3 list keeps that promise wherever Rancher's store treats lists and single reads alike. A v1 list does not,
// since Rancher answers it from a cache that can lag. Kubernetes' own list takes its place, so a listed v1 object
// lacks what v1 adds: links, metadata.state, metadata.relationships and metadata.fields.
type Resource struct {
	// Group is empty for Kubernetes' core types.
	Cluster, Group, Plural string
	// Version and Kind are set for a type that is listed through Kubernetes' own API, and not through v3.
	Version, Kind string
	// OwnOnly is set for a v3 list that shows all of the caller's own objects and no others, whatever its rights,
	// and that ignores both a filter and a page size.
	OwnOnly bool
}

// ManagementResource is a type of management.cattle.io that is listed through v3. The plural is in lower case.
func ManagementResource(plural string) Resource {
	return Resource{Cluster: "local", Group: "management.cattle.io", Plural: plural}
}

// NativeResource is a type that is listed through Kubernetes' own API. Its plural is the kind in lower case with an
// "s", unless the caller changes it.
func NativeResource(clusterID, apiVersion, kind string) Resource {
	group, version := path.Split(apiVersion)
	return Resource{
		Cluster: clusterID,
		Group:   strings.TrimSuffix(group, "/"),
		Plural:  strings.ToLower(kind) + "s",
		Version: version,
		Kind:    kind,
	}
}

func (r Resource) isNative() bool { return r.Kind != "" }

func (r Resource) holdsSecrets() bool { return r.Group == "" && r.Plural == "secrets" }

func (r Resource) apiVersion() string { return path.Join(r.Group, r.Version) }

// listPaths returns the lists that would hold an object of a namespace, the widest first.
func (r Resource) listPaths(col Collection, namespace string) []string {
	if !r.isNative() {
		return []string{col.Path}
	}
	paths := []string{r.nativePath("")}
	if namespace != "" {
		paths = append(paths, r.nativePath(namespace))
	}
	return paths
}

// nativePath is the path of Kubernetes' own list of a namespace, or of all namespaces if that is empty.
func (r Resource) nativePath(namespace string) string {
	root := kubernetesRoot(r.Cluster, r.apiVersion())
	if namespace == "" {
		return root + rest.Path(r.Plural)
	}
	return root + rest.Path("namespaces", namespace, r.Plural)
}

// addTypeFields gives an item of Kubernetes' own list the two fields that only a single read has.
func (r Resource) addTypeFields(item wire.Object) {
	item["apiVersion"], item["kind"] = r.apiVersion(), r.Kind
}

func (r Resource) paging() rest.Paging {
	if r.isNative() {
		return rest.ByContinuation
	}
	return rest.ByMarker
}

// selector leaves out Helm's records of its releases, which are many and large.
func (r Resource) selector() url.Values {
	if r.isNative() && r.holdsSecrets() {
		return url.Values{"fieldSelector": {"type!=helm.sh/release.v1"}}
	}
	return nil
}

// idOf returns the id under which a listed object is cached.
func (r Resource) idOf(object wire.Object) string {
	if r.isNative() {
		return path.Join(object.String("metadata.namespace"), object.String("metadata.name"))
	}
	return object.String("id")
}

// asV1 gives an object from Kubernetes' own list the shape that v1 shows. It returns nil where v1 shows other content.
func (r Resource) asV1(object wire.Object) wire.Object {
	labels := object.Object("metadata.labels")
	if r.Group == "" && (labels["owner"] == "helm" || labels["OWNER"] == "TILLER") {
		// Rancher takes the release out of Helm's records.
		return nil
	}
	for _, reserved := range []string{"id", "type", "links", "actions"} {
		if own, has := object[reserved]; has {
			object["_"+reserved] = own
			delete(object, reserved)
		}
	}
	object["id"] = r.idOf(object)
	object["type"] = strings.TrimPrefix(r.Group+"."+strings.ToLower(r.Kind), ".")
	return object
}

package manifests

import (
	"regexp"
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

// ID names a Kubernetes object of any kind. It has no API version, so it stays the same for the object's whole life.
type ID struct{ Cluster, Group, Kind, Namespace, Name string }

// IDOf returns the id that a manifest asks for, with the namespace as the manifest gives it.
func IDOf(clusterID string, manifest wire.Object) ID {
	group, _, grouped := strings.Cut(manifest.String("apiVersion"), "/")
	if !grouped {
		group = ""
	}
	return ID{
		Cluster: clusterID, Group: group, Kind: manifest.String("kind"),
		Namespace: manifest.String("metadata.namespace"), Name: manifest.String("metadata.name"),
	}
}

func (id ID) String() string {
	return strings.Join([]string{id.Cluster, id.GroupKind(), id.Namespace, id.Name}, "/")
}

// GroupKind is the kind with its API group, such as "Deployment.apps" or "Secret".
func (id ID) GroupKind() string { return strings.TrimSuffix(id.Kind+"."+id.Group, ".") }

// The kinds that several rules name, as GroupKind gives them.
const (
	NamespaceKind  = "Namespace"
	DefinitionKind = "CustomResourceDefinition.apiextensions.k8s.io"
	JobKind        = "Job.batch"
)

// Is reports whether the id has one of these kinds, in any letter case.
func (id ID) Is(groupKinds ...string) bool {
	for _, groupKind := range groupKinds {
		if strings.EqualFold(id.GroupKind(), groupKind) {
			return true
		}
	}
	return false
}

var idForm = regexp.MustCompile(`^([a-z0-9-]+)/([A-Za-z][A-Za-z0-9-]*)(?:\.([a-z0-9.-]+))?/(?:([a-z0-9-]*)/)?([^/]+)$`)

// ParseID is the reverse of String. The namespace may be left out together with its slash.
func ParseID(text string) (ID, bool) {
	part := idForm.FindStringSubmatch(text)
	if part == nil {
		return ID{}, false
	}
	return ID{Cluster: part[1], Kind: part[2], Group: part[3], Namespace: part[4], Name: part[5]}, true
}

// The Gateway API, volume snapshots and other add-ons have groups under k8s.io too, so the suffix alone says nothing.
var builtInGroup = regexp.MustCompile(`^(admissionregistration|apiextensions|apiregistration|authentication|` +
	`authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|internal\.apiserver|networking|` +
	`node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io$`)

// IsCustomResource reports whether a manifest's kind is of an API group that does not come with Kubernetes.
func IsCustomResource(manifest wire.Object) bool {
	group := IDOf("", manifest).Group
	return strings.Contains(group, ".") && !builtInGroup.MatchString(group)
}

func identityPaths() []string {
	return []string{"apiVersion", "kind", "metadata.name", "metadata.namespace"}
}

// IdentityOf returns the fields of a manifest that say which object it is about.
func IdentityOf(manifest wire.Object) wire.Object {
	identity := wire.Object{}
	for _, path := range identityPaths() {
		if value := manifest.Get(path); value != nil {
			identity.Set(path, value)
		}
	}
	return identity
}

package sets

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/wire"
)

// Content is the manifests of a file, by their keys. A key is "<kind>[.<group>]/[<namespace>/]<name>".
type Content map[string]wire.Object

// clusterWideKinds are Kubernetes' own kinds that have no namespace. A plan must give the same keys whether or not it
// can ask the cluster. The key of any other cluster-wide kind has a namespace, which the apply ignores.
var clusterWideKinds = strings.Fields(`Namespace Node PersistentVolume APIService CustomResourceDefinition
	ClusterRole ClusterRoleBinding CertificateSigningRequest ClusterTrustBundle PriorityClass RuntimeClass
	MutatingWebhookConfiguration ValidatingWebhookConfiguration MutatingAdmissionPolicy MutatingAdmissionPolicyBinding
	ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding FlowSchema PriorityLevelConfiguration
	IngressClass IPAddress ServiceCIDR DeviceClass ResourceSlice
	CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass`)

// NewContent prepares the objects of a file, and gives the namespace to those that name none.
// It changes none of them. Its error completes a sentence about the argument.
func NewContent(objects []wire.Object, namespace string) (Content, error) {
	definedClusterWide := map[string]bool{}
	for _, object := range objects {
		if manifests.IDOf("", object).Is(manifests.DefinitionKind) && object.String("spec.scope") == "Cluster" {
			definedClusterWide[object.String("spec.names.kind")+"."+object.String("spec.group")] = true
		}
	}
	content, byLowerKind := Content{}, map[string]wire.Object{}
	for _, object := range objects {
		manifest, id := normalized(object), manifests.IDOf("", object)
		isKind := func(kind string) bool { return strings.EqualFold(kind, id.Kind) }
		builtInClusterWide := !manifests.IsCustomResource(object) && slices.ContainsFunc(clusterWideKinds, isKind)
		if builtInClusterWide || definedClusterWide[id.GroupKind()] {
			manifest.Delete("metadata.namespace")
		} else {
			manifest.Set("metadata.namespace", cmp.Or(id.Namespace, namespace, "default"))
		}
		key := KeyOf(manifest)
		kind, name, _ := strings.Cut(key, "/")
		same := strings.ToLower(kind) + "/" + name
		switch earlier := byLowerKind[same]; {
		case earlier == nil:
			content[key], byLowerKind[same] = manifest, manifest
		case !wire.SameJSON(earlier, manifest):
			return nil, fmt.Errorf("has the object %s twice, with different fields. Remove one of them", key)
		}
	}
	return content, nil
}

// normalized returns a copy of a manifest without what is never applied.
func normalized(object wire.Object) wire.Object {
	manifest := manifests.WithEncodedData(manifests.WithoutServerFields(object))
	delete(manifest, "status")
	delete(manifest.Object("metadata.labels"), manifests.SetLabel)
	if manifests.IsSecret(manifest) {
		for _, key := range manifests.Copies() {
			delete(manifest.Object("metadata.annotations"), key)
		}
	}
	return manifest
}

// KeyOf returns the key of a manifest that has its namespace, or of a live object.
func KeyOf(object wire.Object) string {
	id := manifests.IDOf("", object)
	return path.Join(id.GroupKind(), id.Namespace, id.Name)
}

// IgnoreRule is an entry of ignore_fields: a path, in every object or in those of one kind or name.
type IgnoreRule struct {
	kind, name string
	path       fieldpath.Path
}

var ignoreTarget = regexp.MustCompile(`^\s*([A-Za-z][\w.-]*)(?:/([^\s\[\]]+))?\s*:\s*(\S.*)`)

// ParseIgnoreRule reads "[<kind>[/<name>]:]<path>". Its error completes a sentence about the argument.
func ParseIgnoreRule(text string) (rule IgnoreRule, err error) {
	if match := ignoreTarget.FindStringSubmatch(text); match != nil {
		rule.kind, rule.name, text = match[1], match[2], match[3]
	}
	rule.path, err = manifests.ParseIgnored(text)
	return rule, err
}

// ignoredIn returns the paths that are ignored in an object. A rule may name it as its key does.
func (s Set) ignoredIn(id manifests.ID) (paths []fieldpath.Path) {
	for _, rule := range s.Ignored {
		hasKind := rule.kind == "" || strings.EqualFold(rule.kind, id.Kind) || id.Is(rule.kind)
		hasName := rule.name == "" || rule.name == id.Name || rule.name == id.Namespace+"/"+id.Name
		if hasKind && hasName {
			paths = append(paths, rule.path)
		}
	}
	return paths
}

package shared

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// KubernetesAPI is a cluster's own API, through Rancher's proxy. Unlike v1 it has every type, and no cache.
type KubernetesAPI struct {
	// Collection gives each request the rules of its cluster. The collection's own path is not used.
	Collection Collection
}

// KubernetesAPI returns a cluster's own API. It makes no request.
func (c *Clients) KubernetesAPI(clusterID string) KubernetesAPI {
	col := c.Kubernetes(clusterID, "apis")
	col.ClusterOf = AlwaysCluster(clusterID)
	return KubernetesAPI{col}
}

// KubernetesType is a kind as one version of its group serves it.
type KubernetesType struct {
	APIVersion, Kind, Plural string
	Namespaced               bool
}

// ErrNoSuchKind marks a kind that the cluster's own lists of groups and types do not have.
var ErrNoSuchKind = errors.New("has no kind")

// kubernetesRoot is the path under which a cluster serves an API version.
func kubernetesRoot(clusterID, apiVersion string) string {
	prefix := "api"
	if strings.Contains(apiVersion, "/") {
		prefix = "apis"
	}
	return rest.Path("k8s", "clusters", clusterID, prefix) + rest.Path(strings.Split(apiVersion, "/")...)
}

// Listed returns an object from the lists that the calls of a plan share, exactly as Kubernetes shows it. It returns
// nil when no list has the object, and outside a plan. The caller then reads the object singly.
func (api KubernetesAPI) Listed(ctx context.Context, t KubernetesType, namespace, name string) wire.Object {
	col := api.Collection
	col.ListedAs = NativeResource(col.ClusterID, t.APIVersion, t.Kind)
	col.ListedAs.Plural = t.Plural
	return col.fromList(ctx, path.Join(namespace, name))
}

// Path returns the URL path of a type's objects in a namespace, or in all namespaces if that is empty.
func (api KubernetesAPI) Path(t KubernetesType, namespace string) string {
	if !t.Namespaced || namespace == "" {
		return kubernetesRoot(api.Collection.ClusterID, t.APIVersion) + rest.Path(t.Plural)
	}
	return kubernetesRoot(api.Collection.ClusterID, t.APIVersion) + rest.Path("namespaces", namespace, t.Plural)
}

func (api KubernetesAPI) discover(ctx context.Context, path, kind string) (wire.Object, error) {
	request := rest.Request{Method: http.MethodGet, Path: path}
	request.Expect = func(o wire.Object) bool { return o.String("kind") == kind }
	return Coalesce(ctx, api.Collection.Clients, path, func() (wire.Object, error) {
		got, err := api.Collection.Call(ctx, request, rest.Rules{})
		if err != nil {
			return nil, err
		}
		return got.Object, nil
	})
}

// Groups returns the API versions of each group, the preferred one first. Kubernetes' core is the group "".
func (api KubernetesAPI) Groups(ctx context.Context) (map[string][]string, error) {
	list, err := api.discover(ctx, rest.Path("k8s", "clusters", api.Collection.ClusterID, "apis"), "APIGroupList")
	groups := map[string][]string{"": {"v1"}}
	for _, group := range list.Objects("groups") {
		versions := []string{group.String("preferredVersion.groupVersion")}
		for _, version := range group.Objects("versions") {
			if !slices.Contains(versions, version.String("groupVersion")) {
				versions = append(versions, version.String("groupVersion"))
			}
		}
		groups[group.String("name")] = versions
	}
	return groups, err
}

// Types returns the kinds of an API version that have stored objects.
func (api KubernetesAPI) Types(ctx context.Context, apiVersion string) (types []KubernetesType, err error) {
	list, err := api.discover(ctx, kubernetesRoot(api.Collection.ClusterID, apiVersion), "APIResourceList")
	for _, resource := range list.Objects("resources") {
		if !strings.Contains(resource.String("name"), "/") && slices.Contains(resource.Strings("verbs"), "get") {
			types = append(types, KubernetesType{
				apiVersion, resource.String("kind"), resource.String("name"), resource.Bool("namespaced"),
			})
		}
	}
	return types, err
}

// Find looks a kind up, in any letter case. It tries the given API version, and then the group's other versions.
// Only the cluster's own lists can say that a kind does not exist, since a 404 may come from a proxy.
func (api KubernetesAPI) Find(ctx context.Context, group, apiVersion, kind string) (KubernetesType, error) {
	in := func(apiVersion string) (KubernetesType, error) {
		types, err := api.Types(ctx, apiVersion)
		i := slices.IndexFunc(types, func(t KubernetesType) bool { return strings.EqualFold(t.Kind, kind) })
		if i >= 0 {
			return types[i], nil
		}
		return KubernetesType{}, err
	}
	if apiVersion != "" {
		t, err := in(apiVersion)
		if t.Kind != "" || err != nil && rest.AsError(err).Status != http.StatusNotFound {
			return t, err
		}
	}
	groups, err := api.Groups(ctx)
	if err != nil {
		return KubernetesType{}, err
	}
	for _, version := range groups[group] {
		if t, err := in(version); t.Kind != "" || err != nil {
			return t, err
		}
	}
	return KubernetesType{}, fmt.Errorf("cluster %q %w %s",
		api.Collection.ClusterID, ErrNoSuchKind, strings.TrimSuffix(kind+"."+group, "."))
}

// List returns a type's objects in a namespace, or in all namespaces, over all pages.
// Parallel calls for the same list share their requests.
func (api KubernetesAPI) List(
	ctx context.Context, t KubernetesType, namespace string, query url.Values,
) ([]wire.Object, error) {
	c, request := api.Collection.Clients, rest.Request{Path: api.Path(t, namespace), Query: query}
	listed, err := Coalesce(ctx, c, request.Path+"?"+query.Encode(), func() ([]wire.Object, error) {
		return c.List(ctx, request, rest.ByContinuation, api.Collection.Rules(ctx, rest.Rules{}))
	})
	var objects []wire.Object
	for _, object := range listed {
		objects = append(objects, object.Clone())
	}
	return objects, err
}

// MadeByController reports whether a controller made a Kubernetes object, so that no user should manage it.
func MadeByController(o wire.Object) bool {
	labels := o.Object("metadata.labels")
	return len(o.Objects("metadata.ownerReferences")) > 0 || labels["objectset.rio.cattle.io/hash"] != nil ||
		o.String("metadata.name") == "kube-root-ca.crt" || labels[wire.GitRepoLabel] != nil || labels[wire.HelmOpLabel] != nil
}

// BeingDeleted reports whether the deletion of an object has begun, in either API style.
func BeingDeleted(o wire.Object) bool {
	return o.String("metadata.deletionTimestamp") != "" || o.String("removed") != ""
}

// DescribeFinalizers says what holds up the deletion of a Kubernetes object.
func DescribeFinalizers(live wire.Object) string {
	finalizers := slices.Concat(live.Strings("metadata.finalizers"), live.Strings("spec.finalizers"))
	text := "held by the finalizers " + strings.Join(finalizers, ", ")
	// A namespace's own finalizer is always "kubernetes". This condition names the finalizers of its contents.
	if inside := live.Condition("NamespaceFinalizersRemaining"); inside.String("status") == "True" {
		text += ". " + inside.String("message")
	}
	return text
}

// LacksNamespace recognises a create that was refused because the object's namespace does not exist.
func LacksNamespace(e *rest.Error) bool {
	return e.NotFound() && strings.HasPrefix(e.Message, "namespaces ")
}

// Watch follows an object that exists, until done accepts the object or about half a minute has passed. It returns the
// last state that it saw, which may be nil. After an error the caller should poll instead: see rest.Client.Watch.
func (api KubernetesAPI) Watch(
	ctx context.Context, t KubernetesType, namespace, name string, done func(wire.Object) bool,
) (last wire.Object, err error) {
	client, err := api.Collection.Clients.transport()
	if err != nil {
		return nil, err
	}
	request := rest.Request{Path: api.Path(t, namespace), Query: url.Values{"fieldSelector": {"metadata.name=" + name}}}
	err = client.Watch(ctx, request, func(object wire.Object) bool {
		last = object
		return done(object)
	})
	return last, err
}

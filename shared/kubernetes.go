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
)

// kubernetesAPI is a cluster's own API, through Rancher's proxy. Unlike v1 it has every type, and no cache.
type kubernetesAPI struct {
	// col gives each request the rules of its cluster. Its own path is not used.
	col Collection
}

func (c *Clients) kubernetesAPI(clusterID string) kubernetesAPI {
	col := c.Kubernetes(clusterID, "apis")
	col.ClusterOf = AlwaysCluster(clusterID)
	return kubernetesAPI{col}
}

// kubernetesType is a kind as one version of its group serves it.
type kubernetesType struct {
	APIVersion, Kind, Plural string
	Namespaced               bool
}

// errNoSuchKind marks a kind that the cluster's own lists of groups and types do not have.
var errNoSuchKind = errors.New("has no kind")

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
func (api kubernetesAPI) Listed(ctx context.Context, t kubernetesType, namespace, name string) Object {
	col := api.col
	col.ListedAs = Resource{Cluster: col.cluster, Version: t.APIVersion, Kind: t.Kind, Plural: t.Plural}
	if group, version, grouped := strings.Cut(t.APIVersion, "/"); grouped {
		col.ListedAs.Group, col.ListedAs.Version = group, version
	}
	return col.fromList(ctx, path.Join(namespace, name))
}

// path is that of a type's objects in a namespace, or in all.
func (api kubernetesAPI) path(t kubernetesType, namespace string) string {
	if !t.Namespaced || namespace == "" {
		return kubernetesRoot(api.col.cluster, t.APIVersion) + rest.Path(t.Plural)
	}
	return kubernetesRoot(api.col.cluster, t.APIVersion) + rest.Path("namespaces", namespace, t.Plural)
}

func (api kubernetesAPI) discover(ctx context.Context, path, kind string) (Object, error) {
	got, err := api.col.call(ctx, rest.Request{Method: http.MethodGet, Path: path, Expect: func(o Object) bool { return o.String("kind") == kind }}, rest.Rules{})
	if err != nil {
		return nil, err
	}
	return got.Object, nil
}

// groups returns the API versions of each group, the preferred one first. Kubernetes' core is the group "".
func (api kubernetesAPI) groups(ctx context.Context) (map[string][]string, error) {
	list, err := api.discover(ctx, rest.Path("k8s", "clusters", api.col.cluster, "apis"), "APIGroupList")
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

// types returns those of an API version that have objects.
func (api kubernetesAPI) types(ctx context.Context, apiVersion string) (types []kubernetesType, err error) {
	list, err := api.discover(ctx, kubernetesRoot(api.col.cluster, apiVersion), "APIResourceList")
	for _, resource := range list.Objects("resources") {
		if !strings.Contains(resource.String("name"), "/") && slices.Contains(resource.Strings("verbs"), "get") {
			types = append(types, kubernetesType{apiVersion, resource.String("kind"), resource.String("name"), resource.Bool("namespaced")})
		}
	}
	return types, err
}

// find returns a kind, in any letter case, in the version that is asked for or else in the best that has it.
// Only the cluster's own lists can say that there is none, since a 404 may be a proxy's.
func (api kubernetesAPI) find(ctx context.Context, group, apiVersion, kind string) (kubernetesType, error) {
	in := func(apiVersion string) (kubernetesType, error) {
		types, err := api.types(ctx, apiVersion)
		if i := slices.IndexFunc(types, func(t kubernetesType) bool { return strings.EqualFold(t.Kind, kind) }); i >= 0 {
			return types[i], nil
		}
		return kubernetesType{}, err
	}
	if apiVersion != "" {
		if t, err := in(apiVersion); t.Kind != "" || err != nil && AsError(err).Status != http.StatusNotFound {
			return t, err
		}
	}
	groups, err := api.groups(ctx)
	if err != nil {
		return kubernetesType{}, err
	}
	for _, version := range groups[group] {
		if t, err := in(version); t.Kind != "" || err != nil {
			return t, err
		}
	}
	return kubernetesType{}, fmt.Errorf("cluster %q %w %s", api.col.cluster, errNoSuchKind, strings.TrimSuffix(kind+"."+group, "."))
}

func (api kubernetesAPI) list(ctx context.Context, t kubernetesType, namespace string, query url.Values) ([]Object, error) {
	return api.col.clients.list(ctx, rest.Request{Path: api.path(t, namespace), Query: query}, rest.ByContinuation, api.col.rules(ctx, rest.Rules{}))
}

// madeByController reports whether a Kubernetes object belongs to another, or is one that every namespace gets.
func madeByController(o Object) bool {
	labels := o.Object("metadata.labels")
	return len(o.Objects("metadata.ownerReferences")) > 0 || labels["objectset.rio.cattle.io/hash"] != nil ||
		o.String("metadata.name") == "kube-root-ca.crt" || labels[gitRepoLabel] != nil || labels[helmOpLabel] != nil
}

func beingDeleted(o Object) bool {
	return o.String("metadata.deletionTimestamp") != "" || o.String("removed") != ""
}

func heldBy(live Object) string {
	text := "held by the finalizers " + strings.Join(slices.Concat(live.Strings("metadata.finalizers"), live.Strings("spec.finalizers")), ", ")
	// A namespace's own is always "kubernetes". This names those of what is in it.
	if inside := live.Condition("NamespaceFinalizersRemaining"); inside.String("status") == "True" {
		text += ". " + inside.String("message")
	}
	return text
}

func lacksNamespace(e *Error) bool {
	return e.NotFound() && strings.HasPrefix(e.Message, "namespaces ")
}

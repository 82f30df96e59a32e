package shared

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// A list also shows what the caller may list and not get, which a single read would refuse.
// So a listed object is used only where Kubernetes says that the caller may get it.

const (
	// noNamespace is a name that no namespace can have, so the rules for it are those that hold in all of a cluster.
	noNamespace = "-"
	// freeReviews is how many namespaces may be reviewed before the lists must prove useful.
	// Past it, each further review needs hitsPerReview reads that a list has answered.
	freeReviews, hitsPerReview = 8, 2
)

// rightsScope is one namespace of a cluster, or all of the cluster if the namespace is empty.
type rightsScope struct{ cluster, namespace string }

// grant is the right to get an object. Each part may be "*".
type grant struct{ group, resource, name string }

// rights are what the caller may get in one rightsScope.
type rights struct {
	reads  int
	review *sharedRequest
	// gets is nil until the review is done.
	gets map[grant]bool
}

func (r *rights) allow(resource Resource, name string) bool {
	for _, group := range []string{resource.Group, "*"} {
		for _, plural := range []string{resource.Plural, "*"} {
			if r.gets[grant{group, plural, "*"}] || r.gets[grant{group, plural, name}] {
				return true
			}
		}
	}
	return false
}

// mayGet reports whether Kubernetes has confirmed the caller's right to get an object. It needs the cache's lock.
func (cache *listCache) mayGet(ctx context.Context, c *Clients, resource Resource, namespace, name string) bool {
	for _, where := range slices.Compact([]string{"", namespace}) {
		r := getOrAdd(cache.rights, rightsScope{resource.Cluster, where}, zero)
		if r.review == nil {
			if where != "" && (r.reads < 2 || cache.reviews >= freeReviews+cache.hits/hitsPerReview) {
				return false
			}
			cache.reviews++
			r.review = cache.begin(ctx, func(ctx context.Context) func() {
				gets := c.reviewGets(ctx, resource.Cluster, cmp.Or(where, noNamespace))
				return func() { r.gets = gets }
			})
		}
		if r.gets == nil && !cache.await(ctx, r.review) {
			return false
		}
		if r.allow(resource, name) {
			return true
		}
	}
	return false
}

// reviewGets asks Kubernetes for the caller's own rules, which any user may do. It never returns nil.
func (c *Clients) reviewGets(ctx context.Context, cluster, namespace string) map[grant]bool {
	gets := map[grant]bool{}
	root, spec := rest.Path("k8s", "clusters", cluster), wire.Object{"namespace": namespace}
	got, err := c.Send(ctx, SelfReview(root, "authorization.k8s.io", "SelfSubjectRulesReview", spec))
	if err != nil {
		return gets
	}
	for _, rule := range got.Object.Objects("status.resourceRules") {
		if verbs := rule.Strings("verbs"); !slices.Contains(verbs, "get") && !slices.Contains(verbs, "*") {
			continue
		}
		names := []string{"*"}
		if given := rule.Strings("resourceNames"); given != nil {
			// In resourceNames, Kubernetes reads a star as a literal name.
			names = slices.DeleteFunc(given, func(name string) bool { return name == "*" })
		}
		for _, group := range rule.Strings("apiGroups") {
			for _, resource := range rule.Strings("resources") {
				for _, name := range names {
					gets[grant{group, resource, name}] = true
				}
			}
		}
	}
	return gets
}

// MayGet asks Kubernetes what the caller may get in a namespace or, with none, in the whole cluster. A list also shows
// what the caller may only list, so whoever uses a list in place of single reads checks each object with the result.
// Without an answer, the caller may get nothing.
func (api KubernetesAPI) MayGet(ctx context.Context, namespace string) func(group, plural, name string) bool {
	col := api.Collection
	reviewed := rights{gets: col.Clients.reviewGets(ctx, col.ClusterID, cmp.Or(namespace, noNamespace))}
	return func(group, plural, name string) bool {
		return reviewed.allow(Resource{Group: group, Plural: plural}, name)
	}
}

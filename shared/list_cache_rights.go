package shared

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// A list also shows what the caller may list and not get, which a single read would refuse.
// So a listed object is used only where Kubernetes says that the caller may get it.

const (
	// noNamespace can have no bindings, so the rules for it are those that hold in all of a cluster.
	noNamespace = "-"
	// Past reviewsOnTrust, each further namespace's review is paid for by the reads that lists have saved.
	reviewsOnTrust, hitsPerReview = 8, 2
)

// rights are what the caller may get in one namespace, or in all of a cluster.
type rights struct {
	reads  int
	review *errand
	// gets is nil until the review is done. It holds group, resource and name, each of which may be "*".
	gets map[[3]string]bool
}

// mayGet needs the shelf's lock. No answer counts as a no.
func (s *shelf) mayGet(ctx context.Context, c *Clients, k Resource, namespace, name string) bool {
	for _, where := range slices.Compact([]string{"", namespace}) {
		r := entry(s.rights, [2]string{k.Cluster, where}, zero)
		if r.review == nil {
			if where != "" && (r.reads < 2 || s.reviews >= reviewsOnTrust+s.hits/hitsPerReview) {
				return false
			}
			s.reviews++
			r.review = s.begin(ctx, func(ctx context.Context) func() {
				gets := c.reviewGets(ctx, k.Cluster, cmp.Or(where, noNamespace))
				return func() { r.gets = gets }
			})
		}
		if r.gets == nil && !s.await(ctx, r.review) {
			return false
		}
		for _, group := range []string{k.Group, "*"} {
			for _, resource := range []string{k.Plural, "*"} {
				if r.gets[[3]string{group, resource, "*"}] || r.gets[[3]string{group, resource, name}] {
					return true
				}
			}
		}
	}
	return false
}

// reviewGets asks Kubernetes for the caller's own rules, which anybody may. It never returns nil.
func (c *Clients) reviewGets(ctx context.Context, cluster, namespace string) map[[3]string]bool {
	const kind = "SelfSubjectRulesReview"
	gets := map[[3]string]bool{}
	got, err := c.Send(ctx, rest.Request{
		Method: http.MethodPost, Path: rest.Path("k8s", "clusters", cluster, "apis", "authorization.k8s.io", "v1", "selfsubjectrulesreviews"), Inquiry: true,
		Body:   wire.Object{"apiVersion": "authorization.k8s.io/v1", "kind": kind, "spec": wire.Object{"namespace": namespace}},
		Expect: func(o wire.Object) bool { return o.String("kind") == kind },
	})
	if err != nil {
		return gets
	}
	for _, rule := range got.Object.Objects("status.resourceRules") {
		if verbs := rule.Strings("verbs"); !slices.Contains(verbs, "get") && !slices.Contains(verbs, "*") {
			continue
		}
		names := []string{"*"}
		if given := rule.Strings("resourceNames"); given != nil {
			// Among names, Kubernetes takes a star for a name.
			names = slices.DeleteFunc(given, func(name string) bool { return name == "*" })
		}
		for _, group := range rule.Strings("apiGroups") {
			for _, resource := range rule.Strings("resources") {
				for _, name := range names {
					gets[[3]string{group, resource, name}] = true
				}
			}
		}
	}
	return gets
}

package shared

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// NativeCollection is a type in the Kubernetes API of the cluster that Rancher runs in. That API has what v3 lacks:
// a version check, changes to cattle.io/ keys, and other users' tokens.
type NativeCollection struct {
	Clients *Clients
	Path    string
}

// Native returns the collection of a cluster-wide type.
func (c *Clients) Native(group, version, plural string) NativeCollection {
	return NativeCollection{c, rest.Path("apis", group, version, plural)}
}

// Do sends a request about one object, with retries.
func (col NativeCollection) Do(ctx context.Context, method, name string, body wire.Object) (wire.Object, error) {
	return col.Clients.Fetch(ctx, col.Request(method, name, body))
}

// Request builds a request about one object, which checks that the reply is that object.
func (col NativeCollection) Request(method, name string, body wire.Object) rest.Request {
	expect := func(o wire.Object) bool {
		return o.String("metadata.name") == name || method == http.MethodDelete && o.String("status") == "Success"
	}
	return rest.Request{Method: method, Path: col.Path + rest.Path(name), Body: body, Expect: expect}
}

// Edit is a read-change-write of one object. It reports whether the change had to be written.
func (col NativeCollection) Edit(ctx context.Context, name string, change func(wire.Object) error) (bool, error) {
	wrote := false
	_, err := col.Clients.Edit(ctx, Edit{
		Read:   func() (wire.Object, error) { return col.Do(ctx, http.MethodGet, name, nil) },
		Change: change,
		Write: func(_, wanted wire.Object) (wire.Object, error) {
			wrote = true
			_, err := col.Clients.Send(ctx, col.Request(http.MethodPut, name, wanted))
			return wanted, err
		},
	})
	return wrote, err
}

// List returns the objects of all pages. The filter holds Kubernetes' query parameters, such as labelSelector.
func (col NativeCollection) List(ctx context.Context, filter url.Values) ([]wire.Object, error) {
	return col.Clients.List(ctx, rest.Request{Path: col.Path, Query: filter}, rest.ByContinuation, rest.Rules{})
}

// May asks whether the caller may use a verb on all objects of a Kubernetes resource. A refused question means no.
func (c *Clients) May(ctx context.Context, verb, group, resource string) (bool, error) {
	spec := wire.Object{"resourceAttributes": wire.Object{"verb": verb, "group": group, "resource": resource}}
	answer, err := c.Fetch(ctx, SelfReview("", "authorization.k8s.io", "SelfSubjectAccessReview", spec))
	if IsRefusedOrMissing(err) {
		return false, nil
	}
	return answer.Bool("status.allowed"), err
}

// OwnGroups returns all the groups that give the caller rights.
// /v3/principals lists only the groups from the authentication provider that issued the token.
func (c *Clients) OwnGroups(ctx context.Context) ([]string, error) {
	answer, err := c.Fetch(ctx, SelfReview("", "authentication.k8s.io", "SelfSubjectReview", nil))
	return answer.Strings("status.userInfo.groups"), err
}

// SelfReview builds a question to Kubernetes about the caller. The root is the path of a cluster's API.
func SelfReview(root, group, kind string, spec wire.Object) rest.Request {
	body := wire.Object{"apiVersion": group + "/v1", "kind": kind}
	if spec != nil {
		body["spec"] = spec
	}
	return rest.Request{
		Method:  http.MethodPost,
		Path:    root + rest.Path("apis", group, "v1", strings.ToLower(kind)+"s"),
		Body:    body,
		Inquiry: true,
		Expect:  func(o wire.Object) bool { return o.String("kind") == kind },
	}
}

// KnownToMay is May for an optimisation. It asks once in a run, and takes a failure for a no.
func (c *Clients) KnownToMay(ctx context.Context, verb, group, resource string) bool {
	allowed, _ := Once(ctx, c, strings.Join([]string{"may", verb, group, resource}, " "), func() (bool, error) {
		return c.May(ctx, verb, group, resource)
	})
	return allowed
}

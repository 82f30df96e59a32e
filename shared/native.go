package shared

import (
	"context"
	"net/http"
	"net/url"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// NativeCollection is a cluster-wide type of the Kubernetes API under Rancher itself. That API has what
// v3 lacks: a version check, changes to cattle.io/ keys, and other users' tokens.
type NativeCollection struct {
	Clients *Clients
	Path    string
}

func (c *Clients) Native(group, version, plural string) NativeCollection {
	return NativeCollection{c, rest.Path("apis", group, version, plural)}
}

// Do sends a request about one object, and may repeat it.
func (col NativeCollection) Do(ctx context.Context, method, name string, body wire.Object) (wire.Object, error) {
	return col.Clients.Fetch(ctx, col.Request(method, name, body))
}

func (col NativeCollection) Request(method, name string, body wire.Object) rest.Request {
	return rest.Request{Method: method, Path: col.Path + rest.Path(name), Body: body, Expect: func(o wire.Object) bool {
		return o.String("metadata.name") == name || method == http.MethodDelete && o.String("status") == "Success"
	}}
}

// Edit is read, change, write back, starting over when somebody else wrote in between. It reports whether it had to write.
func (col NativeCollection) Edit(ctx context.Context, name string, change func(wire.Object) error) (wrote bool, err error) {
	err = col.Clients.Retry(ctx, rest.Rules{}, func() error {
		current, err := col.Do(ctx, http.MethodGet, name, nil)
		if err != nil {
			return rest.Final{Err: err}
		}
		wanted := current.Clone()
		if err := change(wanted); err != nil {
			return rest.Final{Err: err}
		}
		if wire.SameJSON(current, wanted) {
			return nil
		}
		wrote = true
		_, err = col.Clients.Send(ctx, col.Request(http.MethodPut, name, wanted))
		return err
	})
	return wrote, err
}

func (col NativeCollection) List(ctx context.Context, filter url.Values) ([]wire.Object, error) {
	return col.Clients.List(ctx, rest.Request{Path: col.Path, Query: filter}, rest.ByContinuation, rest.Rules{})
}

// May asks whether the caller may use a verb on all of a Kubernetes resource. Being refused the question is a no.
func (c *Clients) May(ctx context.Context, verb, group, resource string) (bool, error) {
	const kind = "SelfSubjectAccessReview"
	answer, err := c.Fetch(ctx, rest.Request{
		Method: http.MethodPost, Path: c.Native("authorization.k8s.io", "v1", "selfsubjectaccessreviews").Path, Inquiry: true,
		Body:   wire.Object{"apiVersion": "authorization.k8s.io/v1", "kind": kind, "spec": wire.Object{"resourceAttributes": wire.Object{"verb": verb, "group": group, "resource": resource}}},
		Expect: func(o wire.Object) bool { return o.String("kind") == kind },
	})
	if IsRefusedOrMissing(err) {
		return false, nil
	}
	return answer.Bool("status.allowed"), err
}

// OwnGroups are those by which the caller has rights. /v3/principals has only those of the provider that issued the token.
func (c *Clients) OwnGroups(ctx context.Context) ([]string, error) {
	const kind = "SelfSubjectReview"
	answer, err := c.Fetch(ctx, rest.Request{
		Method: http.MethodPost, Path: c.Native("authentication.k8s.io", "v1", "selfsubjectreviews").Path, Inquiry: true,
		Body:   wire.Object{"apiVersion": "authentication.k8s.io/v1", "kind": kind},
		Expect: func(o wire.Object) bool { return o.String("kind") == kind },
	})
	return answer.Strings("status.userInfo.groups"), err
}

package shared

import (
	"context"
	"net/http"
	"net/url"

	"terraform-provider-rancher2/shared/rest"
)

// nativeCollection is a cluster-wide type of the Kubernetes API under Rancher itself. That API has what
// v3 lacks: a version check, changes to cattle.io/ keys, and other users' tokens.
type nativeCollection struct {
	clients *Clients
	path    string
}

func (c *Clients) native(group, version, plural string) nativeCollection {
	return nativeCollection{c, rest.Path("apis", group, version, plural)}
}

// do sends a request about one object, and may repeat it.
func (col nativeCollection) do(ctx context.Context, method, name string, body Object) (Object, error) {
	return col.clients.fetch(ctx, col.request(method, name, body))
}

func (col nativeCollection) request(method, name string, body Object) rest.Request {
	return rest.Request{Method: method, Path: col.path + rest.Path(name), Body: body, Expect: func(o Object) bool {
		return o.String("metadata.name") == name || method == http.MethodDelete && o.String("status") == "Success"
	}}
}

// edit is read, change, write back, starting over when somebody else wrote in between. It reports whether it had to write.
func (col nativeCollection) edit(ctx context.Context, name string, change func(Object) error) (wrote bool, err error) {
	err = col.clients.retry(ctx, rest.Rules{}, func() error {
		current, err := col.do(ctx, http.MethodGet, name, nil)
		if err != nil {
			return rest.Final{Err: err}
		}
		wanted := current.Clone()
		if err := change(wanted); err != nil {
			return rest.Final{Err: err}
		}
		if SameJSON(current, wanted) {
			return nil
		}
		wrote = true
		_, err = col.clients.send(ctx, col.request(http.MethodPut, name, wanted))
		return err
	})
	return wrote, err
}

func (col nativeCollection) list(ctx context.Context, filter url.Values) ([]Object, error) {
	return col.clients.list(ctx, rest.Request{Path: col.path, Query: filter}, rest.ByContinuation, rest.Rules{})
}

// may asks whether the caller may use a verb on all of a Kubernetes resource. Being refused the question is a no.
func (c *Clients) may(ctx context.Context, verb, group, resource string) (bool, error) {
	const kind = "SelfSubjectAccessReview"
	answer, err := c.fetch(ctx, rest.Request{
		Method: http.MethodPost, Path: c.native("authorization.k8s.io", "v1", "selfsubjectaccessreviews").path, Inquiry: true,
		Body:   Object{"apiVersion": "authorization.k8s.io/v1", "kind": kind, "spec": Object{"resourceAttributes": Object{"verb": verb, "group": group, "resource": resource}}},
		Expect: func(o Object) bool { return o.String("kind") == kind },
	})
	if outOfReach(err) {
		return false, nil
	}
	return answer.Bool("status.allowed"), err
}

// ownGroups are those by which the caller has rights. /v3/principals has only those of the provider that issued the token.
func (c *Clients) ownGroups(ctx context.Context) ([]string, error) {
	const kind = "SelfSubjectReview"
	answer, err := c.fetch(ctx, rest.Request{
		Method: http.MethodPost, Path: c.native("authentication.k8s.io", "v1", "selfsubjectreviews").path, Inquiry: true,
		Body:   Object{"apiVersion": "authentication.k8s.io/v1", "kind": kind},
		Expect: func(o Object) bool { return o.String("kind") == kind },
	})
	return answer.Strings("status.userInfo.groups"), err
}

package manifests

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// ID names any Kubernetes object for good, so it has no API version.
type ID struct{ Cluster, Group, Kind, Namespace, Name string }

// IDOf returns the id that a manifest asks for. Its namespace is as written.
func IDOf(clusterID string, manifest wire.Object) ID {
	group, _, grouped := strings.Cut(manifest.String("apiVersion"), "/")
	if !grouped {
		group = ""
	}
	return ID{clusterID, group, manifest.String("kind"), manifest.String("metadata.namespace"), manifest.String("metadata.name")}
}

func (id ID) String() string {
	return strings.Join([]string{id.Cluster, strings.TrimSuffix(id.Kind+"."+id.Group, "."), id.Namespace, id.Name}, "/")
}

var manifestID = regexp.MustCompile(`^([a-z0-9-]+)/([A-Za-z][A-Za-z0-9-]*)(?:\.([a-z0-9.-]+))?/(?:([a-z0-9-]*)/)?([^/]+)$`)

// ParseID is the reverse of String. The namespace may be left out together with its slash.
func ParseID(text string) (ID, bool) {
	part := manifestID.FindStringSubmatch(text)
	if part == nil {
		return ID{}, false
	}
	return ID{part[1], part[3], part[2], part[4], part[5]}, true
}

// Manifest is one object of any kind in any cluster, written by server-side apply.
type Manifest struct {
	// ID is settled by the first request: the kind gets its own letter case, and the namespace its default.
	ID ID
	// Plural is the kind's name in a path. A caller that remembers it, with a settled ID, saves the discovery.
	Plural string

	api        shared.KubernetesAPI
	apiVersion string
}

// Manifest returns the object in an API version or, with none, in the one that the cluster prefers.
func New(c *shared.Clients, id ID, apiVersion string) *Manifest {
	api := c.KubernetesAPI(id.Cluster)
	api.Collection.CheckGone = projects.GoneWithNamespace(c, id.Cluster, "")
	return &Manifest{ID: id, api: api, apiVersion: apiVersion}
}

func (m *Manifest) resolve(ctx context.Context) error {
	t, err := m.api.Find(ctx, m.ID.Group, m.apiVersion, m.ID.Kind)
	if err != nil {
		return err
	}
	m.apiVersion, m.Plural, m.ID.Kind, m.ID.Namespace = t.APIVersion, t.Plural, t.Kind, cmp.Or(m.ID.Namespace, "default")
	if !t.Namespaced {
		m.ID.Namespace = ""
	}
	return nil
}

func (m *Manifest) request(method string, query url.Values, body wire.Object) rest.Request {
	t := shared.KubernetesType{APIVersion: m.apiVersion, Kind: m.ID.Kind, Plural: m.Plural, Namespaced: m.ID.Namespace != ""}
	return rest.Request{Method: method, Path: m.api.Path(t, m.ID.Namespace) + rest.Path(m.ID.Name), Query: query, Body: body, Expect: func(o wire.Object) bool {
		return o.String("metadata.name") == m.ID.Name || method == http.MethodDelete && o.String("status") == "Success"
	}}
}

func (m *Manifest) call(ctx context.Context, r rest.Request, rules rest.Rules) (wire.Object, error) {
	got, err := m.api.Collection.Call(ctx, r, rules)
	if err != nil {
		return nil, err
	}
	return got.Object, nil
}

// lookAt returns nil for an object that Kubernetes says is not there.
func (m *Manifest) lookAt(ctx context.Context) (wire.Object, error) {
	live, err := m.call(ctx, m.request(http.MethodGet, nil, nil), rest.Rules{Lagging: (*rest.Error).LateRights})
	if rest.AsError(err).NotFound() {
		return nil, nil
	}
	return live, err
}

// Get is that of a Store. An object is gone with its kind, but not with one version of that.
func (m *Manifest) Get(ctx context.Context) (live wire.Object, err error) {
	if m.Plural != "" {
		live, err = m.call(ctx, m.request(http.MethodGet, nil, nil), rest.Rules{})
	}
	if m.Plural == "" || rest.AsError(err).Status == http.StatusNotFound {
		switch err := m.resolve(ctx); {
		case errors.Is(err, shared.ErrNoSuchKind):
			return nil, fmt.Errorf("%w: %w", shared.ErrGone, err)
		case err != nil:
			return nil, err
		}
		live, err = m.call(ctx, m.request(http.MethodGet, nil, nil), rest.Rules{})
	}
	return live, m.api.Collection.ClassifyFailure(ctx, path.Join(m.ID.Namespace, m.ID.Name), err)
}

// Delete is that of a Store. What the object owns goes after it, as with kubectl.
func (m *Manifest) Delete(ctx context.Context) error {
	live, err := m.Get(ctx)
	if err != nil {
		return err
	}
	_, err = m.call(ctx, m.request(http.MethodDelete, url.Values{"propagationPolicy": {"Background"}}, nil), rest.Rules{})
	if err != nil && !rest.AsError(err).NotFound() {
		return err
	}
	return m.api.Collection.Clients.Wait(ctx, fmt.Sprintf("the deletion of %q", m.ID), func(ctx context.Context) (bool, string, error) {
		// Its owner's rights may go with it. One that a controller has made again is another object.
		now, err := m.Get(ctx)
		if errors.Is(err, shared.ErrGone) || errors.Is(err, shared.ErrHidden) {
			return true, "", nil
		}
		return now.String("metadata.uid") != live.String("metadata.uid"), shared.DescribeFinalizers(now), err
	})
}

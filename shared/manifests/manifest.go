package manifests

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Manifest is one object of any kind in any cluster, written by server-side apply.
type Manifest struct {
	// ID is resolved by the first request: the kind gets its own letter case, and the namespace its default.
	ID ID
	// Plural is the kind's name in a path. A caller that remembers it, with a resolved ID, saves the discovery.
	Plural string
	// Ignored are the fields that a create sets and an update leaves as they are.
	Ignored []fieldpath.Path

	clients    *shared.Clients
	api        shared.KubernetesAPI
	apiVersion string
}

// New returns the object in an API version or, with none, in the version that the cluster prefers.
func New(c *shared.Clients, id ID, apiVersion string) *Manifest {
	api := c.KubernetesAPI(id.Cluster)
	api.Collection.CheckGone = projects.GoneWithNamespace(c, id.Cluster, "")
	return &Manifest{ID: id, clients: c, api: api, apiVersion: apiVersion}
}

// Type is the object's kind as its cluster serves it. It needs a Plural.
func (m *Manifest) Type() shared.KubernetesType {
	return shared.KubernetesType{
		APIVersion: m.apiVersion, Kind: m.ID.Kind, Plural: m.Plural, Namespaced: m.ID.Namespace != "",
	}
}

func (m *Manifest) request(method string, query url.Values, body wire.Object) rest.Request {
	isAnswer := func(o wire.Object) bool {
		return o.String("metadata.name") == m.ID.Name || method == http.MethodDelete && o.String("status") == "Success"
	}
	objectPath := m.api.Path(m.Type(), m.ID.Namespace) + rest.Path(m.ID.Name)
	return rest.Request{Method: method, Path: objectPath, Query: query, Body: body, Expect: isAnswer}
}

// call sends a request with retries.
func (m *Manifest) call(ctx context.Context, r rest.Request, rules rest.Rules) (wire.Object, error) {
	got, err := m.api.Collection.Call(ctx, r, rules)
	if err != nil {
		return nil, err
	}
	return got.Object, nil
}

// send makes one attempt at a request.
func (m *Manifest) send(ctx context.Context, r rest.Request) (wire.Object, error) {
	got, err := m.clients.Send(ctx, r)
	if err != nil {
		return nil, err
	}
	return got.Object, nil
}

func (m *Manifest) read(ctx context.Context) (wire.Object, error) {
	return m.call(ctx, m.request(http.MethodGet, nil, nil), rest.Rules{})
}

// readIfPresent returns nil for an object that Kubernetes says is not there.
func (m *Manifest) readIfPresent(ctx context.Context) (wire.Object, error) {
	live, err := m.call(ctx, m.request(http.MethodGet, nil, nil), rest.Rules{Lagging: (*rest.Error).LateRights})
	if rest.AsError(err).NotFound() {
		return nil, nil
	}
	return live, err
}

// mayBeUnserved recognises a 404 that names neither the object nor its namespace.
// The cluster may no longer serve the kind in this version, or a proxy may have answered.
func (m *Manifest) mayBeUnserved(err error) bool {
	e := rest.AsError(err)
	namesObject := e.NotFound() && strings.HasSuffix(e.Message, fmt.Sprintf("%q not found", m.ID.Name))
	return e.Status == http.StatusNotFound && !namesObject && !shared.LacksNamespace(e)
}

// Get returns the live object, or shared.ErrGone or shared.ErrHidden. In a plan the object may come from a list.
func (m *Manifest) Get(ctx context.Context) (wire.Object, error) {
	if live := m.takeQueried(ctx); live != nil {
		return live, nil
	}
	if err := m.resolveOnce(ctx); err != nil {
		return nil, err
	}
	if live := m.api.Listed(ctx, m.Type(), m.ID.Namespace, m.ID.Name); live != nil {
		return WithType(live, m.Type()), nil
	}
	return m.GetSingly(ctx)
}

// GetSingly is Get with a request for this object alone. An object is gone with its kind, but not with one version.
func (m *Manifest) GetSingly(ctx context.Context) (wire.Object, error) {
	if err := m.resolveOnce(ctx); err != nil {
		return nil, err
	}
	live, err := m.read(ctx)
	if m.mayBeUnserved(err) {
		m.forgetKind()
		if err := m.resolveOnce(ctx); err != nil {
			return nil, err
		}
		live, err = m.read(ctx)
	}
	return live, m.api.Collection.ClassifyFailure(ctx, path.Join(m.ID.Namespace, m.ID.Name), err)
}

// WithType adds apiVersion and kind, which Kubernetes leaves out of the items in a list of a built-in kind.
func WithType(item wire.Object, t shared.KubernetesType) wire.Object {
	item["apiVersion"], item["kind"] = t.APIVersion, t.Kind
	return item
}

// Delete returns once the object is gone, and succeeds if it already was.
// As with kubectl, what the object owns is deleted in the background.
func (m *Manifest) Delete(ctx context.Context) error {
	if err := m.deleteAndWait(ctx); !errors.Is(err, shared.ErrGone) {
		return err
	}
	return nil
}

func (m *Manifest) deleteAndWait(ctx context.Context) error {
	if err := m.resolveOnce(ctx); err != nil {
		return err
	}
	remove := func() (wire.Object, error) {
		query := url.Values{"propagationPolicy": {"Background"}}
		return m.call(ctx, m.request(http.MethodDelete, query, nil), rest.Rules{})
	}
	answer, err := remove()
	if shared.IsRefusedOrMissing(err) {
		// Only a read can tell whether the object is gone, hidden, or served in another version.
		if _, err := m.GetSingly(ctx); err != nil {
			return err
		}
		answer, err = remove()
	}
	if rest.AsError(err).NotFound() {
		return nil
	}
	if err != nil || !shared.BeingDeleted(answer) {
		return err
	}
	what := fmt.Sprintf("the deletion of %q", m.ID)
	return m.clients.Wait(ctx, what, func(ctx context.Context) (bool, string, error) {
		now, err := m.GetSingly(ctx)
		// The caller's rights may be deleted together with the object.
		if errors.Is(err, shared.ErrGone) || errors.Is(err, shared.ErrHidden) {
			return true, "", nil
		}
		// An object that a controller has created again has another uid.
		return now.String("metadata.uid") != answer.String("metadata.uid"), shared.DescribeFinalizers(now), err
	})
}

// SetLabel is the label that holds the name of the manifest set to which an object belongs.
const SetLabel = "terraform.cattle.io/manifest-set"

// SetOf returns the name of the set to which an object belongs, or "".
func SetOf(object wire.Object) string {
	return wire.AsString(object.Object("metadata.labels")[SetLabel])
}

// SetLabel changes one label and nothing else. A nil value removes the label.
func (m *Manifest) SetLabel(ctx context.Context, key string, value any) error {
	_, err := m.mergePatch(ctx, wire.Object{"metadata": wire.Object{"labels": wire.Object{key: value}}})
	return err
}

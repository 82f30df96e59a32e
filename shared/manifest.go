package shared

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/rest"
)

// ManifestID names any Kubernetes object for good, so it has no API version.
type ManifestID struct{ Cluster, Group, Kind, Namespace, Name string }

// ManifestIDOf returns the id that a manifest asks for. Its namespace is as written.
func ManifestIDOf(clusterID string, manifest Object) ManifestID {
	group, _, grouped := strings.Cut(manifest.String("apiVersion"), "/")
	if !grouped {
		group = ""
	}
	return ManifestID{clusterID, group, manifest.String("kind"), manifest.String("metadata.namespace"), manifest.String("metadata.name")}
}

func (id ManifestID) String() string {
	return strings.Join([]string{id.Cluster, strings.TrimSuffix(id.Kind+"."+id.Group, "."), id.Namespace, id.Name}, "/")
}

var manifestID = regexp.MustCompile(`^([a-z0-9-]+)/([A-Za-z][A-Za-z0-9-]*)(?:\.([a-z0-9.-]+))?/(?:([a-z0-9-]*)/)?([^/]+)$`)

// ParseManifestID is the reverse of String. The namespace may be left out together with its slash.
func ParseManifestID(text string) (ManifestID, bool) {
	part := manifestID.FindStringSubmatch(text)
	if part == nil {
		return ManifestID{}, false
	}
	return ManifestID{part[1], part[3], part[2], part[4], part[5]}, true
}

// Manifest is one object of any kind in any cluster, written by server-side apply.
type Manifest struct {
	// ID is settled by the first request: the kind gets its own letter case, and the namespace its default.
	ID ManifestID
	// Plural is the kind's name in a path. A caller that remembers it, with a settled ID, saves the discovery.
	Plural string

	api        kubernetesAPI
	apiVersion string
}

// Manifest returns the object in an API version or, with none, in the one that the cluster prefers.
func (c *Clients) Manifest(id ManifestID, apiVersion string) *Manifest {
	return &Manifest{ID: id, api: c.kubernetesAPI(id.Cluster), apiVersion: apiVersion}
}

func (m *Manifest) resolve(ctx context.Context) error {
	t, err := m.api.find(ctx, m.ID.Group, m.apiVersion, m.ID.Kind)
	if err != nil {
		return err
	}
	m.apiVersion, m.Plural, m.ID.Kind, m.ID.Namespace = t.APIVersion, t.Plural, t.Kind, cmp.Or(m.ID.Namespace, "default")
	if !t.Namespaced {
		m.ID.Namespace = ""
	}
	return nil
}

func (m *Manifest) request(method string, query url.Values, body Object) rest.Request {
	t := kubernetesType{m.apiVersion, m.ID.Kind, m.Plural, m.ID.Namespace != ""}
	return rest.Request{Method: method, Path: m.api.path(t, m.ID.Namespace) + rest.Path(m.ID.Name), Query: query, Body: body, Expect: func(o Object) bool {
		return o.String("metadata.name") == m.ID.Name || method == http.MethodDelete && o.String("status") == "Success"
	}}
}

func (m *Manifest) call(ctx context.Context, r rest.Request, rules rest.Rules) (Object, error) {
	got, err := m.api.col.call(ctx, r, rules)
	if err != nil {
		return nil, err
	}
	return got.Object, nil
}

// lookAt returns nil for an object that Kubernetes says is not there.
func (m *Manifest) lookAt(ctx context.Context) (Object, error) {
	live, err := m.call(ctx, m.request(http.MethodGet, nil, nil), rest.Rules{Lagging: (*Error).LateRights})
	if AsError(err).NotFound() {
		return nil, nil
	}
	return live, err
}

// Get is that of a Store. An object is gone with its kind, but not with one version of that.
func (m *Manifest) Get(ctx context.Context) (live Object, err error) {
	if m.Plural != "" {
		live, err = m.call(ctx, m.request(http.MethodGet, nil, nil), rest.Rules{})
	}
	if m.Plural == "" || AsError(err).Status == http.StatusNotFound {
		switch err := m.resolve(ctx); {
		case errors.Is(err, errNoSuchKind):
			return nil, fmt.Errorf("%w: %w", ErrGone, err)
		case err != nil:
			return nil, err
		}
		live, err = m.call(ctx, m.request(http.MethodGet, nil, nil), rest.Rules{})
	}
	return live, m.api.col.missing(ctx, WorkloadID(m.ID.Cluster, m.ID.Namespace, m.ID.Name), err)
}

// briefly is for what the same apply may be about to make, and is more often misspelt.
func (m *Manifest) briefly(ctx context.Context) context.Context {
	c := m.api.col.clients
	return WithPatience(ctx, min(c.patience(ctx), c.config().Timeout))
}

// awaitKind waits until the cluster serves the very version that is to be written.
func (m *Manifest) awaitKind(ctx context.Context) error {
	wanted := *m
	look := func(ctx context.Context) (bool, string, error) {
		*m = wanted
		switch err := m.resolve(ctx); {
		case errors.Is(err, errNoSuchKind):
			return false, err.Error() + ": check apiVersion and kind, or make its CustomResourceDefinition first", nil
		case err != nil:
			return false, "", err
		}
		return m.apiVersion == wanted.apiVersion, "the cluster serves it as " + m.apiVersion, nil
	}
	// The first look has the whole timeout, for a cluster that has yet to connect.
	if done, _, err := look(ctx); done || err != nil {
		return err
	}
	return m.api.col.clients.Wait(m.briefly(ctx), fmt.Sprintf("the kind %s of %s", m.ID.Kind, wanted.apiVersion), look)
}

// Create is Apply for an object that must not exist yet. It returns none unless it has made one.
func (m *Manifest) Create(ctx context.Context, manifest Object) (Object, error) {
	c := m.api.col.clients
	if err := m.awaitKind(ctx); err != nil {
		return nil, err
	}
	// Or two resources of one configuration could both find it missing.
	unlock, err := c.lock(ctx, "manifest "+m.ID.String())
	if err != nil {
		return nil, err
	}
	defer unlock()
	err = c.Wait(ctx, fmt.Sprintf("the deletion of the earlier %q", m.ID), func(ctx context.Context) (bool, string, error) {
		existing, err := m.lookAt(ctx)
		if existing != nil && !beingDeleted(existing) {
			return false, "", fmt.Errorf("it already exists: import it with the id %q, or choose another name", m.ID)
		}
		return existing == nil, heldBy(existing), err
	})
	if err != nil {
		return nil, err
	}
	ctx = m.briefly(ctx)
	rules := rest.Rules{Lagging: (*Error).LateRights, Pending: lacksNamespace}
	return c.callOnce(ctx, m.applying(manifest), m.api.col.rules(ctx, rules), func(ctx context.Context) (Object, error) {
		live, err := m.lookAt(ctx)
		if OwnFields(live) == nil && len(live.Objects("metadata.managedFields")) > 0 {
			return nil, fmt.Errorf("somebody else has made %q meanwhile", m.ID)
		}
		return live, err
	})
}

var immutable = regexp.MustCompile(`immutable|are forbidden|may not change|cannot change`)

// Apply makes the object as the manifest says, whoever has changed those fields. What an earlier
// Apply set, and this one does not, is removed unless somebody else sets it too.
func (m *Manifest) Apply(ctx context.Context, manifest Object) (Object, error) {
	if err := m.awaitKind(ctx); err != nil {
		return nil, err
	}
	live, err := m.call(ctx, m.applying(manifest), rest.Rules{})
	if immutable.MatchString(AsError(err).Message) {
		err = fmt.Errorf("%w. To make the object anew, apply with -replace", err)
	}
	return live, err
}

func (m *Manifest) applying(manifest Object) rest.Request {
	body := manifest.Clone()
	for _, path := range serverPaths(manifest) {
		body.Delete(path)
	}
	// An applied null would take the field from whoever has set it, and reset it. Only in a custom resource can it be a value.
	if dropNulls(body["metadata"]); !strings.Contains(m.ID.Group, ".") || strings.HasSuffix(m.ID.Group, ".k8s.io") {
		dropNulls(body)
	}
	body["kind"] = m.ID.Kind
	if body.Delete("metadata.namespace"); m.ID.Namespace != "" {
		body.Set("metadata.namespace", m.ID.Namespace)
	}
	if IsSecret(body) && body["stringData"] != nil {
		// Kubernetes would record the owner of stringData, which it does not store, and so never remove a key.
		data := body.Object("data").Clone()
		for key, value := range body.Object("stringData") {
			data[key] = base64.StdEncoding.EncodeToString([]byte(AsString(value)))
		}
		body.Set("data", data)
		delete(body, "stringData")
	}
	r := m.request(http.MethodPatch, url.Values{"fieldManager": {fieldManager}, "force": {"true"}, "fieldValidation": {"Strict"}}, body)
	r.ServerSideApply = true
	return r
}

func dropNulls(value any) {
	for _, item := range AsList(value) {
		dropNulls(item)
	}
	for key, member := range AsObject(value) {
		if dropNulls(member); member == nil {
			delete(AsObject(value), key)
		}
	}
}

// Delete is that of a Store. What the object owns goes after it, as with kubectl.
func (m *Manifest) Delete(ctx context.Context) error {
	live, err := m.Get(ctx)
	if err != nil {
		return err
	}
	_, err = m.call(ctx, m.request(http.MethodDelete, url.Values{"propagationPolicy": {"Background"}}, nil), rest.Rules{})
	if err != nil && !AsError(err).NotFound() {
		return err
	}
	return m.api.col.clients.Wait(ctx, fmt.Sprintf("the deletion of %q", m.ID), func(ctx context.Context) (bool, string, error) {
		// Its owner's rights may go with it. One that a controller has made again is another object.
		now, err := m.Get(ctx)
		if errors.Is(err, ErrGone) || errors.Is(err, ErrHidden) {
			return true, "", nil
		}
		return now.String("metadata.uid") != live.String("metadata.uid"), heldBy(now), err
	})
}

func heldBy(live Object) string {
	text := "held by the finalizers " + strings.Join(slices.Concat(live.Strings("metadata.finalizers"), live.Strings("spec.finalizers")), ", ")
	// A namespace's own is always "kubernetes". This names those of what is in it.
	if inside := live.Condition("NamespaceFinalizersRemaining"); inside.String("status") == "True" {
		text += ". " + inside.String("message")
	}
	return text
}

// Condition is one of status.conditions, as it should be.
type Condition struct{ Type, Status string }

// Await waits, from the copy in hand, until every condition holds for the object's present spec.
func (m *Manifest) Await(ctx context.Context, live Object, conditions []Condition) error {
	inHand := true
	return m.api.col.clients.Wait(ctx, fmt.Sprintf("%q", m.ID), func(ctx context.Context) (_ bool, _ string, err error) {
		if !inHand {
			if live, err = m.call(ctx, m.request(http.MethodGet, nil, nil), rest.Rules{}); err != nil {
				return false, "", err
			}
		}
		inHand = false
		stale := func(o Object) bool {
			return o["observedGeneration"] != nil && o.Int("observedGeneration") < live.Int("metadata.generation")
		}
		for _, want := range conditions {
			var have Object
			var types []string
			for _, condition := range live.Objects("status.conditions") {
				if types = append(types, condition.String("type")); strings.EqualFold(condition.String("type"), want.Type) {
					have = condition
				}
			}
			switch {
			case have == nil:
				return false, fmt.Sprintf("it has no condition %s among %v", want.Type, types), nil
			case stale(have) || stale(live.Object("status")):
				return false, "its controller has not seen the change yet", nil
			case !strings.EqualFold(have.String("status"), want.Status):
				return false, strings.TrimSuffix(fmt.Sprintf("%s is %s: %s", want.Type, have.String("status"), cmp.Or(have.String("message"), have.String("reason"))), ": "), nil
			}
		}
		return true, "", nil
	})
}

// ListManifests is the Inventory of one kind in one cluster.
func (c *Clients) ListManifests(ctx context.Context, query Query) (entries []Entry, err error) {
	api, id := c.kubernetesAPI(query.ClusterID), ManifestIDOf(query.ClusterID, Object{"apiVersion": query.APIVersion})
	t, err := api.find(ctx, id.Group, query.APIVersion, query.Kind)
	if err != nil {
		return nil, err
	}
	objects, err := api.list(ctx, t, query.Namespace, nil)
	for _, o := range objects {
		id.Kind, id.Namespace, id.Name = t.Kind, o.String("metadata.namespace"), o.String("metadata.name")
		if !beingDeleted(o) && cmp.Or(query.Name, id.Name) == id.Name && hasLabels(o.StringMap("metadata.labels"), query.Labels) {
			entries = append(entries, Entry{Object: o, ImportID: id.String(), Name: id.Name, BuiltIn: madeByController(o)})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.ImportID, b.ImportID))
	})
	return entries, err
}

package shared

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// RecheckPause is the pause before a 403 is asked again, where believing it would lose something.
const RecheckPause = 250 * time.Millisecond

// Store is the life cycle of one type of object. Collection is the plain one;
// a type that needs more embeds it and overrides what differs. Both halves of
// the provider reach Rancher only through stores and typed operations.
type Store interface {
	// Create returns an object together with an error when it was made but
	// did not become ready, so that the caller can keep it in the state.
	Create(ctx context.Context, body wire.Object) (wire.Object, error)
	// Get returns ErrGone or ErrHidden for an object that it cannot find.
	Get(ctx context.Context, id string) (wire.Object, error)
	// Update hands change the object as it is now and writes the result back.
	// It starts over on a conflict, so change may run more than once.
	Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error)
	// Delete returns once the object is gone, and succeeds if it already was.
	Delete(ctx context.Context, id string) error
	// ID is the id under which the other methods, and the state, know an object.
	ID(object wire.Object) string
	// Merges is true for v3, where a cleared value must be sent as a zero. On
	// v1 a write replaces the object, and a cleared value is left out.
	Merges() bool
}

// Collection is a type of object at a predictable URL.
type Collection struct {
	Clients *Clients
	Path    string
	// ClusterID is set when the collection lives under a cluster's own paths.
	ClusterID string
	IsV1      bool
	// plural is the type's name in its API.
	plural string
	// ListedAs lets a plan read the objects from lists. Without it, each read is a request.
	ListedAs Resource
	// Patchable says that Kubernetes' own API has this v3 type under the same name, so single keys can be patched.
	Patchable bool
	// Namespaced says that the id of a patchable object is "<namespace>:<name>".
	Namespaced bool
	// ClusterOf returns the cluster with which an object is deleted, or "". With it, a refused read of an object whose
	// cluster is gone gives ErrGone.
	ClusterOf func(id string) string
	// needsNoAgent is set for what has a cluster's path and is stored in Rancher's own.
	needsNoAgent bool

	// IDPrefix stands before Rancher's id in the state, and ImportPrefix
	// before that in an import id.
	IDPrefix, ImportPrefix string
	// ImportID replaces both prefixes where the import id depends on the object.
	ImportID func(wire.Object) string
	// Ready reports whether a create or an update has taken effect.
	Ready func(wire.Object) (bool, error)
	// CheckGone settles a 403 by other means. It returns ErrGone if it can prove that the object is: see forbidden.
	CheckGone func(ctx context.Context, id string) error
	// UniqueFields names the v3 fields that find the object that a create made or collided with.
	UniqueFields []string
	// AlwaysSent names the v3 fields that every update must carry. Where Rancher stores a field
	// as an annotation, those include "annotations", or it would take that one for all there are.
	AlwaysSent []string
	// SentTogether names the v3 fields of which an update must carry all or none.
	SentTogether []string
	// PolledAs is the v3 collection in which the deletions of a v1 one can be watched together.
	PolledAs *Collection
	// Busy recognises a refused write that passes within seconds.
	Busy func(*rest.Error) bool
	// FinalRefusal recognises a refused create that is not worth repeating, although it looks like rights that are late.
	FinalRefusal func(*rest.Error) bool
}

// Management is a collection of the v3 API, such as "globalRoles".
func (c *Clients) Management(plural string) Collection {
	plural = strings.ToLower(plural)
	return Collection{Clients: c, Path: rest.Path("v3", plural), plural: plural, UniqueFields: []string{"name"}}
}

// ClusterRecords is the v3 collection of clusters. The core has it because every other object lives in a cluster.
func (c *Clients) ClusterRecords() Collection {
	col := c.Management("clusters")
	col.ListedAs, col.Patchable = ManagementResource("clusters"), true
	col.ClusterOf = func(id string) string { return id }
	col.AlwaysSent = []string{"name"}
	return col
}

// InCluster is a v3 collection under a cluster, such as "namespaces".
func (c *Clients) InCluster(clusterID, plural string) Collection {
	col := c.Management(plural)
	col.Path, col.ClusterID = rest.Path("v3", "clusters", clusterID, col.plural), clusterID
	return col
}

// InProject is a v3 collection under a project, such as "secrets".
func (c *Clients) InProject(projectID, plural string) Collection {
	col := c.Management(plural)
	col.Path = rest.Path("v3", "projects", projectID, col.plural)
	col.ClusterID = ClusterInID(projectID)
	col.AlwaysSent = []string{"annotations"}
	col.ClusterOf = AlwaysCluster(col.ClusterID)
	col.needsNoAgent = !strings.HasPrefix(plural, "namespaced")
	return col
}

// Kubernetes is a collection of a cluster's v1 API, such as "secrets". The
// path under /k8s/clusters is the one that a cluster-scoped token may use.
func (c *Clients) Kubernetes(clusterID, plural string) Collection {
	path := rest.Path("k8s", "clusters", clusterID, "v1", plural)
	return Collection{Clients: c, Path: path, plural: plural, ClusterID: clusterID, IsV1: true}
}

// ID implements Store.
func (col Collection) ID(object wire.Object) string { return col.IDPrefix + object.String("id") }

// Merges implements Store.
func (col Collection) Merges() bool { return !col.IsV1 }

func (col Collection) ObjectPath(id string) string {
	id = strings.TrimPrefix(id, col.IDPrefix)
	if col.IsV1 {
		return col.Path + rest.Path(strings.SplitN(id, "/", 2)...)
	}
	return col.Path + rest.Path(id)
}

// HasID recognises the object with this id, which a proxy's page or a list is not.
func (col Collection) HasID(id string) func(wire.Object) bool {
	return func(o wire.Object) bool { return o.String("id") == strings.TrimPrefix(id, col.IDPrefix) }
}

func HasAnyID(o wire.Object) bool { return o.String("id") != "" }

// Get implements Store, with one request at most.
func (col Collection) Get(ctx context.Context, id string) (wire.Object, error) {
	if object := col.listed(ctx, id); object != nil {
		return col.WithoutMarker(object), nil
	}
	object, err := col.Read(ctx, id, rest.Rules{})
	if rest.AsError(err).Refused(http.StatusForbidden) && col.CheckGone != nil {
		// The rights on a new or a moved object come a moment late.
		if err = rest.Sleep(ctx, RecheckPause); err == nil {
			object, err = col.Read(ctx, id, rest.Rules{})
		}
	}
	return col.WithoutMarker(object), col.ClassifyFailure(ctx, id, err)
}

// Read reads an object as it is stored, and gives up at once on a cluster that is gone.
func (col Collection) Read(ctx context.Context, id string, rules rest.Rules) (wire.Object, error) {
	got, err := col.Call(ctx, rest.Request{Method: http.MethodGet, Path: col.ObjectPath(id), Expect: col.HasID(id)}, rules)
	if err != nil {
		return nil, err
	}
	return got.Object, nil
}

func (col Collection) Call(ctx context.Context, r rest.Request, rules rest.Rules) (*rest.Reply, error) {
	return col.Clients.Call(ctx, r, col.Rules(ctx, rules))
}

// Rules adds what holds for every request to this collection.
func (col Collection) Rules(ctx context.Context, rules rest.Rules) rest.Rules {
	rules.Review, rules.Downstream = col.UnlessClusterGone, col.downstream(ctx)
	return rules
}

// ClassifyFailure is the one place that decides whether a failure means "gone".
func (col Collection) ClassifyFailure(ctx context.Context, id string, err error) error {
	switch e := rest.AsError(err); {
	case e.NotFound():
		return fmt.Errorf("%w: %w", ErrGone, err)
	case (e.Refused(http.StatusForbidden) || e.UnknownType() && col.IsV1) && col.wentWithCluster(ctx, id):
		return fmt.Errorf("%w, as its cluster does not: %w", ErrGone, err)
	case e.Refused(http.StatusForbidden):
		return col.forbidden(ctx, id, err)
	case e.UnknownType() && col.IsV1:
		// v1's answer both for a type that is not installed and for no right on it anywhere.
		return fmt.Errorf("%w, or its type is not installed: %w", ErrHidden, err)
	}
	return err
}

// forbidden settles a 403, which is what a non-admin gets for a deleted object
// and for a hidden one alike. It is hidden unless the witness proves it gone.
func (col Collection) forbidden(ctx context.Context, id string, err error) error {
	if col.CheckGone == nil {
		return fmt.Errorf("%w: %w", ErrHidden, err)
	}
	switch witnessErr := col.CheckGone(ctx, id); {
	case errors.Is(witnessErr, ErrGone):
		return fmt.Errorf("%w: %w", ErrGone, err)
	case witnessErr == nil, errors.Is(witnessErr, ErrHidden), rest.AsError(witnessErr).Refused(http.StatusUnauthorized):
		return fmt.Errorf("%w: %w", ErrHidden, err)
	default:
		return witnessErr
	}
}

// Action runs an action of an object that is safe to repeat.
func (col Collection) Action(ctx context.Context, id, name string, input wire.Object) error {
	_, err := col.Call(ctx, col.ActionRequest(id, name, input), rest.Rules{Lagging: col.Busy})
	return err
}

func (col Collection) ActionRequest(id, name string, input wire.Object) rest.Request {
	return rest.Request{Method: http.MethodPost, Path: col.ObjectPath(id), Query: url.Values{"action": {name}}, Body: input}
}

// AwaitReady polls an object, starting from the copy in hand, until ready accepts
// it. It returns the last copy that it saw, with the error if there is one.
func (col Collection) AwaitReady(ctx context.Context, object wire.Object, ready func(wire.Object) (bool, error)) (wire.Object, error) {
	if ready == nil {
		return col.WithoutMarker(object), nil
	}
	id, first := col.ID(object), true
	what, last := fmt.Sprintf("%s %q", object.String("type"), id), func() wire.Object { return object }
	err := col.poll(ctx, what, last, func(ctx context.Context, seen sighting) (bool, string, error) {
		if seen.object != nil {
			object = seen.object
		} else if !first {
			// The creator's rights on a new object come a moment after it.
			fresh, err := col.Read(ctx, id, rest.Rules{Lagging: col.Clients.LateCreatorRights})
			if err != nil {
				return false, "", err
			}
			object = fresh
		}
		first = false
		done, err := ready(object)
		return done, object.Progress(), err
	})
	return col.WithoutMarker(object), err
}

// LateCreatorRights recognises a refusal to show an object to the user who has just written it.
// Rancher's controllers are then behind, so the rights that later requests need will be late too.
func (c *Clients) LateCreatorRights(e *rest.Error) bool {
	if e.LateRights() {
		c.server.Load().Server.ExpectLateRights()
	}
	return e.LateRights()
}

// Peek reads an object with no retries, for a wait that will look again. It returns nil for one that is missing or hidden.
func (col Collection) Peek(ctx context.Context, id string) (wire.Object, error) {
	got, err := col.Clients.Send(ctx, rest.Request{Method: http.MethodGet, Path: col.ObjectPath(id), Expect: col.HasID(id)})
	switch {
	case IsMissingOrHidden(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return got.Object, nil
}

// GetIfPresent returns no object and no error for one that Rancher says is missing.
func GetIfPresent(ctx context.Context, store Store, id string) (wire.Object, error) {
	object, err := store.Get(ctx, id)
	switch {
	case errors.Is(err, ErrHidden):
		return nil, fmt.Errorf("whether %q exists cannot be told: give this user the right to read it: %w", id, err)
	case errors.Is(err, ErrGone):
		return nil, nil
	}
	return object, err
}

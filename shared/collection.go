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
)

// secondOpinion is the pause before a 403 is asked again, where believing it would lose something.
const secondOpinion = 250 * time.Millisecond

// Store is the life cycle of one type of object. Collection is the plain one;
// a type that needs more embeds it and overrides what differs. Both halves of
// the provider reach Rancher only through stores and typed operations.
type Store interface {
	// Create returns an object together with an error when it was made but
	// did not become ready, so that the caller can keep it in the state.
	Create(ctx context.Context, body Object) (Object, error)
	// Get returns ErrGone or ErrHidden for an object that it cannot find.
	Get(ctx context.Context, id string) (Object, error)
	// Update hands change the object as it is now and writes the result back.
	// It starts over on a conflict, so change may run more than once.
	Update(ctx context.Context, id string, change func(Object) error) (Object, error)
	// Delete returns once the object is gone, and succeeds if it already was.
	Delete(ctx context.Context, id string) error
	// ID is the id under which the other methods, and the state, know an object.
	ID(object Object) string
	// Merges is true for v3, where a cleared value must be sent as a zero. On
	// v1 a write replaces the object, and a cleared value is left out.
	Merges() bool
}

// Collection is a type of object at a predictable URL.
type Collection struct {
	clients *Clients
	path    string
	// cluster is set when the collection lives under a cluster's own paths.
	cluster string
	steve   bool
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

	// idPrefix stands before Rancher's id in the state, and importPrefix
	// before that in an import id.
	idPrefix, importPrefix string
	// importID replaces both prefixes where the import id depends on the object.
	importID func(Object) string
	// ready reports whether a create or an update has taken effect.
	ready func(Object) (bool, error)
	// witness settles a 403 by other means. It returns ErrGone if it can prove that the object is: see forbidden.
	witness func(ctx context.Context, id string) error
	// unique names the v3 fields that find the object that a create made or collided with.
	unique []string
	// resend names the v3 fields that every update must carry. Where Rancher stores a field
	// as an annotation, those include "annotations", or it would take that one for all there are.
	resend []string
	// together names the v3 fields of which an update must carry all or none.
	together []string
	// polledAs is the v3 collection in which the deletions of a v1 one can be watched together.
	polledAs *Collection
	// busy recognises a refused write that passes within seconds.
	busy func(*Error) bool
	// settled recognises a refused create that is not worth repeating, although it looks like rights that are late.
	settled func(*Error) bool
}

// Management is a collection of the v3 API, such as "globalRoles".
func (c *Clients) Management(plural string) Collection {
	plural = strings.ToLower(plural)
	return Collection{clients: c, path: rest.Path("v3", plural), plural: plural, unique: []string{"name"}}
}

// ClusterRecords is the v3 collection of clusters. The core has it because every other object lives in a cluster.
func (c *Clients) ClusterRecords() Collection {
	col := c.Management("clusters")
	col.ListedAs, col.Patchable = ManagementResource("clusters"), true
	col.ClusterOf = func(id string) string { return id }
	col.resend = []string{"name"}
	return col
}

// inCluster is a v3 collection under a cluster, such as "namespaces".
func (c *Clients) inCluster(clusterID, plural string) Collection {
	col := c.Management(plural)
	col.path, col.cluster = rest.Path("v3", "clusters", clusterID, col.plural), clusterID
	return col
}

// inProject is a v3 collection under a project, such as "secrets".
func (c *Clients) inProject(projectID, plural string) Collection {
	col := c.Management(plural)
	col.path = rest.Path("v3", "projects", projectID, col.plural)
	col.cluster = ClusterInID(projectID)
	col.resend = []string{"annotations"}
	col.ClusterOf = AlwaysCluster(col.cluster)
	col.needsNoAgent = !strings.HasPrefix(plural, "namespaced")
	return col
}

// Kubernetes is a collection of a cluster's v1 API, such as "secrets". The
// path under /k8s/clusters is the one that a cluster-scoped token may use.
func (c *Clients) Kubernetes(clusterID, plural string) Collection {
	path := rest.Path("k8s", "clusters", clusterID, "v1", plural)
	return Collection{clients: c, path: path, plural: plural, cluster: clusterID, steve: true}
}

// ID implements Store.
func (col Collection) ID(object Object) string { return col.idPrefix + object.String("id") }

// Merges implements Store.
func (col Collection) Merges() bool { return !col.steve }

func (col Collection) objectPath(id string) string {
	id = strings.TrimPrefix(id, col.idPrefix)
	if col.steve {
		return col.path + rest.Path(strings.SplitN(id, "/", 2)...)
	}
	return col.path + rest.Path(id)
}

// is recognises the object with this id, which a proxy's page or a list is not.
func (col Collection) is(id string) func(Object) bool {
	return func(o Object) bool { return o.String("id") == strings.TrimPrefix(id, col.idPrefix) }
}

func hasID(o Object) bool { return o.String("id") != "" }

// Get implements Store, with one request at most.
func (col Collection) Get(ctx context.Context, id string) (Object, error) {
	if object := col.listed(ctx, id); object != nil {
		return col.withoutMarker(object), nil
	}
	object, err := col.get(ctx, id, rest.Rules{})
	if AsError(err).Refused(http.StatusForbidden) && col.witness != nil {
		// The rights on a new or a moved object come a moment late.
		if err = rest.Sleep(ctx, secondOpinion); err == nil {
			object, err = col.get(ctx, id, rest.Rules{})
		}
	}
	return col.withoutMarker(object), col.missing(ctx, id, err)
}

// get reads an object as it is stored, and gives up at once on a cluster that is gone.
func (col Collection) get(ctx context.Context, id string, rules rest.Rules) (Object, error) {
	got, err := col.call(ctx, rest.Request{Method: http.MethodGet, Path: col.objectPath(id), Expect: col.is(id)}, rules)
	if err != nil {
		return nil, err
	}
	return got.Object, nil
}

func (col Collection) call(ctx context.Context, r rest.Request, rules rest.Rules) (*rest.Reply, error) {
	return col.clients.call(ctx, r, col.rules(ctx, rules))
}

// rules adds what holds for every request to this collection.
func (col Collection) rules(ctx context.Context, rules rest.Rules) rest.Rules {
	rules.Review, rules.Downstream = col.unlessClusterGone, col.downstream(ctx)
	return rules
}

// missing is the one place that decides whether a failure means "gone".
func (col Collection) missing(ctx context.Context, id string, err error) error {
	switch e := AsError(err); {
	case e.NotFound():
		return fmt.Errorf("%w: %w", ErrGone, err)
	case (e.Refused(http.StatusForbidden) || e.UnknownType() && col.steve) && col.wentWithCluster(ctx, id):
		return fmt.Errorf("%w, as its cluster does not: %w", ErrGone, err)
	case e.Refused(http.StatusForbidden):
		return col.forbidden(ctx, id, err)
	case e.UnknownType() && col.steve:
		// v1's answer both for a type that is not installed and for no right on it anywhere.
		return fmt.Errorf("%w, or its type is not installed: %w", ErrHidden, err)
	}
	return err
}

// forbidden settles a 403, which is what a non-admin gets for a deleted object
// and for a hidden one alike. It is hidden unless the witness proves it gone.
func (col Collection) forbidden(ctx context.Context, id string, err error) error {
	if col.witness == nil {
		return fmt.Errorf("%w: %w", ErrHidden, err)
	}
	switch witnessErr := col.witness(ctx, id); {
	case errors.Is(witnessErr, ErrGone):
		return fmt.Errorf("%w: %w", ErrGone, err)
	case witnessErr == nil, errors.Is(witnessErr, ErrHidden), AsError(witnessErr).Refused(http.StatusUnauthorized):
		return fmt.Errorf("%w: %w", ErrHidden, err)
	default:
		return witnessErr
	}
}

// action runs an action of an object that is safe to repeat.
func (col Collection) action(ctx context.Context, id, name string, input Object) error {
	_, err := col.call(ctx, col.actionRequest(id, name, input), rest.Rules{Lagging: col.busy})
	return err
}

func (col Collection) actionRequest(id, name string, input Object) rest.Request {
	return rest.Request{Method: http.MethodPost, Path: col.objectPath(id), Query: url.Values{"action": {name}}, Body: input}
}

// await polls an object, starting from the copy in hand, until ready accepts
// it. It returns the last copy that it saw, with the error if there is one.
func (col Collection) await(ctx context.Context, object Object, ready func(Object) (bool, error)) (Object, error) {
	if ready == nil {
		return col.withoutMarker(object), nil
	}
	id, first := col.ID(object), true
	what, last := fmt.Sprintf("%s %q", object.String("type"), id), func() Object { return object }
	err := col.poll(ctx, what, last, func(ctx context.Context, seen sighting) (bool, string, error) {
		if seen.object != nil {
			object = seen.object
		} else if !first {
			// The creator's rights on a new object come a moment after it.
			fresh, err := col.get(ctx, id, rest.Rules{Lagging: col.clients.lateCreatorRights})
			if err != nil {
				return false, "", err
			}
			object = fresh
		}
		first = false
		done, err := ready(object)
		return done, object.Progress(), err
	})
	return col.withoutMarker(object), err
}

// lateCreatorRights recognises a refusal to show an object to the user who has just written it.
// Rancher's controllers are then behind, so the rights that later requests need will be late too.
func (c *Clients) lateCreatorRights(e *Error) bool {
	if e.LateRights() {
		c.server.Load().Server.ExpectLateRights()
	}
	return e.LateRights()
}

// peek reads an object with no retries, for a wait that will look again. It returns nil for one that is missing or hidden.
func (col Collection) peek(ctx context.Context, id string) (Object, error) {
	got, err := col.clients.send(ctx, rest.Request{Method: http.MethodGet, Path: col.objectPath(id), Expect: col.is(id)})
	switch {
	case outOfSight(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return got.Object, nil
}

// GetIfPresent returns no object and no error for one that Rancher says is missing.
func GetIfPresent(ctx context.Context, store Store, id string) (Object, error) {
	object, err := store.Get(ctx, id)
	switch {
	case errors.Is(err, ErrHidden):
		return nil, fmt.Errorf("whether %q exists cannot be told: give this user the right to read it: %w", id, err)
	case errors.Is(err, ErrGone):
		return nil, nil
	}
	return object, err
}

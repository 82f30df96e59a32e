package shared

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Store is the life cycle of one type of object. Collection is the plain implementation, and a type that needs more
// embeds a Collection and overrides what differs. Both halves reach Rancher only through stores and typed operations.
type Store interface {
	// Create returns both an object and an error when the object was made but did not become ready,
	// so that the caller can keep it in the state.
	Create(ctx context.Context, body wire.Object) (wire.Object, error)
	// Get returns ErrGone or ErrHidden for an object that it cannot find.
	Get(ctx context.Context, id string) (wire.Object, error)
	// Update reads the object, passes it to change, and writes the result back.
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

// Collection is a type of object at a predictable URL. Management, InCluster, InProject and Kubernetes give the
// address. The constructor of each store then sets the options that its type needs.
type Collection struct {
	Clients *Clients
	Path    string
	// ClusterID is set when the collection lives under a cluster's own paths.
	ClusterID string
	// IsV1 is set for Rancher's v1 API, and not for v3.
	IsV1 bool
	// plural is the type's name in its API.
	plural string
	// needsNoAgent is set for a type that has a downstream cluster's path, but is stored in the cluster "local".
	needsNoAgent bool

	// Options for ids.

	// IDPrefix stands before Rancher's id in the state. ImportPrefix stands before both in an import id.
	IDPrefix, ImportPrefix string
	// ImportID replaces both prefixes where the import id depends on the object.
	ImportID func(wire.Object) string

	// Options for reads.

	// ListedAs lets a plan read the objects from lists, and lets parallel waits share their polls.
	// Without it, each read is a request, and a list of a v1 type comes from Rancher's cache.
	ListedAs Resource
	// HasDisplayName says that the v3 field "name" is free text. Only such a type can be filtered by "id".
	// In any other, "name" is the last part of the id.
	HasDisplayName bool
	// ClusterOf returns the cluster with which an object is deleted, or "". With it, a refused read of an object whose
	// cluster is gone gives ErrGone.
	ClusterOf func(id string) string
	// CheckGone is asked after a 403, which a non-admin gets for a deleted object and for a hidden one alike.
	// It returns ErrGone if it can prove by other means that the object was deleted.
	CheckGone func(ctx context.Context, id string) error

	// Options for writes.

	// UniqueFields names the v3 fields by which to find the object that a create made or collided with.
	UniqueFields []string
	// Patchable says that Kubernetes' own API has this v3 type under the same name, so single keys can be patched.
	Patchable bool
	// Namespaced says that the id of a patchable object is "<namespace>:<name>".
	Namespaced bool
	// AlwaysSent names the v3 fields that every update must carry. If Rancher stores a field as an annotation, they
	// must include "annotations", or Rancher replaces all annotations with that one.
	AlwaysSent []string
	// SentTogether names the v3 fields of which an update must carry all or none.
	SentTogether []string
	// Busy recognises a refused write that will succeed within seconds.
	Busy func(*rest.Error) bool
	// FinalRefusal recognises a refused create that looks like late rights, but is not worth repeating.
	FinalRefusal func(*rest.Error) bool

	// Options for waits.

	// Ready reports whether a create or an update has taken effect.
	Ready func(wire.Object) (bool, error)
	// PolledAs is the v3 collection in which the deletions of a v1 collection are polled together.
	PolledAs *Collection
}

// Management is a collection of the v3 API, such as "globalRoles".
func (c *Clients) Management(plural string) Collection {
	plural = strings.ToLower(plural)
	return Collection{Clients: c, Path: rest.Path("v3", plural), plural: plural, UniqueFields: []string{"name"}}
}

// ClusterRecords is the v3 collection of clusters. The core has it because every other object lives in a cluster.
func (c *Clients) ClusterRecords() Collection {
	col := c.Management("clusters")
	col.ListedAs, col.HasDisplayName = ManagementResource("clusters"), true
	col.Patchable = true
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

// ObjectPath returns the escaped URL path of the object with this id.
func (col Collection) ObjectPath(id string) string {
	id = strings.TrimPrefix(id, col.IDPrefix)
	if col.IsV1 {
		return col.Path + rest.Path(strings.SplitN(id, "/", 2)...)
	}
	return col.Path + rest.Path(id)
}

// HasID returns a Request.Expect that accepts only the object with this id, and not a proxy's page or a list.
func (col Collection) HasID(id string) func(wire.Object) bool {
	return func(o wire.Object) bool { return o.String("id") == strings.TrimPrefix(id, col.IDPrefix) }
}

// HasAnyID is the Request.Expect of a create, whose id Rancher chooses.
func HasAnyID(o wire.Object) bool { return o.String("id") != "" }

// Call sends a request that is safe to repeat, under the collection's Rules.
func (col Collection) Call(ctx context.Context, r rest.Request, rules rest.Rules) (*rest.Reply, error) {
	return col.Clients.Call(ctx, r, col.Rules(ctx, rules))
}

// Rules adds what every request to this collection needs: the checks on a cluster that is unreachable or deleted.
func (col Collection) Rules(ctx context.Context, rules rest.Rules) rest.Rules {
	rules.Review, rules.Downstream = col.UnlessClusterGone, col.downstream(ctx)
	return rules
}

// Action runs one of an object's v3 actions, with retries. The action must be safe to repeat.
func (col Collection) Action(ctx context.Context, id, name string, input wire.Object) error {
	_, err := col.Call(ctx, col.ActionRequest(id, name, input), rest.Rules{Lagging: col.Busy})
	return err
}

// ActionRequest builds the request for one of an object's actions.
func (col Collection) ActionRequest(id, name string, input wire.Object) rest.Request {
	return rest.Request{
		Method: http.MethodPost, Path: col.ObjectPath(id), Query: url.Values{"action": {name}}, Body: input,
	}
}

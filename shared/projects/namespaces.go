package projects

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	// containerLimit is the default limit of a container, on a project and on a namespace.
	containerLimit = "containerDefaultResourceLimit"
	// ownQuota is a namespace's share of its project's quota.
	ownQuota = "resourceQuota"
)

// NamespaceStore is the store of one cluster's namespaces. Its objects always have
// a projectId, which is "<cluster>:" for a namespace in no project.
type NamespaceStore struct {
	shared.Collection
	// ProjectID is empty for no project.
	ProjectID string
	// quota is the limit that the configuration gives, in Rancher's JSON.
	quota wire.Object
	// extended is set by WithExtended.
	extended bool
}

// Namespaces returns the store for the namespaces of a project, or of "<cluster>:".
func Namespaces(c *shared.Clients, projectID string) NamespaceStore {
	cluster, _, _ := strings.Cut(projectID, ":")
	n := NamespaceStore{Collection: c.InCluster(cluster, "namespaces"), ProjectID: ProjectOnWire(projectID)}
	n.ListedAs = shared.Resource{Cluster: cluster, Plural: "namespaces"}
	n.Ready, n.CheckGone = isActive, n.checkGone
	// In a project with a quota, Rancher puts the project's defaults in place of what an update leaves out.
	n.AlwaysSent = []string{ownQuota, containerLimit, "annotations"}
	n.ImportID = func(namespace wire.Object) string {
		return n.present(namespace).String("projectId") + "." + n.ID(namespace)
	}
	return n
}

// WithQuota returns the store for a namespace whose configuration gives this limit. A move then applies that limit.
func (n NamespaceStore) WithQuota(limit wire.Object) NamespaceStore {
	n.quota = withoutBlanks(limit)
	return n
}

// ThroughV1 is the same namespaces in the v1 API.
func (n NamespaceStore) ThroughV1() shared.Collection {
	col := n.Clients.Kubernetes(n.ClusterID, "namespaces")
	col.CheckGone, col.PolledAs = n.checkGone, &n.Collection
	return col
}

// checkGone asks whether a namespace that this user may not read exists. A dry run of its creation stores nothing, is
// open to the members of any project, and succeeds only if the name is free.
func (n NamespaceStore) checkGone(ctx context.Context, name string) error {
	_, err := n.Call(ctx, rest.Request{
		Method: http.MethodPost, Path: rest.Path("k8s", "clusters", n.ClusterID, "api", "v1", "namespaces"),
		Query: url.Values{"dryRun": {"All"}}, Inquiry: true,
		Body:   wire.Object{"apiVersion": "v1", "kind": "Namespace", "metadata": wire.Object{"name": name}},
		Expect: func(o wire.Object) bool { return o.String("metadata.name") == name },
	}, rest.Rules{})
	e := rest.AsError(err)
	switch {
	case err == nil, e.Refused(http.StatusConflict) && strings.Contains(e.Message, "object is being deleted"):
		return shared.ErrGone
	case !errors.Is(err, shared.ErrGone) && e.Status != 0 && e.Status < http.StatusInternalServerError:
		return shared.ErrHidden
	}
	return err
}

// ProjectOnWire returns a project id as Rancher stores it, which is "" for an id that names a cluster and no project.
func ProjectOnWire(projectID string) string {
	if _, project, _ := strings.Cut(projectID, ":"); project == "" {
		return ""
	}
	return projectID
}

func (n NamespaceStore) present(namespace wire.Object) wire.Object {
	if namespace != nil && namespace.String("projectId") == "" {
		namespace["projectId"] = n.ClusterID + ":"
	}
	return namespace
}

// Get implements Store, and warns of a quota that failed validation.
func (n NamespaceStore) Get(ctx context.Context, id string) (wire.Object, error) {
	namespace, err := n.Collection.Get(ctx, id)
	if err == nil && n.extended {
		err = n.addExtended(ctx, namespace)
	}
	if failure := QuotaFailure(namespace); failure != nil {
		shared.Warn(ctx, "A namespace's quota failed validation", "Namespace %q: %v.", id, failure)
	}
	return n.present(namespace), err
}

// Create implements Store.
func (n NamespaceStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	body = body.Clone()
	if n.ProjectID == "" {
		delete(body, "projectId")
	}
	var activeSince time.Time
	n.Ready = func(namespace wire.Object) (bool, error) {
		if failure := QuotaFailure(namespace); failure != nil || namespace.State() != "active" {
			return false, failure
		}
		if activeSince.IsZero() {
			activeSince = time.Now()
		}
		// One controller makes the namespace active, and another hands out the quota and the limits.
		status, _ := namespaceCondition(namespace, "ResourceQuotaInit")
		if status == "True" {
			noteQuota(n.Clients, n.ProjectID, namespace.Object("resourceQuota.limit") != nil)
		}
		return status == "True" || time.Since(activeSince) > rest.CacheLag, nil
	}
	return n.whenThereIsRoom(ctx, func() (wire.Object, error) {
		if n.extended {
			return n.createExtended(ctx, body, nil)
		}
		namespace, err := n.Collection.Create(ctx, body)
		if lacksFields(err) {
			return n.createExtended(ctx, body, err)
		}
		return namespace, err
	})
}

// Delete implements Store.
func (n NamespaceStore) Delete(ctx context.Context, id string) error {
	if n.ClusterID == "local" {
		return n.Collection.Delete(ctx, id)
	}
	return n.ThroughV1().DeleteInOwnCluster(ctx, id)
}

// withoutBlanks returns a quota or a limit as a namespace stores it: without v3's "type" and without empty values.
func withoutBlanks(o wire.Object) map[string]any {
	out := map[string]any{}
	for key, value := range o {
		if inner := wire.AsObject(value); inner != nil {
			value = withoutBlanks(inner)
		}
		if key != "type" && value != "" && (wire.AsString(value) != "" || !wire.IsZero(value)) {
			out[key] = value
		}
	}
	return out
}

// InheritedLimit returns the entries of a namespace's container limit that its project has too.
func (n NamespaceStore) InheritedLimit(ctx context.Context, namespace wire.Object) (wire.Object, error) {
	projectID := ProjectOnWire(namespace.String("projectId"))
	if projectID == "" {
		return wire.Object{}, nil
	}
	project, err := Projects(n.Clients).Read(ctx, projectID, rest.Rules{})
	limit := withoutBlanks(namespace.Object(containerLimit))
	maps.DeleteFunc(limit, func(key string, value any) bool { return project.Object(containerLimit)[key] != value })
	return limit, err
}

// InRanchersNamespace reports whether a namespace belongs to Kubernetes, Rancher or Fleet, and holds no user's objects.
func InRanchersNamespace(namespace string) bool {
	return namespace != "default" && namespace != "fleet-default" && SystemNamespace.MatchString(namespace)
}

// SystemNamespace matches the names that Kubernetes, Rancher and Fleet give their own namespaces.
var SystemNamespace = regexp.MustCompile(
	`^(default|local|kube-(system|public|node-lease)|(cattle|fleet|cluster-fleet)-.*)$`)

// GoneWithNamespace returns a Collection.CheckGone for objects whose ids are idPrefix and "<namespace>/<name>".
// A project's members lose their rights in a namespace with the namespace itself, so they get a 403 for its objects.
func GoneWithNamespace(c *shared.Clients, clusterID, idPrefix string) func(ctx context.Context, id string) error {
	return func(ctx context.Context, id string) error {
		namespace, _, namespaced := strings.Cut(strings.TrimPrefix(id, idPrefix), "/")
		if !namespaced {
			return nil
		}
		_, err := Namespaces(c, clusterID).ThroughV1().Get(ctx, namespace)
		return err
	}
}

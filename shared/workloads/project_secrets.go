package workloads

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// ProjectSecretStore is the store of one kind of secret in a project: those of one
// namespace, or those that Rancher copies into all of them.
type ProjectSecretStore struct {
	shared.Collection
	project, namespace, plural string
}

// OpaqueSecrets returns the store of a project's plain secrets. The namespace may be empty.
func OpaqueSecrets(c *shared.Clients, projectID, namespace string) ProjectSecretStore {
	return projectSecrets(c, projectID, namespace, "secrets")
}

// Registries returns the store of a project's registry credentials. The namespace may be empty.
func Registries(c *shared.Clients, projectID, namespace string) ProjectSecretStore {
	return projectSecrets(c, projectID, namespace, "dockerCredentials")
}

// Certificates returns the store of a project's TLS certificates. The namespace may be empty.
func Certificates(c *shared.Clients, projectID, namespace string) ProjectSecretStore {
	s := projectSecrets(c, projectID, namespace, "certificates")
	// Rancher checks the pair only when it is given both halves.
	s.AlwaysSent = append(s.AlwaysSent, "certs")
	return s
}

func projectSecrets(c *shared.Clients, projectID, namespace, plural string) ProjectSecretStore {
	col := c.InProject(projectID, plural)
	col.ListedAs = shared.Resource{Cluster: "local", Plural: "secrets"}
	col.ImportPrefix = projectID + "."
	home := func(ctx context.Context) (wire.Object, error) { return projects.Projects(c).Get(ctx, projectID) }
	if namespace != "" {
		col = c.InProject(projectID, "namespaced"+plural)
		col.ListedAs = shared.Resource{Cluster: col.ClusterID, Plural: "secrets"}
		col.ImportPrefix = namespace + "." + projectID + "."
		home = func(ctx context.Context) (wire.Object, error) {
			return projects.Namespaces(c, projectID).Collection.Get(ctx, namespace)
		}
	}
	col.UniqueFields = []string{"name", "namespaceId"}
	// Whoever may read secrets in a place gets 404 for a missing one, so while the place stands a 403 is a lost right.
	col.CheckGone = func(ctx context.Context, _ string) error {
		_, err := home(ctx)
		return err
	}
	return ProjectSecretStore{col, projectID, namespace, plural}
}

// Get implements Store.
func (s ProjectSecretStore) Get(ctx context.Context, id string) (wire.Object, error) {
	return s.wherever(ctx, id, func(col shared.Collection) (wire.Object, error) { return col.Get(ctx, id) })
}

var errInNoProject = errors.New("is in no project")

// wherever repeats a call under the project that the namespace has moved to: the one before answers 404.
func (s ProjectSecretStore) wherever(ctx context.Context, id string, call func(shared.Collection) (wire.Object, error)) (wire.Object, error) {
	secret, err := call(s.Collection)
	if s.namespace == "" || !rest.AsError(err).NotFound() {
		return s.inItsProject(secret, err)
	}
	namespace, namespaceErr := projects.Namespaces(s.Clients, s.project).Collection.Get(ctx, s.namespace)
	switch now := namespace.String("projectId"); {
	case errors.Is(namespaceErr, shared.ErrGone), now == s.project:
		return nil, err
	case namespaceErr != nil:
		return nil, namespaceErr
	case now == "":
		if _, err := Secrets(s.Clients, s.ClusterID).Get(ctx, shared.V1ID(id)); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%w, because its namespace %q %w", shared.ErrHidden, s.namespace, errInNoProject)
	default:
		moved := projectSecrets(s.Clients, now, s.namespace, s.plural).Collection
		moved.AlwaysSent = s.AlwaysSent
		return call(moved)
	}
}

// Create implements Store.
func (s ProjectSecretStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	if body.String("name") == "" {
		return nil, errors.New("name is empty, and Rancher requires one")
	}
	// A new project gets the namespace for its secrets a moment after it is made.
	s.Busy = func(e *rest.Error) bool { return e.NotFound() && s.namespace == "" }
	if s.namespace != "" {
		return s.inItsProject(s.Collection.Create(ctx, body))
	}
	// Unless the body names the project's namespace, v3 checks the caller's rights in the one
	// that older Ranchers gave a project. It then refuses everybody but an admin.
	first := s.Collection
	first.FinalRefusal = func(e *rest.Error) bool { return e.Code == "PermissionDenied" }
	secret, err := first.Create(ctx, body)
	if secret != nil || !first.FinalRefusal(rest.AsError(err)) {
		return s.inItsProject(secret, err)
	}
	project, err := projects.Projects(s.Clients).Read(ctx, s.project, rest.Rules{Lagging: (*rest.Error).LateRights})
	if err != nil && !shared.IsRefusedOrMissing(err) {
		return nil, err
	}
	body, s.UniqueFields = body.Clone(), []string{"name"}
	if namespace := project.String("backingNamespace"); namespace != "" {
		body["namespaceId"] = namespace
	}
	return s.inItsProject(s.Collection.Create(ctx, body))
}

// Delete implements Store.
func (s ProjectSecretStore) Delete(ctx context.Context, id string) error {
	if s.namespace == "" {
		return s.Collection.Delete(ctx, id)
	}
	throughV1 := func() error {
		return Secrets(s.Clients, s.ClusterID).DeleteInOwnCluster(ctx, shared.V1ID(id))
	}
	_, err := s.wherever(ctx, id, func(col shared.Collection) (wire.Object, error) {
		// A delete takes a 404 for success, which under the wrong project it is not.
		if _, err := col.Get(ctx, id); err != nil {
			return nil, err
		}
		if s.ClusterID != "local" {
			return nil, throughV1()
		}
		return nil, col.Delete(ctx, id)
	})
	if errors.Is(err, shared.ErrClusterRemoving) || errors.Is(err, errInNoProject) {
		return throughV1()
	}
	if errors.Is(err, shared.ErrGone) {
		return nil
	}
	return err
}

// inItsProject lets a secret whose namespace has left every project keep the one it had.
func (s ProjectSecretStore) inItsProject(secret wire.Object, err error) (wire.Object, error) {
	if secret != nil && secret.String("projectId") == "" {
		secret["projectId"] = s.project
	}
	return secret, err
}

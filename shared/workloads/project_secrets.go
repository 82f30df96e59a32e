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

// ProjectSecretStore holds one kind of secret in a project: either the secrets of one namespace, or the project-wide
// secrets that Rancher copies into all of the project's namespaces.
type ProjectSecretStore struct {
	shared.Collection
	project, namespace, plural string
}

// ProjectWideLabel marks a project-wide secret, and its copies in the project's namespaces. It holds the project's
// name. Rancher copies only a secret that has it. Rancher adds it to a secret that was made through v3, but not before
// one of the project's namespaces changes, which may never happen.
const ProjectWideLabel = "management.cattle.io/project-scoped-secret"

// labelProjectWide adds ProjectWideLabel to the labels at a path of a secret.
func (s ProjectSecretStore) labelProjectWide(secret wire.Object, path string) {
	_, projectName := shared.SplitID(s.project)
	secret.ChangeKeys(path, nil, map[string]string{ProjectWideLabel: projectName})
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
	// Rancher checks that the certificate and the key match only when a request has both.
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
	// A user who may read secrets gets 404 for a missing secret. So a 403 means that the secret is gone only if its
	// project or namespace is gone.
	col.CheckGone = func(ctx context.Context, _ string) error {
		_, err := home(ctx)
		return err
	}
	return ProjectSecretStore{col, projectID, namespace, plural}
}

// Get implements Store.
func (s ProjectSecretStore) Get(ctx context.Context, id string) (wire.Object, error) {
	return s.inCurrentProject(ctx, id, func(col shared.Collection) (wire.Object, error) { return col.Get(ctx, id) })
}

var errInNoProject = errors.New("is in no project")

// inCurrentProject makes a call, and repeats it under another project if the secret's namespace has moved there.
// The former project answers 404 for such a secret.
func (s ProjectSecretStore) inCurrentProject(
	ctx context.Context, id string, call func(shared.Collection) (wire.Object, error),
) (wire.Object, error) {
	secret, err := call(s.Collection)
	if s.namespace == "" || !rest.AsError(err).NotFound() {
		return s.withProject(secret, err)
	}
	namespace, namespaceErr := projects.Namespaces(s.Clients, s.project).Collection.Get(ctx, s.namespace)
	now := namespace.String("projectId")
	switch {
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
		return nil, errors.New("name is empty, and Rancher requires one: set name")
	}
	// A new project gets the namespace for its secrets a moment after it is made.
	s.Busy = func(e *rest.Error) bool { return e.NotFound() && s.namespace == "" }
	if s.namespace != "" {
		return s.withProject(s.Collection.Create(ctx, body))
	}
	body = body.Clone()
	s.labelProjectWide(body, "labels")
	// Unless the body names the project's backing namespace, v3 checks the caller's rights in the namespace that older
	// Ranchers gave a project, and so refuses everybody but an admin. After that refusal, the create is sent again with
	// it.
	first := s.Collection
	first.FinalRefusal = func(e *rest.Error) bool { return e.Code == "PermissionDenied" }
	secret, err := first.Create(ctx, body)
	if secret != nil || !first.FinalRefusal(rest.AsError(err)) {
		return s.withProject(secret, err)
	}
	project, err := projects.Projects(s.Clients).Read(ctx, s.project, rest.Rules{Lagging: (*rest.Error).LateRights})
	if err != nil && !shared.IsRefusedOrMissing(err) {
		return nil, err
	}
	body, s.UniqueFields = body.Clone(), []string{"name"}
	if namespace := project.String("backingNamespace"); namespace != "" {
		body["namespaceId"] = namespace
	}
	return s.withProject(s.Collection.Create(ctx, body))
}

// Delete implements Store.
func (s ProjectSecretStore) Delete(ctx context.Context, id string) error {
	if s.namespace == "" {
		return s.Collection.Delete(ctx, id)
	}
	throughV1 := func() error {
		return Secrets(s.Clients, s.ClusterID).DeleteInOwnCluster(ctx, shared.V1ID(id))
	}
	_, err := s.inCurrentProject(ctx, id, func(col shared.Collection) (wire.Object, error) {
		// Delete treats a 404 as success, but under the wrong project the secret would stay. So the secret is read
		// first.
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

// withProject fills in the store's project, for a secret whose namespace is now in no project.
func (s ProjectSecretStore) withProject(secret wire.Object, err error) (wire.Object, error) {
	if secret != nil && secret.String("projectId") == "" {
		secret["projectId"] = s.project
	}
	return secret, err
}

package fleet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// shownContents is the most objects that a refusal names.
const shownContents = 30

// WorkspaceStore is Fleet's workspaces. Each owns the namespace of its name in the cluster "local",
// and Rancher deletes that with it: every repository, secret and cluster in it goes too.
type WorkspaceStore struct {
	shared.Collection
	// Force deletes a workspace that is not empty.
	Force bool
}

// Workspaces returns the store of Fleet's workspaces.
func Workspaces(c *shared.Clients) WorkspaceStore {
	col := c.Management("fleetWorkspaces")
	col.ListedAs = shared.ManagementResource("fleetworkspaces")
	col.Patchable = true
	return WorkspaceStore{Collection: col}
}

// OwnsNamespace is false for a workspace that Rancher made for a namespace in which it found Fleet's objects.
func OwnsNamespace(workspace wire.Object) bool {
	return workspace.StringMap("annotations")["provisioning.cattle.io/managed"] != "false"
}

// awaitNamespace waits until done accepts a workspace's namespace, which is nil while it does not exist.
// A user who may not read the namespace does not wait.
func (s WorkspaceStore) awaitNamespace(
	ctx context.Context, name string, done func(namespace wire.Object) (bool, error),
) error {
	return s.Clients.Wait(ctx, fmt.Sprintf("the namespace of workspace %q", name),
		func(ctx context.Context) (bool, string, error) {
			namespace, err := shared.NativeCollection{
				Clients: s.Clients, Path: rest.Path("api", "v1", "namespaces"),
			}.Do(ctx, http.MethodGet, name, nil)
			e := rest.AsError(err)
			switch {
			case e.Refused(http.StatusForbidden):
				return true, "", nil
			case err != nil && !e.NotFound():
				return false, "", err
			}
			finished, err := done(namespace)
			if shared.BeingDeleted(namespace) {
				return finished, shared.DescribeFinalizers(namespace), err
			}
			return finished, strings.TrimSpace("namespace " + namespace.String("status.phase")), err
		})
}

// Create implements Store.
func (s WorkspaceStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	name := body.String("name")
	err := s.awaitNamespace(ctx, name, func(namespace wire.Object) (bool, error) {
		if namespace == nil || shared.BeingDeleted(namespace) {
			return namespace == nil, nil
		}
		_, err := s.Read(ctx, name, rest.Rules{})
		if rest.AsError(err).NotFound() {
			return false, fmt.Errorf("the cluster \"local\" already has a namespace %q, which the workspace would "+
				"take over and later delete. Choose another name", name)
		}
		return true, err
	})
	if err != nil {
		return nil, err
	}
	workspace, err := s.Collection.Create(ctx, body)
	if err != nil {
		return workspace, err
	}
	return workspace, s.awaitNamespace(ctx, name, func(namespace wire.Object) (bool, error) {
		return namespace != nil, nil
	})
}

// Delete implements Store.
func (s WorkspaceStore) Delete(ctx context.Context, id string) error {
	workspace, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	if !s.Force {
		if err := s.requireEmpty(ctx, id); err != nil {
			return err
		}
	}
	if err := s.Collection.Delete(ctx, id); err != nil || !OwnsNamespace(workspace) {
		return err
	}
	return s.awaitNamespace(ctx, id, func(namespace wire.Object) (bool, error) { return namespace == nil, nil })
}

// requireEmpty looks a second time after a pause, since the same destroy may be deleting the workspace's contents.
func (s WorkspaceStore) requireEmpty(ctx context.Context, name string) error {
	var held []string
	// A cluster that is being deleted is waited for. Its machines are deleted by jobs that need the namespace and its
	// secrets, and would otherwise keep running.
	look := func() error {
		return s.Clients.Wait(ctx, fmt.Sprintf("workspace %q to be empty", name),
			func(ctx context.Context) (_ bool, going string, err error) {
				held, going, err = s.contents(ctx, name)
				return going == "", fmt.Sprintf("cluster %q is still being deleted", going), err
			})
	}
	err := look()
	if err == nil && len(held) > 0 {
		err = rest.Sleep(ctx, min(5*time.Second, s.Clients.Config().Timeout))
		if err == nil {
			err = look()
		}
	}
	switch {
	case errors.Is(err, shared.ErrTimeout):
		return err
	case err != nil:
		return fmt.Errorf("the workspace was not deleted, because the provider cannot check that it is empty. "+
			"To skip the check, apply force_destroy = true: %w", err)
	case len(held) > shownContents:
		held = append(held[:shownContents], fmt.Sprintf("and %d more", len(held)-shownContents))
	case len(held) == 0:
		return nil
	}
	return errors.New("the workspace still holds " + strings.Join(held, ", ") +
		", which Rancher would delete with it. Move or delete them, or apply force_destroy = true and destroy again. " +
		"Terraform destroys its own resources first if they refer to the workspace's name attribute")
}

// contents names a workspace's clusters, and the objects that people have put in its namespace.
// going is the name of a cluster that is being deleted, if there is one.
func (s WorkspaceStore) contents(ctx context.Context, name string) (held []string, going string, err error) {
	clusters, err := clusters.Clusters(s.Clients).ReadList(ctx, url.Values{"fleetWorkspaceName": {name}})
	if err != nil {
		return nil, "", err
	}
	// A cluster has three objects, for v3, for provisioning and for Fleet, and is named only once.
	var known []string
	for _, cluster := range slices.DeleteFunc(clusters, shared.BeingDeleted) {
		held = append(held, fmt.Sprintf("cluster %q", cluster.String("name")))
		known = append(known, cluster.String("id"), cluster.String("name"))
	}
	api := s.Clients.KubernetesAPI("local")
	types, err := contentTypes(ctx, api)
	if err != nil {
		return nil, "", err
	}
	lists, err := listEach(ctx, api, types, name)
	if err != nil {
		return nil, "", err
	}
	for i, t := range types {
		for _, o := range lists[i] {
			own := o.String("metadata.name")
			switch {
			case shared.BeingDeleted(o) && t.Kind == "Cluster":
				going = own
			case shared.BeingDeleted(o):
			case t.Kind == "Cluster" && !slices.Contains(known, own):
				held = append(held, fmt.Sprintf("cluster %q", own))
				known = append(known, own)
			// What Fleet or Helm has deployed here counts too, although a controller made it.
			case t.Kind != "Cluster" &&
				(!shared.MadeByController(o) || o.Object("metadata.annotations")["meta.helm.sh/release-name"] != nil):
				held = append(held, fmt.Sprintf("%s %q", t.Kind, own))
			}
		}
	}
	return held, going, nil
}

// parallelLists is how many of a workspace's types are listed at once.
const parallelLists = 6

// listEach returns the objects of each type in a workspace, in the order of the types.
func listEach(
	ctx context.Context, api shared.KubernetesAPI, types []shared.KubernetesType, workspace string,
) ([][]wire.Object, error) {
	lists := make([][]wire.Object, len(types))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelLists)
	for i, t := range types {
		group.Go(func() (err error) {
			lists[i], err = api.List(ctx, t, workspace, nil)
			// Rancher's role for a workspace's owner covers only Fleet's types, so other types may be refused.
			essential := t.APIVersion == fleetVersion && t.Kind == "Cluster"
			if rest.AsError(err).Refused(http.StatusForbidden) && !essential {
				return nil
			}
			return err
		})
	}
	return lists, group.Wait()
}

// mayHoldUserObjects reports whether an API group can hold people's objects. Kubernetes and Rancher fill every
// namespace with role bindings, events and controllers' records, whose groups do not count.
func mayHoldUserObjects(group string) bool {
	switch group {
	case "fleet.cattle.io", "provisioning.cattle.io", "rke-machine-config.cattle.io", "networking.k8s.io",
		"gateway.networking.k8s.io", "snapshot.storage.k8s.io":
		return true
	}
	return group != "" && !strings.HasSuffix(group, ".k8s.io") && !strings.HasSuffix(group, ".cattle.io")
}

// contentTypes returns the namespaced types that can hold people's objects.
func contentTypes(ctx context.Context, api shared.KubernetesAPI) ([]shared.KubernetesType, error) {
	groups, err := api.Groups(ctx)
	if err != nil {
		return nil, err
	}
	var all []shared.KubernetesType
	for _, kind := range []string{"Secret", "ConfigMap", "PersistentVolumeClaim", "Service", "Pod"} {
		all = append(all, shared.KubernetesType{
			APIVersion: "v1", Kind: kind, Plural: strings.ToLower(kind) + "s", Namespaced: true,
		})
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		if !mayHoldUserObjects(group) {
			continue
		}
		types, err := api.Types(ctx, groups[group][0])
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(types, func(t shared.KubernetesType) bool { return !t.Namespaced })...)
	}
	return all, nil
}

package fleet

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// uninstallTime is how long a cluster's agent may take to uninstall a release. After that, the namespace is left in
// place.
const uninstallTime = 2 * time.Minute

// Delete implements Store. It returns once the source's bundles are gone too.
func (s Store) Delete(ctx context.Context, id string) error {
	if s.isGroup() {
		return s.Collection.Delete(ctx, id)
	}
	source, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	keeps := source.Bool("spec.keepResources")
	if keeps && !shared.BeingDeleted(source) {
		if err := s.awaitKept(ctx, source); err != nil {
			return err
		}
	}
	var namespaces []deployedNamespace
	if !keeps && s.DeleteNamespace {
		namespaces, err = s.deployedNamespaces(ctx, source)
		if err != nil {
			return fmt.Errorf("finding the clusters for delete_namespace: %w", err)
		}
	}
	if !keeps && targetNamespace(source) != "" {
		if err := s.clearDeleteNamespace(ctx, source); err != nil {
			return fmt.Errorf("nothing was deleted, because Fleet's own deleteNamespace could not be turned off. "+
				"With that flag, Fleet would delete the namespace in the cluster \"local\": %w", err)
		}
	}
	if err := s.Collection.Delete(ctx, id); err != nil {
		return err
	}
	if err := s.awaitBundlesGone(ctx, source); err != nil {
		return err
	}
	return s.deleteNamespaces(ctx, namespaces)
}

func targetNamespace(source wire.Object) string {
	if name := source.String("spec.targetNamespace"); name != "" {
		return name
	}
	return source.String("spec.namespace")
}

func (s Store) bundleStore() shared.Collection {
	return s.Clients.Kubernetes("local", "fleet.cattle.io.bundles")
}

func bundleID(bundle wire.Object) string {
	return bundle.String("metadata.namespace") + "/" + bundle.String("metadata.name")
}

func (s Store) editBundle(ctx context.Context, bundle wire.Object, change func(wire.Object)) error {
	_, err := s.bundleStore().Put(ctx, bundleID(bundle), func(current wire.Object) error {
		change(current)
		return nil
	})
	if rest.AsError(err).NotFound() {
		return nil
	}
	return err
}

// clearDeleteNamespace clears deleteNamespace, which an earlier release of the provider or somebody else may have set.
// Fleet reads the flag from a GitRepo. For a HelmOp, and in older versions, Fleet reads the flag from the bundle.
func (s Store) clearDeleteNamespace(ctx context.Context, source wire.Object) error {
	if source.Bool("spec.deleteNamespace") {
		s.WaitForReady = false
		// Every update clears the flag. If Fleet cannot act on the update, the bundles are edited below.
		written, err := s.Update(rest.WithWaitTimeout(ctx, 2*retryPeriod), s.ID(source),
			func(wire.Object) error { return nil })
		if written == nil || ctx.Err() != nil {
			return err
		}
	}
	return s.Clients.Wait(ctx, "Fleet to clear deleteNamespace in the bundles",
		func(ctx context.Context) (bool, string, error) {
			bundles, err := s.bundles(ctx, source)
			if shared.IsRefusedOrMissing(err) && !source.Bool("spec.deleteNamespace") {
				return true, "", nil
			}
			flagged := slices.DeleteFunc(bundles, func(bundle wire.Object) bool {
				return !bundle.Bool("spec.deleteNamespace")
			})
			for _, bundle := range flagged {
				err = errors.Join(err,
					s.editBundle(ctx, bundle, func(bundle wire.Object) { bundle.Delete("spec.deleteNamespace") }))
			}
			return len(flagged) == 0, "a bundle still has the flag", err
		})
}

// awaitBundlesGone waits for a deleted source's bundles to go. Until then, a new source of the same name cannot make
// bundles.
func (s Store) awaitBundlesGone(ctx context.Context, source wire.Object) error {
	return s.Clients.Wait(ctx, fmt.Sprintf("the deletion of the bundles of %q", s.ID(source)),
		func(ctx context.Context) (bool, string, error) {
			bundles, err := s.bundles(ctx, source)
			if shared.IsRefusedOrMissing(err) {
				return true, "", nil
			}
			for _, bundle := range bundles {
				// A Git job that was still running can store a bundle after Fleet has cleaned up.
				if !shared.BeingDeleted(bundle) {
					err = errors.Join(err, s.bundleStore().Delete(ctx, bundleID(bundle)))
				}
			}
			return len(bundles) == 0, "Fleet is deleting them", err
		})
}

// deployedNamespace is a source's target namespace in one cluster, with the names of the source's Helm releases there.
type deployedNamespace struct {
	clusterID, name string
	releases        []string
}

// deployedNamespaces returns the target namespace in each cluster that has installed the source.
// It returns none if the namespace belongs to Kubernetes or to Rancher.
func (s Store) deployedNamespaces(ctx context.Context, source wire.Object) (namespaces []deployedNamespace, err error) {
	name, workspace := targetNamespace(source), source.String("metadata.namespace")
	if name == "" || name == "default" || name == "fleet-default" || projects.InRanchersNamespace(name) {
		return nil, nil
	}
	deployments, err := s.deployments(ctx, source)
	if err != nil {
		return nil, err
	}
	clusters, err := listFleet(ctx, s.Clients, "Cluster", workspace, "")
	for _, cluster := range clusters {
		namespace := deployedNamespace{clusterID: cluster.StringMap("metadata.labels")[clusterIDLabel], name: name}
		for _, d := range deployments {
			if d.installed && d.cluster == workspace+"/"+cluster.String("metadata.name") {
				namespace.releases = append(namespace.releases, d.release)
			}
		}
		if len(namespace.releases) > 0 && namespace.clusterID != "" {
			namespaces = append(namespaces, namespace)
		}
	}
	return namespaces, err
}

// deleteNamespaces only warns of a namespace that it cannot delete. An error would not help: the source is gone by
// now, so another destroy could not find the clusters again.
func (s Store) deleteNamespaces(ctx context.Context, namespaces []deployedNamespace) error {
	for _, namespace := range namespaces {
		if err := s.deleteNamespace(ctx, namespace); err != nil {
			shared.Warn(ctx, "A namespace was not deleted",
				"delete_namespace is set, but the namespace %q in cluster %q could not be deleted: %v. "+
					"Delete it by hand if it should go.", namespace.name, namespace.clusterID, err)
		}
	}
	return context.Cause(ctx)
}

// deleteNamespace first waits for Fleet's agent to uninstall the releases. The namespace holds Helm's records, and
// without those the agent would leave the releases' cluster-wide objects behind.
func (s Store) deleteNamespace(ctx context.Context, namespace deployedNamespace) error {
	var others []string
	timeout := min(uninstallTime, s.Clients.WaitTimeout(ctx))
	err := s.Clients.Wait(rest.WithWaitTimeout(ctx, timeout), "Fleet's agent to uninstall the releases",
		func(ctx context.Context) (bool, string, error) {
			records, err := s.Clients.KubernetesAPI(namespace.clusterID).
				List(ctx, shared.KubernetesType{APIVersion: "v1", Kind: "Secret", Plural: "secrets", Namespaced: true},
					namespace.name,
					url.Values{"labelSelector": {"owner=helm"}})
			others = nil
			for _, record := range records {
				labels := record.StringMap("metadata.labels")
				switch {
				case labels["owner"] != "helm":
				case slices.Contains(namespace.releases, labels["name"]):
					return false, fmt.Sprintf("the release %q is still there", labels["name"]), nil
				case !slices.Contains(others, labels["name"]):
					others = append(others, labels["name"])
				}
			}
			return true, "", err
		})
	switch {
	case errors.Is(err, shared.ErrGone):
		return nil
	case err != nil:
		return err
	case len(others) > 0:
		return fmt.Errorf("the namespace holds other Helm releases (%s)", strings.Join(others, ", "))
	}
	return projects.Namespaces(s.Clients, namespace.clusterID).ThroughV1().Delete(ctx, namespace.name)
}

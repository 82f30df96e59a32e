package shared

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared/rest"
)

// uninstallTime is how long a cluster's agent gets to uninstall a release, before its namespace is left in place.
const uninstallTime = 2 * time.Minute

// Delete implements Store. It returns once the source's bundles are gone too.
func (s FleetObjects) Delete(ctx context.Context, id string) error {
	if s.isGroup() {
		return s.Collection.Delete(ctx, id)
	}
	source, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	keeps := source.Bool("spec.keepResources")
	if keeps && !BeingDeleted(source) {
		if err := s.awaitKept(ctx, source); err != nil {
			return err
		}
	}
	var namespaces []deployedNamespace
	if !keeps && s.DeleteNamespace {
		if namespaces, err = s.deployedNamespaces(ctx, source); err != nil {
			return fmt.Errorf("finding the clusters for delete_namespace: %w", err)
		}
	}
	if !keeps && targetNamespace(source) != "" {
		if err := s.disarm(ctx, source); err != nil {
			return fmt.Errorf("turning off Fleet's own deleteNamespace, which would delete the namespace in the cluster \"local\": %w", err)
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

func targetNamespace(source Object) string {
	if name := source.String("spec.targetNamespace"); name != "" {
		return name
	}
	return source.String("spec.namespace")
}

func (s FleetObjects) bundleStore() Collection {
	return s.Clients.Kubernetes("local", "fleet.cattle.io.bundles")
}

func bundleID(bundle Object) string {
	return bundle.String("metadata.namespace") + "/" + bundle.String("metadata.name")
}

func (s FleetObjects) editBundle(ctx context.Context, bundle Object, change func(Object)) error {
	_, err := s.bundleStore().Put(ctx, bundleID(bundle), func(current Object) error {
		change(current)
		return nil
	})
	if AsError(err).NotFound() {
		return nil
	}
	return err
}

// disarm clears deleteNamespace, which an earlier release or somebody else may have set.
// Fleet reads the flag from a GitRepo, or from a bundle in the case of a HelmOp and in older versions.
func (s FleetObjects) disarm(ctx context.Context, source Object) error {
	if source.Bool("spec.deleteNamespace") {
		s.WaitForReady = false
		// Every update clears the flag. If Fleet cannot act on the update, the bundles are edited below.
		written, err := s.Update(WithWaitTimeout(ctx, 2*fleetRetry), s.ID(source), func(Object) error { return nil })
		if written == nil || ctx.Err() != nil {
			return err
		}
	}
	return s.Clients.Wait(ctx, "its bundles", func(ctx context.Context) (bool, string, error) {
		bundles, err := s.bundles(ctx, source)
		if IsRefusedOrMissing(err) && !source.Bool("spec.deleteNamespace") {
			return true, "", nil
		}
		armed := slices.DeleteFunc(bundles, func(bundle Object) bool { return !bundle.Bool("spec.deleteNamespace") })
		for _, bundle := range armed {
			err = errors.Join(err, s.editBundle(ctx, bundle, func(bundle Object) { bundle.Delete("spec.deleteNamespace") }))
		}
		return len(armed) == 0, "a bundle still has the flag", err
	})
}

// awaitBundlesGone waits for the bundles of a deleted source, since a source of the same name cannot make its own until then.
func (s FleetObjects) awaitBundlesGone(ctx context.Context, source Object) error {
	return s.Clients.Wait(ctx, fmt.Sprintf("the deletion of the bundles of %q", s.ID(source)), func(ctx context.Context) (bool, string, error) {
		bundles, err := s.bundles(ctx, source)
		if IsRefusedOrMissing(err) {
			return true, "", nil
		}
		for _, bundle := range bundles {
			// A Git job that was still running can store a bundle after Fleet has cleaned up.
			if !BeingDeleted(bundle) {
				err = errors.Join(err, s.bundleStore().Delete(ctx, bundleID(bundle)))
			}
		}
		return len(bundles) == 0, "Fleet is deleting them", err
	})
}

// deployedNamespace is a source's target namespace in one cluster, with the source's releases in it.
type deployedNamespace struct {
	clusterID, name string
	releases        []string
}

// deployedNamespaces returns the target namespace in each cluster that has installed the source. Those of Kubernetes and Rancher are left out.
func (s FleetObjects) deployedNamespaces(ctx context.Context, source Object) (namespaces []deployedNamespace, err error) {
	name, workspace := targetNamespace(source), source.String("metadata.namespace")
	if name == "" || name == "default" || name == "fleet-default" || InRanchersNamespace(name) {
		return nil, nil
	}
	deployments, err := s.deployments(ctx, source)
	if err != nil {
		return nil, err
	}
	clusters, err := s.Clients.listFleet(ctx, "Cluster", workspace, "")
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

// deleteNamespaces warns of a namespace that stays. The source is gone by now, so another destroy could not find the clusters again.
func (s FleetObjects) deleteNamespaces(ctx context.Context, namespaces []deployedNamespace) error {
	for _, namespace := range namespaces {
		if err := s.deleteNamespace(ctx, namespace); err != nil {
			Warn(ctx, "A namespace was not deleted", "delete_namespace is set, but the namespace %q stays in the cluster %q: %v.", namespace.name, namespace.clusterID, err)
		}
	}
	return context.Cause(ctx)
}

// deleteNamespace waits for the agent first. The namespace holds Helm's record, without which cluster-wide objects would stay.
func (s FleetObjects) deleteNamespace(ctx context.Context, namespace deployedNamespace) error {
	var others []string
	patience := min(uninstallTime, s.Clients.WaitTimeout(ctx))
	err := s.Clients.Wait(rest.WithWaitTimeout(ctx, patience), "Fleet's agent to uninstall the releases", func(ctx context.Context) (bool, string, error) {
		records, err := s.Clients.KubernetesAPI(namespace.clusterID).List(ctx, KubernetesType{"v1", "Secret", "secrets", true}, namespace.name,
			url.Values{"labelSelector": {"owner=helm"}})
		others = nil
		for _, record := range records {
			switch labels := record.StringMap("metadata.labels"); {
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
	case errors.Is(err, ErrGone):
		return nil
	case err != nil:
		return err
	case len(others) > 0:
		return fmt.Errorf("it holds other Helm releases (%s)", strings.Join(others, ", "))
	}
	return s.Clients.Namespaces(namespace.clusterID).ThroughV1().Delete(ctx, namespace.name)
}

package fleet

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// fleetDeployment is what is known of one bundle's Helm release in one cluster.
type fleetDeployment struct {
	// cluster is "<workspace>/<name>", as Fleet's messages have it.
	bundle, cluster string
	release         string
	// installed says that the cluster's agent has applied the bundle.
	installed bool
	// keeps is true if removing the bundle would delete none of its objects.
	keeps bool
}

// deployments returns a source's deployments, one for each bundle in each cluster.
func (s Store) deployments(ctx context.Context, source wire.Object) (all []fleetDeployment, err error) {
	listed, err := listFleet(ctx, s.Clients, "BundleDeployment", "",
		s.selector(source)+",fleet.cattle.io/bundle-namespace="+source.String("metadata.namespace"))
	if rest.AsError(err).Refused(http.StatusForbidden) {
		// BundleDeployments are in a namespace for each cluster, where a workspace's owner has no rights.
		return s.inferDeployments(ctx, source)
	}
	for _, o := range listed {
		name, labels := o.String("metadata.name"), o.StringMap("metadata.labels")
		wanted, applied := o.String("spec.deploymentID"), o.String("status.appliedDeploymentID")
		// The agent reads keepResources from the installed release, so the flag counts only once an install has carried
		// it.
		releaseIsCurrent := applied == "" || applied == wanted && o.Condition("Installed").String("status") != "False"
		all = append(all, fleetDeployment{
			bundle:    name,
			cluster:   labels["fleet.cattle.io/cluster-namespace"] + "/" + labels["fleet.cattle.io/cluster"],
			release:   cmp.Or(o.String("spec.options.helm.releaseName"), name),
			installed: applied != "", keeps: wanted == "" || o.Bool("spec.options.keepResources") && releaseIsCurrent,
		})
	}
	return all, err
}

// inferDeployments works the deployments out from the bundles' targets and summaries.
// A deployment whose state the summary does not show counts as neither installed nor kept.
func (s Store) inferDeployments(ctx context.Context, source wire.Object) (all []fleetDeployment, err error) {
	view, err := s.view(ctx, source)
	for _, p := range view.placements() {
		name, cluster := p.bundle.String("metadata.name"), p.cluster.String("metadata.namespace")+"/"+
			p.cluster.String("metadata.name")
		summary := p.bundle.Object("status.summary")
		notReady := summary.Objects("nonReadyResources")
		// A summary names only ten of the clusters that are not ready.
		current := summary.Int("ready")+len(notReady) >= summary.Int("desiredReady")
		i := slices.IndexFunc(notReady, func(entry wire.Object) bool { return entry.String("name") == cluster })
		if i >= 0 {
			current = slices.Contains([]string{"NotReady", "Modified"}, notReady[i].String("bundleState")) &&
				!installFailed(notReady[i])
		}
		current = current && observed(p.bundle)
		all = append(all, fleetDeployment{
			bundle: name, cluster: cluster, release: cmp.Or(p.bundle.String("spec.helm.releaseName"), name),
			installed: current, keeps: current && p.bundle.Bool("spec.keepResources"),
		})
	}
	return all, err
}

// awaitKept waits until every cluster has applied keepResources.
// An agent that has not applied the flag deletes the objects of a bundle that is removed.
func (s Store) awaitKept(ctx context.Context, source wire.Object) error {
	if s.AlwaysKept {
		return nil
	}
	var lacking []string
	err := s.Clients.Wait(ctx, "every cluster to apply keep_resources",
		func(ctx context.Context) (bool, string, error) {
			deployments, err := s.deployments(ctx, source)
			if err != nil {
				return false, "", err
			}
			lacking = nil
			for _, d := range deployments {
				if !d.keeps {
					lacking = append(lacking, fmt.Sprintf("bundle %q in cluster %q", d.bundle, d.cluster))
				}
			}
			status := "keep_resources has not reached " + joinAtMost(lacking, shownClusters, ", ")
			if len(lacking) > 0 && source.Bool("spec.paused") {
				return false, "", fmt.Errorf("the %s is paused, so %s", s.name, status)
			}
			return len(lacking) == 0, status, nil
		})
	switch {
	case err == nil || len(lacking) == 0:
		return err
	case source.Bool("spec.paused"):
		return fmt.Errorf("%w. Fleet would delete the workloads there, so nothing was removed. "+
			"Apply paused = false first, or apply keep_resources = false to have the workloads deleted", err)
	}
	return fmt.Errorf("%w. Fleet would delete the workloads there, so nothing was removed. "+
		"Try again when each cluster is connected and has deployed the bundle, or apply keep_resources = false to "+
		"have the workloads deleted", err)
}

// keepBeforeRemoving gets keepResources to the clusters before a change takes bundles away from them.
// A cluster that loses a bundle never sees a flag that comes in the same write.
func (s Store) keepBeforeRemoving(ctx context.Context, before, wanted wire.Object) error {
	if !wanted.Bool("spec.keepResources") || s.AlwaysKept ||
		!specDiffers(before, wanted, "targets", "paths", "bundles", "repo", "branch") {
		return nil
	}
	mayDropBundles := s.isGitRepo() &&
		(len(foldersOnlyIn(before, wanted)) > 0 || specDiffers(before, wanted, "repo", "branch"))
	if !mayDropBundles {
		// A user who may not read the workspace cannot rule a loss out.
		view, err := s.view(ctx, before)
		switch {
		case err != nil && !shared.IsRefusedOrMissing(err):
			return err
		case err == nil && len(s.losses(view, before, wanted)) == 0:
			return nil
		}
	}
	s.WaitForReady = false
	source, err := s.Update(ctx, s.ID(before), func(current wire.Object) error {
		current.Set("spec.keepResources", true)
		if !wanted.Bool("spec.paused") {
			current.Delete("spec.paused")
		}
		return nil
	})
	// If Fleet cannot fetch the source, this update fails. The pending change may be the fix for that, so it goes ahead
	// if the clusters could have had the flag already.
	if source == nil || err != nil && !before.Bool("spec.keepResources") {
		return err
	}
	return s.awaitKept(ctx, source)
}

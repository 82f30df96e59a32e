package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// The labels that Rancher gives a cluster in Fleet.
const (
	clusterIDLabel   = "management.cattle.io/cluster-name"
	displayNameLabel = "management.cattle.io/cluster-display-name"
)

// fleetView is a workspace as Fleet sees it when it decides which bundle goes to which cluster.
type fleetView struct{ clusters, groups, bundles []wire.Object }

// placement is one bundle in one cluster.
type placement struct{ bundle, cluster wire.Object }

// viewWorkspace reads a workspace's clusters and groups, and the bundles that a label selector chooses.
func viewWorkspace(ctx context.Context, c *shared.Clients, workspace, selector string) (view fleetView, err error) {
	view.bundles, err = listFleet(ctx, c, "Bundle", workspace, selector)
	if err != nil {
		return view, err
	}
	view.bundles = slices.DeleteFunc(view.bundles, shared.BeingDeleted)
	view.clusters, err = listFleet(ctx, c, "Cluster", workspace, "")
	if err != nil {
		return view, err
	}
	view.groups, err = listFleet(ctx, c, "ClusterGroup", workspace, "")
	return view, err
}

// view reads an object's workspace, with the bundles that a change to the object can affect.
func (s Store) view(ctx context.Context, o wire.Object) (fleetView, error) {
	if s.isGroup() {
		return viewWorkspace(ctx, s.Clients, o.String("metadata.namespace"), "")
	}
	return viewWorkspace(ctx, s.Clients, o.String("metadata.namespace"), s.selector(o))
}

// withView reads an object and its view. A group is part of its own view, and is nil if it is missing there.
// The plans of parallel groups share one view, which they must not change.
func (s Store) withView(ctx context.Context, id string) (wire.Object, fleetView, error) {
	if s.isGroup() {
		workspace, name := shared.SplitID(id)
		view, err := shared.Coalesce(ctx, s.Clients, "view of "+workspace, func() (fleetView, error) {
			return viewWorkspace(ctx, s.Clients, workspace, "")
		})
		return wire.FindBy(view.groups, "metadata.name", name), view, err
	}
	source, err := s.Get(ctx, id)
	if err != nil {
		return nil, fleetView{}, err
	}
	view, err := s.view(ctx, source)
	return source, view, err
}

// placements returns each pair of a bundle and a cluster that Fleet deploys the bundle to.
func (v fleetView) placements() (all []placement) {
	for _, bundle := range v.bundles {
		for _, cluster := range v.clusters {
			if v.deploysTo(bundle, cluster) {
				all = append(all, placement{bundle, cluster})
			}
		}
	}
	return all
}

// deploysTo reports whether Fleet deploys a bundle to a cluster.
func (v fleetView) deploysTo(bundle, cluster wire.Object) bool {
	// In a bundle from Git, targets also holds the customizations of the fleet.yaml.
	// The GitRepo's own targets are in targetRestrictions.
	restrictions := bundle.Objects("spec.targetRestrictions")
	if len(restrictions) > 0 && !v.matches(restrictions, cluster) {
		return false
	}
	for _, target := range bundle.Objects("spec.targets") {
		if v.matches([]wire.Object{target}, cluster) {
			return !target.Bool("doNotDeploy")
		}
	}
	return false
}

// matches reports whether a cluster meets every condition of any one target. A target with no condition matches
// nothing.
func (v fleetView) matches(targets []wire.Object, cluster wire.Object) bool {
	labels := cluster.StringMap("metadata.labels")
	return slices.ContainsFunc(targets, func(target wire.Object) bool {
		name, selector := target.String("clusterName"), target.Object("clusterSelector")
		groupName, groupSelector := target.String("clusterGroup"), target.Object("clusterGroupSelector")
		switch {
		case name != "" && name != cluster.String("metadata.name") && name != labels[displayNameLabel],
			!selectsLabels(selector, labels):
			return false
		case groupName == "" && groupSelector == nil:
			return name != "" || selector != nil
		}
		return slices.ContainsFunc(v.groups, func(group wire.Object) bool {
			members := group.Object("spec.selector")
			return members != nil && selectsLabels(members, labels) &&
				(groupName == "" || groupName == group.String("metadata.name")) &&
				selectsLabels(groupSelector, group.StringMap("metadata.labels"))
		})
	})
}

// selectsLabels evaluates a Kubernetes label selector. An empty one selects everything.
func selectsLabels(selector wire.Object, labels map[string]string) bool {
	for key, wanted := range selector.StringMap("matchLabels") {
		if value, has := labels[key]; !has || value != wanted {
			return false
		}
	}
	for _, expression := range selector.Objects("matchExpressions") {
		value, has := labels[expression.String("key")]
		listed := has && slices.Contains(expression.Strings("values"), value)
		passes := map[string]bool{"In": listed, "NotIn": !listed, "Exists": has, "DoesNotExist": !has}
		if !passes[expression.String("operator")] {
			return false
		}
	}
	return true
}

func targetsOrDefault(source wire.Object) []wire.Object {
	if targets := source.Objects("spec.targets"); len(targets) > 0 {
		return targets
	}
	return []wire.Object{{"clusterGroup": "default"}}
}

// losses returns the placements that end with a change to a source's targets or to a group.
// wanted is nil for a group that is deleted.
func (s Store) losses(view fleetView, before, wanted wire.Object) []placement {
	if !s.isGroup() {
		return slices.DeleteFunc(view.placements(), func(p placement) bool {
			return !view.matches(targetsOrDefault(before), p.cluster) ||
				view.matches(targetsOrDefault(wanted), p.cluster)
		})
	}
	after := view
	after.groups = slices.DeleteFunc(slices.Clone(view.groups), func(group wire.Object) bool {
		return group.String("metadata.name") == before.String("metadata.name")
	})
	after.groups = append(after.groups, wanted)
	return slices.DeleteFunc(view.placements(), func(p placement) bool { return after.deploysTo(p.bundle, p.cluster) })
}

// describePlacements names each bundle and each cluster. Bundles that are in the same clusters are named together.
func describePlacements(placements []placement) string {
	var bundles, order []string
	clustersOf := map[string][]string{}
	for _, p := range placements {
		name := fmt.Sprintf("%q", p.bundle.String("metadata.name"))
		if p.bundle.Bool("spec.keepResources") {
			name += " (whose objects stay, by keep_resources)"
		}
		if clustersOf[name] == nil {
			bundles = append(bundles, name)
		}
		clustersOf[name] = append(clustersOf[name], describeCluster(p.cluster))
	}
	bundlesIn := map[string][]string{}
	for _, name := range bundles {
		clusters := withNoun("cluster", clustersOf[name])
		if bundlesIn[clusters] == nil {
			order = append(order, clusters)
		}
		bundlesIn[clusters] = append(bundlesIn[clusters], name)
	}
	for i, clusters := range order {
		order[i] = withNoun("bundle", bundlesIn[clusters]) + " from " + clusters
	}
	return strings.Join(order, "; ")
}

func withNoun(noun string, names []string) string {
	if len(names) > 1 {
		noun += "s"
	}
	return noun + " " + strings.Join(names, ", ")
}

func describeCluster(cluster wire.Object) string {
	name := cluster.String("metadata.name")
	if shown := cmp.Or(cluster.StringMap("metadata.labels")[displayNameLabel], name); shown != name {
		return fmt.Sprintf("%q (%s)", shown, name)
	}
	return fmt.Sprintf("%q", name)
}

// WarnOfRemovals warns, in a plan, of each bundle that a change takes out of a cluster.
// change is nil for a group that is deleted.
func (s Store) WarnOfRemovals(ctx context.Context, id string, change func(wire.Object) error) {
	lost, err := s.removals(ctx, id, change)
	warnOfRemovals(ctx, fmt.Sprintf("this change to the %s %q", s.name, id), lost, err)
}

func (s Store) removals(ctx context.Context, id string, change func(wire.Object) error) ([]placement, error) {
	before, view, err := s.withView(ctx, id)
	if err != nil || before == nil {
		return nil, err
	}
	var wanted wire.Object
	if change != nil {
		wanted = before.Clone()
		if err := change(wanted); err != nil {
			return nil, err
		}
	}
	dropped := func(bundle wire.Object) bool { return s.isGitRepo() && dropsBundle(before, wanted, bundle) }
	lost := slices.DeleteFunc(s.losses(view, before, wanted), func(p placement) bool { return dropped(p.bundle) })
	return append(lost,
		slices.DeleteFunc(view.placements(), func(p placement) bool { return !dropped(p.bundle) })...), nil
}

// WarnOfWorkspaceMove warns, in a plan, of each bundle that a cluster loses when it moves to another workspace.
func WarnOfWorkspaceMove(ctx context.Context, c *shared.Clients, clusterID, from, to string) {
	lost, err := lostByMove(ctx, c, clusterID, from, to)
	warnOfRemovals(ctx, fmt.Sprintf("the move of cluster %q out of the workspace %q", clusterID, from), lost, err)
}

func lostByMove(ctx context.Context, c *shared.Clients, clusterID, from, to string) ([]placement, error) {
	old, err := viewWorkspace(ctx, c, from, "")
	if err != nil {
		return nil, err
	}
	old.clusters = slices.DeleteFunc(old.clusters, func(cluster wire.Object) bool {
		return cluster.StringMap("metadata.labels")[clusterIDLabel] != clusterID
	})
	// Fleet's agent is a bundle too, and moves with the cluster.
	lost := slices.DeleteFunc(old.placements(), func(p placement) bool {
		return strings.HasPrefix(p.bundle.String("metadata.name"), "fleet-agent")
	})
	if len(lost) == 0 || to == "" {
		return lost, nil
	}
	next, err := viewWorkspace(ctx, c, to, "")
	if shared.IsRefusedOrMissing(err) {
		return lost, nil
	}
	// The agent keeps a release if the new workspace sends it a bundle of the same name.
	return slices.DeleteFunc(lost, func(p placement) bool {
		return slices.ContainsFunc(next.bundles, func(bundle wire.Object) bool {
			return bundle.String("metadata.name") == p.bundle.String("metadata.name") &&
				next.deploysTo(bundle, p.cluster)
		})
	}), err
}

// WarnOfRelabelling warns, in a plan, of each bundle whose targets no longer select a cluster with its new labels.
// A user who may not read the workspace gets no warning, since most changes of a label have no effect on Fleet.
func WarnOfRelabelling(
	ctx context.Context, c *shared.Clients, clusterID, workspace string, prior, planned map[string]string,
) {
	view, err := viewWorkspace(ctx, c, workspace, "")
	if shared.IsRefusedOrMissing(err) || errors.Is(err, shared.ErrUnknown) {
		return
	}
	view.clusters = slices.DeleteFunc(view.clusters, func(cluster wire.Object) bool {
		return cluster.StringMap("metadata.labels")[clusterIDLabel] != clusterID
	})
	lost := slices.DeleteFunc(view.placements(), func(p placement) bool {
		relabelled := p.cluster.Clone()
		relabelled.ChangeKeys("metadata.labels", prior, planned)
		return view.deploysTo(p.bundle, relabelled)
	})
	warnOfRemovals(ctx, fmt.Sprintf("this change to the labels of cluster %q", clusterID), lost, err)
}

// warnOfRemovals turns a failed lookup into a warning too, since the plan is valid without the answer.
func warnOfRemovals(ctx context.Context, change string, lost []placement, err error) {
	switch {
	case errors.Is(err, shared.ErrGone):
	case err != nil:
		shared.Warn(ctx, "Fleet may remove workloads", "After %s, Fleet may uninstall bundles from some clusters. "+
			"The provider could not find out which: %v. Check the workspace's targets before you apply.", change, err)
	case len(lost) > 0:
		shared.Warn(ctx, "Fleet will remove workloads", "After %s, Fleet removes %s. "+
			"If those workloads should stay, do not apply this plan.", change, describePlacements(lost))
	}
}

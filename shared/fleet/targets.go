package fleet

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Fleet accepts any name in a target. If no cluster or group has the name, Fleet deploys nothing,
// and also uninstalls the bundle from the clusters that the previous name chose.

func targetName(argument, name string) string { return fmt.Sprintf("%s %q", argument, name) }

func namedTargets(targets ...wire.Object) (names []string) {
	for _, target := range targets {
		if name := target.String("clusterName"); name != "" {
			names = append(names, targetName("cluster_name", name))
		}
		if name := target.String("clusterGroup"); name != "" {
			names = append(names, targetName("cluster_group", name))
		}
	}
	return names
}

// knownTargets returns the names that a target can give in a workspace.
func (s Store) knownTargets(ctx context.Context, workspace string) (map[string]bool, error) {
	known := map[string]bool{}
	groups, groupsErr := listFleet(ctx, s.Clients, "ClusterGroup", workspace, "")
	for _, group := range groups {
		known[targetName("cluster_group", group.String("metadata.name"))] = true
	}
	registered, clustersErr := listFleet(ctx, s.Clients, "Cluster", workspace, "")
	for _, cluster := range registered {
		known[targetName("cluster_name", cluster.String("metadata.name"))] = true
		known[targetName("cluster_name", cluster.StringMap("metadata.labels")[displayNameLabel])] = true
	}
	// Rancher hands a cluster to Fleet only once it is ready.
	inRancher, err := clusters.Clusters(s.Clients).ReadList(ctx, url.Values{"fleetWorkspaceName": {workspace}})
	for _, cluster := range inRancher {
		known[targetName("cluster_name", cluster.String("id"))], known[targetName("cluster_name",
			cluster.String("name"))] = true, true
	}
	return known, errors.Join(groupsErr, clustersErr, err)
}

// checkNamedTargets looks for the clusters and groups that a source newly names. A missing one may be made later, so it
// is an error only if the apply waits for the clusters, or if the new name replaces a name that exists.
func (s Store) checkNamedTargets(ctx context.Context, before, wanted wire.Object) error {
	workspace, had, wants := wanted.String("metadata.namespace"), namedTargets(before.Objects("spec.targets")...),
		namedTargets(wanted.Objects("spec.targets")...)
	missing := slices.DeleteFunc(slices.Clone(wants), func(name string) bool { return slices.Contains(had, name) })
	if len(missing) == 0 {
		return nil
	}
	replaces := false
	// The same apply may be creating the cluster or the group.
	err := s.Clients.WaitBriefly(ctx, "the targets", rest.CacheLag, func(ctx context.Context) (bool, error) {
		known, err := s.knownTargets(ctx, workspace)
		missing = slices.DeleteFunc(missing, func(name string) bool { return known[name] })
		replaces = replaces ||
			slices.ContainsFunc(had, func(name string) bool { return known[name] && !slices.Contains(wants, name) })
		return len(missing) == 0 || !replaces && !s.WaitForReady, err
	})
	problem := fmt.Sprintf("the workspace %q has no cluster or group for %s", workspace, strings.Join(missing, ", "))
	switch {
	case len(missing) == 0, shared.IsRefusedOrMissing(err):
	case err != nil:
		return fmt.Errorf("checking the targets: %w", err)
	case replaces:
		return fmt.Errorf("%s, so Fleet would uninstall the source from the old target's clusters, and deploy it "+
			"nowhere. Check the name, or remove the old target in an apply of its own", problem)
	case s.WaitForReady:
		return fmt.Errorf("%s, so wait_for_ready could not end. Check the name, or refer to the resource that "+
			"creates the cluster or the group", problem)
	default:
		shared.Warn(ctx, "A target names something that does not exist yet",
			"Check the name: %s. Fleet deploys there once the cluster or the group exists.", problem)
	}
	return nil
}

// checkSelectors refuses a change that takes bundles away from clusters, if a new part of the change selects nothing.
// That is what a typo looks like. If every new part selects something, the change is taken to be intended.
func (s Store) checkSelectors(ctx context.Context, before, wanted wire.Object) error {
	if !specDiffers(before, wanted, "targets", "selector") {
		return nil
	}
	var lost []placement
	var unmatched []string
	// The same apply may be labelling a cluster, or making a group.
	err := s.Clients.WaitBriefly(ctx, "the targets", rest.CacheLag, func(ctx context.Context) (bool, error) {
		view, err := s.view(ctx, before)
		lost, unmatched = s.losses(view, before, wanted), s.unmatched(view, before, wanted)
		return len(lost) == 0 || len(unmatched) == 0, err
	})
	switch {
	case shared.IsRefusedOrMissing(err):
		shared.Warn(ctx, "The new targets were not checked",
			"A mistyped target would make Fleet uninstall workloads, and this user may not list the workspace's "+
				"clusters, groups and bundles to check for that. Cause: %v.", err)
		return nil
	case err != nil:
		return fmt.Errorf("checking the targets: %w", err)
	case len(lost) == 0 || len(unmatched) == 0:
		return nil
	}
	advice := "If the new target is for clusters that come later, add it beside the old target first, and remove the " +
		"old target in the next apply"
	if s.isGroup() {
		advice = "If the new selector is for clusters that come later, remove the selector block first, and set the " +
			"new one in the next apply"
	}
	return fmt.Errorf("nothing in the workspace %q matches %s, and Fleet would remove %s. Nothing was changed: "+
		"check the spelling. %s",
		before.String("metadata.namespace"), strings.Join(unmatched, " or "), describePlacements(lost), advice)
}

// unmatched describes the parts of a change that are new and select nothing.
func (s Store) unmatched(view fleetView, before, wanted wire.Object) (parts []string) {
	had, wants := before.Objects("spec.targets"), wanted.Objects("spec.targets")
	if s.isGroup() {
		had, wants = []wire.Object{{"clusterSelector": before.Get("spec.selector")}}, []wire.Object{
			{"clusterSelector": wanted.Get("spec.selector")},
		}
	}
	for _, target := range wants {
		description := describeTarget(target)
		if description == "" ||
			slices.ContainsFunc(had, func(old wire.Object) bool { return describeTarget(old) == description }) {
			continue
		}
		matches := slices.ContainsFunc(view.clusters, func(cluster wire.Object) bool {
			return view.matches([]wire.Object{target}, cluster)
		})
		// checkNamedTargets covers a target with only a name. It also knows the clusters that Fleet does not have yet.
		if !matches && len(plainTargets(target)) == 0 {
			parts = append(parts, description)
			continue
		}
		parts = append(parts, unknownValues(target, had, "clusterSelector", view.clusters)...)
		parts = append(parts, unknownValues(target, had, "clusterGroupSelector", view.groups)...)
	}
	return parts
}

// unknownValues returns the new values of a selector's In expressions that no candidate has as a label.
// Such a typo needs a check of its own, since the expression's other values may still match.
func unknownValues(target wire.Object, had []wire.Object, selector string, candidates []wire.Object) (labels []string) {
	listed := func(target wire.Object) (pairs [][2]string) {
		for _, expression := range target.Objects(selector + ".matchExpressions") {
			if expression.String("operator") == "In" {
				for _, value := range expression.Strings("values") {
					pairs = append(pairs, [2]string{expression.String("key"), value})
				}
			}
		}
		return pairs
	}
	for _, pair := range listed(target) {
		old := slices.ContainsFunc(had, func(old wire.Object) bool { return slices.Contains(listed(old), pair) })
		known := slices.ContainsFunc(candidates, func(o wire.Object) bool {
			return o.StringMap("metadata.labels")[pair[0]] == pair[1]
		})
		if !old && !known {
			labels = append(labels, fmt.Sprintf("the label %s=%s", pair[0], pair[1]))
		}
	}
	return labels
}

// describeTarget returns a target's conditions as text, or "" for a target that has none.
func describeTarget(target wire.Object) string {
	parts := namedTargets(target)
	for _, selector := range [][2]string{
		{"clusterSelector", "the selector"}, {"clusterGroupSelector", "the group selector"},
	} {
		if target.Object(selector[0]) != nil {
			parts = append(parts, fmt.Sprintf("%s {%s}", selector[1], describeSelector(target.Object(selector[0]))))
		}
	}
	return strings.Join(parts, " with ")
}

func describeSelector(selector wire.Object) string {
	var terms []string
	for key, value := range selector.StringMap("matchLabels") {
		terms = append(terms, key+"="+value)
	}
	for _, expression := range selector.Objects("matchExpressions") {
		terms = append(terms, strings.TrimSpace(fmt.Sprintf("%s %s %s",
			expression.String("key"), expression.String("operator"), strings.Join(expression.Strings("values"), ","))))
	}
	slices.Sort(terms)
	return strings.Join(terms, ", ")
}

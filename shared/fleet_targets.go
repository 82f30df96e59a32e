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

// Fleet takes any name in a target. For one that nothing has, it deploys nothing, and removes what the name before it got.

func targetName(argument, name string) string { return fmt.Sprintf("%s %q", argument, name) }

func namedTargets(source Object) (names []string) {
	for _, target := range source.Objects("spec.targets") {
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
func (s FleetObjects) knownTargets(ctx context.Context, workspace string) (map[string]bool, error) {
	api, known := s.clients.kubernetesAPI("local"), map[string]bool{}
	groups, groupsErr := api.list(ctx, kubernetesType{fleetVersion, "ClusterGroup", "clustergroups", true}, workspace, nil)
	for _, group := range groups {
		known[targetName("cluster_group", group.String("metadata.name"))] = true
	}
	clusters, clustersErr := api.list(ctx, kubernetesType{fleetVersion, "Cluster", "clusters", true}, workspace, nil)
	for _, cluster := range clusters {
		known[targetName("cluster_name", cluster.String("metadata.name"))] = true
		known[targetName("cluster_name", cluster.StringMap("metadata.labels")["management.cattle.io/cluster-display-name"])] = true
	}
	// Rancher hands a cluster to Fleet only once it is ready.
	coming, err := s.clients.Clusters().list(ctx, url.Values{"fleetWorkspaceName": {workspace}})
	for _, cluster := range coming {
		known[targetName("cluster_name", cluster.String("id"))], known[targetName("cluster_name", cluster.String("name"))] = true, true
	}
	return known, errors.Join(groupsErr, clustersErr, err)
}

// checkTargets looks for what a source newly names. That may be meant to come later,
// unless the apply is to wait for it, or it stands in the place of something that exists.
func (s FleetObjects) checkTargets(ctx context.Context, before, wanted Object) error {
	workspace, had, wants := wanted.String("metadata.namespace"), namedTargets(before), namedTargets(wanted)
	missing := slices.DeleteFunc(slices.Clone(wants), func(name string) bool { return slices.Contains(had, name) })
	if len(missing) == 0 {
		return nil
	}
	replaces := false
	look := func(ctx context.Context) (bool, string, error) {
		known, err := s.knownTargets(ctx, workspace)
		missing = slices.DeleteFunc(missing, func(name string) bool { return known[name] })
		replaces = replaces || slices.ContainsFunc(had, func(name string) bool { return known[name] && !slices.Contains(wants, name) })
		return len(missing) == 0 || !replaces && !s.WaitForReady, "", err
	}
	settled, _, err := look(ctx)
	if err == nil && !settled {
		// The same apply may be making it.
		err = s.clients.Wait(WithPatience(ctx, rest.CacheLag), "the targets", look)
	}
	fault := fmt.Sprintf("the workspace %q has no cluster or group for %s", workspace, strings.Join(missing, ", "))
	switch {
	case len(missing) == 0, outOfReach(err):
	case err == nil:
		Warn(ctx, "A target names something that does not exist yet", "Check the name: %s. Fleet deploys there once it has.", fault)
	case !errors.Is(err, ErrTimeout):
		return fmt.Errorf("checking the targets: %w", err)
	case replaces:
		return fmt.Errorf("%s, so Fleet would remove what it has deployed to the target before, and deploy it nowhere. Check the name, or remove the old target in an apply of its own", fault)
	default:
		return fmt.Errorf("%s, so wait_for_ready could not end. Check the name, or refer to the resource that makes it", fault)
	}
	return nil
}

// plainTargets are the clusters that a source names with no further condition.
func plainTargets(source Object) (names []string) {
	for _, target := range source.Objects("spec.targets") {
		if target.String("clusterName") != "" && target.String("clusterGroup") == "" && target["clusterSelector"] == nil && target["clusterGroupSelector"] == nil {
			names = append(names, target.String("clusterName"))
		}
	}
	return names
}

// comingCluster finds a named cluster that the bundles, as they were read, do not count yet. Fleet learns of one a while after it is ready.
func (w *sourceWait) comingCluster(ctx context.Context, bundles []Object) (finding, error) {
	names := plainTargets(w.source)
	if len(names) == 0 {
		return finding{}, nil
	}
	clusters, err := w.store.clients.Clusters().list(ctx, url.Values{"fleetWorkspaceName": {w.source.String("metadata.namespace")}})
	if outOfReach(err) {
		return finding{}, nil
	} else if err != nil {
		return finding{}, err
	}
	clusters = slices.DeleteFunc(clusters, func(c Object) bool {
		return !slices.Contains(names, c.String("id")) && !slices.Contains(names, c.String("name"))
	})
	for _, cluster := range clusters {
		if !cluster.Holds("Ready") {
			w.allReady = time.Time{}
			return finding{text: fmt.Sprintf("the cluster %q is not ready", cluster.String("name"))}, nil
		}
	}
	if w.allReady.IsZero() {
		w.allReady = time.Now()
	}
	// A fleet.yaml may leave a cluster out for good.
	short := slices.ContainsFunc(bundles, func(bundle Object) bool { return bundle.Int("status.summary.desiredReady") < len(clusters) })
	if short && time.Since(w.allReady) < fleetRetry {
		return finding{text: "Fleet does not have all the named clusters yet"}, nil
	}
	return finding{}, nil
}

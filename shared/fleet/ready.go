package fleet

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/wire"
)

// shownClusters is the most clusters that one message names.
const shownClusters = 10

// checkClusters reports what keeps the source's bundles from being ready in every cluster.
// It reads the bundles' summaries, since the source's own summary lags behind them and names no cluster.
func (w *sourceWait) checkClusters(ctx context.Context) (finding, error) {
	var failures, pending []string
	targets := 0
	for _, bundle := range w.bundles {
		name, summary, ready := bundle.String("metadata.name"), bundle.Object("status.summary"),
			bundle.Condition("Ready")
		targets += summary.Int("desiredReady")
		clusters := summary.Objects("nonReadyResources")
		switch {
		// A bundle that Fleet cannot process keeps its old summary and its old observed generation.
		case ready.String("status") == "False" &&
			(len(clusters) == 0 || !observed(bundle) && ready.String("reason") == "Error"):
			failures = append(failures, fmt.Sprintf("bundle %q has failed%s",
				name, w.store.explain(bundle, wire.Object{"message": ready["message"]})))
		case !observed(bundle), len(clusters) == 0 && summary.Int("ready") < summary.Int("desiredReady"):
			pending = append(pending, fmt.Sprintf("bundle %q has not reached its clusters yet", name))
		default:
			for _, cluster := range clusters {
				text := w.store.describeDeployment(bundle, cluster)
				if installFailed(cluster) {
					failures = append(failures, text)
				} else {
					pending = append(pending, text)
				}
			}
		}
	}
	if all := slices.Concat(failures, pending); len(all) > 0 {
		return finding{text: joinAtMost(all, shownClusters, "; "), failed: len(failures) > 0}, nil
	}
	if found, err := w.uncountedCluster(ctx); err != nil || found.text != "" || targets > 0 {
		return found, err
	}
	if names := plainTargets(w.source.Objects("spec.targets")...); len(names) > 0 {
		return finding{text: fmt.Sprintf("Fleet does not have the cluster %q yet", names[0])}, nil
	}
	shared.Warn(ctx, "Fleet deploys the source to no cluster",
		"No cluster of the workspace matches the targets of the %s %q, so wait_for_ready had nothing to wait for. "+
			"Check the target blocks.", w.store.name, w.store.ID(w.source))
	return finding{}, nil
}

func joinAtMost(parts []string, limit int, separator string) string {
	if len(parts) > limit {
		parts = append(slices.Clone(parts[:limit]), fmt.Sprintf("and %d more", len(parts)-limit))
	}
	return strings.Join(parts, separator)
}

// installFailed reports whether an entry of a bundle's summary is that of a cluster where Helm has failed.
func installFailed(cluster wire.Object) bool {
	message := cluster.String("message")
	if cluster.String("bundleState") == "ErrApplied" {
		// Fleet reports the wait for another bundle as an error too.
		return !strings.Contains(message, "dependent bundle")
	}
	// An error that the agent does not retry, such as bad YAML, shows as NotReady.
	return strings.HasPrefix(message, "not installed:")
}

// describeDeployment says what state a bundle is in, and why, in the cluster that an entry of its summary names.
func (s Store) describeDeployment(bundle, cluster wire.Object) string {
	return fmt.Sprintf("bundle %q is %s in cluster %q%s",
		bundle.String("metadata.name"), cluster.String("bundleState"), cluster.String("name"),
		s.explain(bundle, cluster))
}

// explain says why a bundle is not ready in a cluster. Fleet's messages quote what Helm has rendered, so they are left
// out if the values may hold a secret that cannot be redacted. The patch of a modified object is always left out.
func (s Store) explain(bundle, cluster wire.Object) string {
	secret := s.HasSecretValues || readsSecretValues(bundle)
	var reasons []string
	withheld := false
	quote := func(message string) string {
		if secret && message != "" {
			withheld = true
			return ""
		}
		return message
	}
	if message := quote(cluster.String("message")); message != "" {
		reasons = append(reasons, message)
	}
	for _, o := range cluster.Objects("nonReadyStatus") {
		message := quote(strings.Join(o.Strings("summary.message"), ", "))
		reasons = append(reasons, strings.TrimSpace(fmt.Sprintf("%s %s is %s %s",
			o.String("kind"), o.String("name"), o.String("summary.state"), message)))
	}
	for _, o := range cluster.Objects("modifiedStatus") {
		reasons = append(reasons, fmt.Sprintf("%s %s differs from the source", o.String("kind"), o.String("name")))
	}
	if withheld {
		reasons = append(reasons, fmt.Sprintf("Fleet's message may hold a secret value, so read it with "+
			"`kubectl -n %s describe bundle %s` in the cluster \"local\"",
			bundle.String("metadata.namespace"), bundle.String("metadata.name")))
	}
	if len(reasons) == 0 {
		return ""
	}
	return ": " + strings.Join(reasons, ", ")
}

// readsSecretValues reports whether the agents take some of a bundle's values from a Secret.
func readsSecretValues(bundle wire.Object) bool {
	return slices.ContainsFunc(append(bundle.Objects("spec.targets"), bundle.Object("spec")),
		func(options wire.Object) bool {
			return slices.ContainsFunc(options.Objects("helm.valuesFrom"), func(from wire.Object) bool {
				return from["secretKeyRef"] != nil
			})
		})
}

// plainTargets returns the cluster names of the targets that have no other condition.
func plainTargets(targets ...wire.Object) (names []string) {
	for _, target := range targets {
		if target.String("clusterName") != "" && target.String("clusterGroup") == "" &&
			target["clusterSelector"] == nil && target["clusterGroupSelector"] == nil {
			names = append(names, target.String("clusterName"))
		}
	}
	return names
}

// uncountedCluster looks for a cluster that a target names and that the bundles do not count yet.
// Fleet learns of a new cluster only a while after the cluster is ready.
func (w *sourceWait) uncountedCluster(ctx context.Context) (finding, error) {
	names := plainTargets(w.source.Objects("spec.targets")...)
	if len(names) == 0 {
		return finding{}, nil
	}
	clusters, err := clusters.Clusters(w.store.Clients).
		ReadList(ctx, url.Values{"fleetWorkspaceName": {w.source.String("metadata.namespace")}})
	if shared.IsRefusedOrMissing(err) {
		return finding{}, nil
	} else if err != nil {
		return finding{}, err
	}
	clusters = slices.DeleteFunc(clusters, func(c wire.Object) bool {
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
	// A fleet.yaml may exclude a cluster for good, so a count that stays too low is waited for only briefly.
	countsTooFew := slices.ContainsFunc(w.bundles, func(bundle wire.Object) bool {
		return bundle.Int("status.summary.desiredReady") < len(clusters)
	})
	if countsTooFew && time.Since(w.allReady) < retryPeriod {
		return finding{text: "Fleet does not have all the named clusters yet"}, nil
	}
	return finding{}, nil
}

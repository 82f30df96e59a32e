package fleet

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// FailedDeployments says in which clusters Fleet has failed to install a source, and why. It returns "", and makes no
// request, if the source's summary shows no failure. A cluster that is away or still starting is no failure.
func (s Store) FailedDeployments(ctx context.Context, source wire.Object) string {
	summary := source.Object("status.summary")
	entries := summary.Objects("nonReadyResources")
	// The summary lists only ten deployments, so a failure may show in its count alone.
	hasUnlisted := summary.Int("errApplied") > 0 && summary.Int("desiredReady")-summary.Int("ready") > len(entries)
	if !hasUnlisted && !slices.ContainsFunc(entries, installFailed) {
		return ""
	}
	// Only the bundles name the clusters, and show whether a message may quote a secret.
	bundles, err := s.bundles(ctx, source)
	if err != nil {
		return fmt.Sprintf("a deployment has failed, and the reason cannot be read: %v", err)
	}
	var failures []string
	for _, bundle := range bundles {
		for _, cluster := range bundle.Objects("status.summary.nonReadyResources") {
			if installFailed(cluster) {
				failures = append(failures, s.describeDeployment(bundle, cluster))
			}
		}
	}
	return joinAtMost(failures, shownClusters, "; ")
}

// awaitCounts gives a source's status, which trails its bundles, a moment to count the clusters that are now ready.
func (w *sourceWait) awaitCounts(ctx context.Context) error {
	clusters, deployments := 0, 0
	for _, bundle := range w.bundles {
		clusters = max(clusters, bundle.Int("status.summary.desiredReady"))
		deployments += bundle.Int("status.summary.desiredReady")
	}
	caughtUp := func() bool {
		status := w.source.Object("status")
		return status.Int("summary.desiredReady") == deployments && status.Int("summary.ready") == deployments &&
			status.Int("readyClusters") >= clusters
	}
	if caughtUp() {
		return nil
	}
	return w.store.Clients.WaitBriefly(ctx, "Fleet's count of ready clusters", stepTimeout,
		func(ctx context.Context) (bool, error) {
			fresh, err := w.store.Read(ctx, w.store.ID(w.source), rest.Rules{})
			if err != nil {
				return false, err
			}
			for _, field := range []string{"status.summary", "status.readyClusters", "status.desiredReadyClusters"} {
				w.source.Set(field, fresh.Get(field))
			}
			return caughtUp(), nil
		})
}

package fleet

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Fleet has two faults that give a HelmOp's bundle the wrong version of its chart. Both show under load.
//
// First, Fleet can fail to record the version in the HelmOp's status. At the next change Fleet copies that status to
// the bundle, which then installs the previous version, or the newest if the status has none. The provider therefore
// repairs the status.
//
// Second, for a version range with polling, Fleet puts the range itself into the bundle at each change. Nothing is
// deployed until the next poll. The provider therefore has Fleet resolve the range with polling off, and then writes
// the resolved version into the bundle.

// recordVersion gives a HelmOp's status the version that its bundle has.
func (s Store) recordVersion(ctx context.Context, helmOp wire.Object, version string) error {
	if helmOp.String("status.version") == version {
		return nil
	}
	_, err := s.patchHelmOp(ctx, helmOp, wire.Object{"status": wire.Object{"version": version}}, "status")
	return err
}

// patchHelmOp sends a merge patch, which cannot conflict with Fleet's own writes.
func (s Store) patchHelmOp(ctx context.Context, helmOp, patch wire.Object, subresource ...string) (wire.Object, error) {
	api := s.Clients.KubernetesAPI("local")
	path := api.Path(shared.KubernetesType{
		APIVersion: fleetVersion, Kind: "HelmOp", Plural: "helmops", Namespaced: true,
	}, helmOp.String("metadata.namespace"))
	got, err := api.Collection.Call(ctx, rest.Request{
		Method: http.MethodPatch, Path: path + rest.Path(helmOp.String("metadata.name")) + rest.Path(subresource...),
		Body:   patch,
		Expect: func(o wire.Object) bool { return o.String("kind") == "HelmOp" },
	}, rest.Rules{})
	if err != nil {
		return nil, err
	}
	// Only the v1 API gives an object an id.
	got.Object["id"] = helmOp["id"]
	return got.Object, nil
}

// repairVersion corrects a HelmOp's status before a change that Fleet will deploy.
func (s Store) repairVersion(ctx context.Context, before, wanted wire.Object) error {
	// A HelmOp that Fleet polls for is paused while its version is resolved.
	if s.name != "HelmOp" || wanted.Bool("spec.paused") || pollsForChart(wanted) {
		return nil
	}
	bundles, err := s.bundles(ctx, before)
	if shared.IsRefusedOrMissing(err) {
		return nil
	}
	if err != nil || len(bundles) == 0 || !hasWantedVersion(bundles[0], before) {
		return err
	}
	err = s.recordVersion(ctx, before, bundles[0].String("spec.helm.version"))
	if rest.AsError(err).Refused(http.StatusForbidden) {
		return fmt.Errorf("the HelmOp's status lacks the deployed chart version, so Fleet would "+
			"deploy this change with another version. Give this user the right to patch helmops/status, or apply "+
			"once with paused = true: %w", err)
	}
	return err
}

// heldPolling holds the settings that a HelmOp gets back once Fleet has resolved its version range.
type heldPolling struct {
	interval string
	paused   bool
}

// holdPolling turns a HelmOp's polling off for the first of two writes. It also pauses the HelmOp, so that the clusters
// see only the second write. held is nil at the first attempt. The result is nil if one write is enough.
func holdPolling(held *heldPolling, before, wanted wire.Object) *heldPolling {
	settled := wire.SameJSON(before, wanted) &&
		versionFits(before.String("status.version"), wanted.String("spec.helm.version"))
	if held == nil && pollsForChart(wanted) && !settled {
		held = &heldPolling{pollingInterval(wanted).String(), wanted.Bool("spec.paused")}
	}
	if held != nil {
		wanted.Delete("spec.pollingInterval")
		wanted.Set("spec.paused", true)
	}
	return held
}

// resumePolling waits until Fleet has resolved the range, and then makes the second write, even after a failure or
// Ctrl-C.
func (s Store) resumePolling(ctx context.Context, held *heldPolling, before, written wire.Object) (wire.Object, error) {
	w := s.newWait(before, written)
	err := w.run(ctx)
	restoring, stop := rest.Outliving(ctx, rest.InterruptGrace)
	defer stop()
	spec := wire.Object{
		"pollingInterval": held.interval, "labels": wire.Object{generationLabel: nextGeneration(written)},
	}
	if !held.paused {
		spec["paused"] = nil
	}
	resumed, resumeErr := s.patchHelmOp(restoring, written, wire.Object{"spec": spec})
	if resumeErr != nil {
		return w.source, errors.Join(err, fmt.Errorf("the HelmOp was paused for this change, and resuming it failed. "+
			"Apply again to resume it: %w", resumeErr))
	}
	return resumed, err
}

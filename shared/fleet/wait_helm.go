package fleet

import (
	"context"
	"strings"

	"github.com/Masterminds/semver/v3"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// checkChart reports what is missing before a HelmOp has the bundle of its present spec, with a resolved version.
// It relies on the bundle, since Fleet's controllers overwrite each other's writes to the HelmOp's own status.
func (w *sourceWait) checkChart(ctx context.Context) (finding, error) {
	hidden, err := w.readBundles(ctx)
	if err != nil {
		return finding{}, err
	}
	current := len(w.bundles) > 0 && w.hasPresentSpec(w.bundles[0])
	resolving := finding{text: "Fleet is looking the chart up"}
	recorded := w.source.String("status.version")
	switch {
	case current && hasWantedVersion(w.bundles[0], w.source):
		version := w.bundles[0].String("spec.helm.version")
		err := w.store.recordVersion(ctx, w.source, version)
		if shared.IsRefusedOrMissing(err) {
			err = nil
			if w.source.Bool("spec.paused") {
				// While nothing is deployed, Fleet can safely be made to look the version up again.
				resolving.retriggerAfter = stepTimeout
				return resolving, nil
			}
		}
		w.source.Set("status.version", version)
		return finding{}, err
	case w.source.Condition("Accepted").String("status") == "False":
		return finding{text: helmOpFailure(w.source), failed: true}, nil
	case hidden && w.source.Holds("Accepted"):
		return finding{}, nil
	case current && pollsForChart(w.source):
		if !versionFits(recorded, w.source.String("spec.helm.version")) {
			return resolving, nil
		}
		err := w.store.editBundle(ctx, w.bundles[0], func(bundle wire.Object) {
			if !hasWantedVersion(bundle, w.source) {
				bundle.Set("spec.helm.version", recorded)
			}
		})
		if shared.IsRefusedOrMissing(err) {
			// Fleet's next poll writes the version into the bundle.
			err = nil
		}
		return resolving, err
	case current:
		// Fleet has copied the version from a stale status. The next reconcile finds bundle and status equal, and then
		// looks the chart up.
		resolving.retriggerAfter = stepTimeout
		return resolving, nil
	}
	return finding{text: "Fleet has not made the bundle yet", retriggerAfter: retryPeriod}, nil
}

func helmOpFailure(helmOp wire.Object) string {
	failure := conditionFailure(helmOp, "Accepted", "Fleet does not accept the source")
	if failure != "" || !pollsForChart(helmOp) {
		return failure
	}
	return conditionFailure(helmOp, "Polled", "Fleet cannot read the chart's repository")
}

// pollsForChart reports whether a HelmOp's version is resolved by Fleet's polling job.
func pollsForChart(helmOp wire.Object) bool {
	return pollingInterval(helmOp) > 0 && helmOp.String("spec.helm.repo") != "" &&
		!isExactVersion(helmOp.String("spec.helm.version"))
}

func isExactVersion(version string) bool {
	_, err := semver.StrictNewVersion(version)
	return err == nil
}

// hasWantedVersion reports whether a bundle names one version of the chart, which fits what the HelmOp asks for.
func hasWantedVersion(bundle, helmOp wire.Object) bool {
	resolved, wanted := bundle.String("spec.helm.version"), helmOp.String("spec.helm.version")
	switch {
	case helmOp.String("spec.helm.repo") == "":
		// An archive has no version.
		return true
	case pollsForChart(helmOp) && resolved == wanted:
		return isExactVersion(strings.TrimPrefix(resolved, "v"))
	}
	return versionFits(resolved, wanted)
}

// versionFits reports whether Fleet may have resolved the wanted version or range to the resolved version.
// A tag that is no semantic version fits only itself.
func versionFits(resolved, wanted string) bool {
	// An OCI tag has "_" for "+".
	version, _ := semver.NewVersion(strings.ReplaceAll(resolved, "_", "+"))
	constraint, _ := semver.NewConstraint(wanted)
	switch {
	case wanted == "":
		return resolved != ""
	case constraint == nil:
		return resolved == wanted
	default:
		return version != nil && constraint.Check(version)
	}
}

package fleet

import (
	"slices"
	"strconv"
	"time"

	"terraform-provider-rancher2/shared/wire"
)

// generationLabel is a label whose value changes with each write to a source's spec.
// Fleet copies the label to the bundles, where it shows which spec they were made from.
const generationLabel = "terraform.cattle.io/generation"

func nextGeneration(source wire.Object) string {
	return strconv.Itoa(source.Int("metadata.generation") + 1)
}

// bundleLabelsPath is where a source has the labels that Fleet copies to its bundles.
func (s Store) bundleLabelsPath() string {
	if s.isGitRepo() {
		return "metadata.labels"
	}
	return "spec.labels"
}

// noValues is the placeholder that a HelmOp gets once its values have been removed.
// Without it, Helm would keep the values of the previous release.
func noValues() wire.Object { return wire.Object{"global": wire.Object{}} }

func dropNoValues(helmOp wire.Object) {
	if wire.SameJSON(helmOp.Get("spec.helm.values"), noValues()) {
		helmOp.Delete("spec.helm.values")
	}
}

func hasTargetValues(helmOp wire.Object) bool {
	hasValues := func(target wire.Object) bool { return len(target.Object("helm.values")) > 0 }
	return slices.ContainsFunc(helmOp.Objects("spec.targets"), hasValues)
}

// adjustSpec turns the configured source into the source that is sent. before is nil for a new source.
func (s Store) adjustSpec(before, wanted wire.Object) {
	if s.isGroup() {
		return
	}
	// Fleet would delete the namespace in the cluster "local", whichever clusters it has deployed to. Store.Delete does
	// the work instead.
	wanted.Delete("spec.deleteNamespace")
	// Fleet rewrites any other spelling of the interval, and that write can make Fleet lose the result of its first
	// poll.
	if wanted.String("spec.pollingInterval") != "" {
		wanted.Set("spec.pollingInterval", pollingInterval(wanted).String())
	}
	changesValuesFrom := len(before.Objects("spec.helm.valuesFrom")) > 0 &&
		specDiffers(before, wanted, "helm.valuesFrom")
	hadValues := len(before.Object("spec.helm.values")) > 0 || changesValuesFrom
	// A cluster also loses its values when it moves from a target that has some to a target that has none.
	if (hadValues || hasTargetValues(before) || hasTargetValues(wanted)) &&
		len(wanted.Object("spec.helm.values")) == 0 {
		wanted.Set("spec.helm.values", noValues())
	}
	if !wire.SameJSON(before["spec"], wanted["spec"]) {
		labels := wanted.StringMap(s.bundleLabelsPath())
		labels[generationLabel] = nextGeneration(before)
		wanted.Set(s.bundleLabelsPath(), labels)
	}
}

// HideAdditions removes from a source what the provider has added to it. configured holds the user's chart values.
func HideAdditions(source, configured wire.Object) {
	delete(source.Object("metadata.labels"), generationLabel)
	delete(source.Object("spec.labels"), generationLabel)
	delete(source.Object("metadata.annotations"), reconcileAnnotation)
	if !wire.SameJSON(configured, noValues()) {
		dropNoValues(source)
	}
}

// pollingInterval is zero for a source that has none.
func pollingInterval(source wire.Object) time.Duration {
	// The plan and Kubernetes have both checked it.
	interval, _ := time.ParseDuration(source.String("spec.pollingInterval"))
	return interval
}

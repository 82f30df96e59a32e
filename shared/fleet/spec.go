package fleet

import (
	"slices"
	"strconv"
	"time"

	"terraform-provider-rancher2/shared/wire"
)

// specStamp is a label whose value changes with each write to a source's spec.
// Fleet copies it to the bundles, where it shows which spec they were made from.
const specStamp = "terraform.cattle.io/generation"

func nextStamp(source wire.Object) string { return strconv.Itoa(source.Int("metadata.generation") + 1) }

// stampPath is where a source has the labels that Fleet copies to its bundles.
func (s Store) stampPath() string {
	if s.isGitRepo() {
		return "metadata.labels"
	}
	return "spec.labels"
}

// noValues stands for a HelmOp's values once they have been removed.
// An upgrade that is given no values at all keeps those of the release before it.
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

// adjustSpec turns the source that was asked for into the one that is sent. Before is nil for a new source.
func (s Store) adjustSpec(before, wanted wire.Object) {
	if s.isGroup() {
		return
	}
	// Fleet would delete the namespace in the cluster "local", whichever clusters it has deployed to. See FleetObjects.Delete.
	wanted.Delete("spec.deleteNamespace")
	// Fleet rewrites any other spelling, and that second write can make it lose the result of its first poll.
	if wanted.String("spec.pollingInterval") != "" {
		wanted.Set("spec.pollingInterval", pollingInterval(wanted).String())
	}
	hadValues := len(before.Object("spec.helm.values")) > 0 || len(before.Objects("spec.helm.valuesFrom")) > 0 && specDiffers(before, wanted, "helm.valuesFrom")
	// A cluster also loses its values when it moves from a target that has some to a target that has none.
	if (hadValues || hasTargetValues(before) || hasTargetValues(wanted)) && len(wanted.Object("spec.helm.values")) == 0 {
		wanted.Set("spec.helm.values", noValues())
	}
	if !wire.SameJSON(before["spec"], wanted["spec"]) {
		labels := wanted.StringMap(s.stampPath())
		labels[specStamp] = nextStamp(before)
		wanted.Set(s.stampPath(), labels)
	}
}

// HideAdditions takes out of a source what the provider has added to it. Configured are the values that the user gave.
func HideAdditions(source, configured wire.Object) {
	delete(source.Object("metadata.labels"), specStamp)
	delete(source.Object("spec.labels"), specStamp)
	delete(source.Object("metadata.annotations"), nudgeCount)
	if !wire.SameJSON(configured, noValues()) {
		dropNoValues(source)
	}
}

// pollingInterval is zero for a source that has none.
func pollingInterval(source wire.Object) time.Duration {
	interval, _ := time.ParseDuration(source.String("spec.pollingInterval")) // The plan and Kubernetes have both checked it.
	return interval
}

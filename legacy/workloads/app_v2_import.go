package workloads

import (
	"slices"

	"github.com/Masterminds/semver/v3"

	"terraform-provider-rancher2/internal/lifecycle"
)

// A release records its chart, its version and its values. It does not record the version range or the options that
// Helm was given, and only Rancher records the repository. An import therefore cannot read those arguments. When the
// configuration supplies them afterwards, they are stored for the next upgrade and do not start one.

// importedNote is set from an import until the provider first upgrades the release.
const importedNote = "not_upgraded_since_import"

// needsUpgrade reports whether an update has to run Helm.
func needsUpgrade(call *lifecycle.Call) bool {
	arguments := []string{
		"chart_name", "chart_version", "values", "values_wo_version", "system_default_registry", "annotations",
	}
	if call.Prior.String("repo_name") != "" {
		arguments = append(arguments, "repo_name")
	}
	if !call.Notes.Bool(importedNote) {
		arguments = append(arguments,
			"force_upgrade", "disable_hooks", "disable_open_api_validation", "skip_schema_validation")
	}
	return slices.ContainsFunc(arguments, call.Changed) || unsettled(call.Prior["status"])
}

// keepImportedVersion plans no change for an imported release whose version is within the configured range.
func keepImportedVersion(plan *lifecycle.Plan) {
	if !plan.Notes.Bool(importedNote) || plan.Changes("chart_name") {
		return
	}
	wanted, rangeErr := semver.NewConstraint(plan.Config.String("chart_version"))
	installed, versionErr := semver.NewVersion(plan.Prior.String("chart_version"))
	// A range ignores build metadata, by which Rancher's charts differ, so an exact version is compared as text.
	_, exactErr := semver.StrictNewVersion(plan.Config.String("chart_version"))
	if rangeErr == nil && versionErr == nil && exactErr != nil && wanted.Check(installed) {
		plan.Keep("chart_version")
	}
}

// noteUpgraded ends the special treatment of an imported release. A range that kept its version goes on doing so.
func noteUpgraded(call *lifecycle.Call) {
	configured := call.Config.String("chart_version")
	if call.Notes.Bool(importedNote) && configured != "" && !call.Changed("chart_version") {
		call.Notes[askedNote], call.Notes[gotNote] = configured, call.Values.String("chart_version")
	}
	delete(call.Notes, importedNote)
}

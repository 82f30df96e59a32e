package fleet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
)

// validateTargetValues refuses a version range beside a target's values. Fleet copies the range into such a target and
// never resolves it there. The target's clusters would get no newer chart, although Fleet reports them as ready.
func validateTargetValues(config mapping.Values) mapping.Problems {
	version := strings.TrimSpace(config.String("version"))
	_, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
	hasValues := func(target mapping.Values) bool { return isSet(target, "values") }
	if version == "" || err == nil || !slices.ContainsFunc(config.Objects("target"), hasValues) {
		return nil
	}
	return invalid("version", "version is a range, which Fleet does not follow for a target that has values. "+
		"Give an exact version, remove version to follow the newest, or make a HelmOp for each set of values.")
}

// refuseMaskedValues keeps the text that hides a value in the state from being deployed as that value.
// With ignore_changes, Terraform plans the state's text.
func refuseMaskedValues(helmOp wire.Object) error {
	for _, holder := range append(helmOp.Objects("spec.targets"), helmOp.Object("spec")) {
		if workloads.IsMasked(holder.Object("helm.values")) {
			return fmt.Errorf("the values to be sent hold %q, which only hides a value in the state. Write the real "+
				"value into the configuration, and take those values out of ignore_changes", workloads.SetElsewhere)
		}
	}
	return nil
}

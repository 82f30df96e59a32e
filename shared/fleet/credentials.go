package fleet

import (
	"context"

	"github.com/Masterminds/semver/v3"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
)

// LeaksHelmCredentials returns Rancher's version if its Fleet is older than 0.13.11, 0.14.6 or 0.15.2, and otherwise
// "". Those versions send a GitRepo's Helm credentials to any host unless a regular expression is set, and they match
// the expression anywhere in the address.
func LeaksHelmCredentials(ctx context.Context, c *shared.Clients) (string, error) {
	setting, err := identity.Settings(c).Read(ctx, "server-version", rest.Rules{})
	if err != nil {
		return "", err
	}
	// A development build has no version, and the newest Fleet.
	version, _ := semver.NewVersion(setting.String("value"))
	if version == nil || version.Major() != 2 {
		return "", nil
	}
	firstSafePatch := map[uint64]uint64{12: 10, 13: 6, 14: 2}
	if version.Minor() < 12 || version.Patch() < firstSafePatch[version.Minor()] {
		return setting.String("value"), nil
	}
	return "", nil
}

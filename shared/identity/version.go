package identity

import (
	"context"
	"fmt"

	"github.com/Masterminds/semver/v3"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
)

// RequireVersion returns an error if Rancher says that it is older than since, such as "2.14".
// A development build has no version, and passes.
func RequireVersion(ctx context.Context, c *shared.Clients, feature, since string) error {
	// If this read fails, the caller's own request will report what is wrong.
	setting, _ := Settings(c).Read(ctx, "server-version", rest.Rules{})
	have := setting.String("value")
	if version, _ := semver.NewVersion(have); version != nil && version.LessThan(semver.MustParse(since+".0-0")) {
		return fmt.Errorf("%s needs Rancher %s or later, and this is %s: upgrade Rancher, or do without it",
			feature, since, have)
	}
	return nil
}

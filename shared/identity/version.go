package identity

import (
	"context"
	"fmt"

	"github.com/Masterminds/semver/v3"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
)

// RequireVersion is nil unless Rancher says that it is older than since, such as "2.14". A development build says nothing.
func RequireVersion(ctx context.Context, c *shared.Clients, feature, since string) error {
	setting, _ := Settings(c).Read(ctx, "server-version", rest.Rules{}) // The caller's own request will say what is wrong.
	have := setting.String("value")
	if version, _ := semver.NewVersion(have); version != nil && version.LessThan(semver.MustParse(since+".0-0")) {
		return fmt.Errorf("%s needs Rancher %s or later, and this is %s: upgrade Rancher, or do without it", feature, since, have)
	}
	return nil
}

package clusterparts

import (
	"strings"

	"terraform-provider-rancher2/internal/check"
)

// DriverURL is where a driver is downloaded, or the "local://" of one that ships with Rancher.
func DriverURL(value string) error {
	if strings.HasPrefix(value, "local://") {
		return nil
	}
	return check.URL()(value)
}

package check_test

import (
	"testing"

	"terraform-provider-rancher2/internal/check"
)

func TestSameQuantity(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"0.8", "800m"}: true, {"1024Mi", "1Gi"}: true, {"1e3", "1k"}: true, {".5Ki", "512"}: true, {"1E", "1e18"}: true,
		{"1G", "1Gi"}: false, {"1m", "1M"}: false, {"", "0"}: false, {"1e999999999", "1"}: false,
	} {
		if got := check.SameQuantity(pair[0], pair[1]); got != want {
			t.Errorf("SameQuantity%q = %v", pair, got)
		}
	}
}

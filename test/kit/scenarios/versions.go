package scenarios

import "terraform-provider-rancher2/test/kit/standin"

// RunsOn reports whether a version of the stand-in has all that the scenario uses.
func (s Scenario) RunsOn(version string) bool {
	switch s.Name {
	case "auth-config-private-keys":
		// It has a GitHub App.
		return version >= "2.13"
	case "cluster-v2-pools", "cluster-v2-unknown-ref", "machine-config":
		// They set the IPv6 arguments of amazonec2_config.
		return version >= "2.13"
	case "node-pool-lookup":
		// It expects the type to be gone.
		return version >= "2.15"
	case "token", "custom-user-token":
		// They scope a token to a cluster, which only a v3 token can be.
		return version != standin.ExtOnly
	}
	return true
}

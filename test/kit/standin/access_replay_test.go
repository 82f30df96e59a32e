package standin

import "testing"

func TestReplayAccess(t *testing.T) {
	t.Parallel()
	// The controllers' reports on their own work, which no client reads, are not modelled.
	reports := []string{"globalRole.status.*", "globalRoleBinding.status.*", "clusterRoleTemplateBinding.status", "feature.status.description"}
	for name, options := range map[string]replayOptions{
		"feature":                {ignore: reports},
		"global-role":            {ignore: reports},
		"role-template":          {},
		"role-template-bindings": {ignore: reports},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			replay(t, name, options)
		})
	}
}

func TestReplayAuth(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]replayOptions{
		"auth-config-directory": {},
		// Rancher's controller rewrites an enabled SAML provider with the zeros of its Go type, and a report on a migration.
		"auth-config-enabled":      {ignore: []string{"oktaConfig.entityID", "oktaConfig.openLdapConfig", "oktaConfig.status.conditions"}},
		"auth-config-oauth":        {},
		"auth-config-private-keys": {},
		"auth-config-saml":         {},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			replay(t, name, options)
		})
	}
}

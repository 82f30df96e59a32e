package behaviour_test

import (
	"testing"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/test/kit/acctest"
)

func TestImportIDs(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		of       lifecycle.Behaviour
		importID string
		// id is empty for an import id that is refused.
		id     string
		values mapping.Values
	}{
		{behaviour.Secret(), "shop.local:p-abcde.shop:db.v1", "shop:db.v1", mapping.Values{"project_id": "local:p-abcde", "namespace_id": "shop"}},
		{behaviour.Secret(), "local:p-abcde.local-p-abcde:db", "local-p-abcde:db", mapping.Values{"project_id": "local:p-abcde", "namespace_id": ""}},
		{behaviour.Secret(), "local:p-abcde.p-abcde:db", "p-abcde:db", mapping.Values{"project_id": "local:p-abcde", "namespace_id": ""}},
		{of: behaviour.Secret(), importID: "local:p-abcde.kube-system:db"},
		{of: behaviour.Secret(), importID: "shop.local:p-abcde.other:db"},
		{behaviour.SecretV2(), "local.shop/db.v1", "local.shop/db.v1", mapping.Values{"cluster_id": "local"}},
		{of: behaviour.SecretV2(), importID: "shop/db"},
		{behaviour.StorageClassV2(), "c-abcde.fast", "c-abcde.fast", mapping.Values{"cluster_id": "c-abcde"}},
		{of: behaviour.StorageClassV2(), importID: "local.shop/fast"},
		{behaviour.Token(), "token-abcde", "token-abcde", mapping.Values{"access_key": "token-abcde"}},
		{behaviour.Token(), "token-abcde:s", "token-abcde", mapping.Values{"access_key": "token-abcde", "secret_key": "s", "token": "token-abcde:s"}},
		{of: behaviour.CustomUserToken(), importID: "token-abcde"},
		{behaviour.ClusterRoleTemplateBinding(), "local:crtb-abcde", "local:crtb-abcde", nil},
		{of: behaviour.ProjectRoleTemplateBinding(), importID: "local:p-abcde:prtb-abcde"},
		{behaviour.AuthConfigGithub(), "GitHub", "github", nil},
		{of: behaviour.AuthConfigGithub(), importID: "okta"},
		{of: behaviour.Project(), importID: "Default"},
	} {
		id, values, ok := c.of.Import.Parse(c.importID)
		acctest.Equal(t, "whether "+c.importID+" is accepted", ok, c.id != "")
		if ok {
			acctest.Equal(t, "what "+c.importID+" gives", []any{id, values}, []any{c.id, c.values})
		}
	}
}

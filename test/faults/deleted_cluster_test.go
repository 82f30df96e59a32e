package faults_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// tenancy is what a cluster's owner, who is no admin, has in it.
func tenancy(t *testing.T, r *acctest.Rancher) (cluster, owner string, all []*acctest.Resource) {
	t.Helper()
	owner, account := r.NewUser("user")
	p := r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider()
	add := func(typeName string, config values) string {
		all = append(all, p.Create("rancher2_"+typeName, config))
		r.Settle()
		return all[len(all)-1].ID()
	}
	cluster = add("cluster", values{"name": "theirs"})
	r.ConnectCluster(cluster, "k3s")
	r.Settle()
	project := add("project", values{"cluster_id": cluster, "name": "team"})
	namespace := add("namespace", values{"project_id": project, "name": "team"})
	for _, typeName := range []string{"secret_v2", "config_map_v2"} {
		add(typeName, values{"cluster_id": cluster, "namespace": namespace, "name": "a", "data": values{"key": "value"}})
	}
	add("secret", values{"project_id": project, "name": "b", "data": values{"key": "dmFsdWU="}})
	add("registry", values{"project_id": project, "namespace_id": namespace, "name": "c", "registries": values{"address": "a.test"}})
	add("cluster_role_template_binding", values{"cluster_id": cluster, "name": "d", "role_template_id": "cluster-member", "group_principal_id": "github_team://1"})
	add("project_role_template_binding", values{"project_id": project, "name": "e", "role_template_id": "read-only", "group_principal_id": "github_team://1"})
	add("cluster_sync", values{"cluster_id": cluster})
	p.Forget()
	return cluster, owner, all
}

func TestANonAdminsClusterIsDeleted(t *testing.T) {
	t.Parallel()
	// Without the webhook, as in an older project, a binding's id does not name the cluster.
	for _, noWebhook := range []bool{false, true} {
		inBubble(t, func(t *testing.T) {
			r := acctest.StandIn(t, standin.Options{InMemory: true, NoWebhook: noWebhook})
			cluster, _, all := tenancy(t, r)
			acctest.Must(t, clusters.Clusters(r.Admin()).Delete(t.Context(), cluster))
			r.Settle()
			for _, instance := range all {
				unrefreshed := *instance
				acctest.Equal(t, "the errors of destroying "+instance.Type, unrefreshed.TryDestroy().Errors(), "")
				acctest.Equal(t, "the errors of refreshing "+instance.Type, instance.TryRefresh().Errors(), "")
				acctest.Equal(t, "the id of "+instance.Type, instance.ID(), "")
			}
		})
	}
}

func TestANonAdminLosesACluster(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		r := inMemory(t)
		_, owner, all := tenancy(t, r)
		for key, object := range r.Objects() {
			if strings.Contains(key, "RoleTemplateBinding/") && object["userId"] == owner {
				r.Delete(key)
			}
		}
		r.Settle()
		for _, instance := range all {
			id, said := instance.ID(), instance.TryRefresh()
			acctest.Equal(t, "the errors and the id of "+instance.Type, []string{said.Errors(), instance.ID()}, []string{"", id})
			acctest.Contains(t, said.Warnings(), "Not refreshed")
		}
	})
}

package acceptance_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

// The types here go through their lives in tests of their own packages.

func TestAccListsOfMembers(t *testing.T) {
	t.Parallel()
	c, name := as(t, acctest.Any(t)), acctest.Name("listed")
	cluster := c.create("rancher2_cluster", values{"name": name, "generate_kube_config": false}).ID()
	project := c.create("rancher2_project", values{"cluster_id": "local", "name": name}).ID()
	for typeName, target := range map[string]struct{ argument, id, role string }{
		"rancher2_cluster_members": {"cluster_id", cluster, "cluster-member"},
		"rancher2_project_members": {"project_id", project, "project-member"},
	} {
		role := values{"role_template_id": target.role, "group_principal_ids": []string{"github_team://1"}}
		members := c.Resource(typeName)
		members.Apply(values{target.argument: target.id, "role": role})
		listed := c.awaitListed(typeName, values{"name": name}, members.ID())
		acctest.Equal(t, "the listed identity of "+typeName, listed.Identity, members.Identity())
		acctest.Equal(t, "the listed roles of "+typeName, listed.State["role"], members.State["role"])
	}
}

// The cluster has no nodes, and the machine config's cloud is never asked for one.
func TestAccListsOfAStandardUsersClustersAndMachineConfigs(t *testing.T) {
	t.Parallel()
	user, _ := acctest.Any(t).StandardUser()
	c, name := as(t, user), acctest.Name("listed")
	for typeName, config := range map[string]values{
		"rancher2_cluster_v2":        {"name": name, "kubernetes_version": "v1.34.3+k3s1", "generate_kube_config": false, "rke_config": values{}},
		"rancher2_machine_config_v2": {"generate_name": name, "digitalocean_config": values{"region": "ams3"}},
	} {
		resource := c.create(typeName, config)
		listed := c.awaitListed(typeName, values{}, resource.ID())
		acctest.Equal(t, "the listed identity of "+typeName, listed.Identity, resource.Identity())
	}
}

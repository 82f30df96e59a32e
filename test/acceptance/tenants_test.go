package acceptance_test

import (
	"encoding/base64"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func podQuota(project, namespace string) values {
	return values{"project_limit": values{"pods": project}, "namespace_default_limit": values{"pods": namespace}}
}

func TestAccAnAdminRunsAProject(t *testing.T) {
	t.Parallel()
	inEachCluster(t, func(t *testing.T, admin *acctest.Rancher, cluster string) {
		c := as(t, admin)
		project := c.create("rancher2_project", values{"cluster_id": cluster, "name": acctest.Name("project")})
		c.fillProject(admin, cluster, project.ID())
		c.keepProjectSecrets(admin, project.ID(), "")
	})
}

func TestAccAProjectsOwnerRunsIt(t *testing.T) {
	t.Parallel()
	inEachCluster(t, func(t *testing.T, admin *acctest.Rancher, cluster string) {
		owner, projectID := admin.ProjectOwner(cluster)
		c := as(t, owner)
		c.fillProject(admin, cluster, projectID)

		project := c.Import("rancher2_project", projectID)
		c.apply(project, values{"cluster_id": cluster, "name": project.State["name"], "description": "the owner's", "labels": values{"team": "blue"}})
		acctest.Equal(t, "the projects that the owner sees", c.Data("rancher2_projects", values{})["ids"], []string{projectID})
		acctest.Equal(t, "the clusters that the owner sees", c.Data("rancher2_clusters", values{})["ids"], []string{cluster})
	})
}

func TestAccAClustersOwnerRunsIt(t *testing.T) {
	t.Parallel()
	admin := acctest.Any(t)
	cluster := admin.Downstream()
	owner, _ := admin.ClusterUser(cluster, "cluster-owner")
	c, name := as(t, owner), acctest.Name("owned")
	c.live(admin, "rancher2_project", life{
		config: values{"cluster_id": cluster, "name": name, "resource_quota": podQuota("10", "2")},
		change: []any{"resource_quota", podQuota("20", "2")},
		lookup: values{"cluster_id": cluster, "name": name}, list: values{"cluster_id": cluster, "name": name},
		shown: []string{"name", "resource_quota.0.project_limit.0.pods"},
	})
	c.live(admin, "rancher2_storage_class_v2", life{
		config: values{"cluster_id": cluster, "name": name, "k8s_provisioner": "example.test/disks"},
		change: []any{"allow_volume_expansion", false},
		lookup: values{"cluster_id": cluster, "name": name},
		shown:  []string{"k8s_provisioner", "allow_volume_expansion"},
	})
	user, _ := admin.NewUser("user")
	c.live(admin, "rancher2_cluster_role_template_binding", life{
		config: values{"cluster_id": cluster, "name": name, "role_template_id": "nodes-view", "user_id": user},
		lookup: values{"cluster_id": cluster, "name": name}, list: values{"cluster_id": cluster, "name": name},
		shown: []string{"role_template_id", "user_id"},
	})
}

// fillProject does all that a project's owner may do inside it.
func (c caller) fillProject(admin *acctest.Rancher, cluster, projectID string) {
	c.t.Helper()
	name := acctest.Name("tenant")
	c.live(admin, "rancher2_namespace", life{
		config: values{"project_id": projectID, "name": name},
		change: []any{"description", "second", "container_resource_limit", values{"limits_cpu": "500m"}},
		lookup: values{"project_id": projectID, "name": name}, list: values{"project_id": projectID},
		shown: []string{"project_id", "description", "container_resource_limit.0.limits_cpu"},
	})

	namespace := c.create("rancher2_namespace", values{"project_id": projectID, "name": acctest.Name("tenant")}).ID()
	acctest.Equal(c.t, "the project's namespaces", c.Data("rancher2_namespaces", values{"project_id": projectID})["ids"], []string{namespace})
	c.keepProjectSecrets(admin, projectID, namespace)

	place := values{"cluster_id": cluster, "namespace": namespace, "name": name}
	c.live(admin, "rancher2_secret_v2", life{
		config: with(place, "data", values{"key": "first"}), change: []any{"data", values{"other": "second"}},
		lookup: place, list: place, shown: []string{"namespace", "data"},
	})
	c.live(admin, "rancher2_config_map_v2", life{
		config: with(place, "data", values{"key": "first"}), change: []any{"data", values{"other": "second"}},
		lookup: place, shown: []string{"namespace", "data"},
	})

	user, _ := admin.NewUser("user")
	c.live(admin, "rancher2_project_role_template_binding", life{
		config: values{"project_id": projectID, "name": name, "role_template_id": "read-only", "user_id": user},
		lookup: values{"project_id": projectID, "name": name}, list: values{"project_id": projectID, "name": name},
		shown: []string{"role_template_id", "user_id"},
	})
}

// keepProjectSecrets takes the three kinds of secret through their lives, in one namespace or else project-wide.
func (c caller) keepProjectSecrets(admin *acctest.Rancher, projectID, namespace string) {
	c.t.Helper()
	certificate, key := acctest.KeyPair()
	registry := func(username string) values {
		return values{"address": "registry.example.test", "username": username, "password": "a-password"}
	}
	for typeName, l := range map[string]life{
		"rancher2_secret":      {config: values{"data": values{"key": encode("first")}}, change: []any{"data", values{"other": encode("second")}}, shown: []string{"data"}},
		"rancher2_registry":    {config: values{"registries": registry("first")}, change: []any{"registries", registry("second")}, shown: []string{"registries.0.username"}},
		"rancher2_certificate": {config: values{"certs": encode(certificate), "key": encode(key)}, change: []any{"description", "second"}, shown: []string{"description"}},
	} {
		l.list = values{"project_id": projectID, "name": acctest.Name("secret")}
		l.lookup = l.list.Clone()
		if namespace != "" {
			l.lookup["namespace_id"], l.list["namespace"] = namespace, namespace
		}
		for name, value := range l.lookup {
			l.config[name] = value
		}
		c.live(admin, typeName, l)
	}
}

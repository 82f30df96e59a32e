package projects_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/workloads"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// useNewProject is a cluster member's first apply, and the destroy of it.
func useNewProject(t *testing.T, member *acctest.Rancher, cluster string) {
	t.Helper()
	p, config := member.Provider(), projectConfig("cluster_id", cluster)
	project := p.Create(projectType, config).DestroyAfterTest()
	acctest.Equal(t, "the warnings of the first refresh", project.Refresh().Warnings(), "")
	members := p.Create("rancher2_project_members", values{
		"project_id": project.ID(), "role": values{"role_template_id": "read-only", "group_principal_ids": []string{"github_team://1"}},
	})
	namespace := p.Create(namespaceType, values{"project_id": project.ID(), "name": acctest.Name("mine")}).DestroyAfterTest()
	secret := p.Create(secretType, values{"project_id": project.ID(), "name": "mine", "data": values{"a": "YQ=="}})
	project.Apply(with(config, "description", "changed by its owner"))
	for _, instance := range []*acctest.Resource{secret, namespace, members, project} {
		acctest.Equal(t, "the warnings of the destroy of "+instance.Type, instance.Destroy().Warnings(), "")
	}
}

func TestAccAClusterMemberUsesItsNewProjectAtOnce(t *testing.T) {
	t.Parallel()
	r := acctest.Any(t)
	cluster := r.Downstream()
	member, _ := r.ClusterUser(cluster, "cluster-member")
	useNewProject(t, member, cluster)
}

func TestAClusterMembersRightsMayTrailByAMinute(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{RightsLag: time.Minute}, func(t *testing.T, r *acctest.Rancher) {
		cluster := r.Downstream()
		member, _ := r.ClusterUser(cluster, "cluster-member")
		useNewProject(t, member, cluster)
	})
}

func TestAccAProjectOwnerKeepsProjectWideSecrets(t *testing.T) {
	t.Parallel()
	r := acctest.Any(t)
	cluster := r.Downstream()
	owner, project := r.ProjectOwner(cluster)
	p, namespace := owner.Provider(), acctest.Name("wide")
	p.Create(namespaceType, values{"project_id": project, "name": namespace}).DestroyAfterTest()
	certs, key := ecdsaPair(t)
	otherCerts, otherKey := ecdsaPair(t)
	account := func(password string) values {
		return values{"address": "r.example.com", "username": "u", "password": password}
	}
	for typeName, c := range map[string]struct {
		first, second values
		key, want     string
	}{
		secretType:      {values{"data": values{"a": encode("first")}}, values{"data": values{"b": encode("second")}}, "b", "second"},
		registryType:    {values{"registries": account("first")}, values{"registries": account("second")}, ".dockerconfigjson", encode("u:second")},
		certificateType: {values{"certs": encode(certs), "key": encode(key)}, values{"certs": encode(otherCerts), "key": encode(otherKey)}, "tls.key", strings.TrimSpace(otherKey)},
	} {
		name := strings.TrimPrefix(typeName, "rancher2_")
		instance := p.Resource(typeName).DestroyAfterTest()
		for _, config := range []values{c.first, c.second, with(c.second, "description", "third", "labels.team", "shop"), c.second} {
			config = with(config, "project_id", project, "name", name)
			instance.Apply(config)
			acctest.Equal(t, "the label for copying", cluster+":"+instance.State.StringMap("labels")[copiedLabel], project)
			instance.Converged(config)
		}
		acctest.Equal(t, "what the data source finds", p.Data(typeName, values{"project_id": project, "name": name})["id"], instance.ID())
		// The stand-in makes no copies, so there the original has to do.
		holder, id := workloads.Secrets(r.Admin(), "local"), strings.Replace(instance.ID(), ":", "/", 1)
		if acctest.Real() {
			holder, id = workloads.Secrets(r.Admin(), cluster), namespace+"/"+name
		}
		r.Eventually("the new value of the "+name, func() bool {
			secret, _ := holder.Get(t.Context(), id)
			return strings.Contains(secret.StringMap("data")[c.key], c.want)
		})
		instance.Destroy()
	}
}

func TestAccTwoAppliesAtOnceKeepBothEditsOfASecret(t *testing.T) {
	t.Parallel()
	r := acctest.Any(t)
	project := r.Provider().Create(projectType, projectConfig("cluster_id", r.Downstream())).DestroyAfterTest().ID()
	namespace := r.Provider().Create(namespaceType, values{"project_id": project, "name": acctest.Name("edits")}).DestroyAfterTest().ID()
	for _, typeName := range []string{secretType, registryType} {
		for _, home := range []any{nil, namespace} {
			name := acctest.Name("edited")
			config := func(a, b string) values {
				config := values{"project_id": project, "namespace_id": home, "name": name, "annotations": values{"a": a, "b": b}}
				if typeName == secretType {
					return with(config, "data", values{"a": encode(a), "b": encode(b)})
				}
				return with(config, "registries", []values{{"address": "a.test", "username": a, "password": "pass-a"}, {"address": "b.test", "username": b, "password": "pass-b"}})
			}
			instance := r.Provider().Create(typeName, config("1", "1")).DestroyAfterTest()
			rival, raced := *instance, atomic.Bool{}
			racing := *instance
			racing.Provider = r.Behind(func(w http.ResponseWriter, req *http.Request, rancher http.Handler) {
				if req.Method == http.MethodPut && !raced.Swap(true) {
					acctest.Equal(t, "the rival's errors", rival.TryApply(config("1", "2")).Errors(), "")
				}
				rancher.ServeHTTP(w, req)
			}).Provider()
			racing.Apply(config("2", "1"))
			instance.Converged(config("2", "2"))
		}
	}
}

func TestAccCtrlCPutsAProjectsNamespacesBack(t *testing.T) {
	t.Parallel()
	r := acctest.Any(t)
	cluster, p := r.Downstream(), r.Provider()
	project := p.Create(projectType, projectConfig("cluster_id", cluster)).DestroyAfterTest()
	var names []string
	for range 3 {
		names = append(names, p.Create(namespaceType, values{"project_id": project.ID(), "name": acctest.Name("kept")}).DestroyAfterTest().ID())
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var moves atomic.Int32
	interrupted := *project
	interrupted.Provider = r.Behind(func(w http.ResponseWriter, req *http.Request, rancher http.Handler) {
		if req.URL.Query().Get("action") == "move" && moves.Add(1) == 2 {
			interrupt()
		}
		rancher.ServeHTTP(w, req)
	}).Provider()
	interrupted.Provider.Context = func() context.Context { return ctx }

	said := interrupted.TryDestroy()
	acctest.Contains(t, said.Errors(), "the project is kept, because its deletion was interrupted")
	acctest.Equal(t, "whether it advises force_destroy", strings.Contains(said.Errors(), "force_destroy"), false)
	for _, name := range names {
		namespace, err := projects.Namespaces(r.Admin(), project.ID()).Get(t.Context(), name)
		acctest.Must(t, err)
		acctest.Equal(t, "the project of "+name, namespace.String("projectId"), project.ID())
	}
}

func TestAccAQuotaErrorSpeaksAsTheConfigurationDoes(t *testing.T) {
	t.Parallel()
	r := acctest.Any(t)
	quota := func(share string) values {
		return values{"project_limit": values{"limits_memory": "2Gi"}, "namespace_default_limit": values{"limits_memory": share}}
	}
	config := projectConfig("cluster_id", r.Downstream(), "resource_quota", quota("1Gi"))
	project := r.Provider().Create(projectType, config).DestroyAfterTest()
	acctest.Contains(t, project.TryApply(with(config, "resource_quota", quota("4Gi"))).Errors(), "exceeds project_limit on fields: limits_memory=4Gi")
}

func TestAccALookupOfAMissingSecretWarns(t *testing.T) {
	t.Parallel()
	name := acctest.Name("missing")
	_, said := acctest.Any(t).Provider().TryData("rancher2_secret_v2", values{"cluster_id": "local", "name": name})
	acctest.Equal(t, "the errors", said.Errors(), "")
	acctest.Contains(t, said.Warnings(), "does not exist", name)
}

package projects_test

import (
	"testing"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

const (
	projectType     = "rancher2_project"
	namespaceType   = "rancher2_namespace"
	secretType      = "rancher2_secret"
	registryType    = "rancher2_registry"
	certificateType = "rancher2_certificate"
	templateType    = "rancher2_pod_security_admission_configuration_template"
)

func start(t *testing.T, options ...standin.Options) (*acctest.Rancher, *acctest.Provider) {
	t.Helper()
	r := acctest.StandIn(t, options...)
	return r, r.Provider()
}

var with = acctest.With

func projectConfig(pairs ...any) values {
	return with(values{"cluster_id": "local", "name": acctest.Name("project")}, pairs...)
}

func newProject(p *acctest.Provider, pairs ...any) string {
	return p.Create(projectType, projectConfig(pairs...)).ID()
}

func podQuota(limit, byDefault string) values {
	return values{"project_limit": values{"pods": limit}, "namespace_default_limit": values{"pods": byDefault}}
}

func stored(r *acctest.Rancher, key string) values {
	r.Settle()
	return r.Objects()[key]
}

// member makes a user with a role in a project, and returns its account and the key of its binding.
func member(t *testing.T, r *acctest.Rancher, projectID, role string) (identity.Account, string) {
	t.Helper()
	user, account := r.NewUser("user")
	binding, err := r.Admin().Management("projectRoleTemplateBindings").Create(t.Context(), values{"projectId": projectID, "userId": user, "roleTemplateId": role})
	acctest.Must(t, err)
	r.Settle()
	return account, "projectRoleTemplateBinding/" + binding.String("id")
}

func as(r *acctest.Rancher, account identity.Account, scope string) *acctest.Provider {
	return r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, scope)).Provider()
}

func pods(n string) values { return values{"limit": values{"pods": n}} }

// downstream makes a cluster whose agent is connected.
func downstream(t *testing.T, r *acctest.Rancher, name string) string {
	t.Helper()
	cluster, err := r.Admin().Management("clusters").Create(t.Context(), values{"name": name})
	acctest.Must(t, err)
	r.Settle()
	connect(r, cluster.String("id"), true)
	return cluster.String("id")
}

func connect(r *acctest.Rancher, cluster string, connected bool) {
	r.Edit("cluster/"+cluster, func(o map[string]any) { o["_connected"] = connected })
}

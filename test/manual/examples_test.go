package manual_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

func TestDataSourceAndEphemeralExamples(t *testing.T) {
	t.Parallel()
	r := start(t)
	p := r.Provider()
	p.Create("rancher2_user", values{"username": "robot", "password": firstPassword})
	p.Create("rancher2_user", values{"username": "gone", "password": firstPassword, "enabled": false})
	p.Create("rancher2_namespace", values{"name": "checkout", "project_id": "local:", "labels": values{"team": "payments"}})
	r.Edit("cluster/local", func(cluster map[string]any) { cluster["labels"] = map[string]any{"environment": "production"} })
	system := p.Data("rancher2_project", values{"cluster_id": "local", "name": "System"})["id"]
	before := allTokens(r)

	w := workspace(t, r, toolbox.Terraform(), "ephemeral-resources/*/*.tf")
	for _, name := range []string{"clusters", "projects", "namespaces", "users", "current_user"} {
		w.WriteFile(name+".tf", read(t, glob(t, "data-sources/rancher2_"+name+"/*.tf")[0]))
	}
	// There is no Kubernetes provider here, so its arguments are only evaluated.
	const kubeconfig = "rancher2_kubeconfig-ephemeral-resource.tf"
	w.WriteFile(kubeconfig, strings.Replace(w.ReadFile(kubeconfig), `provider "kubernetes"`, "locals", 1))
	w.Env["TF_VAR_password"] = firstPassword
	w.Apply()
	state := w.State()
	acctest.Equal(t, "the outputs", state["output"], values{
		"cluster_ids": values{"local": "local"}, "system_project_ids": []any{system},
		"namespaces": []any{"checkout"}, "disabled_users": []any{"gone"}, "acting_as": "admin",
	})
	acctest.Equal(t, "the aliased provider's user", state["data.rancher2_current_user.robot"]["username"], "robot")
	acctest.Equal(t, "the tokens", allTokens(r), before)
}

// A provider that bootstrap feeds has no credential during the first plan.
func TestEphemeralResourceWaitsForItsProvider(t *testing.T) {
	t.Parallel()
	for more, cli := range map[string]toolbox.Tool{"": toolbox.Terraform(), "\n  depends_on = [rancher2_bootstrap.admin]": toolbox.OpenTofu()} {
		r := start(t)
		w := workspace(t, r, cli).Config(`
provider "rancher2" {
  alias     = "bootstrap"
  bootstrap = true
}
resource "rancher2_bootstrap" "admin" {
  provider         = rancher2.bootstrap
  initial_password = "` + r.BootstrapPassword + `"
}
provider "rancher2" {
  token_key = rancher2_bootstrap.admin.token
}
` + strings.Replace(asAdminByKubeconfig, "rancher2_project.shop.cluster_id", `"local"`+more, 1))
		delete(w.Env, "RANCHER_TOKEN_KEY")
		w.Apply()
		acctest.Equal(t, "the config map's data", r.Objects()["local/configmap/default/settings"]["data"], values{"colour": "blue"})
	}
}

func TestListAndIdentityExamples(t *testing.T) {
	t.Parallel()
	r := start(t)
	p := r.Provider()
	project := p.Create("rancher2_project", values{"cluster_id": "local", "name": "Shop"}).ID()
	user := p.Create("rancher2_user", values{"username": "robot", "password": firstPassword}).ID()
	p.Create("rancher2_namespace", values{"name": "checkout", "project_id": project, "labels": values{"team": "payments"}})
	p.Create("rancher2_namespace", values{"name": "monitoring", "project_id": project})
	p.Create("rancher2_catalog_v2", values{"cluster_id": "local", "name": "podinfo", "url": "https://charts.example.test"})
	p.Create("rancher2_cluster_v2", values{"name": "edge", "kubernetes_version": "v1.34.1+k3s1"})
	p.Create("rancher2_cluster_role_template_binding", values{"name": "robot", "cluster_id": "local", "role_template_id": "cluster-member", "user_id": user})
	p.Create("rancher2_audit_policy", values{"name": "logins"})
	p.Create("rancher2_cluster_registration_token", values{"cluster_id": "local", "name": "node-boot"})
	p.Create("rancher2_fleet_workspace", values{"name": "edge"})
	p.Create("rancher2_fleet_cluster_group", values{"name": "production", "selector": values{}})
	p.Create("rancher2_fleet_git_repo", values{"name": "platform", "repo": "https://git.example.test/platform.git"})
	p.Create("rancher2_fleet_helm_op", values{"name": "web", "repo": "https://charts.example.test", "chart": "podinfo"})
	p.Create("rancher2_manifest", values{"cluster_id": "local", "manifest": `{"apiVersion":"networking.k8s.io/v1","kind":"NetworkPolicy","metadata":{"name":"same-namespace"}}`})
	p.Create("rancher2_app_v2", values{"cluster_id": "local", "namespace": "podinfo", "name": "podinfo", "repo_name": "podinfo", "chart_name": "podinfo"})
	p.Create("rancher2_secret_v2", values{"cluster_id": "local", "name": "database", "data": values{"password": "a-secret"}})
	realIDs := strings.NewReplacer(
		"cattle-global-data:cc-abcde", p.Create("rancher2_cloud_credential", values{"name": "ocean", "digitalocean_credential_config": values{"access_token": "a-token"}}).ID(),
		"nc-workers-abcde", p.Create("rancher2_machine_config_v2", values{"generate_name": "workers", "digitalocean_config": values{"image": "ubuntu-24-04-x64"}}).State.String("name"),
		"c-abcde", p.Create("rancher2_cluster", values{"name": "warehouse", "generate_kube_config": false}).ID(),
		"u-abcde", user, "local:p-abcde", project,
		"gr-abcde", p.Create("rancher2_global_role", values{"name": "Auditor"}).ID(),
		"rt-abcde", p.Create("rancher2_role_template", values{"name": "Deployer"}).ID(),
		"grb-abcde", p.Create("rancher2_global_role_binding", values{"global_role_id": "user-base", "user_id": user}).ID(),
		"local-p-abcde:robot", p.Create("rancher2_project_role_template_binding",
			values{"name": "robot", "project_id": project, "role_template_id": "project-member", "user_id": user}).ID(),
	)

	w := workspace(t, r, toolbox.Terraform())
	for _, path := range glob(t, "list-resources/*/*.tfquery.hcl") {
		w.WriteFile(filepath.Base(filepath.Dir(path))+".tfquery.hcl", realIDs.Replace(read(t, path)))
	}
	found, types := w.Run("query"), map[string]bool{}
	acctest.Contains(t, found, "list.rancher2_secret_v2.", "list.rancher2_cloud_credential.")
	// What is generated for these lacks a secret, which generated_test.go fills in.
	needsSecret := regexp.MustCompile(`_(auth_config_.*|secret|secret_v2|registry|certificate|cloud_credential)$`)
	for name := range catalog.Identities() {
		// A set and a patch are no objects of the cluster, so nothing lists them. Their own test imports them.
		if strings.HasPrefix(name, "rancher2_manifest_") {
			continue
		}
		glob(t, "list-resources/"+name+"/*.tfquery.hcl")
		if example := read(t, filepath.Join(examples, "resources", name, "import-by-identity.tf")); !needsSecret.MatchString(name) {
			types[name] = true
			acctest.Contains(t, found, "list."+name+".")
			w.WriteFile(name+".tf", realIDs.Replace(example))
		}
	}
	w.Run("plan", "-generate-config-out=generated.tf", "-out=plan")
	acctest.Contains(t, w.Run("apply", "plan"), fmt.Sprint(len(types), " imported, 0 added, 0 changed, 0 destroyed"))

	// A replacement gets a new identity, and an object that has gone is made again.
	for name := range types {
		acctest.Must(t, os.Remove(filepath.Join(w.Dir, name+".tf")))
	}
	w.WriteFile("generated.tf", regexp.MustCompile(`( name += )"(checkout|logins)"`).ReplaceAllString(w.ReadFile("generated.tf"), `$1"$2-2"`))
	r.Delete("clusterRoleTemplateBinding/local:robot")
	acctest.Contains(t, w.Apply(), "3 added, 0 changed, 2 destroyed")
	acctest.Contains(t, w.ReadFile("terraform.tfstate"), `"identity": { "cluster_id": "local", "name": "checkout-2" }`)
}

func TestMembersAndAuditPolicyExamples(t *testing.T) {
	t.Parallel()
	r := start(t)
	w := workspace(t, r, toolbox.OpenTofu(), "resources/*_members/resource.tf", "resources/rancher2_audit_policy/resource.tf")
	r.Provider().Create("rancher2_user", values{"username": "robot", "password": firstPassword})
	acctest.Contains(t, w.Apply(), "5 added")
	w.Converged()
	r.Provider().Create("rancher2_project_role_template_binding",
		values{"name": "by-hand", "project_id": w.State()["rancher2_project.shop"]["id"], "role_template_id": "project-owner", "group_principal_id": "github_team://9"})
	acctest.Contains(t, w.Apply(), `- "github_team://9"`, "0 added, 1 changed")
	acctest.Contains(t, w.Destroy(), "5 destroyed")
}

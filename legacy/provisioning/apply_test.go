package provisioning_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// These need the real CLI. None is a TestAcc, since on a real Rancher a cluster needs machines.

// With aliases the provider must be a real binary: in-process, one server would stand for all three.
func TestAServiceAccountProvisionsACluster(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	w := r.Workspace().Config(`
resource "rancher2_user" "robot" {
  username = "robot"
  password = "a-long-enough-password"
}
resource "rancher2_global_role_binding" "robot" {
  user_id        = rancher2_user.robot.id
  global_role_id = "user"
}
resource "rancher2_service_account_token" "robot" {
  username   = rancher2_user.robot.username
  password   = rancher2_user.robot.password
  depends_on = [rancher2_global_role_binding.robot]
}
provider "rancher2" {
  alias     = "robot"
  token_key = rancher2_service_account_token.robot.token
}
resource "rancher2_cluster_v2" "demo" {
  provider           = rancher2.robot
  name               = "demo"
  kubernetes_version = "v1.34.1+k3s1"
}
resource "rancher2_service_account_token" "scoped" {
  username   = rancher2_user.robot.username
  password   = rancher2_user.robot.password
  cluster_id = rancher2_cluster_v2.demo.cluster_v1_id
}
provider "rancher2" {
  alias     = "scoped"
  token_key = rancher2_service_account_token.scoped.token
}
resource "rancher2_config_map_v2" "hello" {
  provider   = rancher2.scoped
  cluster_id = rancher2_cluster_v2.demo.cluster_v1_id
  namespace  = "default"
  name       = "hello"
  data       = { from = "robot" }
}`)
	w.Apply()
	w.Converged()
	state := w.State()
	robot, clusterID, scoped := state["rancher2_user.robot"].String("id"), state[clusterType+".demo"].String("cluster_v1_id"), state["rancher2_service_account_token.scoped"].String("id")
	acctest.Equal(t, "the creator", stored(r, clusterKey).StringMap("metadata.annotations")["field.cattle.io/creatorId"], robot)
	acctest.Equal(t, "the token's cluster", stored(r, "token/"+scoped)["clusterId"], clusterID)
	acctest.Equal(t, "the config map", stored(r, clusterID+"/configmap/default/hello").Get("data.from"), "robot")
	acctest.Equal(t, "the creates with the scoped token", acctest.Count(r.Requests(), func(request acctest.Request) bool {
		return request.TokenID == scoped && request.Status == http.StatusCreated && strings.HasPrefix(request.Path, "/k8s/clusters/"+clusterID)
	}), 1)
	w.Destroy()
	acctest.Equal(t, "the cluster", stored(r, clusterKey), nil)
}

func TestWorkloadsOnAClusterOfTheSameApply(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t, standin.Options{Lag: 150 * time.Millisecond})
	// The cluster comes up only once it has turned somebody away.
	release := r.HoldClusters()
	r.OnRequest(func(acctest.Request) {
		if acctest.Count(r.Requests(), func(earlier acctest.Request) bool { return earlier.Status >= http.StatusInternalServerError }) >= 2 {
			release()
		}
	})
	w := r.Workspace().Config(`
resource "rancher2_cluster_v2" "demo" {
  name               = "demo"
  kubernetes_version = "v1.34.1+k3s1"
}
locals { cluster_id = rancher2_cluster_v2.demo.cluster_v1_id }
resource "rancher2_project" "web" {
  cluster_id = local.cluster_id
  name       = "web"
}
resource "rancher2_namespace" "web" {
  project_id = rancher2_project.web.id
  name       = "web"
}
resource "rancher2_secret_v2" "web" {
  cluster_id = local.cluster_id
  namespace  = "default"
  name       = "web"
  data       = { password = "secret" }
}
resource "rancher2_catalog_v2" "web" {
  cluster_id = local.cluster_id
  name       = "web"
  url        = "https://charts.example.test"
}
resource "rancher2_app_v2" "web" {
  cluster_id = local.cluster_id
  namespace  = rancher2_namespace.web.name
  name       = "web"
  repo_name  = rancher2_catalog_v2.web.name
  chart_name = "podinfo"
}`)
	acctest.Contains(t, w.Apply(), "6 added")
	w.Converged()
	clusterID := w.State()[clusterType+".demo"].String("cluster_v1_id")
	for _, key := range []string{"namespace/web", "secret/default/web", "catalog.cattle.io.clusterrepo/web", "catalog.cattle.io.app/web/web"} {
		if stored(r, clusterID+"/"+key) == nil {
			t.Errorf("the new cluster has no %s", key)
		}
	}
	w.Destroy()
}

func TestTheProvisioningGuide(t *testing.T) {
	t.Parallel()
	example, err := os.ReadFile(filepath.Join("..", "..", "examples", "guides", "provisioning", "main.tf"))
	acctest.Must(t, err)
	r := acctest.StandIn(t)
	w := r.Workspace().Config(string(example))
	w.WriteFile("providers.tf", "")
	w.Env["TF_VAR_digitalocean_token"] = "secret"
	w.Apply()
	w.Converged()
	const key = "local/provisioning.cattle.io.cluster/fleet-default/shop"
	before := stored(r, key).Objects(wirePools)

	// A pool in the middle, whose machine config is made in the same apply.
	w.Env["TF_VAR_pools"] = `{ control = {size="s-2vcpu-4gb", quantity=3, server=true}, gpu = {size="g", quantity=1}, web = {size="s-4vcpu-8gb", quantity=2} }`
	w.Apply()
	w.Converged()
	after := stored(r, key).Objects(wirePools)
	acctest.Equal(t, "the pools", fmt.Sprint(len(before), len(after)), "2 3")
	acctest.Equal(t, "the pools that were there", []values{after[0], after[2]}, before)

	// Rancher refuses to delete a credential that the cluster still names.
	w.Apply("-replace=rancher2_cloud_credential.digitalocean")
	acctest.Equal(t, "the kubeconfigs minted", acctest.Count(r.Requests(), acctest.On("POST", "generateKubeconfig")), 0)
	w.Destroy()
}

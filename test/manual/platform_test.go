package manual_test

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

func TestPlatformGuide(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	secrets := values{
		"installed_password": r.BootstrapPassword, "admin_password": "the-admins-own-password", "digitalocean_token": "dop-v1-cloud-token", "git_token": "the-git-token",
		"team_passwords": values{"shop": "the-shops-password", "payments": "the-payments-password"},
	}
	encoded, err := json.Marshal(secrets)
	acctest.Must(t, err)
	w := workspace(t, r.WithEnv("RANCHER_TOKEN_KEY", "", "TF_VAR_secrets", string(encoded)), toolbox.Terraform(), "guides/platform/*.tf")
	w.WriteFile("providers.tf", "")
	w.WriteFile("cert-manager.yaml", addOn("certs"))
	shown := w.Run("plan", "-out=plan") + w.Run("show", "-json", "plan") + w.Run("apply", "plan")
	w.Converged()

	objects, cluster := r.Objects(), w.State()["rancher2_cluster_v2.production"].String("cluster_v1_id")
	for team, cpu := range map[string]string{"shop": "4", "payments": "2"} {
		project := values(objects["project/"+values(objects[cluster+"/namespace/"+team]).String("projectId")])
		acctest.Equal(t, "the quota of "+team, project.Get("resourceQuota.limit.limitsCpu"), cpu)
		acctest.Equal(t, "its policy", values(objects[cluster+"/networking.k8s.io.networkpolicy/"+team+"/same-namespace"]).Get("spec.policyTypes"), []string{"Ingress"})
		acctest.Equal(t, "its bundle", values(objects["local/fleet.cattle.io.bundle/fleet-default/"+team+"-"+team]).Get("status.summary"), values{"desiredReady": 1, "ready": 1})
	}
	acctest.Equal(t, "the add-on's pods", values(objects[cluster+"/apps.deployment/certs/webhook"]).Get("status.readyReplicas"), 1)
	acctest.Equal(t, "its own resource", objects[cluster+"/certs.example.com.issuer/default"] != nil, true)
	acctest.Equal(t, "the Git token in Rancher", values(objects["local/secret/fleet-default/git"]).Get("data.password"), base64.StdEncoding.EncodeToString([]byte("the-git-token")))

	shown += w.ReadFile("terraform.tfstate")
	// The private state is in base64.
	var state values
	acctest.Must(t, json.Unmarshal([]byte(w.ReadFile("terraform.tfstate")), &state))
	for _, resource := range state.Objects("resources") {
		for _, instance := range resource.Objects("instances") {
			private, err := base64.StdEncoding.DecodeString(instance.String("private"))
			acctest.Must(t, err)
			shown += string(private)
		}
	}
	for _, path := range strings.Fields("installed_password admin_password digitalocean_token git_token team_passwords.shop team_passwords.payments") {
		if secret := secrets.String(path); strings.Contains(shown, secret) || strings.Contains(shown, base64.RawStdEncoding.EncodeToString([]byte(secret))) {
			t.Errorf("%s is in the state, the saved plan or the output", path)
		}
	}
	w.Destroy()
}

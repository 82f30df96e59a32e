package provisioning_test

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestAHarvesterCredentialOutlivesTheKubeconfigOfADataSource(t *testing.T) {
	t.Parallel()
	r, _ := start(t)
	user, userID := r.StandardUser()
	p := user.Provider()
	clusterID := p.Create(clusterType, demo("generate_kube_config", false)).State.String("cluster_v1_id")
	config := func(lookup ...any) values {
		kubeconfig := p.Data(clusterType, with(values{"name": "demo"}, lookup...))["kube_config"]
		return values{"name": "harvester", "harvester_credential_config": values{"cluster_type": "imported", "cluster_id": clusterID, "kubeconfig_content": kubeconfig}}
	}
	credential := p.Resource(credentialType)
	heldToken := func() string {
		file := stored(r, "cloudCredential/"+credential.ID()).String("harvestercredentialConfig.kubeconfigContent")
		return regexp.MustCompile(`token: "?([\w-]+):`).FindStringSubmatch(file)[1]
	}
	days := func(id string) int {
		return int(time.Duration(stored(r, "token/"+id).Int("ttl")) * time.Millisecond / (24 * time.Hour))
	}
	lasting := func() []string {
		return slices.DeleteFunc(r.Tokens(userID), func(id string) bool { return days(id) != 30 || stored(r, "token/"+id).String("clusterId") == "" })
	}

	lift := r.Inject(standin.Fault{Match: acctest.On("POST", "cloudcredentials"), Status: http.StatusUnprocessableEntity})
	acctest.Contains(t, credential.TryApply(config()).Errors(), "422")
	acctest.Equal(t, "the lasting tokens after a refusal", len(lasting()), 0)
	lift()

	for range 2 {
		given := config()
		credential.Apply(given)
		credential.Converged(given)
		acctest.Equal(t, "the lasting tokens", lasting(), []string{heldToken()})
		renamed := maps.Clone(given)
		renamed["name"] = acctest.Name("harvester")
		credential.Apply(renamed)
		acctest.Equal(t, "the lasting tokens after another change", lasting(), []string{heldToken()})
	}

	credential.Apply(config("kube_config_ttl", 3*24*3600))
	acctest.Equal(t, "the days of a token whose life the user chose, and the lasting tokens", []int{days(heldToken()), len(lasting())}, []int{3, 0})
	credential.Apply(config())
	credential.Destroy()
	acctest.Equal(t, "the lasting tokens after the destroy", len(lasting()), 0)
}

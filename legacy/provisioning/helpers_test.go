package provisioning_test

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

const (
	clusterType    = "rancher2_cluster_v2"
	machineType    = "rancher2_machine_config_v2"
	credentialType = "rancher2_cloud_credential"
	driverType     = "rancher2_node_driver"
	clusterKey     = "local/provisioning.cattle.io.cluster/fleet-default/demo"
	wirePools      = "spec.rkeConfig.machinePools"
)

// start gives a Rancher whose controllers and rights do not lag, unless options are given.
func start(t *testing.T, options ...standin.Options) (*acctest.Rancher, *acctest.Provider) {
	t.Helper()
	r := acctest.StandIn(t, append(options, standin.Options{Lag: -1, RightsLag: -1})[0])
	return r, r.Provider()
}

var with = acctest.With

func demo(pairs ...any) values {
	return with(values{"name": "demo", "kubernetes_version": "v1.34.1+k3s1"}, pairs...)
}

func pool(name string, pairs ...any) values {
	return with(values{"name": name, "worker_role": true, "machine_config": values{"kind": "DigitaloceanConfig", "name": "nc-" + name}}, pairs...)
}

// startWithMachines is start with the machine configs that the pools of these tests name.
func startWithMachines(t *testing.T, options ...standin.Options) (*acctest.Rancher, *acctest.Provider) {
	t.Helper()
	r, p := start(t, options...)
	for _, name := range []string{"a", "b", "inserted"} {
		_, err := r.Admin().MachineConfigs("DigitaloceanConfig").Create(t.Context(), values{"metadata": values{"namespace": "fleet-default", "name": "nc-" + name}})
		acctest.Must(t, err)
	}
	return r, p
}

func withPools(pools ...values) values { return demo("rke_config.machine_pools", pools) }

func stored(r *acctest.Rancher, key string) values {
	r.Settle()
	return r.Objects()[key]
}

func edit(r *acctest.Rancher, key string, change func(values)) {
	r.Edit(key, func(object map[string]any) { change(object) })
}

func machineKey(machine *acctest.Resource) string {
	return "local/rke-machine-config.cattle.io." + strings.ToLower(machine.State.String("kind")) + "/" + machine.ID()
}

func writes(request acctest.Request) bool { return request.Method != http.MethodGet }

// asStandardUser is a provider for a new user with the global role "user".
func asStandardUser(r *acctest.Rancher, block ...values) *acctest.Provider {
	_, account := r.NewUser("user")
	return r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider(block...)
}

// takeOver returns the instance as a state that another provider wrote holds it: with nothing private.
func takeOver(p *acctest.Provider, made *acctest.Resource) *acctest.Resource {
	return p.Load(made.Type, int(p.Schema.ResourceSchemas[made.Type].Version), made.State)
}

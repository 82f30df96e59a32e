package provisioning_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
)

func TestOnlyANewVersionOfAMachinesSecretReplacesMachines(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	settings := values{"ami": "ami-1", "region": "eu", "zone": "a", "vpc_id": "v", "subnet_id": "s", "security_group": []string{"g"}}
	config := func(pairs ...any) values {
		return values{"generate_name": "pool", "amazonec2_config": with(settings, pairs...)}
	}
	made := p.Create("rancher2_machine_config_v2", config("secret_key", "hunter-1"))
	p.Create("rancher2_cluster_v2", values{"name": "edge", "kubernetes_version": "v1.34.1+k3s1", "rke_config": values{"machine_pools": values{
		"name": "all", "etcd_role": true, "control_plane_role": true, "worker_role": true,
		"machine_config": values{"kind": made.State["kind"], "name": made.State["name"]},
	}}})
	// With no note that this provider wrote the key, as after an import.
	made = made.Inherited()
	for _, step := range []struct {
		secret  any
		version int
		sent    bool
	}{{"hunter-1\n", 1, false}, {"hunter-2", 1, false}, {"hunter-2", 2, true}} {
		var said acctest.Diagnostics
		requests := r.During(func() { said = made.Apply(config("secret_key_wo", step.secret, "secret_key_wo_version", step.version)) })
		acctest.Equal(t, "whether Rancher was written to", acctest.Count(requests, acctest.On("PUT", "amazonec2config")) > 0, step.sent)
		acctest.Equal(t, "whether the plan warned", strings.Contains(said.Warnings(), "replaces machines"), step.sent)
	}
	plan := made.Plan(config("secret_key_wo", acctest.Unknown, "secret_key_wo_version", 2))
	acctest.Equal(t, "the plan for a value that is not known yet", []any{plan.Action, plan.Diagnostics.Warnings()}, []any{acctest.NoOp, ""})

	made.Apply(config())
	acctest.Equal(t, "the key once neither form is set", stored(r, "local/rke-machine-config.cattle.io.amazonec2config/"+made.ID())["secretKey"], "")
}

func TestWriteOnlyFormsThatAreRefused(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	for want, block := range map[string]values{
		"One of auth_encoded_json and auth_encoded_json_wo": {},
		"Set auth_encoded_json_wo_version to 1":             {"auth_encoded_json_wo": "{}"},
		"not both":                                          {"auth_encoded_json": "{}", "auth_encoded_json_wo": "{}", "auth_encoded_json_wo_version": 1},
		"no effect without":                                 {"auth_encoded_json": "{}", "auth_encoded_json_wo_version": 1},
		"Invalid auth_encoded_json_wo":                      {"auth_encoded_json_wo": "{hunter-1", "auth_encoded_json_wo_version": 1},
	} {
		refusal := p.Resource(credentialType).Validate(credential("google", block)).Errors()
		acctest.Contains(t, refusal, want)
		acctest.Equal(t, "whether the error shows the secret", strings.Contains(refusal, "hunter"), false)
	}
	cluster := values{"name": "edge", "kubernetes_version": "v1.34.1+k3s1", "chart_values_wo": "a: {b: c}", "chart_values_wo_version": 1}
	acctest.Contains(t, p.Resource("rancher2_cluster_v2").Validate(cluster).Errors(), "that block is needed too")

	cluster["rke_config"] = values{}
	made := p.Create("rancher2_cluster_v2", cluster)
	made.Converged(cluster)
	acctest.Equal(t, "the values in the state", made.State.String("rke_config.0.chart_values"), "")
}

func TestAnAgentsWriteOnlyVariableIsInNoCommand(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	const proxy = "http://me:hunter@proxy.example.test"
	plain := values{"name": "NO_PROXY", "value": "localhost"}
	hidden := demo("agent_env_vars", []values{plain, {"name": "PROXY", "value_wo": proxy, "value_wo_version": 1}})
	cluster := p.Create(clusterType, demo("agent_env_vars", []values{plain, {"name": "PROXY", "value": proxy}}))
	check := func() {
		t.Helper()
		acctest.Equal(t, "whether the state has the secret", strings.Contains(fmt.Sprint(cluster.State), "hunter"), false)
		acctest.Contains(t, cluster.State.String("cluster_registration_token.0.node_command"), `sudo NO_PROXY="localhost" PROXY="$PROXY" sh`)
		acctest.Contains(t, cluster.State.String("cluster_registration_token.0.windows_node_command"), `$env:PROXY="$env:PROXY"; curl`)
	}
	acctest.Contains(t, cluster.State.String("cluster_registration_token.0.node_command"), proxy)
	cluster.Apply(hidden)
	check()
	cluster.Converged(hidden)

	// Its place changes, as when somebody adds a variable before it.
	edit(r, clusterKey, func(o values) {
		o.Set("spec.agentEnvVars", append([]values{{"name": "FIRST", "value": "1"}}, o.Objects("spec.agentEnvVars")...))
	})
	cluster.Refresh()
	check()
	cluster.Apply(hidden)
	cluster.Converged(hidden)
	acctest.Equal(t, "the variables", stored(r, clusterKey).Get("spec.agentEnvVars"), []values{plain, {"name": "PROXY", "value": proxy}})
}

func TestCloudInitDataHasAWriteOnlyForm(t *testing.T) {
	t.Parallel()
	for block, f := range samples.Fields(machineType) {
		for name, argument := range f.Fields {
			if strings.Contains(strings.ToLower(argument.Description), "cloud-init user data") && !f.Fields[name+"_wo"].WriteOnly {
				t.Errorf("%s.%s has none", block, name)
			}
		}
	}
}

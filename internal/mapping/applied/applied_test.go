package applied_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
)

type values = acctest.Values

// onEachHalf runs a test with a user that each half serves in turn. The other half is there to cross to.
func onEachHalf(t *testing.T, test func(t *testing.T, r *acctest.Rancher, user *acctest.Resource, other *acctest.Provider)) {
	t.Helper()
	for half, other := range map[string]string{"": "all", "all": ""} {
		t.Run("switch="+half, func(t *testing.T) {
			t.Parallel()
			r := acctest.StandIn(t)
			user := r.WithEnv(catalog.Switch, half).Provider().Create("rancher2_user", labelled(values{"a": "1", "b": "2", "mine.rancher.io/c": "3"}))
			user.Refresh()
			test(t, r, user, r.WithEnv(catalog.Switch, other).Provider())
		})
	}
}

func labelled(labels any) values {
	return values{"username": "someone", "password": "a-long-password", "labels": labels}
}

func addStranger(r *acctest.Rancher, user *acctest.Resource) {
	r.Edit("user/"+user.ID(), func(o map[string]any) { wire.Object(o).Object("labels")["stranger"] = "x" })
	user.Refresh()
}

func TestOnlyAppliedKeysArePlannedAway(t *testing.T) {
	t.Parallel()
	onEachHalf(t, func(t *testing.T, r *acctest.Rancher, user *acctest.Resource, other *acctest.Provider) {
		addStranger(r, user)
		user.Converged(labelled(values{"a": "1", "b": "2", "mine.rancher.io/c": "3"}))
		user.Provider = other
		acctest.Equal(t, "the plan after a crossing", user.Plan(labelled(values{"a": "1"})).Changed, []string{"labels.b", "labels.mine.rancher.io/c"})
		user.Apply(labelled(values{"a": "1"}))
		acctest.Equal(t, "the plan without the argument", user.Plan(labelled(nil)).Changed, []string{"labels.a"})
		user.Apply(labelled(nil))
		user.Converged(labelled(nil))
		acctest.Equal(t, "the labels", r.Objects()["user/"+user.ID()]["labels"], values{"cattle.io/creator": "norman", "stranger": "x"})
	})
}

func TestAStateWithNoRecord(t *testing.T) {
	t.Parallel()
	onEachHalf(t, func(t *testing.T, r *acctest.Rancher, user *acctest.Resource, _ *acctest.Provider) {
		old := user.Provider.Load(user.Type, 0, user.State)
		addStranger(r, old)
		old.Converged(labelled(nil))
		acctest.Equal(t, "the plan", old.Plan(labelled(values{"a": "1"})).Changed, []string{"labels.b"})
		user.Provider.Import(user.Type, user.ID()).Converged(values{"username": "someone", "password": "", "labels": values{"a": "1"}})
	})
}

func TestStateFormatOne(t *testing.T) {
	t.Parallel()
	const keys = `{"labels":["mine.rancher.io/c"]}`
	onEachHalf(t, func(t *testing.T, _ *acctest.Rancher, user *acctest.Resource, _ *acctest.Provider) {
		for _, stored := range []string{keys, fmt.Sprintf("%q", base64.StdEncoding.EncodeToString([]byte(keys)))} {
			old := user.Provider.Load(user.Type, 0, user.State).WithPrivate(`{"configured_keys":` + stored + `}`)
			old.Converged(labelled(values{"a": "1", "b": "2", "mine.rancher.io/c": "3"}))
			acctest.Equal(t, "the plan", old.Plan(labelled(values{"a": "1"})).Changed, []string{"labels.b", "labels.mine.rancher.io/c"})
		}
	})
}

func TestTakingOutTheLastBlock(t *testing.T) {
	t.Parallel()
	rule := []values{{"verbs": []string{"get"}, "resources": []string{"pods"}, "api_groups": []string{""}}}
	for _, typeName := range []string{"rancher2_global_role", "rancher2_role_template"} {
		p := acctest.StandIn(t).Provider()
		role := p.Create(typeName, values{"name": "r", "rules": rule})

		inherited := p.Load(typeName, 0, role.State)
		inherited.Converged(values{"name": "r"})
		acctest.Contains(t, inherited.Plan(values{"name": "r"}).Diagnostics.Warnings(), "keeps rules")

		plan := role.Plan(values{"name": "r"})
		acctest.Equal(t, "the plan", []any{plan.Changed, plan.Diagnostics.Warnings()}, []any{[]string{"rules"}, ""})
		role.Apply(values{"name": "r"})
		role.Converged(values{"name": "r"})
		acctest.Equal(t, "the rules", role.State["rules"], []any{})
	}
}

func TestTakingOutTheLastMachinePool(t *testing.T) {
	t.Parallel()
	for name, without := range map[string]any{"the pool": values{"chart_values": "a: 1"}, "rke_config": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := acctest.StandIn(t)
			p := r.Provider()
			machine := p.Create("rancher2_machine_config_v2", values{"generate_name": "m", "digitalocean_config": values{"image": "ubuntu"}})
			pool := values{
				"name": "all", "control_plane_role": true, "etcd_role": true, "worker_role": true,
				"machine_config": values{"kind": machine.State["kind"], "name": machine.State["name"]},
			}
			config := values{"name": "edge", "kubernetes_version": "v1.33.1+k3s1", "rke_config": values{"chart_values": "a: 1", "machine_pools": pool}}
			cluster := p.Create("rancher2_cluster_v2", config)
			config["rke_config"] = without
			p.Load(cluster.Type, 1, cluster.State).Converged(config)

			acctest.Equal(t, "the plan", cluster.Plan(config).Action, acctest.Update)
			cluster.Apply(config)
			cluster.Converged(config)
			stored, err := r.Admin().Kubernetes("local", "provisioning.cattle.io.clusters").Get(t.Context(), cluster.ID())
			acctest.Must(t, err)
			acctest.Equal(t, "the pools", len(stored.Objects("spec.rkeConfig.machinePools")), 0)
			acctest.Equal(t, "whether Rancher still builds it", stored.Object("spec.rkeConfig") != nil, true)
		})
	}
}

// Handing something over to ignore_changes, and out of the configuration, removes nothing.
func TestAccIgnoredChangesAreNoRemoval(t *testing.T) {
	t.Parallel()
	const role = `
resource "rancher2_global_role" "r" {
  name = %q
  %s
}`
	w, name := acctest.Any(t).Workspace(), acctest.Name("ignored")
	w.Config(fmt.Sprintf(role, name, `labels = { a = "1" }
  rules {
    verbs      = ["get"]
    resources  = ["pods"]
    api_groups = [""]
  }`)).Apply()
	w.Config(fmt.Sprintf(role, name+"-renamed", "lifecycle { ignore_changes = [rules, labels] }")).Apply()
	w.Apply("-refresh-only")
	state := w.State()["rancher2_global_role.r"]
	acctest.Equal(t, "the role", []any{state["name"], len(state.Objects("rules")), state.StringMap("labels")["a"]}, []any{name + "-renamed", 1, "1"})
	w.Destroy()
}

package provisioning_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/provisioning"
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

	snapshotsType      = "rancher2_etcd_snapshots"
	takeSnapshot       = "rancher2_take_etcd_snapshot"
	rotateCertificates = "rancher2_rotate_certificates"
	rotateKeys         = "rancher2_rotate_encryption_keys"
	restorePath        = "rke_config.etcd_snapshot_restore"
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
		_, err := provisioning.MachineConfigs(r.Admin(), "DigitaloceanConfig").Create(t.Context(), values{"metadata": values{"namespace": "fleet-default", "name": "nc-" + name}})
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

func restoring(config values, name any, generation int) values {
	return with(config, restorePath, values{"name": name, "generation": generation})
}

func controlPlane(t *testing.T, r *acctest.Rancher, id string) values {
	t.Helper()
	plane, err := r.Admin().Kubernetes("local", "rke.cattle.io.rkecontrolplanes").Get(t.Context(), id)
	acctest.Must(t, err)
	return plane
}

func isGone(t *testing.T, r *acctest.Rancher, clusterID string) bool {
	t.Helper()
	_, err := provisioning.Clusters(r.Admin()).Get(t.Context(), clusterID)
	return errors.Is(err, shared.ErrGone)
}

// running is a cluster named demo that has come up, and the provider of the user who made it.
type running struct {
	*acctest.Rancher
	*acctest.Resource
	t *testing.T
	// config is the cluster's, and target the arguments of an action on it.
	config, target values
}

const olderRKE2, newerRKE2 = "v1.34.2+rke2r1", "v1.35.1+rke2r1"

// onRunningCluster runs a test on a virtual clock, for an admin and for a standard user. The pairs add to a custom RKE2 cluster.
func onRunningCluster(t *testing.T, version string, pairs []any, test func(*testing.T, running)) {
	t.Helper()
	for _, who := range []string{"admin", "owner"} {
		t.Run(who, func(t *testing.T) {
			t.Parallel()
			acctest.OnVirtualClock(t, standin.Options{Lag: 4 * time.Second, Version: version}, func(t *testing.T, r *acctest.Rancher) {
				p := r.Provider()
				if who == "owner" {
					p = asStandardUser(r)
				}
				c := running{Rancher: r, t: t, config: with(demo("kubernetes_version", olderRKE2, "generate_kube_config", false, "rke_config.machine_global_config", "cni: calico"), pairs...)}
				for _, pool := range c.config.Objects("rke_config.machine_pools") {
					pool.Set("machine_config.name", p.Create(machineType, values{"generate_name": "pool", "digitalocean_config": values{}}).State["name"])
				}
				c.Resource = p.Create(clusterType, c.config)
				c.target = values{"cluster_id": c.ID()}
				r.Settle()
				test(t, c)
			})
		})
	}
}

func (c running) provider() *acctest.Provider { return c.Resource.Provider }

func (c running) plane() values { return controlPlane(c.t, c.Rancher, c.ID()) }

// snapshot takes one, and returns its name.
func (c running) snapshot() string {
	c.provider().Invoke(takeSnapshot, c.target)
	return c.provider().Data(snapshotsType, c.target).String("snapshots.0.name")
}

func (c running) actionFails(action string, config values, want ...string) {
	c.t.Helper()
	c.atOnce(func() {
		_, said := c.provider().TryInvoke(action, config)
		acctest.Contains(c.t, said.Errors(), want...)
	})
}

// atOnce checks that work does not wait out a timeout. The clock is virtual.
func (c running) atOnce(work func()) {
	c.t.Helper()
	started := time.Now()
	work()
	if took := time.Since(started); took > 2*time.Minute {
		c.t.Errorf("it took %s", took)
	}
}

func (c running) writesNothing(work func()) {
	c.t.Helper()
	acctest.Equal(c.t, "the writes", acctest.Count(c.During(work), writes), 0)
}

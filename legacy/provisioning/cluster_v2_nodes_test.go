package provisioning_test

import (
	"net/http"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func threeNodes() []any { return []any{"rke_config.machine_pools", []values{pool("a", "quantity", 3)}} }

func TestAnUpdateOfACustomClusterWaitsForItsNodes(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", nil, func(t *testing.T, c running) {
		config := c.config
		for _, change := range [][]any{
			{"kubernetes_version", newerRKE2}, {"rke_config.rotate_certificates.generation", 1},
			{"rke_config.rotate_encryption_keys.generation", 1}, {"rke_config.etcd_snapshot_create.generation", 1},
		} {
			config = with(config, change...)
			const held = 5 * time.Minute
			time.AfterFunc(held, c.HoldClusters())
			started := time.Now()
			c.Apply(config)
			plane := c.plane()
			acctest.Equal(t, "the applied spec", plane.Get("status.appliedSpec"), plane["spec"])
			acctest.Equal(t, "whether it waited, and is ready", []bool{time.Since(started) > held, plane.Holds("Ready")}, []bool{true, true})
			c.Converged(config)
		}
		acctest.Equal(t, "the listed snapshots", len(c.provider().Data(snapshotsType, c.target).Objects("snapshots")), 1)
	})
}

func TestAnUpdateDoesNotWaitForNodesThatHaveYetToJoin(t *testing.T) {
	t.Parallel()
	virtually(t, "custom", func(t *testing.T) {
		r, p := start(t, standin.Options{InMemory: true})
		r.HoldClusters()
		cluster, started := p.Create(clusterType, demo()), time.Now()
		cluster.Apply(demo("kubernetes_version", "v1.34.2+k3s1"))
		acctest.Equal(t, "whether it waited", time.Since(started) > time.Minute, false)
	})
}

func TestANodeThatFailsItsPlanFailsTheApplyAtOnce(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", threeNodes(), func(t *testing.T, c running) {
		c.FailPlans(c.ID(), "demo-a-[12]: install .*bad")
		broken := with(c.config, "rke_config.machine_global_config", "cni: bad")
		c.atOnce(func() {
			acctest.Contains(t, c.TryApply(broken).Errors(), `node "demo-a-1" has failed its plan`, `"demo-a-2"`, "rke2-server.service", "Correct or revert")
		})
		acctest.Contains(t, c.Refresh().Warnings(), "has not recovered", `"demo-a-1"`)
		c.Converged(broken)

		// This gives the failed nodes no new plan.
		c.atOnce(func() {
			acctest.Contains(t, c.TryApply(with(broken, "enable_network_policy", true)).Errors(), `"demo-a-1" has failed`)
		})
		c.actionFails(rotateKeys, c.target, "cannot start", `"demo-a-1" has failed`)

		// The earlier failure stands while the first node takes the cure, however long that is.
		time.AfterFunc(5*time.Minute, c.HoldClusters())
		c.Apply(c.config)
		ready := c.plane().Condition("Ready").Clone()
		c.Settle()
		acctest.Equal(t, "whether the nodes were still at work after the apply", c.plane().Condition("Ready"), ready)
		acctest.Equal(t, "the warnings after the cure", c.Refresh().Warnings(), "")
	})
}

func TestARevertIsNotDoneWhileItsNodeIsAtWork(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", nil, func(t *testing.T, c running) {
		c.FailPlans(c.ID(), "install")
		acctest.Contains(t, c.TryApply(with(c.config, "kubernetes_version", newerRKE2)).Errors(), `node "demo-node" (machine "custom-demo") has failed`)
		// The cluster is ready for a moment, and then the node fails its earlier plan too.
		c.atOnce(func() { acctest.Contains(t, c.TryApply(c.config).Errors(), "has failed its plan") })
	})
}

func TestAFailedNodeIsNamedWithoutItsMachine(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", nil, func(t *testing.T, c running) {
		for _, hidden := range []string{"cluster.x-k8s.io.machines", "rkebootstraps"} {
			c.Inject(standin.Fault{Match: acctest.On("GET", hidden), Status: http.StatusForbidden})
		}
		c.FailPlans(c.ID(), "install")
		c.atOnce(func() {
			acctest.Contains(t, c.TryApply(with(c.config, "kubernetes_version", newerRKE2)).Errors(), `node "custom-demo" has failed its plan`)
		})
	})
}

func TestTheAgentOfAnOlderRancherGetsTimeToRetry(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "2.12", nil, func(t *testing.T, c running) {
		c.FailPlans(c.ID(), "install")
		acctest.Contains(t, c.TryApply(with(c.config, "kubernetes_version", newerRKE2)).Errors(), "after 2m0s", `"demo-node"`, "has failed its plan")
	})
}

func TestANodeThatFailsItsFirstPlanFailsTheCreateAtOnce(t *testing.T) {
	t.Parallel()
	virtually(t, "pools", func(t *testing.T) {
		r, p := startWithMachines(t, standin.Options{InMemory: true})
		release := r.HoldClusters()
		time.AfterFunc(time.Minute, func() {
			r.FailPlans("fleet-default/demo", "install")
			release()
		})
		acctest.Contains(t, p.Resource(clusterType).TryApply(withPools(pool("a"))).Errors(), `node "demo-a-0" has failed its plan`)
	})
}

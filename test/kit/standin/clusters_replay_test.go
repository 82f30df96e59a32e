package standin

import (
	"slices"
	"testing"
)

// withVariables is the commands into which Rancher, unlike the stand-in, writes a cluster's agent variables.
const withVariables = "clusterRegistrationToken.*odeCommand"

// hold stands for the recorded server, on which no cluster ever came up.
func hold(c client) { c.HoldClusters() }

// reported sets from outside what a cluster's agent would report.
func reported(id, driver, version string) func(client) {
	return func(c client) {
		c.Edit("cluster/"+id, func(o object) { o["driver"], o["version"] = driver, object{"gitVersion": version} })
	}
}

// clusterReplay leaves out what no client of the stand-in reads, and what Rancher's controllers write in no fixed order.
func clusterReplay(more replayOptions) replayOptions {
	more.ignore = append(more.ignore,
		"cluster.agentImage", "cluster.authImage", "cluster.*Status", "cluster.appliedSpec*", "cluster.capabilities", "cluster.clusterSecrets", "cluster.info",
		"cluster.allocatable", "cluster.capacity", "cluster.limits", "cluster.requested", "cluster.provider", "cluster.readyReconciling", "cluster.transitioningMessage",
		"cluster.annotations.*cattle.io/*", "cluster.labels.objectset.rio.cattle.io/hash", "project.annotations.lifecycle.cattle.io/*",
		// It holds the server's own authority.
		"generateKubeConfigOutput.config",
	)
	if more.conditions == nil {
		more.conditions = []string{"DefaultProjectCreated", "SystemProjectCreated", "Pending", "Provisioned", "Waiting"}
	}
	if more.before == nil {
		more.before = map[int]func(client){}
	}
	more.before[0] = hold
	return more
}

func TestReplayClusters(t *testing.T) {
	t.Parallel()
	// Where conditions were set from outside, and Rancher's controllers kept setting them back.
	patched := []string{"cluster.state", "cluster.transitioning*", "cluster.driver", "cluster.conditions.Pending", "cluster.conditions.Provisioned", "cluster.conditions.Waiting"}
	// Projects that are made together get the recorded ids in another order.
	projects := []string{"project.id", "project.name", "project.description", "project.labels.authz.*", "project.links*", "project.actions*"}
	// Where the client beat the controller to a registration token. A replayed write comes after every controller.
	raced := []string{"clusterRegistrationToken.creatorId", "clusterRegistrationToken.labels*", "clusterRegistrationToken.annotations*"}
	replayAll(t, map[string]replayOptions{
		"cluster-aks": clusterReplay(replayOptions{ignore: slices.Concat(patched, projects)}),
		// Two reads that came before the controller, but after a write.
		"cluster-aks-timeout":     clusterReplay(replayOptions{ignore: slices.Concat(projects, []string{"cluster.driver"}), skip: []int{59, 62}}),
		"cluster-eks":             clusterReplay(replayOptions{ignore: slices.Concat(projects, []string{"cluster.driver"})}),
		"cluster-gke":             clusterReplay(replayOptions{ignore: projects}),
		"cluster-oke":             clusterReplay(replayOptions{ignore: projects}),
		"cluster-sync":            clusterReplay(replayOptions{}),
		"cluster-imported":        clusterReplay(replayOptions{ignore: slices.Concat(projects, raced, []string{withVariables}), skip: []int{12, 13, 15, 17}}),
		"cluster-hosted-imported": clusterReplay(replayOptions{ignore: slices.Concat(patched, projects, raced), skip: []int{19, 20, 21, 25, 26, 27}}),
		"cluster-rke2-k3s": clusterReplay(replayOptions{
			ignore: slices.Concat(patched, projects, raced, []string{"cluster.version*", "cluster.agentImageOverride", "cluster." + podSecurityTemplateKey}), skip: []int{11, 15},
			before: map[int]func(client){29: reported("c-kpw85", "rke2", "v1.33.5+rke2r1"), 31: reported("c-kn4ff", "k3s", "v1.33.5+k3s1")},
		}),
		"cluster-driver":       {ignore: []string{"kontainerDriver.conditions", "kontainerDriver.executablePath"}},
		"cluster-rke1-refused": clusterReplay(replayOptions{}),
		// The incumbent asks for a path with an empty namespace, which Rancher redirects.
		"cluster-proxy-config": {skip: []int{127}, ignore: []string{"namespace.annotations.cattle.io/status"}},
	})
}

func TestReplayProvisioning(t *testing.T) {
	t.Parallel()
	const cluster = "provisioning.cattle.io.cluster."
	provisioned := func(more ...string) replayOptions {
		return clusterReplay(replayOptions{conditions: []string{"Created", "DefaultProjectCreated", "SystemProjectCreated"}, ignore: append(more,
			// The recorded server had no Cluster API, so its clusters never finished reconciling.
			cluster+"metadata.state*", cluster+"metadata.finalizers", cluster+"spec.rkeConfig.machinePools.dynamicSchemaSpec",
			"cluster.importedConfig", "cluster.desired*Image",
		)})
	}
	active := func(driver string) replayOptions {
		return replayOptions{before: map[int]func(client){0: func(c client) { c.ActivateDriver("nodeDriver/" + driver) }}}
	}
	replayAll(t, map[string]replayOptions{
		"cloud-credential":           {},
		"cloud-credential-google":    {},
		"cloud-credential-openstack": {ignore: []string{"nodeDriver.status*", "nodeDriver.annotations.io.cattle.nodedriver/ui-field-hints"}},
		"cluster-v2-custom":          provisioned(withVariables),
		"cluster-v2-edges":           provisioned(),
		"cluster-v2-pool-insert":     provisioned(),
		"cluster-v2-pools":           provisioned(cluster + "status.observedGeneration"),
		"cluster-v2-unknown-ref":     provisioned(),
		"machine-config":             {},
		"machine-config-azure":       {},
		"machine-config-google":      active("google"),
		"machine-config-openstack":   active("openstack"),
		"node-driver":                {ignore: []string{"nodeDriver.status*"}},
	})
}

func replayAll(t *testing.T, recordings map[string]replayOptions) {
	t.Helper()
	for name, options := range recordings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			replay(t, name, options)
		})
	}
}

package clusters_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const credentialID = "cattle-global-data:cc-cloud"

func startHosted(t *testing.T, options ...standin.Options) (*acctest.Rancher, *acctest.Provider) {
	t.Helper()
	r, p := start(t, options...)
	r.Put("cloudCredential", credentialID, values{"name": "cloud"})
	return r, p
}

func named(names ...string) (pools []values) {
	for _, name := range names {
		pools = append(pools, values{"name": name})
	}
	return pools
}

func eks(pairs ...any) values {
	return demo("eks_config_v2", with(values{"cloud_credential_id": credentialID, "public_access": true, "node_groups": named("a", "b")}, pairs...))
}

func aks(pairs ...any) values {
	return demo("aks_config_v2", with(values{"cloud_credential_id": credentialID, "resource_group": "g", "resource_location": "l", "node_pools": named("a", "b")}, pairs...))
}

func gkePools(names ...string) (pools []values) {
	for _, pool := range named(names...) {
		pools = append(pools, with(pool, "version", "1.34", "initial_node_count", 1))
	}
	return pools
}

func gke(pairs ...any) values {
	return demo("gke_config_v2", with(values{"google_credential_secret": credentialID, "name": "n", "project_id": "p", "region": "r", "node_pools": gkePools("a", "b")}, pairs...))
}

func TestAHostedClusterIsNotBuiltInTheMomentThatItIsActive(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]values{"eks": eks(), "aks": aks(), "gke": gke()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, p := startHosted(t, standin.Options{})
			release := r.HoldClusters()
			cluster := p.Resource(clusterType)
			acctest.Contains(t, cluster.TryApply(with(config, "timeouts.create", "600ms")).Errors(), "timed out")
			acctest.Equal(t, "tainted", cluster.Tainted, true)
			release()
			cluster.Apply(config)
			acctest.Equal(t, "the driver when the apply ended", cluster.State["driver"], strings.ToUpper(name))
			cluster.Converged(config)
		})
	}
}

func TestTheActiveFromBeforeAnUpdateDoesNotEndIt(t *testing.T) {
	t.Parallel()
	r, p := startHosted(t, standin.Options{})
	cluster := p.Create(clusterType, eks("kubernetes_version", "1.33"))
	r.HoldClusters()
	acctest.Contains(t, cluster.TryApply(with(eks("kubernetes_version", "1.34"), "timeouts.update", "400ms")).Errors(), "timed out")
	acctest.Equal(t, "a group's version", stored(r, cluster).Get("eksConfig.nodeGroups.1.version"), "1.34")
}

func TestAPoolKeepsWhatTheSchemaDoesNotKnowWhenItMoves(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		before, after        values
		config, pools, field string
		others               values
	}{
		{eks(), eks("node_groups", named("a", "new", "b")), "eksConfig", "nodeGroups", "arm", values{"ebsCSIDriver": true}},
		{aks(), aks("node_pools", named("a", "new", "b")), "aksConfig", "nodePools", "vnetSubnetID", values{"managedIdentity": true}},
		{gke(), gke("node_pools", gkePools("a", "new", "b")), "gkeConfig", "nodePools", "config.bootDiskKmsKey", values{"autopilotConfig": values{"enabled": false}}},
	} {
		t.Run(c.config, func(t *testing.T) {
			t.Parallel()
			r, p := startHosted(t)
			cluster := p.Create(clusterType, c.before)
			edit(r, cluster, func(o values) {
				o.Object(c.config+"."+c.pools+".1").Set(c.field, map[bool]any{true: true, false: "from-the-ui"}[c.field == "arm"])
				for name, value := range c.others {
					o.Object(c.config).Set(name, value)
				}
			})
			moved := stored(r, cluster).Get(c.config + "." + c.pools + ".1")
			converge(cluster, c.after)
			config := stored(r, cluster).Object(c.config)
			acctest.Equal(t, "how the pool that moved differs", acctest.Differences(config.Get(c.pools+".2"), moved, true), nil)
			acctest.Equal(t, "the new pool's "+c.field, config.Get(c.pools+".1."+c.field), nil)
			for name, value := range c.others {
				acctest.Equal(t, name, config[name], value)
			}
		})
	}
}

func TestANewPoolInheritsNothingFromItsNeighbour(t *testing.T) {
	t.Parallel()
	r, p := startHosted(t)
	old := values{"name": "old", "subnets": []string{"private"}, "user_data": "#cloud-config\n"}
	cluster := p.Create(clusterType, eks("node_groups", []values{old}))
	converge(cluster, eks("node_groups", []values{{"name": "new"}, old}))
	first := stored(r, cluster).Object("eksConfig.nodeGroups.0")
	acctest.Equal(t, "its subnets and user data", []any{first["subnets"], first["userData"]}, []any{[]any{}, ""})
}

func TestAChangeThatRancherIgnoresIsAWarning(t *testing.T) {
	t.Parallel()
	_, p := startHosted(t)
	cluster := p.Create(clusterType, eks("secrets_encryption", true, "kms_key", "key"))
	plan := cluster.Plan(eks("secrets_encryption", false))
	acctest.Equal(t, "the plan", plan.Action, acctest.NoOp)
	acctest.Contains(t, plan.Diagnostics.Warnings(), "eks_config_v2.secrets_encryption", "eks_config_v2.kms_key")
	twice := values{"name": "a", "launch_template": []values{{"id": "1", "name": "1", "version": 1}, {"id": "2", "name": "2", "version": 1}}}
	acctest.Contains(t, cluster.Validate(eks("node_groups", twice)).Warnings(), "Only the first launch_template block counts")
}

func TestAskingForWhatRancherWouldIgnoreFailsThePlan(t *testing.T) {
	t.Parallel()
	_, p := startHosted(t)
	cluster := p.Create(clusterType, eks())
	for name, value := range map[string]any{"secrets_encryption": true, "kms_key": "key", "region": "eu-west-1", "subnets": []string{"s"}, "imported": true} {
		acctest.Contains(t, cluster.TryPlan(eks(name, value)).Diagnostics.Errors(), "eks_config_v2."+name, "only at creation", "terraform taint")
	}
	cluster.Plan(eks("kms_key", acctest.Unknown))
	azure := p.Create(clusterType, with(aks(), "name", "azure"))
	acctest.Equal(t, "the plan of one that is replaced", azure.Plan(with(aks("resource_group", "other", "dns_prefix", "other"), "name", "azure")).Action, acctest.Replace)
}

func TestANewEKSClusterNeedsANode(t *testing.T) {
	t.Parallel()
	r, p := startHosted(t)
	acctest.Contains(t, p.Resource(clusterType).TryApply(eks("node_groups", nil)).Errors(), "needs a node_groups block")
	empty := eks("node_groups", values{"name": "a", "desired_size": 0})
	acctest.Contains(t, p.Resource(clusterType).TryApply(empty).Errors(), "desired_size = 0")
	acctest.Equal(t, "the writes", acctest.Count(r.Requests(), writes), 0)
	converge(p.Create(clusterType, eks()), empty)
}

func TestAnImportedHostedClusterIsSentOnlyWhatIsConfigured(t *testing.T) {
	t.Parallel()
	for key, c := range map[string][2]values{
		"eksConfig": {
			demo("eks_config_v2", values{"cloud_credential_id": credentialID, "imported": true, "region": "r"}),
			{"amazonCredentialSecret": credentialID, "displayName": "demo", "imported": true, "region": "r"},
		},
		"aksConfig": {
			aks("imported", true, "node_pools", nil, "network_plugin", "azure"),
			{"azureCredentialSecret": credentialID, "clusterName": "demo", "imported": true, "resourceGroup": "g", "resourceLocation": "l"},
		},
		"gkeConfig": {
			gke("imported", true, "node_pools", nil),
			{"googleCredentialSecret": credentialID, "clusterName": "n", "imported": true, "projectID": "p", "region": "r"},
		},
	} {
		t.Run(key, func(t *testing.T) {
			t.Parallel()
			r, p := startHosted(t)
			cluster := p.Resource(clusterType)
			acctest.Equal(t, "the create", sent(t, r, func() { converge(cluster, c[0]) })[key], c[1])
			acctest.Equal(t, "the update", sent(t, r, func() { converge(cluster, with(c[0], "description", "ours")) }), values{"name": "demo", "description": "ours"})
		})
	}
	_, p := startHosted(t)
	acctest.Contains(t, p.Resource(clusterType).Validate(aks("imported", true, "network_plugin", "azure")).Warnings(), "never sent: network_plugin.")
	acctest.Contains(t, p.Resource(clusterType).Validate(with(aks(), "imported_config.private_registry_url", "r")).Errors(), "imported = true")
}

func TestGKEUsesIPAliasesOnlyWhenNothingIsSaid(t *testing.T) {
	t.Parallel()
	const wire = "gkeConfig.ipAllocationPolicy.useIpAliases"
	r, p := startHosted(t)
	explicit := gke("ip_allocation_policy.use_ip_aliases", false)
	for name, config := range map[string]values{"explicit": explicit, "unsaid": gke("ip_allocation_policy.subnetwork_name", "s")} {
		acctest.Equal(t, name, sent(t, r, func() { converge(p.Resource(clusterType), with(config, "name", name)) }).Get(wire), false)
	}
	cluster := p.Create(clusterType, gke())
	acctest.Equal(t, "with no block", stored(r, cluster).Get(wire), true)
	converge(cluster, explicit)
	acctest.Equal(t, "from true to false", stored(r, cluster).Get(wire), false)
}

func TestListsCompareWithoutOrderAndCanBeEmptied(t *testing.T) {
	t.Parallel()
	r, p := startHosted(t)
	pool := with(gkePools("a")[0], "config", values{"tags": []string{"b", "a"}, "oauth_scopes": []string{"z", "y"}})
	converge(p.Resource(clusterType), with(gke("node_pools", pool), "name", "gke"))

	cluster := p.Resource(clusterType)
	converge(cluster, aks("authorized_ip_ranges", []string{"192.0.2.0/24"}, "base_url", "https://azure.example.test", "linux_ssh_public_key", "ssh-ed25519 KEY\n"))
	converge(cluster, aks())
	config := stored(r, cluster).Object("aksConfig")
	acctest.Equal(t, "the ranges and the URL", []any{config["authorizedIpRanges"], config["baseUrl"]}, []any{[]any{}, ""})
}

func TestAChangeIsSentBeforeRancherHasADriver(t *testing.T) {
	t.Parallel()
	r, p := startHosted(t)
	cluster := p.Create(clusterType, eks())
	edit(r, cluster, func(o values) { o["driver"] = "" })
	cluster.Refresh()
	converge(cluster, eks("private_access", true))
	acctest.Equal(t, "privateAccess", stored(r, cluster).Get("eksConfig.privateAccess"), true)
}

func TestOKENeedsItsDriverAndTakesChanges(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := demo("oke_config", values{
		"compartment_id": "c", "kubernetes_version": "v1.33.1", "node_image": "i", "node_shape": "s", "region": "r", "tenancy_id": "t", "private_key_contents": "key",
	})
	cluster := p.Resource(clusterType)
	acctest.Contains(t, cluster.TryApply(config).Errors(), "oraclecontainerengine, which is not active")
	acctest.Equal(t, "the writes", acctest.Count(r.Requests(), writes), 0)
	r.ActivateDriver("kontainerDriver/oraclecontainerengine")
	converge(cluster, config)
	converge(cluster, with(config, "oke_config.quantity_per_subnet", 3))
	oke := stored(r, cluster).Object("okeEngineConfig")
	acctest.Equal(t, "the quantity and the key", []any{oke["quantityPerSubnet"], oke["privateKeyContents"]}, []any{3, "key"})
}

func TestAPlanSaysThatARenamedPoolLosesItsMachines(t *testing.T) {
	t.Parallel()
	for _, config := range []func(...string) values{
		func(names ...string) values { return eks("node_groups", named(names...)) },
		func(names ...string) values { return aks("node_pools", named(names...)) },
		func(names ...string) values { return gke("node_pools", gkePools(names...)) },
	} {
		_, p := startHosted(t)
		cluster := p.Create(clusterType, config("a", "b"))
		acctest.Contains(t, cluster.Plan(config("a", "c")).Diagnostics.Warnings(), `deletes the pool "b"`, "all its machines")
		acctest.Equal(t, "the warnings for a new pool", cluster.Plan(config("c", "a", "b")).Diagnostics.Warnings(), "")
	}
}

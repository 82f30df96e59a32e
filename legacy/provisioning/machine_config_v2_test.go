package provisioning_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func machine(block string, settings values) values {
	return values{"generate_name": "pool", block: settings}
}

func amazon(pairs ...any) values {
	return machine("amazonec2_config", with(values{
		"ami": "ami-1", "region": "eu-west-1", "zone": "a", "security_group": []string{"nodes"}, "subnet_id": "subnet-1", "vpc_id": "vpc-1",
	}, pairs...))
}

func google(pairs ...any) values {
	return machine("google_config", with(values{
		"disk_size": "40", "disk_type": "pd-ssd", "machine_image": "image", "machine_type": "e2", "network": "default", "project": "p", "zone": "z",
	}, pairs...))
}

func TestTheDriversDefaultsApplyOnlyWhenNothingIsSaid(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	r.ActivateDriver("nodeDriver/google")
	r.ActivateDriver("nodeDriver/openstack")
	for _, c := range []struct {
		config          values
		argument, field string
	}{
		{amazon(), "amazonec2_config.http_protocol_ipv6", "httpProtocolIpv6"},
		{google(), "google_config.scopes", "scopes"},
		{machine("vsphere_config", values{}), "vsphere_config.graceful_shutdown_timeout", "gracefulShutdownTimeout"},
		{machine("openstack_config", values{"auth_url": "u", "availability_zone": "z", "region": "r"}), "openstack_config.volume_size", "volumeSize"},
	} {
		made := p.Create(machineType, c.config)
		made.Converged(c.config)
		byDefault := stored(r, machineKey(made)).String(c.field)
		made.Apply(with(c.config, c.argument, "7"))
		acctest.Equal(t, c.field, stored(r, machineKey(made)).Get(c.field), "7")
		made.Apply(c.config)
		made.Converged(c.config)
		acctest.Equal(t, c.field+" once unset", stored(r, machineKey(made)).Get(c.field), byDefault)
	}
}

func TestArgumentsThatWereNeverSentReachANewMachineConfig(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	r.ActivateDriver("nodeDriver/google")
	for _, c := range [][2]values{
		{amazon("access_key", "id", "secret_key", "secret"), {"accessKey": "id", "secretKey": "secret"}},
		{machine("azure_config", values{"docker_port": "2377", "private_address_only": true, "no_public_ip": true}), {"dockerPort": "2377"}},
		{
			google("preemptable", true, "sub_network", "s", "use_internal_ip", true, "use_internal_ip_only", true, "user_data", "u", "username", "me"),
			{"preemptible": true, "subnetwork": "s", "useInternalIp": true, "useInternalIpOnly": true, "userdata": "u", "username": "me"},
		},
	} {
		made := p.Create(machineType, c[0])
		made.Converged(c[0])
		for field, want := range c[1] {
			acctest.Equal(t, field, stored(r, machineKey(made))[field], want)
		}
	}
}

func TestATakeoverNeverRollsAPool(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	r.ActivateDriver("nodeDriver/google")
	made := takeOver(p, p.Create(machineType, google()))
	config := google("preemptable", true, "user_data", "#cloud-config")
	made.Converged(config)
	acctest.Contains(t, made.Plan(config).Diagnostics.Warnings(), "held back", "preemptable, user_data")

	made.Apply(with(config, "labels", values{"team": "blue"}))
	acctest.Equal(t, "the generation after a new label", stored(r, machineKey(made)).Get("metadata.generation"), 1)
	made.Converged(with(config, "labels", values{"team": "blue"}))

	made.Apply(with(config, "google_config.disk_size", "50"))
	acctest.Equal(t, "the user data after another change", stored(r, machineKey(made)).Get("userdata"), "#cloud-config")
	diags := made.Apply(with(config, "google_config.disk_size", "50", "google_config.preemptable", false))
	acctest.Equal(t, "preemptible, changed on its own", stored(r, machineKey(made)).Get("preemptible"), false)
	acctest.Equal(t, "the warnings", diags.Warnings(), "")
}

func TestAServerGroupFromTheUISurvivesATakeover(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	r.ActivateDriver("nodeDriver/openstack")
	config := machine("openstack_config", values{"auth_url": "u", "availability_zone": "z", "region": "r"})
	made := takeOver(p, p.Create(machineType, config))
	edit(r, machineKey(made), func(o values) { o["serverGroupName"] = "apart" })
	made.Converged(config)
	acctest.Contains(t, made.Plan(config).Diagnostics.Warnings(), "held back", "server_group_name")
}

func TestAMachineConfigInUseIsUpdatedWholeAndGoesWithItsCluster(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	made := p.Create(machineType, amazon())
	key := machineKey(made)
	cluster := p.Create(clusterType, withPools(pool("a", "machine_config", values{"kind": made.State["kind"], "name": made.State["name"]})))
	edit(r, key, func(o values) { o["keypairName"] = "from-the-ui" })

	// With no refresh, the state's resource_version is stale.
	made.Apply(amazon("root_size", "50"))
	acctest.Equal(t, "the owner", stored(r, key).Get("metadata.ownerReferences.0.name"), "demo")
	acctest.Equal(t, "the key pair", stored(r, key).Get("keypairName"), "from-the-ui")
	acctest.Equal(t, "the size", stored(r, key).Get("rootSize"), "50")

	p.Import(machineType, made.ID()).Converged(amazon("root_size", "50"))
	acctest.Equal(t, "the plan for another driver", made.Plan(machine("digitalocean_config", values{})).Action, acctest.Replace)
	cluster.Destroy()
	made.Destroy()
}

func TestAMachineConfigNeedsABlockAndAnActiveDriver(t *testing.T) {
	t.Parallel()
	r, _ := start(t, standin.Options{Lag: -1})
	made := r.Provider(values{"timeout": "2s"}).Resource(machineType)
	acctest.Contains(t, made.Validate(values{"generate_name": "pool"}).Errors(), "Give one of these blocks", "nutanix_config")
	acctest.Contains(t, made.TryApply(google()).Errors(), `node driver "google" must be active`)
}

func TestWhatMayBeHeldBackIsNotPromised(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	config := values{"generate_name": "a", "azure_config": values{"image": "same"}}
	machine := takeOver(p, p.Create(machineType, config))
	// The port is sent only if the image turns out to have changed.
	plan := machine.Plan(with(config, "azure_config.docker_port", "2377", "azure_config.image", acctest.Unknown))
	acctest.Equal(t, "the port", plan.Planned.Get("azure_config.0.docker_port"), acctest.Unknown)
	acctest.Equal(t, "the size", plan.Planned.Get("azure_config.0.size"), "Standard_D2_v2")
}

func TestAzureMachinesThatAreAskedToBePrivateGetNoPublicAddress(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	private := machine("azure_config", values{"private_address_only": true})
	acctest.Contains(t, p.Resource(machineType).TryPlan(private).Diagnostics.Errors(), "no_public_ip = true")
	p.Resource(machineType).Plan(with(private, "azure_config.no_public_ip", true))

	state := p.Create(machineType, machine("azure_config", values{})).State
	state.Object("azure_config.0")["private_address_only"] = true
	p.Load(machineType, 0, state).Converged(private)
}

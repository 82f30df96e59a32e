package provisioning_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func hetzner(plain, secret values) values {
	return values{"driver": "hetzner", "fields": plain, "secret_fields": secret}
}

func TestAnyDriversMachineConfig(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	p.Create(driverType, hetznerDriver())
	secret := values{"apiToken": "the-token"}
	config := machine("custom_config", with(hetzner(values{
		"serverType": "cx32", "usePrivateNetwork": "True", "networks": "[\"b\", 12]\n", "userData": "#cloud-config\n",
	}, secret), "driver", "Hetzner"))
	made := p.Create(machineType, config)
	made.Converged(config)
	acctest.Equal(t, "the kind", made.State["kind"], "HetznerConfig")
	key := machineKey(made)
	for field, want := range (values{
		"serverType": "cx32", "usePrivateNetwork": true, "networks": []string{"b", "12"}, "userData": "#cloud-config\n", "apiToken": "the-token", "sshUser": "root",
	}) {
		acctest.Equal(t, field, stored(r, key)[field], want)
	}

	edit(r, key, func(o values) { o["sshUser"] = "from-the-ui" })
	made.Converged(config)
	edit(r, key, func(o values) { o["networks"] = []string{"c"} })
	made.Refresh()
	acctest.Contains(t, strings.Join(made.Plan(config).Changed, " "), "custom_config.0.fields.networks")

	fewer := machine("custom_config", hetzner(values{"usePrivateNetwork": "false"}, secret))
	made.Apply(fewer)
	made.Converged(fewer)
	for field, want := range (values{"serverType": "cx22", "usePrivateNetwork": false, "networks": nil, "userData": "", "sshUser": "from-the-ui"}) {
		acctest.Equal(t, field+" after the update", stored(r, key)[field], want)
	}

	p.Import(machineType, made.ID()).Converged(machine("custom_config", hetzner(values{"sshUser": "from-the-ui"}, secret)))
	acctest.Equal(t, "the plan for another driver", made.Plan(with(fewer, "custom_config.driver", "pve")).Action, acctest.Replace)
	acctest.Equal(t, "the plan for another block", made.Plan(amazon()).Action, acctest.Replace)
	made.Destroy()
	acctest.Equal(t, "the machine config", stored(r, key), nil)
}

func TestAnyDriversCredential(t *testing.T) {
	t.Parallel()
	r, p := start(t, standin.Options{})
	driver := p.Create(driverType, hetznerDriver("name", "hetzner", "active", false))
	config := credential("custom", hetzner(values{"serverLocation": "fsn1\n"}, values{"apiToken": "first"}))
	made := p.Create(credentialType, config)
	made.Converged(config)
	key := "cloudCredential/" + made.ID()
	acctest.Equal(t, "the driver's state", stored(r, "nodeDriver/"+driver.ID())["state"], "active")
	acctest.Equal(t, "the driver", made.State["driver"], "hetzner")
	acctest.Equal(t, "the credential", stored(r, key)["hetznercredentialConfig"], values{"apiToken": "first", "serverLocation": "fsn1"})
	acctest.Equal(t, "the imported fields", p.Import(credentialType, made.ID()).State.Get("custom_credential_config.0.fields"), values{"serverLocation": "fsn1"})
	acctest.Equal(t, "the data source's id", p.Data(credentialType, values{"name": "cloud"})["id"], made.ID())

	rotated := credential("custom", hetzner(nil, values{"apiToken": "second"}))
	made.Apply(rotated)
	made.Converged(rotated)
	acctest.Equal(t, "the rotated credential", stored(r, key)["hetznercredentialConfig"], values{"apiToken": "second"})
	acctest.Contains(t, made.TryPlan(credential("custom", hetzner(values{"apiToken": "shown"}, nil))).Diagnostics.Errors(), "apiToken", "secret_fields")
	acctest.Contains(t, p.Resource(machineType).TryPlan(machine("custom_config", hetzner(values{"apiToken": "shown"}, nil))).Diagnostics.Errors(), "apiToken", "secret_fields")
}

func TestADriverWithABlockOfItsOwnCanUseTheCustomOne(t *testing.T) {
	t.Parallel()
	r, _ := start(t)
	p := asStandardUser(r)
	for typeName, config := range map[string]values{
		machineType:    machine("custom_config", values{"driver": "amazonec2", "fields": values{"keypairName": "mine"}}),
		credentialType: credential("custom", values{"driver": "digitalocean", "secret_fields": values{"accessToken": "secret"}}),
	} {
		p.Create(typeName, config).Converged(config)
	}
}

func TestWhatADriverWouldDropOrMisreadIsAnError(t *testing.T) {
	t.Parallel()
	r, _ := start(t)
	p := r.Provider(values{"timeout": "2s"})
	p.Create(driverType, hetznerDriver())
	const secret = "never-in-an-error"
	requests := r.During(func() {
		for want, block := range map[string]values{
			`no field "server_type", and Rancher would drop the value in silence. The driver's fields are: apiToken,`: hetzner(values{"server_type": "cx32"}, nil),
			`no field "metadata"`:              hetzner(values{"metadata": "x"}, nil),
			`no field "token"`:                 hetzner(nil, values{"token": secret}),
			`in both fields and secret_fields`: hetzner(values{"apiToken": "a"}, values{"apiToken": secret}),
			`and not its id`:                   {"driver": "nd-abcde"},
			`no active node driver "pve"`:      {"driver": "pve"},
		} {
			for typeName, config := range map[string]values{machineType: machine("custom_config", block), credentialType: credential("custom", block)} {
				got := p.Resource(typeName).TryApply(config).Errors()
				if acctest.Contains(t, got, want); strings.Contains(got, secret) {
					t.Errorf("the error holds a secret: %s", got)
				}
			}
		}
		got := p.Resource(machineType).TryApply(machine("custom_config", hetzner(values{"usePrivateNetwork": "maybe", "networks": "a,b"}, nil))).Errors()
		acctest.Contains(t, got, "must be true or false", "jsonencode")
	})
	acctest.Equal(t, "the writes", acctest.Count(requests, writes), 0)
}

package provisioning_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func credential(driver string, settings values) values {
	return values{"name": "cloud", driver + "_credential_config": settings}
}

func TestAGoogleCredentialActivatesTheNodeDriver(t *testing.T) {
	t.Parallel()
	r, p := start(t, standin.Options{})
	config := credential("google", values{"auth_encoded_json": `{"type": "service_account"}`})
	made := p.Create(credentialType, config)
	acctest.Equal(t, "the driver's state", r.Objects()["nodeDriver/google"]["state"], "active")
	acctest.Equal(t, "the driver", made.State["driver"], "google")

	old := p.Load(credentialType, 0, with(made.State, "driver", "googlekubernetesengine"))
	old.Converged(config)
	old.Apply(credential("google", values{"auth_encoded_json": `{"type": "other"}`}))
	acctest.Equal(t, "the key", stored(r, "cloudCredential/"+made.ID()).Get("googlecredentialConfig.authEncodedJson"), `{"type": "other"}`)
	for _, suffix := range []string{"", ".google", ".googlekubernetesengine"} {
		acctest.Equal(t, "the blocks imported with "+suffix, len(p.Import(credentialType, made.ID()+suffix).State.Objects("google_credential_config")), 1)
	}
}

func TestACredentialsDefaultsAreClearedAndItsSecretKept(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	keys := values{"access_key": "id", "secret_key": "secret"}
	full := credential("s3", with(keys, "default_region", "eu", "default_endpoint_ca", r.CACerts, "default_skip_ssl_verify", true))
	made := p.Create(credentialType, full)
	made.Converged(full)
	made.Apply(credential("s3", keys))
	made.Converged(credential("s3", keys))
	config := stored(r, "cloudCredential/"+made.ID()).Object("s3credentialConfig")
	for field, want := range map[string]string{"defaultRegion": "", "defaultEndpointCA": "", "defaultSkipSSLVerify": "false", "secretKey": "secret"} {
		acctest.Equal(t, field, config[field], want)
	}
	acctest.Equal(t, "the plan for another kind", made.Plan(credential("amazonec2", keys)).Action, acctest.Replace)
	acctest.Equal(t, "the data source's id", p.Data(credentialType, values{"name": "cloud"})["id"], made.ID())
}

func TestAUserWhoMayNotActivateADriverStillGetsACredential(t *testing.T) {
	t.Parallel()
	r, _ := start(t)
	config := credential("google", values{"auth_encoded_json": "{}"})
	asStandardUser(r).Create(credentialType, config).Converged(config)
	acctest.Equal(t, "the driver's state", stored(r, "nodeDriver/google")["state"], "inactive")
}

func hetznerDriver(pairs ...any) values {
	return with(values{"name": "Hetzner Cloud", "active": true, "builtin": false, "url": "https://drivers.example.test/docker-machine-driver-hetzner_5.0.2.tar.gz"}, pairs...)
}

func TestWhatRancherDoesToAnInstalledDriverIsNoChange(t *testing.T) {
	t.Parallel()
	r, p := start(t, standin.Options{})
	config := hetznerDriver("annotations", values{"owner": "blue"})
	driver := p.Create(driverType, config)
	acctest.Equal(t, "the state", r.Objects()["nodeDriver/"+driver.ID()]["state"], "active")
	driver.Converged(config)
	acctest.Equal(t, "the data source's id", p.Data(driverType, values{"name": "hetzner"})["id"], driver.ID())

	p.Import(driverType, "amazonec2").Destroy()
	acctest.Equal(t, "a built-in driver after a destroy", stored(r, "nodeDriver/amazonec2")["state"], "active")
}

func TestADriverThatCannotBeDownloadedStaysInTheState(t *testing.T) {
	t.Parallel()
	r, _ := start(t)
	driver := r.Provider(values{"timeout": "2s"}).Resource(driverType)
	acctest.Contains(t, driver.TryApply(hetznerDriver("url", "https://unreachable.example.test/driver")).Errors(), "no such host")
	acctest.Equal(t, "tainted", driver.Tainted, true)
}

func TestACredentialInUseSaysHowToReplaceIt(t *testing.T) {
	t.Parallel()
	r, _ := start(t)
	p := r.Provider(values{"timeout": "1s"})
	credential := p.Create(credentialType, values{
		"name": "do", "digitalocean_credential_config": values{"access_token": "secret"}, "timeouts": values{"delete": "100ms"},
	})
	p.Create(clusterType, demo("cloud_credential_secret_name", credential.ID()))
	acctest.Contains(t, credential.TryDestroy().Errors(), "provisioning cluster demo", "create_before_destroy")
	acctest.Equal(t, "in the state", credential.State != nil, true)
}

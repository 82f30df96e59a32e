package projects_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestSecretDataAndDrift(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := values{"name": "db.credentials", "project_id": newProject(p), "description": "first", "data": values{"wrapped": "aGVs\r\n  bG8=\n", "b": "Yg=="}}
	secret := p.Create(secretType, config)
	key := "local/secret/" + secret.ID()
	acctest.Equal(t, "the data", stored(r, key)["data"], values{"wrapped": "aGVsbG8=", "b": "Yg=="})
	secret.Converged(config)

	r.Edit(key, func(o map[string]any) { delete(o, "description") })
	secret.Refresh()
	acctest.Equal(t, "the plan", secret.Plan(config).Changed, []string{"description"})

	config = with(config, "data", values{})
	secret.Apply(config)
	acctest.Equal(t, "the data", stored(r, key)["data"], nil)
	secret.Converged(config)
	acctest.Equal(t, "another project", secret.Plan(with(config, "project_id", newProject(p))).Action, acctest.Replace)
}

// Rancher copies a project-wide secret into the project's namespaces only if it has this label.
const copiedLabel = "management.cattle.io/project-scoped-secret"

func TestProjectWideSecretsAreLabelledForCopying(t *testing.T) {
	t.Parallel()
	r, admin := start(t, standin.Options{QuietNamespaces: true})
	owner, project := r.ProjectOwner(r.Downstream())
	_, projectName, _ := strings.Cut(project, ":")
	namespace := admin.Create(namespaceType, values{"project_id": project, "name": "home"}).ID()
	certs, key := ecdsaPair(t)
	for typeName, content := range map[string]values{
		secretType:      {"data": values{"a": encode("a")}},
		registryType:    {"registries": values{"address": "r.example.com", "username": "u", "password": "p"}},
		certificateType: {"certs": encode(certs), "key": encode(key)},
	} {
		for user, p := range map[string]*acctest.Provider{"admin": admin, "owner": owner.Provider()} {
			name := user + "-" + strings.TrimPrefix(typeName, "rancher2_")
			config := with(content, "project_id", project, "name", name, "labels.team", "shop")
			secret := p.Create(typeName, config)
			r.Settle()
			secret.Converged(config)
			acctest.Equal(t, "the label of "+name, secret.State.StringMap("labels")[copiedLabel], projectName)

			inNamespace := p.Create(typeName, with(config, "namespace_id", namespace))
			acctest.Equal(t, "the label in a namespace", inNamespace.State.StringMap("labels")[copiedLabel], "")
		}
	}
}

func TestAnUpdateLabelsAProjectWideSecretThatWasNeverCopied(t *testing.T) {
	t.Parallel()
	r, p := start(t, standin.Options{QuietNamespaces: true})
	project := newProject(p)
	_, projectName, _ := strings.Cut(project, ":")
	// Rancher would never copy a secret that was not made through v3, so an update must not spread one.
	for creator, want := range map[string]string{"norman": projectName, "kubectl": ""} {
		config := values{"name": creator, "project_id": project, "data": values{"a": encode("a")}}
		secret := p.Create(secretType, config)
		r.Settle()
		r.Edit("local/secret/"+secret.ID(), func(o map[string]any) {
			o["labels"] = map[string]any{"cattle.io/creator": creator}
		})
		secret.Refresh()
		config = with(config, "description", "changed")
		secret.Apply(config)
		secret.Converged(config)
		acctest.Equal(t, "the label of "+creator, secret.State.StringMap("labels")[copiedLabel], want)
	}
}

func TestSecretFollowsItsNamespace(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	from, to := newProject(p), newProject(p)
	home := values{"name": "home", "project_id": from}
	namespace := p.Create(namespaceType, home)
	config := values{"name": "a", "project_id": from, "namespace_id": "home", "data": values{"a": "YQ=="}}
	secret, other := p.Create(secretType, config), p.Create(secretType, with(config, "name", "b"))
	moved := with(config, "project_id", to)
	acctest.Equal(t, "the plan for the move", secret.Plan(moved).Action, acctest.NoOp)

	namespace.Apply(with(home, "project_id", to))
	other.Destroy()
	acctest.Equal(t, "deleted with no refresh", stored(r, "local/namespacedSecret/home:b") == nil, true)
	secret.Converged(config)
	secret.Converged(moved)
	acctest.Equal(t, "project_id", secret.State["project_id"], to)

	namespace.Apply(with(home, "project_id", from))
	secret.Apply(with(moved, "description", "updated with no refresh"))
	acctest.Equal(t, "the description", stored(r, "local/namespacedSecret/home:a")["description"], "updated with no refresh")
	r.Delete("local/namespacedSecret/home:a")
	secret.Refresh()
	acctest.Equal(t, "gone", secret.State == nil, true)
}

func TestRegistryEntries(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	entries := func(names ...string) (list []values) {
		for _, name := range names {
			list = append(list, values{"address": name + ".test", "username": name, "password": "password-" + name})
		}
		return list
	}
	project := newProject(p)
	config := values{"name": "pull", "project_id": project, "registries": entries("z", "a", "m")}
	registry := p.Create(registryType, config)
	key := "local/secret/" + registry.ID()
	registry.Converged(config)
	registry.Converged(with(config, "registries", entries("a", "m", "z")))

	r.Edit(key, func(o map[string]any) {
		all := values(o).Object("registries")
		delete(all, "z.test")
		all["c.test"], all["b.test"] = map[string]any{"username": "c"}, map[string]any{"username": "b"}
	})
	registry.Refresh()
	var addresses []string
	for _, entry := range registry.State.Objects("registries") {
		addresses = append(addresses, entry.String("address")+" "+entry.String("password"))
	}
	acctest.Equal(t, "the entries", addresses, []string{"a.test password-a", "m.test password-m", "b.test ", "c.test "})

	want := values{}
	for _, entry := range entries("z", "a", "m") {
		want[entry.String("address")] = values{"username": entry["username"], "password": entry["password"]}
	}
	registry.Apply(config)
	acctest.Equal(t, "the restored entries", stored(r, key)["registries"], want)
	registry.Apply(with(config, "description", "only this changes"))
	acctest.Equal(t, "the entries after another change", stored(r, key)["registries"], want)

	imported := p.Import(registryType, project+"."+registry.ID())
	acctest.Equal(t, "the imported password", imported.State.String("registries.0.password"), "")
	imported.Apply(config)
	acctest.Equal(t, "the entries after the import", stored(r, key)["registries"], want)
	imported.Converged(config)
}

func ecdsaPair(t *testing.T) (certificate, key string) {
	t.Helper()
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	acctest.Must(t, err)
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, &private.PublicKey, private)
	acctest.Must(t, err)
	keyDER, err := x509.MarshalECPrivateKey(private)
	acctest.Must(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: keyDER}))
}

func TestCertificate(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	project := newProject(p)
	certs, private := ecdsaPair(t)
	pasted := func(text string) string { return encode("\n  " + strings.ReplaceAll(text, "\n", "\r\n  ")) }
	config := values{"name": "tls", "project_id": project, "certs": pasted(certs), "key": pasted(private), "description": "first"}
	certificate := p.Create(certificateType, config)
	key := "local/secret/" + certificate.ID()
	acctest.Equal(t, "certs", stored(r, key)["certs"], strings.TrimSpace(certs))
	certificate.Converged(config)

	config = with(config, "certs", encode(certs), "key", encode(private))
	certificate.Converged(config)
	config = with(config, "description", nil)
	certificate.Apply(config)
	acctest.Equal(t, "the description", stored(r, key).String("description"), "")
	certificate.Converged(config)

	otherCerts, otherKey := ecdsaPair(t)
	acctest.Contains(t, certificate.TryApply(with(config, "key", encode(otherKey))).Errors(), "422", "certs")
	config = with(config, "certs", encode(otherCerts), "key", encode(otherKey))
	certificate.Apply(config)
	acctest.Equal(t, "the renewed key", stored(r, key)["key"], strings.TrimSpace(otherKey))
	acctest.Equal(t, "certs in the state", certificate.State["certs"], encode(strings.TrimSpace(otherCerts)))

	imported := p.Import(certificateType, project+"."+certificate.ID())
	acctest.Equal(t, "the plan after an import", imported.Plan(config).Changed, []string{"key"})
	imported.Apply(config)
	imported.Converged(config)
}

func TestTemplateValuesCanBeRemoved(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	const key = "podSecurityAdmissionConfigurationTemplate/strict"
	bare := values{"name": "strict", "defaults": values{"enforce": "Restricted"}}
	config := with(bare, "description", "first", "exemptions", values{"namespaces": []string{"b", "a"}, "usernames": []string{"root"}})
	template := p.Create(templateType, config)
	acctest.Equal(t, "the level", stored(r, key).String("configuration.defaults.enforce"), "restricted")
	acctest.Equal(t, "the version", stored(r, key).String("configuration.defaults.enforce-version"), "latest")
	template.Converged(config)
	p.Load(templateType, 0, with(template.State, "annotations", nil)).Converged(config)

	config = with(bare, "exemptions", values{"namespaces": []string{"a"}})
	template.Apply(config)
	acctest.Equal(t, "the exemptions", stored(r, key).Get("configuration.exemptions"), values{"namespaces": []string{"a"}, "usernames": []string{}})
	acctest.Equal(t, "the description", stored(r, key).String("description"), "")
	template.Converged(config)

	template.Apply(bare)
	acctest.Equal(t, "the exempt namespaces", len(stored(r, key).Strings("configuration.exemptions.namespaces")), 0)
	template.Converged(bare)

	_, diags := p.TryData(templateType, values{"name": "missing"})
	acctest.Contains(t, diags.Errors(), "404")
	acctest.Contains(t, p.Import(templateType, "rancher-restricted").TryDestroy().Errors(), "Cannot delete built-in template")
}

func TestLookupsMarkTheirSecrets(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	for typeName, name := range map[string]string{secretType: "data", "rancher2_secret_v2": "data", registryType: "registries"} {
		marked := false
		for _, attribute := range p.Schema.DataSourceSchemas[typeName].Block.Attributes {
			marked = marked || attribute.Name == name && attribute.Sensitive
		}
		acctest.Equal(t, typeName+"."+name+" is sensitive", marked, true)
	}
}

func TestWrongImportIDOfANamespacedSecretGivesTheForm(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	for _, typeName := range []string{secretType, registryType, certificateType} {
		for _, id := range []string{"shop:db", "shop/db", "local:p-abcde.shop:db", "shop.local:p-abcde.db", "local:p-abcde.shop.db"} {
			acctest.Contains(t, p.Resource(typeName).TryImport(id).Errors(), "<namespace>.<project_id>.<namespace>:<name>", "shop.local:p-abcde.shop:db")
		}
	}
}

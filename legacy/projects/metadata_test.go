package projects_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func TestKeysThatTheServerAddsOrProtects(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := values{"name": "keys", "project_id": newProject(p), "labels": values{"team": "a"}, "annotations": values{"team.rancher.io/owner": "a"}}
	namespace := p.Create(namespaceType, config)
	acctest.Equal(t, "Kubernetes' label", stored(r, "local/namespace/keys").StringMap("labels")["kubernetes.io/metadata.name"], "keys")
	namespace.Converged(config)

	config["annotations"] = values{}
	namespace.Apply(config)
	acctest.Equal(t, "the removed annotation", stored(r, "local/namespace/keys").StringMap("annotations")["team.rancher.io/owner"], "")
	namespace.Converged(config)

	config["annotations"] = values{"team.cattle.io/owner": "a"}
	acctest.Equal(t, "the warnings", namespace.Apply(config).Warnings(), "")
	namespace.Converged(config)

	plain := values{"name": "keys", "project_id": config["project_id"], "data": values{"a": "Yg=="}}
	secret := p.Create(secretType, plain)
	acctest.Equal(t, "the warnings", secret.Apply(with(plain, "annotations", config["annotations"])).Warnings(), "")
	secret.Converged(with(plain, "annotations", config["annotations"]))

	// A cloud credential can be written only through v3.
	cloud := values{"name": "keys", "digitalocean_credential_config": values{"access_token": "a-token"}}
	said := p.Create("rancher2_cloud_credential", cloud).Apply(with(cloud, "annotations", config["annotations"]))
	acctest.Contains(t, said.Warnings(), "protected key", "team.cattle.io/owner")
}

func TestWebhooksRefusalKeepsTheObject(t *testing.T) {
	t.Parallel()
	r, admin := start(t)
	project := newProject(admin)
	account, _ := member(t, r, project, "project-owner")
	config := values{"name": "guarded", "project_id": project}
	namespace := as(r, account, "").Create(namespaceType, config)
	privileged := with(config, "labels", values{"pod-security.kubernetes.io/enforce": "privileged"})
	acctest.Contains(t, namespace.TryApply(privileged).Errors(), "webhook", "updatepsa")
	acctest.Equal(t, "the next plan", namespace.Plan(privileged).Action, acctest.Update)
	namespace.Provider = admin
	namespace.Apply(privileged)

	system := admin.Data(projectType, values{"cluster_id": "local", "name": "System"}).String("id")
	for typeName, id := range map[string]string{projectType: system, templateType: "rancher-restricted"} {
		builtIn := admin.Import(typeName, id)
		if builtIn.TryDestroy().Errors() == "" || builtIn.State == nil {
			t.Errorf("%s was forgotten by a destroy that Rancher refused", id)
		}
	}
}

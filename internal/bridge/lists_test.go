package bridge_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
)

func TestEveryListGivesWhatItsIdentityImports(t *testing.T) {
	t.Parallel()
	byType := map[string]samples.Sample{}
	for _, sample := range samples.All() {
		// A list of manifests needs filters that are no argument of theirs. Sets and patches have no list.
		if _, listed := catalog.IdentityOf(sample.Type); listed && !strings.HasPrefix(sample.Type, "rancher2_manifest") {
			byType[sample.Type] = sample
		}
	}
	for _, sample := range byType {
		t.Run(sample.Type, func(t *testing.T) {
			t.Parallel()
			r := sample.StandIn(t)
			p := r.Provider()
			made := p.Create(sample.Type, sample.Walk(t, r, p, 0).Config(samples.Set))
			filters := values{}
			for _, filter := range p.Schema.ListResourceSchemas[sample.Type].Block.Attributes {
				// A list of namespaces needs either a project or a cluster.
				if filter.Required || filter.Name == "project_id" && strings.HasSuffix(sample.Type, "_namespace") {
					filters[filter.Name] = made.State[filter.Name]
				} else if filter.Name == "include_builtin" {
					filters[filter.Name] = true
				}
			}
			results := p.List(sample.Type, filters)
			at := slices.IndexFunc(results, func(result acctest.Listed) bool { return maps.Equal(result.Identity, made.Identity()) })
			if at < 0 {
				t.Fatalf("%v is not among %v", made.Identity(), names(results))
			}
			imported := p.Resource(sample.Type)
			acctest.Equal(t, "the errors", imported.TryImportIdentity(made.Identity()).Errors(), "")
			acctest.Equal(t, "the id", imported.ID(), made.ID())
			acctest.Equal(t, "the listed state", results[at].State, imported.State)
		})
	}
}

func TestEachSecretIsListedAsOneType(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	p := r.Provider()
	project := p.Create("rancher2_project", values{"cluster_id": "local", "name": "Shop"}).ID()
	p.Create("rancher2_namespace", values{"name": "web", "project_id": project})
	for name, namespace := range map[string]any{"wide": nil, "narrow": "web"} {
		in := values{"project_id": project, "namespace_id": namespace}
		p.Create("rancher2_secret", acctest.With(in, "name", name, "data", values{"a": "YQ=="}))
		p.Create("rancher2_registry", acctest.With(in, "name", name+"-images", "registries", values{"address": "images.example.test"}))
	}
	for kind, want := range map[string][]string{"secret": {"web/narrow", "wide"}, "registry": {"web/narrow-images", "wide-images"}, "certificate": {}} {
		acctest.Equal(t, "the list of "+kind, names(p.List("rancher2_"+kind, values{"project_id": project})), want)
	}
	acctest.Equal(t, "the providers that are on", names(p.List("rancher2_auth_config_github", nil)), []string{})
}

func TestASecretMayFollowItsNamespace(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	p := r.Provider()
	from, to := samples.DefaultProject(t, r), p.Create("rancher2_project", values{"cluster_id": "local", "name": "Shop"}).ID()
	namespace := p.Create("rancher2_namespace", values{"name": "web", "project_id": from})
	config := values{"name": "a", "project_id": from, "namespace_id": "web", "registries": values{"address": "images.example.test"}}
	registry := p.Create("rancher2_registry", config)
	namespace.Apply(values{"name": "web", "project_id": to})
	registry.Apply(acctest.With(config, "project_id", to))
	registry.Refresh()
	acctest.Equal(t, "the identity", registry.Identity(), values{"project_id": to, "namespace_id": "web", "id": "web:a"})
}

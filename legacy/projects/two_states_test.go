package projects_test

import (
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/test/kit/acctest"
)

// onBothTwins runs a test with the ports, and with their SDK twins.
func onBothTwins(t *testing.T, test func(t *testing.T, r *acctest.Rancher, p *acctest.Provider)) {
	t.Helper()
	for _, twins := range []string{"", "all"} {
		t.Run("twins="+twins, func(t *testing.T) {
			t.Parallel()
			r := acctest.StandIn(t).WithEnv(catalog.Switch, twins)
			test(t, r, r.Provider())
		})
	}
}

// An apply with no refresh is what a saved plan does.
func TestTwoStatesEachChangeTheirOwnKeys(t *testing.T) {
	t.Parallel()
	onBothTwins(t, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		// These are base64, as one of the types needs.
		const old, one, two = "b2xk", "b25l", "dHdv"
		for typeName, place := range map[string]values{
			secretType: {"project_id": newProject(p)}, "rancher2_secret_v2": {"cluster_id": "local"}, "rancher2_config_map_v2": {"cluster_id": "local"},
		} {
			config := func(data values) values { return with(place, "name", "both", "data", data) }
			first := p.Create(typeName, config(values{"a": old, "b": old, "c": old, "d": old}))
			second, third := p.Load(typeName, 0, first.State), p.Load(typeName, 0, first.State)
			first.Apply(config(values{"a": one, "b": old, "d": old, "e": one}))
			second.Apply(config(values{"a": old, "b": two, "c": old, "f": two}))
			first.Refresh()
			acctest.Equal(t, typeName, first.State["data"], values{"a": one, "b": two, "e": one, "f": two})
			third.Apply(config(values{}))
			first.Refresh()
			acctest.Equal(t, typeName+" without the keys that a third knew", first.State["data"], values{"e": one, "f": two})
		}
	})
}

func TestTwoStatesEachChangeTheirOwnRegistry(t *testing.T) {
	t.Parallel()
	onBothTwins(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		project := newProject(p)
		p.Create(namespaceType, values{"name": "home", "project_id": project})
		for kind, namespace := range map[string]any{"secret": nil, "namespacedSecret": "home"} {
			config := func(pairs ...string) values {
				var blocks []values
				for i := 0; i < len(pairs); i += 2 {
					blocks = append(blocks, values{"address": pairs[i], "username": "robot", "password": pairs[i+1]})
				}
				return values{"name": "both", "project_id": project, "namespace_id": namespace, "registries": blocks}
			}
			first := p.Create(registryType, config("a", "old", "b", "old", "c", "old"))
			second, third := p.Load(registryType, 0, first.State), p.Load(registryType, 0, first.State)
			first.Apply(config("a", "one", "b", "old", "d", "one"))
			second.Apply(config("a", "old", "b", "two", "c", "old"))
			third.Apply(with(config("a", "old", "b", "old", "c", "old"), "description", "shared"))
			passwords := values{}
			for address, entry := range stored(r, "local/"+kind+"/"+first.ID()).Object("registries") {
				passwords[address] = values(entry.(map[string]any))["password"] //nolint:forcetypeassert // The test fails either way.
			}
			acctest.Equal(t, "the passwords of the "+kind, passwords, values{"a": "one", "b": "two", "d": "one"})
		}
	})
}

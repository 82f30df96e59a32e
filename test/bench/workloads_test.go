package bench_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

// A workload is many objects of one resource type, and the data sources, lists and actions that are run on them.
type workload struct {
	typeName string
	options  standin.Options
	// single is set for a type of which a Rancher has only one object.
	single bool
	// provider is the provider block, for a type that needs one of its own.
	provider values
	// prepare makes what the objects need, and returns the configuration of each.
	prepare func(t testing.TB, r *acctest.Rancher) (config func(i int) values)
}

// workloads has one workload for each resource type. Most come from the type's sample, with a name for each object.
func workloads() map[string]workload {
	all := map[string]workload{}
	for _, sample := range samples.All() {
		if _, has := all[sample.Type]; has {
			continue
		}
		all[sample.Type] = workload{
			typeName: sample.Type,
			options:  sample.Options,
			single:   strings.HasPrefix(sample.Type, "rancher2_auth_config_") || sample.Type == "rancher2_feature",
			prepare: func(t testing.TB, r *acctest.Rancher) func(int) values {
				least := sample.Walk(t, r, r.Provider(), 0).Config(samples.Least)
				return numbered(least)
			},
		}
	}
	for name, own := range ownWorkloads() {
		own.typeName = "rancher2_" + name
		all[own.typeName] = own
	}
	return all
}

// numbered gives each copy of a configuration a name of its own.
func numbered(config values) func(int) values {
	prefix := acctest.Name("bench")
	return func(i int) values {
		own := maps.Clone(config)
		for _, argument := range []string{"name", "username", "generate_name"} {
			if name := config.String(argument); strings.HasPrefix(name, samples.Marker) {
				own[argument] = fmt.Sprint(prefix, "-", i)
			}
		}
		return own
	}
}

// ownWorkloads has the types whose objects differ in more than a name, or whose sample cannot run on a real Rancher.
func ownWorkloads() map[string]workload {
	const anyName = samples.Marker
	plain := func(config values) workload {
		return workload{prepare: func(testing.TB, *acctest.Rancher) func(int) values { return numbered(config) }}
	}
	// each is for a type whose objects each need something made first.
	each := func(config func(t testing.TB, r *acctest.Rancher, name string) values) workload {
		return workload{prepare: func(t testing.TB, r *acctest.Rancher) func(int) values {
			prefix := acctest.Name("bench")
			return func(i int) values { return config(t, r, fmt.Sprint(prefix, "-", i)) }
		}}
	}
	inCluster := func(config func(clusterID string) values) workload {
		return each(func(_ testing.TB, r *acctest.Rancher, _ string) values { return config(r.Downstream()) })
	}
	userToken := workload{prepare: func(_ testing.TB, r *acctest.Rancher) func(int) values {
		_, account := r.NewUser("user-base")
		return func(int) values { return values{"username": account.Username, "password": account.Password} }
	}}
	members := func(role string) []any {
		return []any{values{"role_template_id": role, "group_principal_ids": []any{"github_team://1"}}}
	}
	return map[string]workload{
		"token":                 plain(values{"description": "bench", "ttl": 3600}),
		"custom_user_token":     userToken,
		"service_account_token": userToken,
		"fleet_cluster_group":   plain(values{"workspace": "fleet-default", "name": anyName}),
		"cloud_credential": plain(values{
			"name": anyName, "amazonec2_credential_config": values{"access_key": "access", "secret_key": "secret-key"},
		}),
		"machine_config_v2": plain(values{
			"generate_name": anyName, "digitalocean_config": values{"region": "ams3"},
		}),
		"cluster":    plain(values{"name": anyName}),
		"cluster_v2": plain(values{"name": anyName, "kubernetes_version": "v1.34.3+rke2r1", "rke_config": values{}}),
		"bootstrap": {
			single: true, provider: values{"bootstrap": true},
			prepare: func(_ testing.TB, r *acctest.Rancher) func(int) values {
				return numbered(values{"initial_password": r.BootstrapPassword, "password": "bench-password-one"})
			},
		},
		"global_role_binding": each(func(_ testing.TB, _ *acctest.Rancher, name string) values {
			return values{"name": name, "global_role_id": "user-base", "group_principal_id": "github_team://" + name}
		}),
		"cluster_role_template_binding": each(func(_ testing.TB, _ *acctest.Rancher, name string) values {
			return values{
				"name": name, "cluster_id": "local", "role_template_id": "nodes-view",
				"group_principal_id": "github_team://" + name,
			}
		}),
		"project_role_template_binding": {prepare: func(t testing.TB, r *acctest.Rancher) func(int) values {
			project, prefix := samples.DefaultProject(t, r), acctest.Name("bench")
			return func(i int) values {
				name := fmt.Sprint(prefix, "-", i)
				return values{
					"name": name, "project_id": project, "role_template_id": "read-only",
					"group_principal_id": "github_team://" + name,
				}
			}
		}},
		"project_members": each(func(_ testing.TB, r *acctest.Rancher, name string) values {
			project := r.Provider().Disposable("rancher2_project")
			project.Apply(values{"cluster_id": "local", "name": name})
			return values{"project_id": project.ID(), "role": members("read-only")}
		}),
		"cluster_members": inCluster(func(id string) values {
			return values{"cluster_id": id, "role": members("nodes-view")}
		}),
		"cluster_sync": inCluster(func(id string) values { return values{"cluster_id": id} }),
		"cluster_proxy_config_v2": inCluster(func(id string) values {
			return values{"cluster_id": id, "enabled": true}
		}),
		"manifest": each(func(_ testing.TB, _ *acctest.Rancher, name string) values {
			return values{"cluster_id": "local", "manifest": configMap(name)}
		}),
	}
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  namespace: default\n  name: " + name + "\ndata:\n  key: value\n"
}

// A use is a data source, a list, an action or an ephemeral resource, which runs on the objects of one workload.
type use struct {
	kind, typeName string
	// on is the workload's resource type.
	on string
	// once is set for a use that covers all objects in one call.
	once bool
	// config returns the use's configuration for an object's state.
	config func(state values) values
}

const (
	dataSource = "data"
	listBlock  = "list"
	action     = "action"
	ephemeral  = "ephemeral"
)

// uses has a use for everything in the schema that is not a resource. By default it runs on the resource of the same
// name, and takes its required arguments from that resource's state.
func uses(p *acctest.Provider) []use {
	var all []use
	add := func(kind, typeName string, required []string) {
		u, has := ownUses()[kind+" "+strings.TrimPrefix(typeName, "rancher2_")]
		if !has {
			u = use{on: strings.TrimPrefix(typeName, "rancher2_"), config: copying(required...)}
		}
		u.kind, u.typeName, u.on, u.once = kind, typeName, "rancher2_"+u.on, u.once || kind == listBlock
		all = append(all, u)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Schema.DataSourceSchemas)) {
		add(dataSource, name, requiredArguments(p.Schema.DataSourceSchemas[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Schema.ListResourceSchemas)) {
		add(listBlock, name, requiredArguments(p.Schema.ListResourceSchemas[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Schema.ActionSchemas)) {
		add(action, name, requiredArguments(p.Schema.ActionSchemas[name].Schema))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Schema.EphemeralResourceSchemas)) {
		add(ephemeral, name, requiredArguments(p.Schema.EphemeralResourceSchemas[name]))
	}
	return all
}

func requiredArguments(schema *tfprotov6.Schema) (names []string) {
	for _, attribute := range schema.Block.Attributes {
		if attribute.Required {
			names = append(names, attribute.Name)
		}
	}
	return names
}

// copying returns a configuration that has these attributes of the state.
func copying(attributes ...string) func(values) values {
	return func(state values) values {
		config := values{}
		for _, name := range attributes {
			config[name] = state[name]
		}
		return config
	}
}

func ownUses() map[string]use {
	fixed := func(config values) func(values) values { return func(values) values { return config } }
	renaming := func(argument, attribute string) func(values) values {
		return func(state values) values { return values{argument: state[attribute]} }
	}
	onCluster := use{on: "cluster_v2", config: renaming("cluster_id", "id")}
	configMaps := values{"cluster_id": "local", "api_version": "v1", "kind": "ConfigMap"}
	return map[string]use{
		"data clusters":                {on: "cluster", once: true, config: fixed(values{})},
		"data namespaces":              {on: "namespace", once: true, config: fixed(values{"cluster_id": "local"})},
		"data projects":                {on: "project", once: true, config: fixed(values{})},
		"data users":                   {on: "user", once: true, config: fixed(values{})},
		"data current_user":            {on: "user", config: fixed(values{})},
		"data user":                    {on: "user", config: copying("username")},
		"data principal":               {on: "user", config: renaming("name", "username")},
		"data cluster_proxy_config_v2": {on: "cluster_proxy_config_v2", config: copying("cluster_id")},
		"data etcd_snapshots":          onCluster,
		"data manifest": {on: "manifest", config: func(state values) values {
			id := state.String("id")
			return acctest.With(configMaps, "namespace", "default", "name", id[strings.LastIndex(id, "/")+1:])
		}},
		"list namespace": {on: "namespace", config: copying("project_id")},
		"list manifest":                   {on: "manifest", config: fixed(configMaps)},
		"action take_etcd_snapshot":       onCluster,
		"action rotate_certificates":      onCluster,
		"action rotate_encryption_keys":   onCluster,
		"action redeploy_agent":           onCluster,
		"action refresh_catalog":          {on: "catalog_v2", config: copying("cluster_id", "name")},
		"action force_fleet_sync":         {on: "fleet_git_repo", config: renaming("git_repo_id", "id")},
		"ephemeral kubeconfig":            {on: "cluster", config: renaming("cluster_id", "id")},
		"ephemeral service_account_token": {on: "service_account_token", config: copying("username", "password")},
	}
}

// run makes one call of a use.
func (u use) run(t testing.TB, p *acctest.Provider, state values, objects int) {
	config := u.config(state)
	switch u.kind {
	case dataSource:
		p.Data(u.typeName, config)
	case listBlock:
		// The objects that Rancher came with may be listed too.
		results, said := p.TryList(u.typeName, config, int64(objects+1000))
		acctest.Equal(t, "the list's errors", said.Errors(), "")
		if len(results) < objects {
			t.Errorf("%s listed %d of %d objects", u.typeName, len(results), objects)
		}
	case action:
		p.Invoke(u.typeName, config)
	case ephemeral:
		p.Open(u.typeName, config).Close()
	}
}

// run takes n objects through apply, plan, each use and destroy. It hands each of those phases to measure.
// As in Terraform, each phase has a provider of its own and makes ten calls at a time.
func (w workload) run(t testing.TB, r *acctest.Rancher, n int, measure func(phase string, work func())) {
	if w.single {
		n = 1
	}
	config := w.prepare(t, r)
	configs, objects := make([]values, n), make([]*acctest.Resource, n)
	for i := range n {
		configs[i] = config(i)
	}
	p := r.Provider()
	if w.provider != nil {
		p = r.WithEnv("RANCHER_TOKEN_KEY", "").Provider(w.provider)
	}
	inParallel := func(calls int, call func(i int)) {
		p.Forget()
		acctest.TenAtATime(calls, call)
	}
	measure("apply", func() {
		inParallel(n, func(i int) {
			objects[i] = p.Disposable(w.typeName)
			objects[i].Apply(configs[i])
		})
	})
	measure("plan", func() { inParallel(n, func(i int) { objects[i].Converged(configs[i]) }) })
	for _, u := range uses(p) {
		calls := n
		if u.once {
			calls = 1
		}
		if u.on == w.typeName {
			measure(u.kind+"."+strings.TrimPrefix(u.typeName, "rancher2_"), func() {
				inParallel(calls, func(i int) { u.run(t, p, objects[i].State, n) })
			})
		}
	}
	measure("destroy", func() {
		inParallel(n, func(i int) { objects[i].Refresh() })
		inParallel(n, func(i int) { objects[i].Destroy() })
	})
}

package bench_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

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
	// real is set for a workload that also runs on a real Rancher.
	real bool
	// provider is the provider block, for a type that needs one of its own.
	provider values
	// prepare makes what the objects need, and returns the configuration of each.
	prepare func(t testing.TB, r *acctest.Rancher) (config func(i int) values)
}

// onRealRancher names the workloads that need nothing of the stand-in, and whose objects a plan reads from lists.
const onRealRancher = `token cloud_credential machine_config_v2 fleet_cluster_group manifest cluster cluster_v2
	storage_class_v2 config_map_v2 namespace fleet_workspace cluster_registration_token catalog_v2`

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
				if strings.HasPrefix(sample.Type, "rancher2_auth_config_") {
					// A provider that is off is not listed.
					least["enabled"] = true
				}
				return numbered(least)
			},
		}
	}
	for name, own := range ownWorkloads() {
		own.typeName = "rancher2_" + name
		all[own.typeName] = own
	}
	for name := range strings.FieldsSeq(onRealRancher) {
		w := all["rancher2_"+name]
		w.real = true
		all[w.typeName] = w
	}
	return all
}

// numbered gives each copy of a configuration a name of its own.
func numbered(config values) func(int) values {
	prefix := acctest.Name("load")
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
			prefix := acctest.Name("load")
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
			"name": anyName, "digitalocean_credential_config": values{"access_token": "bench-token"},
		}),
		"machine_config_v2": plain(values{
			"generate_name": anyName, "digitalocean_config": values{"region": "ams3"},
		}),
		"catalog_v2": each(func(_ testing.TB, r *acctest.Rancher, name string) values {
			return values{"cluster_id": "local", "name": name, "url": r.ChartRepo()}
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
			project, prefix := samples.DefaultProject(t, r), acctest.Name("load")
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
		"project_namespace": {prepare: func(t testing.TB, r *acctest.Rancher) func(int) values {
			p, project, prefix := r.Provider(), samples.DefaultProject(t, r), acctest.Name("load")
			return func(i int) values {
				name := fmt.Sprint(prefix, "-", i)
				p.Disposable("rancher2_namespace").Apply(values{"name": name, "project_id": "local:"})
				return values{"name": name, "project_id": project}
			}
		}},
		"manifest_set": each(func(_ testing.TB, _ *acctest.Rancher, name string) values {
			return values{"cluster_id": "local", "content": configMap(name+"-a") + "---\n" + configMap(name+"-b")}
		}),
		"manifest_patch": each(func(_ testing.TB, r *acctest.Rancher, name string) values {
			r.Provider().Disposable("rancher2_config_map_v2").Apply(values{
				"cluster_id": "local", "name": name, "data": values{"key": "before"},
			})
			return values{"cluster_id": "local", "manifest": configMap(name)}
		}),
		"manifest": each(func(_ testing.TB, _ *acctest.Rancher, name string) values {
			return values{"cluster_id": "local", "manifest": configMap(name)}
		}),
	}
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  namespace: default\n  name: " + name +
		"\ndata:\n  key: value\n"
}

// configs makes what n objects need, and returns their configurations and the provider that takes them.
func (w workload) configs(t testing.TB, r *acctest.Rancher, n int) (all []values, p *acctest.Provider) {
	if w.single {
		n = 1
	}
	config := w.prepare(t, r)
	for i := range n {
		all = append(all, config(i))
	}
	if w.provider != nil {
		return all, r.WithEnv("RANCHER_TOKEN_KEY", "").Provider(w.provider)
	}
	return all, r.Provider()
}

// run takes n objects through apply, plan, each use and destroy. It hands each of those phases to measure.
// As in Terraform, each phase has a provider of its own and makes ten calls at a time.
func (w workload) run(t testing.TB, r *acctest.Rancher, n int, measure func(phase string, work func())) {
	configs, p := w.configs(t, r, n)
	n = len(configs)
	objects := make([]*acctest.Resource, n)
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
		if u.on != w.typeName {
			continue
		}
		arguments := make([]values, calls)
		acctest.TenAtATime(calls, func(i int) { arguments[i] = u.arguments(p, objects[i].State) })
		measure(u.kind+"."+strings.TrimPrefix(u.typeName, "rancher2_"), func() {
			inParallel(calls, func(i int) { u.run(t, p, arguments[i], n) })
		})
	}
	measure("destroy", func() {
		inParallel(n, func(i int) { objects[i].Refresh() })
		applies := make([]func(), n)
		inParallel(n, func(i int) { applies[i] = objects[i].PlanDestroy() })
		inParallel(n, func(i int) { applies[i]() })
	})
}

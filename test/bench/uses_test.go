package bench_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/test/kit/acctest"
)

// A use is a data source, a list, an action or an ephemeral resource, which runs on the objects of one workload.
type use struct {
	kind, typeName string
	// on is the workload's resource type.
	on string
	// once is set for a use that covers all objects in one call.
	once bool
	// config returns the use's configuration for an object's state.
	config func(state values) values
	// prepare, unless it is nil, makes what the use needs besides the object, and adds that to the configuration.
	prepare func(p *acctest.Provider, config values) values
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
		"list project_namespace":          {on: "project_namespace", config: copying("project_id")},
		"list namespace":                  {on: "namespace", config: copying("project_id")},
		"list manifest":                   {on: "manifest", config: fixed(configMaps)},
		"action restore_etcd_snapshot":    {on: "cluster_v2", config: onCluster.config, prepare: withSnapshot},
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

func withSnapshot(p *acctest.Provider, cluster values) values {
	p.Invoke("rancher2_take_etcd_snapshot", cluster)
	return acctest.With(cluster, "name", p.Data("rancher2_etcd_snapshots", cluster).Get("snapshots.0.name"))
}

// arguments returns the use's configuration for an object. It is not timed.
func (u use) arguments(p *acctest.Provider, state values) values {
	if u.prepare == nil {
		return u.config(state)
	}
	return u.prepare(p, u.config(state))
}

// run makes one call of a use.
func (u use) run(t testing.TB, p *acctest.Provider, config values, objects int) {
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

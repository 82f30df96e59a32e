package workloads_test

import (
	"sync"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestWhatKubernetesRefusesInPlaceIsAReplacement(t *testing.T) {
	t.Parallel()
	data, class := named("data", values{"a": "1"}), named("k8s_provisioner", "a.test", "parameters", values{"a": "1"})
	frozen := with(data, "immutable", true)
	type change struct {
		typeName string
		from, to values
		want     acctest.Action
	}
	changes := []change{
		{secretType, data, with(data, "name", "b"), acctest.Replace},
		{secretType, data, with(data, "type", "example.test/other"), acctest.Replace},
		{storageClassType, class, with(class, "parameters", values{"a": "2"}), acctest.Replace},
		{storageClassType, class, with(class, "parameters", nil), acctest.Replace},
		{catalogType, named("url", "https://a.test"), named("url", "https://a.test", "name", "b"), acctest.Replace},
	}
	for _, typeName := range []string{secretType, configMapType} {
		changes = append(changes,
			change{typeName, frozen, with(frozen, "data", values{"a": "2"}), acctest.Replace},
			change{typeName, frozen, with(frozen, "data", values{"a": "1", "b": ""}), acctest.Replace},
			change{typeName, frozen, with(frozen, "data", values{}), acctest.Replace},
			change{typeName, frozen, data, acctest.Replace},
			change{typeName, frozen, with(frozen, "labels", values{"a": "b"}), acctest.Update},
			change{typeName, data, with(frozen, "data", values{"a": "2"}), acctest.Update},
		)
	}
	_, p := start(t)
	for i, c := range changes {
		resource := p.Create(c.typeName, c.from)
		if plan := resource.Plan(c.to); plan.Action != c.want || plan.Planned["resource_version"] != acctest.Unknown {
			t.Errorf("change %d of %s: planned %s with resource_version %v, want %s", i, c.typeName, plan.Action, plan.Planned["resource_version"], c.want)
		}
		resource.Apply(c.to)
		resource.Converged(c.to)
		resource.Destroy()
	}
	for _, unknown := range []any{acctest.Unknown, values{"a": acctest.Unknown}} {
		secret := p.Create(secretType, frozen)
		acctest.Equal(t, "the plan for unknown data", secret.Plan(with(frozen, "data", unknown)).Action, acctest.Replace)
		secret.Destroy()
	}
}

func TestUpdateKeepsWhatTheSchemaLacks(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	for _, tc := range []struct {
		typeName, key string
		config        values
		path          string
		value         any
	}{
		{secretType, "local/secret/default/a", named("data", values{"a": "1"}), "data.keystore", "/v8="},
		{configMapType, "local/configmap/default/a", named("data", values{"a": "1"}), "binaryData.logo", "/v8="},
		{storageClassType, "local/storage.k8s.io.storageclass/a", named("k8s_provisioner", "a.test"), "allowedTopologies", []any{values{}}},
		{catalogType, "local/catalog.cattle.io.clusterrepo/a", named("url", "https://a.test"), "spec.disableSameOriginCheck", true},
	} {
		resource := p.Create(tc.typeName, tc.config)
		r.Edit(tc.key, func(o map[string]any) {
			values(o).Set(tc.path, tc.value)
			values(o).Set("metadata.finalizers", []string{"example.test/keep"})
		})
		resource.Converged(tc.config)
		// Somebody else wins the first write.
		r.Inject(standin.Fault{Match: acctest.On("PUT", "/v1/"), Status: 409, Times: 1})
		changed := with(tc.config, "labels", values{"a": "b"})
		if changed["data"] != nil {
			changed["data"] = values{"b": "2"}
		}
		resource.Apply(changed)
		after := stored(r, tc.key)
		acctest.Equal(t, tc.path, after.Get(tc.path), tc.value)
		acctest.Equal(t, "the finalizers", after.Get("metadata.finalizers"), []string{"example.test/keep"})
		acctest.Equal(t, "resource_version", resource.State["resource_version"], after.Get("metadata.resourceVersion"))
	}
	found, diags := p.TryData(secretType, named())
	acctest.Equal(t, "the data source's data", found["data"], values{"b": "2"})
	acctest.Contains(t, diags.Warnings(), "not text", "keystore")
}

func TestDataEmptiedInTheClusterIsRestored(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := named("data", values{"text": "grüß\n", "empty": ""})
	for typeName, tc := range map[string]struct {
		key  string
		want values
	}{
		secretType:    {"local/secret/default/a", values{"text": "Z3LDvMOfCg==", "empty": ""}},
		configMapType: {"local/configmap/default/a", config.Object("data")},
	} {
		resource := p.Resource(typeName)
		acctest.Equal(t, "the requests to create", len(r.During(func() { resource.Apply(config) })), 1)
		acctest.Equal(t, "the requests to plan", len(r.During(func() { resource.Converged(config) })), 1)
		r.Edit(tc.key, func(o map[string]any) { delete(o, "data") })
		resource.Refresh()
		acctest.Equal(t, "the requests to update", len(r.During(func() { resource.Apply(config) })), 2)
		acctest.Equal(t, "the data", stored(r, tc.key)["data"], tc.want)
		acctest.Equal(t, "the requests to destroy", len(r.During(func() { resource.Destroy() })), 1)
	}
}

func TestServiceAccountTokenIsNoDrift(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := named("type", "kubernetes.io/service-account-token", "data", values{}, "annotations", values{"kubernetes.io/service-account.name": "ci"})
	secret := p.Create(secretType, config)
	token := stored(r, "local/secret/default/a").String("data.token")
	secret.Converged(config)
	acctest.Equal(t, "the length of the token in the state", len(secret.State.String("data.token")), 40)
	config = with(config, "data", values{"note": "1"})
	secret.Apply(config)
	acctest.Equal(t, "the token", stored(r, "local/secret/default/a").String("data.token"), token)
	secret.Converged(config)
}

func TestStorageClass(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	const key = "local/storage.k8s.io.storageclass/a"
	bare := named("k8s_provisioner", "a.test", "reclaim_policy", "retain")
	config := with(bare, "mount_options", []string{"rw", "noatime", "ro"}, "allow_volume_expansion", true)
	class := p.Create(storageClassType, config)
	acctest.Equal(t, "the options", stored(r, key)["mountOptions"], []string{"rw", "noatime", "ro"})
	acctest.Equal(t, "the policy", stored(r, key)["reclaimPolicy"], "Retain")
	class.Converged(with(config, "mount_options", []string{"noatime", "ro", "rw"}))
	class.Inherited().Converged(bare)

	config = with(bare, "mount_options", []string{}, "allow_volume_expansion", false)
	class.Apply(config)
	acctest.Equal(t, "the options", stored(r, key)["mountOptions"], nil)
	acctest.Equal(t, "the expansion", stored(r, key)["allowVolumeExpansion"], false)
	class.Converged(config)
	acctest.Contains(t, class.Validate(with(bare, "reclaim_policy", "Recycle")).Errors(), "one of Delete, Retain")
}

func TestMissingObjectIsANullDataSource(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	for _, typeName := range []string{secretType, configMapType, storageClassType, catalogType} {
		found := p.Data(typeName, named())
		acctest.Equal(t, "there is a result", len(found) > 0, true)
		for name, value := range found {
			acctest.Equal(t, typeName+"."+name, value, nil)
		}
		acctest.Contains(t, p.Resource(typeName).TryImport("a").Errors(), "the form is <cluster_id>.")
	}
	r.Inject(standin.Fault{Status: 400})
	_, diags := p.TryData(secretType, named())
	acctest.Contains(t, diags.Errors(), "400")
}

// newCluster makes a downstream cluster, and returns a function that connects it or cuts it off.
func newCluster(t *testing.T, r *acctest.Rancher) (id string, connect func(bool)) {
	t.Helper()
	cluster, err := r.Admin().Management("clusters").Create(t.Context(), values{"name": "downstream"})
	acctest.Must(t, err)
	r.Settle()
	connect = func(connected bool) {
		r.Edit("cluster/"+cluster.String("id"), func(o map[string]any) {
			o["_connected"], o["conditions"] = connected, nil
			if connected {
				o["conditions"] = []any{map[string]any{"type": "Updated", "status": "True"}}
			}
		})
	}
	connect(false)
	return cluster.String("id"), connect
}

func TestObjectsWaitForANewCluster(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster, connect := newCluster(t, r)
	configs := map[string]values{
		"rancher2_namespace": {"project_id": cluster + ":", "name": "home"},
		"rancher2_project":   {"cluster_id": cluster, "name": "a", "wait_for_cluster": true},
		storageClassType:     named("cluster_id", cluster, "k8s_provisioner", "a.test"),
		catalogType:          named("cluster_id", cluster, "url", "https://a.test"),
		appType:              named("cluster_id", cluster, "namespace", "web", "repo_name", "rancher-charts", "chart_name", "podinfo"),
	}
	// The cluster connects once each has had time to be refused, and lacks the catalog's types for a while longer.
	var once sync.Once
	before := len(r.Requests())
	r.OnRequest(func(standin.Request) {
		if len(r.Requests()) > before+3*len(configs) {
			once.Do(func() { connect(true) })
		}
	})
	var group sync.WaitGroup
	var resources []*acctest.Resource
	for typeName, config := range configs {
		resource := p.Resource(typeName)
		resources = append(resources, resource)
		group.Go(func() { acctest.Equal(t, "the errors of "+typeName, resource.TryApply(config).Errors(), "") })
	}
	group.Wait()

	connect(false)
	refused := 0
	r.OnRequest(func(standin.Request) {
		if refused++; refused == 4 {
			connect(true)
		}
	})
	resources = append(resources, p.Create(secretType, named("cluster_id", cluster, "namespace", "home", "data", values{"a": "1"})))
	acctest.Equal(t, "the chart's cluster", stored(r, cluster+"/catalog.cattle.io.app/web/a").String("status._values.global.cattle.clusterName"), "downstream")

	r.Delete("cluster/" + cluster)
	for _, resource := range resources {
		requests := r.During(func() { resource.Refresh() })
		if resource.State != nil || len(requests) > 2 {
			t.Errorf("%s of a deleted cluster: state %v after %d requests", resource.Type, resource.State, len(requests))
		}
	}
}

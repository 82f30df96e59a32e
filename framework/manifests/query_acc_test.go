package manifests_test

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func (s site) names(typeName string, config values) (names []string) {
	s.t.Helper()
	listed, said := s.Provider().TryList(typeName, acctest.With(config, "cluster_id", s.cluster), 1000)
	acctest.Equal(s.t, "the errors of the list", said.Errors(), "")
	for _, result := range listed {
		names = append(names, result.Name)
	}
	return names
}

func TestAccQueryLeavesOutTheSystemsObjects(t *testing.T) {
	s := inDownstream(t)
	if s.Server != nil {
		s.AddSystemObjects(s.cluster)
	}
	s.resource().Apply(s.config("{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: NAME}, rules: []}"))
	for _, c := range []struct{ apiVersion, kind, systems string }{
		{"apps/v1", "Deployment", "cattle-cluster-agent"},
		{"v1", "ServiceAccount", "default"},
		{"rbac.authorization.k8s.io/v1", "ClusterRole", "cluster-admin"},
		{"rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "cluster-admin"},
	} {
		config := values{"api_version": c.apiVersion, "kind": c.kind}
		names := s.names(manifest, config)
		acctest.Equal(t, "whether our role is among the "+c.kind, slices.Contains(names, s.name), c.kind == "ClusterRole")
		for _, name := range names {
			// Other tests, and the cluster's users, may have objects here.
			for _, prefix := range []string{c.systems, "system:", "cattle-", "crb-", "proxy-", "fleet-agent", "cluster-owner", "project-owner", "globaladmin-"} {
				if strings.HasPrefix(name, prefix) {
					t.Errorf("the %s %s is listed", c.kind, name)
				}
			}
		}
		acctest.Equal(t, "the "+c.kind+" that is asked for", s.names(manifest, acctest.With(config, "include_builtin", true, "name", c.systems))[0], c.systems)
	}
}

func TestAccQueryLeavesOutWhatAReleaseOwns(t *testing.T) {
	s := inDownstream(t)
	const marks = "NAME, labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: NAME}"
	s.resource().Apply(s.config(edited(configMap, "NAME", marks)))
	s.resource().Apply(s.config(edited(configMap, "NAME", marks, "ConfigMap", "Namespace")))
	for typeName, config := range map[string]values{
		manifest:             {"name": s.name, "api_version": "v1", "kind": "ConfigMap"},
		"rancher2_namespace": {"name": s.name},
	} {
		acctest.Equal(t, "the list of "+typeName, s.names(typeName, config), nil)
		acctest.Equal(t, "the whole list of "+typeName, s.names(typeName, acctest.With(config, "include_builtin", true)), []string{s.name})
	}
}

func TestAccQueryLeavesOutFleetsReleases(t *testing.T) {
	s := inDownstream(t)
	if s.Server != nil {
		chart := values{"name": s.name, "version": "1.0.0", "annotations": values{"fleet.cattle.io/bundle-id": s.name}}
		s.PutAt(s.cluster+"/catalog.cattle.io.app/default/"+s.name, values{"metadata": values{}, "spec": values{"name": s.name, "chart": values{"metadata": chart}}}.Clone())
	} else {
		s.resource().Apply(s.config(`apiVersion: fleet.cattle.io/v1alpha1
kind: Bundle
metadata: {name: NAME, namespace: fleet-default}
spec:
  resources: [{name: map.yaml, content: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: NAME}"}]
  targets: [{clusterSelector: {matchLabels: {management.cattle.io/cluster-name: `+s.cluster+`}}}]
`, "cluster_id", "local"))
	}
	s.Eventually("Fleet's release", func() bool {
		return len(s.names("rancher2_app_v2", values{"name": s.name, "include_builtin": true})) == 1
	})
	acctest.Equal(t, "the apps", s.names("rancher2_app_v2", values{"name": s.name}), nil)
}

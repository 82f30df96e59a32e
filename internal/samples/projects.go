package samples

import (
	"encoding/base64"
	"encoding/pem"
	"maps"
	"testing"

	"terraform-provider-rancher2/internal/acctest"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/legacy"
)

func projects() []Sample {
	limits := map[string][]any{
		"container_resource_limit.limits_cpu": {"2", "3"}, "container_resource_limit.limits_memory": {"2Gi", "3Gi"},
		"container_resource_limit.requests_cpu": {"100m", "200m"}, "container_resource_limit.requests_memory": {"64Mi", "128Mi"},
	}
	// A namespace's default may not exceed its project's limit.
	quotas := maps.Clone(limits)
	for name := range declared("rancher2_project")["resource_quota"].Spec().Fields["project_limit"].Spec().Fields {
		quotas["resource_quota.project_limit."+name] = []any{"100", "200"}
	}
	quotas["resource_quota.project_limit.extended"] = []any{map[string]string{"kept": "100", "only-set": "100"}, map[string]string{"kept": "200", "only-changed": "200"}}

	// A quota with no value is the same as none, which keeps the one before.
	limits["resource_quota.limit.pods"] = []any{"4", "5", "5"}
	version := []any{"v1.30", "v1.31"}
	samples := []Sample{
		{Type: "rancher2_project", Values: quotas},
		{Type: "rancher2_namespace", Values: limits},
		{
			Type:   "rancher2_pod_security_admission_configuration_template",
			Values: map[string][]any{"*.enforce_version": version, "*.audit_version": version, "*.warn_version": version},
		},
	}
	for _, typeName := range []string{"rancher2_secret", "rancher2_registry", "rancher2_certificate"} {
		samples = append(samples,
			Sample{Type: typeName, Variant: "project-wide", Except: map[string]string{"namespace_id": "it is in every namespace"}},
			Sample{Type: typeName, Variant: "namespaced", Fixed: constant(acctest.Values{"namespace_id": "default"})},
		)
	}
	return append(samples, workloads()...)
}

func declared(typeName string) fields.Object {
	for _, def := range legacy.Types().Resources {
		if def.Name == typeName {
			return def.Fields
		}
	}
	return nil
}

func workloads() []Sample {
	inDefault := constant(acctest.Values{"namespace": "default"})
	// From true to false is a replacement.
	immutable := map[string][]any{"immutable": {false, false}}
	certificate, _ := acctest.KeyPair()
	der, _ := pem.Decode([]byte(certificate))
	authority := base64.StdEncoding.EncodeToString(der.Bytes)
	return []Sample{
		{Type: "rancher2_secret_v2", Fixed: inDefault, Values: immutable},
		{Type: "rancher2_config_map_v2", Fixed: inDefault, Values: immutable},
		{
			Type: "rancher2_catalog_v2",
			Fixed: func(_ testing.TB, _ *acctest.Rancher, p *acctest.Provider) acctest.Values {
				for _, namespace := range []string{"default", "kube-public"} {
					p.Create("rancher2_secret_v2", acctest.Values{"cluster_id": "local", "namespace": namespace, "name": "for-" + namespace, "data": acctest.Values{}})
				}
				return nil
			},
			Values: map[string][]any{
				"url":         {"https://charts.example.test", "oci://registry.example.test/charts", "https://charts.example.test"},
				"git_repo":    {"https://git.example.test/a.git", "git@git.example.test:b.git", "https://git.example.test/a.git"},
				"ca_bundle":   {authority, authority},
				"secret_name": {"for-default", "for-kube-public"}, "secret_namespace": {"default", "kube-public"},
				"exponential_backoff_max_wait": {100, 200},
			},
		},
		{
			Type:   "rancher2_app_v2",
			Fixed:  constant(acctest.Values{"repo_name": "rancher-charts", "chart_name": "scn-web"}),
			Values: map[string][]any{"chart_version": {"0.1.0", "0.2.0"}},
			Except: map[string]string{"project_id": "it is about the namespace, and not the release"},
		},
	}
}

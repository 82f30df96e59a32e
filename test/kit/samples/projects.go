package samples

import (
	"maps"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func projects() []Sample {
	limits := map[string][]any{
		"container_resource_limit.limits_cpu": {"2", "3"}, "container_resource_limit.limits_memory": {"2Gi", "3Gi"},
		"container_resource_limit.requests_cpu": {"100m", "200m"}, "container_resource_limit.requests_memory": {"64Mi", "128Mi"},
	}
	// A namespace's default may not exceed its project's limit.
	quotas := maps.Clone(limits)
	for name := range Fields("rancher2_project")["resource_quota"].Fields["project_limit"].Fields {
		quotas["resource_quota.project_limit."+name] = []any{"100", "200"}
	}
	quotas["resource_quota.project_limit.extended"] = []any{map[string]string{"kept": "100", "only-set": "100"}, map[string]string{"kept": "200", "only-changed": "200"}}

	// A quota with no value is the same as none, which keeps the one before.
	limits["resource_quota.limit.pods"] = []any{"4", "5", "5"}
	version := []any{"v1.30", "v1.31"}
	samples := []Sample{
		{Type: "rancher2_project", Values: quotas},
		{Type: "rancher2_namespace", Values: limits},
		{Type: "rancher2_project_namespace", Fixed: func(_ testing.TB, _ *acctest.Rancher, p *acctest.Provider) acctest.Values {
			p.Create("rancher2_namespace", acctest.Values{"name": "placed", "project_id": "local:"})
			return acctest.Values{"name": "placed"}
		}},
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
	return samples
}

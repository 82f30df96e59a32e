package samples

import (
	"slices"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func access() []Sample {
	const either = "a rule is about resources or about URLs"
	inherited := []any{[]string{"projects-view", "nodes-view"}, []string{"nodes-view", "cluster-member"}}
	// Only a cluster role can be administrative, or inherit from those.
	values := map[string][]any{"inherited_cluster_roles": inherited, "role_template_ids": inherited, "context": {"cluster", "cluster"}}
	var samples []Sample
	for _, typeName := range []string{"rancher2_global_role", "rancher2_role_template"} {
		samples = append(samples,
			Sample{
				Type: typeName, Variant: "resources", Except: map[string]string{"*.non_resource_urls": either},
				Needs: []string{"*.verbs", "*.api_groups", "*.resources"}, Values: values,
			},
			Sample{
				Type: typeName, Variant: "urls", Except: map[string]string{
					"*.api_groups": either, "*.resources": either, "*.resource_names": either,
					"namespaced_rules": either, "inherited_fleet_workspace_permissions": either,
				},
				Needs: []string{"*.verbs", "*.non_resource_urls"}, Values: values,
			},
		)
	}
	return slices.Concat(samples, auditPolicies(), bindings(), []Sample{
		members("rancher2_cluster_members", "cluster-member", "nodes-view"), members("rancher2_project_members", "project-member", "read-only"),
	})
}

func members(typeName, first, second string) Sample {
	return Sample{
		Type: typeName,
		Fixed: func(_ testing.TB, r *acctest.Rancher, _ *acctest.Provider) acctest.Values {
			for id, principal := range map[string]string{"u-ann": "local://u-ann", "u-bob": "local://u-bob", "u-cat": "github_user://1", "u-dan": "github_user://2"} {
				r.Put("user", id, acctest.Values{"username": id, "principalIds": []any{principal}})
			}
			return nil
		},
		Values: map[string][]any{"role": {
			[]any{
				acctest.Values{"role_template_id": first, "user_ids": []any{"u-ann", "u-bob"}, "user_principal_ids": []any{"github_user://1"}},
				acctest.Values{"role_template_id": second, "group_principal_ids": []any{"github_team://1"}, "group_ids": []any{"auditors"}},
			},
			[]any{
				acctest.Values{"role_template_id": second, "user_ids": []any{"u-ann"}, "group_principal_ids": []any{"github_team://2"}, "group_ids": []any{"testers"}},
				acctest.Values{"role_template_id": first, "user_ids": []any{"u-bob"}, "user_principal_ids": []any{"github_user://2"}},
			},
			[]any{},
		}},
	}
}

func auditPolicies() []Sample {
	const either = "Rancher ignores these beside a level"
	values := map[string][]any{"level": {1, 3}, "redaction.paths": {[]string{"$..token", "$.a.b"}, []string{"$..password"}}}
	return []Sample{
		{Type: "rancher2_audit_policy", Variant: "parts", Values: values, Except: map[string]string{"level": either}},
		{Type: "rancher2_audit_policy", Variant: "level", Values: values, Except: map[string]string{
			"log_request_headers": either, "log_request_body": either, "log_response_headers": either, "log_response_body": either,
		}},
	}
}

func bindings() []Sample {
	const one = "a binding has one subject"
	var samples []Sample
	for typeName, role := range map[string]string{"rancher2_cluster_role_template_binding": "nodes-view", "rancher2_project_role_template_binding": "read-only"} {
		samples = append(samples,
			Sample{
				Type: typeName, Variant: "user", Except: map[string]string{"group_id": one, "group_principal_id": one},
				Fixed: func(_ testing.TB, r *acctest.Rancher, _ *acctest.Provider) acctest.Values {
					id, _ := r.NewUser()
					return acctest.Values{"role_template_id": role, "user_id": id, "user_principal_id": "local://" + id}
				},
			},
			Sample{
				Type: typeName, Variant: "group", Except: map[string]string{"user_id": one, "user_principal_id": one, "group_principal_id": one},
				Needs: []string{"group_id"}, Fixed: constant(acctest.Values{"role_template_id": role}),
			},
			Sample{
				Type: typeName, Variant: "group principal", Except: map[string]string{"user_id": one, "user_principal_id": one, "group_id": one},
				Needs: []string{"group_principal_id"}, Fixed: constant(acctest.Values{"role_template_id": role}),
			},
		)
	}
	return append(samples, Sample{Type: "rancher2_feature", Fixed: constant(acctest.Values{"name": "harvester"})})
}

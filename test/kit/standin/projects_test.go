package standin

import (
	"strings"
	"testing"
)

func TestProjectAndWorkloadRefusals(t *testing.T) {
	t.Parallel()
	const namespaces, templates = "/v3/clusters/local/namespaces", "/v3/podsecurityadmissionconfigurationtemplates"
	pods := func(n string) object { return object{"limit": object{"pods": n}} }
	project := func(limit, byDefault any) object {
		return object{"clusterId": "local", "name": "a", "resourceQuota": limit, "namespaceDefaultResourceQuota": byDefault}
	}
	inverted := object{"requestsCpu": "1", "limitsCpu": "500m"}
	for _, noWebhook := range []bool{false, true} {
		c := start(t, Options{NoWebhook: noWebhook})
		limited := c.want(201, "POST", "/v3/projects", project(pods("4"), pods("1")))
		id := text(limited, "id")
		if got, want := text(limited, "backingNamespace"), strings.Replace(id, ":", "-", 1); (got == want) == noWebhook {
			t.Errorf("backingNamespace is %q with NoWebhook %v", got, noWebhook)
		}
		for _, tc := range []struct {
			path    string
			body    object
			status  int
			webhook bool
		}{
			{"/v3/projects", project(pods("4"), nil), 422, false},
			{"/v3/projects", project(pods("4"), pods("9")), 422, false},
			{"/v3/projects", project(pods("4"), object{"limit": object{"secrets": "1"}}), 422, false},
			{"/v3/projects", project(pods("many"), pods("1")), 500, false},
			{"/v3/projects", project(pods("-1"), pods("-1")), 400, true},
			{"/v3/projects", object{"clusterId": "local", "name": "a", containerLimit: inverted}, 400, true},
			{namespaces, object{"name": "a", "projectId": "local:p-nope"}, 404, false},
			{namespaces, object{"name": "b", "projectId": id, "resourceQuota": pods("5")}, 422, false},
			{namespaces, object{"name": "c", "projectId": ""}, 500, true},
			{namespaces, object{"name": "d", containerLimit: inverted}, 400, true},
			{"/v3/projects/" + id + "/secrets", object{"data": object{}}, 422, false},
			{"/v3/projects/" + id + "/certificates", object{"name": "a", "certs": c.CACerts, "key": "not PEM"}, 422, false},
			{templates, object{"name": "a", "configuration": object{"defaults": object{"warn": "Baseline"}}}, 422, true},
			{templates, object{"name": "b", "configuration": object{"exemptions": object{"namespaces": []any{"a", "a"}}}}, 422, true},
			{"/v1/secrets/default", object{"type": "kubernetes.io/tls", "metadata": object{"name": "a"}}, 422, false},
			{"/v1/storage.k8s.io.storageclasses", object{"provisioner": "a", "reclaimPolicy": "Recycle", "metadata": object{"name": "a"}}, 422, false},
		} {
			if tc.webhook && noWebhook {
				tc.status = 201
			}
			c.want(tc.status, "POST", tc.path, tc.body)
		}
	}
}

func TestNamespacesSentTogetherOverrunAQuota(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	project := text(c.want(201, "POST", "/v3/projects", object{
		"clusterId": "local", "name": "a",
		"resourceQuota": object{"limit": object{"limitsMemory": "2Gi"}}, "namespaceDefaultResourceQuota": object{"limit": object{"limitsMemory": "1024Mi"}},
	}), "id")
	create := func(names ...string) {
		for _, name := range names {
			c.want(201, "POST", "/v3/clusters/local/namespaces", object{"name": name, "projectId": project})
		}
		c.Settle()
	}
	create("older")
	create("first", "second")
	for name, want := range map[string]string{"older": "True", "first": "False", "second": "False"} {
		namespace := c.want(200, "GET", "/v3/clusters/local/namespaces/"+name, nil)
		if got := quotaStatus(namespace); got != want || namespace["state"] != "active" {
			t.Errorf("%s is %v and validated %q, want active and %q", name, namespace["state"], got, want)
		}
	}
	if used := text(c.want(200, "GET", "/v3/projects/"+project, nil), "resourceQuota", "usedLimit", "limitsMemory"); used != "1Gi" {
		t.Errorf("the used limit is %q, want 1Gi", used)
	}
}

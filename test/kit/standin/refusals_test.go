package standin

import (
	"net/http"
	"strings"
	"testing"
)

// The recordings hold no 401, 403 or 5xx, no login on /v1-public and no refusal by the webhook. Each case here was read from
// the file that it names: in rancher/rancher at v2.15.0, or under pkg/resources of rancher/webhook at release/v0.11.
func TestRefusalsAreThoseOfRanchersSource(t *testing.T) {
	t.Parallel()
	admin := start(t, Options{})
	_, user := admin.newUser("plain", "user")
	offID, off := admin.newUser("off", "user")
	admin.want(200, "PUT", "/v3/users/"+offID, object{"enabled": false})
	scoped := admin.as(text(admin.want(201, "POST", "/v3/tokens", object{"clusterId": "local"}), "token"))
	disabled := admin.want(201, "POST", "/v3/tokens", object{})
	admin.Edit("token/"+text(disabled, "id"), func(token object) { token["enabled"] = false })
	away := text(admin.want(201, "POST", "/v3/clusters", object{"name": "away", "defaultPodSecurityAdmissionConfigurationTemplateName": func() string {
		return text(admin.want(201, "POST", "/v3/podsecurityadmissionconfigurationtemplates", object{"name": "used", "configuration": object{"defaults": object{
			"enforce": "baseline", "audit": "baseline", "warn": "baseline", "enforce-version": "latest", "audit-version": "latest", "warn-version": "latest",
		}}}), "id")
	}()}), "id")
	parent := text(admin.want(201, "POST", "/v3/roletemplates", object{"name": "parent", "context": "cluster"}), "id")
	admin.want(201, "POST", "/v3/globalroles", object{"name": "heir", "inheritedClusterRoles": []any{parent}})
	binding := func(name string) object {
		return object{"name": name, "clusterId": "local", "roleTemplateId": "nodes-view", "groupId": "team"}
	}
	admin.want(201, "POST", "/v3/clusterroletemplatebindings", binding("first"))
	admin.Settle()
	nobody := admin.as("")
	login := func(kind, username, password string) object {
		return object{"type": kind, "username": username, "password": password}
	}
	cluster := func(directory string) object {
		return object{"metadata": object{"name": "demo", "namespace": "fleet-default"}, "spec": object{
			"kubernetesVersion": "v1.34.1+k3s1", "rkeConfig": object{"dataDirectories": object{"k8sDistro": directory}},
		}}
	}
	const (
		filter, authenticate = "rancher pkg/auth/requests/filter.go", "rancher pkg/auth/requests/authenticate.go"
		logins, proxy        = "rancher pkg/auth/providers/publicapi/login.go", "rancher pkg/api/steve/proxy/proxy.go"
		hook                 = "webhook management.cattle.io/v3/"
		provisioning         = "webhook provisioning.cattle.io/v1/cluster/validator.go"
		clusters, templates  = "/v1/provisioning.cattle.io.clusters", "/v3/podsecurityadmissionconfigurationtemplates/"
	)
	for _, c := range []struct {
		source       string
		caller       client
		method, path string
		body         any
		status       int
		// says is a part of the answer, or "" for one with no body.
		says string
	}{
		{filter, nobody, "GET", "/v3/users", nil, 401, `{"message":"Unauthorized 401: must authenticate","status":"401","type":"error"}`},
		{authenticate, admin.as("token-none:secret"), "GET", "/v3/users", nil, 401, "must authenticate"},
		{authenticate, admin.as(text(disabled, "token")), "GET", "/v3/users", nil, 401, "must authenticate"},
		{authenticate, off, "GET", "/v3/users", nil, 401, "must authenticate"},
		{authenticate, scoped, "GET", "/v3/users", nil, 401, "must authenticate"},
		{authenticate, scoped, "GET", "/k8s/clusters/local/v1/configmaps", nil, 200, "collection"},

		{logins, nobody, "POST", "/v1-public/login", login("localProvider", "plain", testPassword), 201, `"type":"token"`},
		{logins, nobody, "POST", "/v1-public/login", login("nobodysProvider", "plain", testPassword), 422, `{"baseType":"error","code":"InvalidBodyContent","status":422,"type":"error"}`},
		{logins, nobody, "POST", "/v1-public/login", login("localProvider", "off", testPassword), 403, `{"baseType":"error","code":"PermissionDenied","status":403,"type":"error"}`},
		{"rancher pkg/auth/providers/local/local_auth_provider.go", nobody, "POST", "/v1-public/login", login("localProvider", "plain", "wrong"), 401, `"code":"Unauthorized","message":"authentication failed"`},
		{"rancher pkg/auth/providers/local/local_auth_provider.go", nobody, "POST", "/v1-public/login", login("localProvider", "nobody", "wrong"), 401, "authentication failed"},

		{proxy, user, "GET", "/k8s/clusters/" + away + "/v1/secrets", nil, 401, ""},
		{proxy, admin, "GET", "/k8s/clusters/" + away + "/v1/secrets", nil, 500, "lost connection to cluster: failed to find Session for client stv-cluster-" + away},
		{"rancher pkg/clustermanager/manager.go", admin, "GET", "/v3/clusters/" + away + "/namespaces/default", nil, 503, `"code":"ClusterUnavailable"`},
		{"rancher pkg/clustermanager/manager.go", user, "GET", "/v3/clusters/c-nope1/namespaces/default", nil, 503, `\"c-nope1\" not found`},
		// Kubernetes' own refusal, which norman hands on.
		{"rancher/norman store/proxy/error_wrapper.go", user, "GET", "/v3/clusters/" + away, nil, 403, `"code":"Forbidden"`},
		{"rancher/norman store/proxy/error_wrapper.go", user, "GET", "/v3/clusters/c-nope1", nil, 403, `"code":"Forbidden"`},

		{hook + "cluster/validator.go", admin, "DELETE", "/v3/clusters/local", nil, 400, "local cluster may not be deleted"},
		{hook + "clusterroletemplatebinding/validator.go", admin, "POST", "/v3/clusterroletemplatebindings", binding("second"), 409, "duplicate crtb not allowed"},
		{hook + "globalrole/validator.go", admin, "POST", "/v3/globalroles", object{"name": "a", "inheritedClusterRoles": []any{"nobody"}}, 400, "unable to find all roleTemplates"},
		{hook + "globalrole/validator.go", admin, "POST", "/v3/globalroles", object{"name": "a", "inheritedClusterRoles": []any{"read-only"}}, 400, "unable to bind a roleTemplate with non-cluster context"},
		{hook + "roletemplate/validator.go", admin, "POST", "/v3/roletemplates", object{"name": "a", "context": "cluster", "externalRules": []any{}}, 400, "ExternalRules can't be set in RoleTemplates with external=false"},
		{hook + "roletemplate/validator.go", admin, "POST", "/v3/roletemplates", object{"name": "a", "context": "cluster", "projectCreatorDefault": true}, 400, "RoleTemplate context must be project when projectCreatorDefault=true"},
		{hook + "roletemplate/validator.go", admin, "DELETE", "/v3/roletemplates/" + parent, nil, 400, "cannot be deleted because it is inherited by globalRole(s)"},
		{hook + "podsecurityadmissionconfigurationtemplate/validator.go", admin, "DELETE", templates + "rancher-restricted", nil, 403, "Cannot delete built-in template 'rancher-restricted'"},
		{hook + "podsecurityadmissionconfigurationtemplate/validator.go", admin, "DELETE", templates + "used", nil, 400, "Cannot delete template 'used' as it is being used by a management cluster"},
		{hook + "project/validator.go", admin, "POST", "/v3/projects", object{"name": "a", "clusterId": "local", "containerDefaultResourceLimit": object{"requestsCpu": "2", "limitsCpu": "1"}}, 400, "requested CPU 2 is greater than limit 1"},
		{hook + "setting/validator.go", admin, "PUT", "/v3/settings/delete-inactive-user-after", object{"value": "100h"}, 400, "must be at least 336h0m0s"},
		{provisioning, admin, "POST", clusters, cluster("srv"), 400, "Distro data directory must be an absolute path"},
		{provisioning, admin, "POST", clusters, cluster("/srv/../k3s"), 400, "Distro data directory is not clean"},
	} {
		status, answer, err := c.caller.try(c.method, c.path, c.body)
		got, _ := answer.(string)
		if decoded, isJSON := answer.(object); isJSON {
			got = strings.TrimSpace(string(encode(decoded, http.Header{})))
		}
		fromWebhook := strings.Contains(got, "admission webhook")
		if err != nil || status != c.status || !strings.Contains(got, c.says) || c.says == "" && got != "" || fromWebhook != strings.HasPrefix(c.source, "webhook") {
			t.Errorf("%s %s: got %d %s (%v), and %s has %d %s", c.method, c.path, status, got, err, c.source, c.status, c.says)
		}
	}
}

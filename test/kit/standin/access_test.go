package standin

import "testing"

func TestWebhookRefusesRolesAndBindings(t *testing.T) {
	t.Parallel()
	const templates, roles, bindings = "/v3/roletemplates", "/v3/globalroles", "/v3/clusterroletemplatebindings"
	everything := []any{object{"apiGroups": []any{"*"}, "resources": []any{"*"}, "verbs": []any{"*"}}}
	for _, noWebhook := range []bool{false, true} {
		c := start(t, Options{NoWebhook: noWebhook})
		author := c.want(201, "POST", roles, object{"name": "Author", "rules": []any{
			object{"apiGroups": []any{"management.cattle.io"}, "resources": []any{"globalroles", "roletemplates"}, "verbs": []any{"create", "get"}},
		}})
		_, limited := c.newUser("author", text(author, "id"))
		c.want(201, "POST", bindings, object{"name": "first", "clusterId": "local", "roleTemplateId": "nodes-view", "groupId": "team"})
		for _, tc := range []struct {
			caller client
			path   string
			body   object
			status int
		}{
			{c, templates, object{"context": "cluster", "externalRules": []any{}}, 400},
			{c, templates, object{"context": "cluster", "projectCreatorDefault": true}, 400},
			{c, templates, object{"context": "cluster", "rules": []any{object{}}}, 400},
			{c, templates, object{"context": "cluster", "roleTemplateIds": []any{"nobody"}}, 500},
			{c, roles, object{"rules": []any{object{"verbs": []any{"get"}, "nonResourceURLs": []any{"/"}, "resources": []any{"pods"}}}}, 400},
			{c, roles, object{"inheritedClusterRoles": []any{"nobody"}}, 400},
			{c, bindings, object{"clusterId": "local", "roleTemplateId": "nodes-view", "groupId": "team"}, 409},
			{limited, roles, object{"rules": everything}, 403},
			{limited, templates, object{"context": "cluster", "rules": everything}, 403},
		} {
			if tc.body["name"] = "second"; noWebhook {
				tc.status = 201
			}
			tc.caller.want(tc.status, "POST", tc.path, tc.body)
		}
	}
}

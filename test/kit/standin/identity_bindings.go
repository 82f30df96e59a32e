package standin

import "net/http"

func registerGlobalRoleBindings(w *world) {
	w.add("v1:management.cattle.io.globalrolebinding", rules{serve: createGlobalRoleBindingInV1})
	w.add("globalRoleBinding", rules{
		validate: func(c *call, old, next object) *reply {
			if old != nil {
				return nil
			}
			if c.style == styleV3 && (text(next, "userId") == "") == (text(next, "groupPrincipalId") == "") {
				return invalidBody("must contain field [groupPrincipalId] OR field [userId]")
			}
			role := c.get("", "globalRole", text(next, "globalRoleId"))
			if role == nil {
				return notFound("globalroles.management.cattle.io", text(next, "globalRoleId"))
			}
			ensure(next, "annotations")["cleanup.cattle.io/grbUpgradeCluster"] = "true"
			next["ownerReferences"] = []any{object{"apiVersion": "management.cattle.io/v3", "kind": "GlobalRole", "name": role.id, "uid": role.obj["uuid"]}}
			return nil
		},
		admit: func(c *call, old, next object) *reply {
			const resource = "globalrolebindings.management.cattle.io"
			role := c.get("", "globalRole", text(next, "globalRoleId"))
			if old != nil || role == nil {
				return nil
			}
			for _, id := range texts(role.obj, "inheritedClusterRoles") {
				if template := c.get("", "roleTemplate", id); template != nil && flag(template.obj, "locked") {
					return denied(resource, "unable to bind global role %s which inherits a locked roleTemplate %s", role.id, id)
				}
			}
			if !c.can("bind", "management.cattle.io", "globalroles", role.id, scope{}) && !c.holds(children(role.obj, "rules"), scope{}) {
				return deniedAs(http.StatusForbidden, "Forbidden", resource, "errors due to escalation: user %q is attempting to grant RBAC permissions not currently held", c.user)
			}
			return nil
		},
		created: func(c *call, r *record) {
			c.later(r, func() {
				ensure(r.obj, "annotations")["lifecycle.cattle.io/create.mgmt-auth-grb-controller"] = "true"
				hadUser := text(r.obj, "userId") != ""
				// The webhook refuses the controller's own write of the user that it has made.
				if c.completeSubject(r.obj); !hadUser && c.webhook() {
					delete(r.obj, "userId")
				}
				r.obj["status"] = object{"summary": "Completed", "summaryLocal": "Completed", "observedGenerationLocal": 1, "lastUpdateTime": c.timestamp()}
			})
		},
		finalizer: "mgmt-auth-grb-controller",
	})
}

// createGlobalRoleBindingInV1 goes past v3's check for a user, so a binding may have a principal alone.
func createGlobalRoleBindingInV1(c *call) *reply {
	if c.method != http.MethodPost {
		return nil
	}
	v3, metadata := c.as("globalRoleBinding"), ensure(c.body, "metadata")
	o := object{
		"name": metadata["name"], "labels": ensure(metadata, "labels"), "annotations": ensure(metadata, "annotations"),
		"globalRoleId": c.body["globalRoleName"], "userPrincipalId": c.body["userPrincipalName"],
	}
	if v3.cluster = ""; !v3.mayCreate(o) {
		return v3.forbidden("create", "")
	}
	r, refusal := v3.insertV3(o)
	if refusal != nil {
		return refusal
	}
	return respond(http.StatusCreated, c.dressV1(c.kind, r, r.id, c.body))
}

// holds reports whether the caller has every right in some rules, and so may hand them on.
func (c *call) holds(wanted []object, where scope) bool {
	for _, rule := range wanted {
		for _, verb := range texts(rule, "verbs") {
			for _, group := range texts(rule, "apiGroups") {
				for _, resource := range texts(rule, "resources") {
					if !c.can(verb, group, resource, append(texts(rule, "resourceNames"), "")[0], where) && !c.bound(verb, group, resource, where) {
						return false
					}
				}
			}
		}
	}
	return true
}

// bound reports whether a binding in exactly that scope has a rule for the verb, whatever the verb does there.
func (c *call) bound(verb, group, resource string, where scope) bool {
	for _, g := range c.grants() {
		if g.cluster == where.cluster && g.project == where.project && g.allows(verb, group, resource, "") {
			return true
		}
	}
	return false
}

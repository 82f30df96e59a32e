package standin

import (
	"net/http"
	"reflect"
	"slices"
)

// registerAccess adds the rules of roles, their bindings and feature flags.
func registerAccess(w *world) {
	registerGlobalRoles(w)
	registerRoleTemplates(w)
	registerBindings(w, "cluster", "crtb")
	registerBindings(w, "project", "prtb")
	registerFeatures(w)
	registerAuditPolicies(w)
}

const (
	globalRoles   = "globalroles.management.cattle.io"
	roleTemplates = "roletemplates.management.cattle.io"
)

func registerGlobalRoles(w *world) {
	w.add("globalRole", rules{
		since: map[string]string{"inheritedNamespacedRules": "2.15"},
		validate: func(_ *call, old, next object) *reply {
			keepBuiltIn(old, next, "newUserDefault")
			return nil
		},
		admit: admitGlobalRole,
		validateDelete: func(_ *call, r *record) *reply {
			if flag(r.obj, "builtin") {
				return failure(http.StatusForbidden, "PermissionDenied", "cannot delete builtin global roles")
			}
			return nil
		},
		created: func(c *call, r *record) {
			c.later(r, func() {
				ensure(r.obj, "annotations")["lifecycle.cattle.io/create.mgmt-auth-gr-controller"] = "true"
				r.obj["status"] = object{"summary": "Completed", "observedGeneration": 1}
			})
		},
		finalizer: "mgmt-auth-gr-controller",
		removed: func(w *world, r *record) {
			for _, binding := range w.find("", "globalRoleBinding", "globalRoleId", r.id) {
				w.remove(binding)
			}
		},
		view: func(_ *call, r *record, out object) {
			if flag(r.obj, "builtin") {
				delete(child(out, "links"), "remove")
			}
		},
	})
}

// keepBuiltIn undoes, in silence, an update of a built-in role, except in these fields.
func keepBuiltIn(old, next object, changeable ...string) {
	if !flag(old, "builtin") {
		return
	}
	wanted := clone(next)
	clear(next)
	for name, value := range clone(old) {
		next[name] = value
	}
	for _, name := range changeable {
		next[name] = flag(wanted, name)
	}
}

func admitGlobalRole(c *call, old, next object) *reply {
	all := children(next, "rules")
	for namespace := range child(next, "inheritedNamespacedRules") {
		all = append(all, children(next, "inheritedNamespacedRules", namespace)...)
	}
	// The webhook's pkg/resources/management.cattle.io/v3/globalrole/validator.go.
	namespaced := children(next, "inheritedFleetWorkspacePermissions", "resourceRules")
	for namespace := range child(next, "namespacedRules") {
		namespaced = append(namespaced, children(next, "namespacedRules", namespace)...)
	}
	if slices.ContainsFunc(namespaced, func(rule object) bool { return len(items(rule, "nonResourceURLs")) > 0 }) {
		return denied(globalRoles, "nonResourceURLs: Invalid value: namespaced rules cannot apply to non-resource URLs")
	}
	if verbs := items(next, "inheritedFleetWorkspacePermissions", "workspaceVerbs"); verbs != nil && len(verbs) == 0 {
		return denied(globalRoles, "InheritedFleetWorkspacePermissions.WorkspaceVerbs can't be empty")
	}
	if refusal := checkPolicyRules(globalRoles, append(all, namespaced...)); refusal != nil {
		return refusal
	}
	for _, id := range texts(next, "inheritedClusterRoles") {
		switch template := c.get("", "roleTemplate", id); {
		case template == nil:
			return denied(globalRoles, "globalrole.inheritedClusterRoles: Invalid value: %q: unable to find all roleTemplates %s %q not found", id, roleTemplates, id)
		case slices.Contains(texts(old, "inheritedClusterRoles"), id):
		case text(template.obj, "context") != "cluster":
			return denied(globalRoles, "globalrole.inheritedClusterRoles: Invalid value: %q: unable to bind a roleTemplate with non-cluster context", id)
		case flag(template.obj, "locked"):
			return denied(globalRoles, "globalrole.inheritedClusterRoles: Invalid value: %q: unable to use locked roleTemplate", id)
		}
	}
	return c.checkEscalation(globalRoles, children(next, "rules"))
}

func (c *call) checkEscalation(resource string, wanted []object) *reply {
	if c.can("escalate", c.kind.group, c.kind.resource, "", scope{}) || c.holds(wanted, scope{}) {
		return nil
	}
	return deniedAs(http.StatusForbidden, "Forbidden", resource, "errors due to escalation: user %q is attempting to grant RBAC permissions not currently held", c.user)
}

func checkPolicyRules(resource string, all []object) *reply {
	for i, rule := range all {
		has := func(list string) bool { return len(items(rule, list)) > 0 }
		switch {
		case !has("verbs"):
			return denied(resource, "rules[%d].verbs: Required value: verbs must contain at least one value", i)
		case has("nonResourceURLs") && (has("apiGroups") || has("resources") || has("resourceNames")):
			return denied(resource, "rules[%d].nonResourceURLs: Invalid value: rules cannot apply to both regular resources and non-resource URLs", i)
		case has("nonResourceURLs"):
		case !has("apiGroups"):
			return denied(resource, "rules[%d].apiGroups: Required value: resource rules must supply at least one api group", i)
		case !has("resources"):
			return denied(resource, "rules[%d].resources: Required value: resource rules must supply at least one resource", i)
		}
	}
	return nil
}

func registerRoleTemplates(w *world) {
	w.add("roleTemplate", rules{
		validate: func(_ *call, old, next object) *reply {
			keepBuiltIn(old, next, "locked", "clusterCreatorDefault", "projectCreatorDefault")
			if flag(next, "administrative") && text(next, "context") != "cluster" {
				return failure(http.StatusInternalServerError, "ServerError", "Only cluster roles can be administrative")
			}
			if old == nil && next["annotations"] == nil {
				next["annotations"] = object{"cleanup.cattle.io/rtUpgradeCluster": "true"}
			}
			return nil
		},
		admit: admitRoleTemplate,
		validateDelete: func(c *call, r *record) *reply {
			if heir := c.heirOf(r, "roleTemplate", "roleTemplateIds"); heir != nil {
				return failure(http.StatusConflict, "Conflict", "roletemplate [%s] cannot be deleted because roletemplate [%s] inherits from it", r.id, heir.id)
			}
			return nil
		},
		admitDelete: func(c *call, r *record) *reply {
			if heir := c.heirOf(r, "globalRole", "inheritedClusterRoles"); heir != nil {
				return denied(roleTemplates, "roletemplate %q cannot be deleted because it is inherited by globalRole(s) %q", r.id, heir.id)
			}
			return nil
		},
		created: func(c *call, r *record) {
			c.later(r, func() {
				r.obj["description"] = text(r.obj, "description")
				c.later(r, func() {
					ensure(r.obj, "annotations")["lifecycle.cattle.io/create.mgmt-auth-roletemplate-lifecycle"] = "true"
				})
			})
		},
		updated: func(c *call, r *record, _ object) {
			if !flag(r.obj, "external") {
				return
			}
			// A controller writes an external role again, which leaves out its empty lists.
			c.later(r, func() {
				for _, name := range []string{"rules", "roleTemplateIds"} {
					if len(items(r.obj, name)) == 0 {
						delete(r.obj, name)
					}
				}
			})
		},
		finalizer: "mgmt-auth-roletemplate-lifecycle",
	})
}

// heirOf returns a role that inherits from a template, even one that is being deleted, or nil.
func (w *world) heirOf(template *record, kindName, list string) *record {
	for _, role := range w.all("", kindName) {
		if slices.Contains(texts(role.obj, list), template.id) {
			return role
		}
	}
	return nil
}

func admitRoleTemplate(c *call, _, next object) *reply {
	if next["externalRules"] != nil && !flag(next, "external") {
		return denied(roleTemplates, "ExternalRules can't be set in RoleTemplates with external=false")
	}
	if flag(next, "projectCreatorDefault") && text(next, "context") != "project" {
		return denied(roleTemplates, "roletemplate.context: Forbidden: RoleTemplate context must be project when projectCreatorDefault=true")
	}
	own := slices.Concat(children(next, "rules"), children(next, "externalRules"))
	if refusal := checkPolicyRules(roleTemplates, own); refusal != nil {
		return refusal
	}
	ancestors := map[string]bool{}
	for _, id := range texts(next, "roleTemplateIds") {
		if c.get("", "roleTemplate", id) == nil {
			return webhookFailed(roleTemplates, "unable to get roletemplate %s: %s %q not found", id, roleTemplates, id)
		}
		own = append(own, c.templateRules(id, ancestors)...)
	}
	if ancestors[text(next, "id")] {
		return denied(roleTemplates, "Circular Reference: RoleTemplate %s already inherits RoleTemplate %s", texts(next, "roleTemplateIds")[0], next["id"])
	}
	return c.checkEscalation(roleTemplates, own)
}

func registerFeatures(w *world) {
	w.seed(func() {
		for name, last := range map[string]string{
			"ext-tokens": "2.12", "ext-kubeconfigs": "2.12", "embedded-cluster-api": "2.13", "rke1-ui": "2.14", "rke1-custom-node-cleanup": "2.14",
		} {
			if w.options.Version <= last {
				w.put("", "feature", name, object{"name": name, "value": true, "status": object{"default": true, "dynamic": false, "lockedValue": nil}})
			}
		}
		if !w.atLeast("2.15") {
			w.drop(w.get("", "feature", "hide-local-auth-provider"))
		}
	})
	w.add("feature", rules{
		since: map[string]string{"status.prime": "2.14"},
		serve: func(c *call) *reply {
			if c.method == http.MethodPost || c.method == http.MethodDelete {
				return methodNotAllowed(c.method)
			}
			return nil
		},
		validate: func(c *call, old, next object) *reply {
			if _, isBool := c.body["value"].(bool); !isBool {
				return invalidBody("feature value must be a bool")
			}
			if at(old, "status", "lockedValue") != nil {
				return invalidBody("feature value is locked")
			}
			if flag(next, "status", "prime") && c.atLeast("2.14") {
				next["value"] = false
			}
			return nil
		},
		updated: func(c *call, r *record, old object) {
			if !flag(r.obj, "status", "dynamic") && !reflect.DeepEqual(old["value"], r.obj["value"]) {
				c.after(2*c.options.Lag, func() { c.restarting = true })
				c.after(15*c.options.Lag, func() { c.restarting = false })
			}
		},
	})
}

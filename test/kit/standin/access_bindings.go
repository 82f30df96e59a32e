package standin

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"net/http"
	"slices"
	"strings"
)

// bindingKind is one of the two kinds of role template binding.
type bindingKind struct {
	context string // "cluster" or "project"
	short   string // "crtb" or "prtb"
}

func (b bindingKind) resource() string {
	return b.context + "roletemplatebindings.management.cattle.io"
}

func registerBindings(w *world, context, short string) {
	b := bindingKind{context, short}
	w.add(context+"RoleTemplateBinding", rules{
		validate: b.validate,
		admit:    b.admit,
		created: func(c *call, r *record) {
			cluster, _, _ := strings.Cut(text(r.obj, context+"Id"), ":")
			c.later(r, func() {
				c.completeSubject(r.obj)
				ensure(r.obj, "labels")["auth.management.cattle.io/crb-rb-labels-updated"] = "true"
				ensure(r.obj, "annotations")["lifecycle.cattle.io/create.mgmt-auth-"+short+"-controller"] = "true"
				c.later(r, func() {
					ensure(r.obj, "annotations")["lifecycle.cattle.io/create.cluster-"+short+"-sync_"+cluster] = "true"
					c.later(r, func() { ensure(r.obj, "labels")["authz.cluster.cattle.io/crb-rb-labels-updated"] = "true" })
				})
			})
		},
		finalizer: "mgmt-auth-" + short + "-controller",
	})
}

// completeSubject fills in a binding's user from its principal, or the reverse. A principal of an external provider
// that has no user yet gets one.
func (w *world) completeSubject(binding object) {
	principal := text(binding, "userPrincipalId")
	if user := w.get("", "user", text(binding, "userId")); user != nil && principal == "" {
		binding["userPrincipalId"] = cmp.Or(append(texts(user.obj, "principalIds"), "local://"+user.id)...)
	}
	if principal == "" || text(binding, "userId") != "" {
		return
	}
	users := w.all("", "user")
	if i := slices.IndexFunc(users, func(user *record) bool { return slices.Contains(texts(user.obj, "principalIds"), principal) }); i >= 0 {
		binding["userId"] = users[i].id
	} else if !strings.HasPrefix(principal, "local://") {
		if user, refusal := w.create("", "user", object{"id": "u-" + shortHash(principal), "principalIds": []any{principal}}); refusal == nil {
			binding["userId"] = user.id
		}
	}
}

func shortHash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "/")))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:]))[:10]
}

func (b bindingKind) validate(c *call, old, next object) *reply {
	if old != nil {
		return nil
	}
	id := text(next, "roleTemplateId")
	template := c.get("", "roleTemplate", id)
	hasUser := cmp.Or(text(next, "userId"), text(next, "userPrincipalId")) != ""
	hasGroup := cmp.Or(text(next, "groupId"), text(next, "groupPrincipalId")) != ""
	switch {
	case template == nil:
		return failure(http.StatusInternalServerError, "ServerError", "Error getting role template: %s %q not found", roleTemplates, id)
	case flag(template.obj, "locked"):
		return failure(http.StatusUnprocessableEntity, "InvalidState", "Role is locked and cannot be assigned")
	case text(template.obj, "context") != b.context:
		return invalidBody("Cannot reference context [%s] from [%s] context", text(template.obj, "context"), b.context)
	case hasUser == hasGroup:
		return invalidBody("must target a user [userId]/[userPrincipalId] OR a group [groupId]/[groupPrincipalId]")
	}
	if text(next, "name") == "" && c.webhook() && c.atLeast("2.15") {
		next["name"] = b.short + "-" + shortHash(subjectsOf(next)[0], id, text(next, b.context+"Id"))
	}
	ensure(next, "annotations")
	return nil
}

func subjectsOf(binding object) (subjects []string) {
	for _, name := range []string{"userPrincipalId", "userId", "groupPrincipalId", "groupId"} {
		if value := text(binding, name); value != "" {
			subjects = append(subjects, name+"="+value)
		}
	}
	return subjects
}

func (b bindingKind) admit(c *call, old, next object) *reply {
	id, target := text(next, "roleTemplateId"), text(next, b.context+"Id")
	if old != nil {
		if c.get("", "roleTemplate", id) == nil && c.atLeast("2.15") {
			return webhookFailed(b.resource(), "failed to get roletemplate '%s': %s %q not found", id, roleTemplates, id)
		}
		return nil
	}
	if c.atLeast(map[string]string{"cluster": "2.14", "project": "2.15"}[b.context]) {
		for _, other := range c.find("", c.kind.name, b.context+"Id", target) {
			sameSubject := slices.ContainsFunc(subjectsOf(other.obj), func(s string) bool { return slices.Contains(subjectsOf(next), s) })
			if sameSubject && other.obj["roleTemplateId"] == id && other.id != next["id"] && !other.removing {
				return deniedAs(http.StatusConflict, "Conflict", b.resource(), "duplicate %s not allowed: %s binds the same subject to %s", b.short, other.name(), id)
			}
		}
	}
	where := c.scopeOf("", next)
	if !c.holds(c.templateRules(id, map[string]bool{}), where) {
		return deniedAs(http.StatusUnprocessableEntity, "Invalid", b.resource(), "user %q is attempting to grant RBAC permissions not currently held", c.user)
	}
	return nil
}

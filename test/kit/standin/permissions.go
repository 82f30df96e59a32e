package standin

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const creatorAnnotation = "field.cattle.io/creatorId"

// scope is where an object is, as far as rights go. The zero scope is reached by global roles alone.
type scope struct {
	cluster, project string
	// inside marks an object of the cluster's own Kubernetes, and not one of Rancher's about the cluster.
	inside bool
	// shared marks one that is in no namespace, which the members of any project may have rights on.
	shared bool
}

// grant is the rules that a binding gives, in its cluster or project, or everywhere.
type grant struct {
	cluster, project string
	everyDownstream  bool
	rules            []object
}

func (g grant) global() bool { return g.cluster == "" && !g.everyDownstream }

func registerPermissions(w *world) {
	late := rules{created: func(c *call, r *record) { c.delayRights(r) }}
	for _, name := range []string{"globalRoleBinding", "clusterRoleTemplateBinding", "projectRoleTemplateBinding", "namespace"} {
		w.add(name, late)
	}
	w.add("cluster", rules{created: func(c *call, r *record) { c.bindCreator(r) }})
	w.add("project", rules{
		created: func(c *call, r *record) { c.bindCreator(r) },
		removed: func(w *world, r *record) { w.dropAll(w.find("", "projectRoleTemplateBinding", "projectId", r.id)) },
	})
	w.add("cloudCredential", rules{creatorOwns: true, allow: func(_ *call, verb string, _ *record) bool { return verb == "create" }})
	w.add("v1:provisioning.cattle.io.cluster", rules{
		creatorOwns: true,
		scope:       func(_ *call, _ string, o object) scope { return scope{cluster: text(o, "status", "clusterName")} },
	})
}

// delayRights holds back the rights that follow from a new object.
func (w *world) delayRights(r *record) {
	r.rightsPending = true
	w.after(w.options.RightsLag, func() { r.rightsPending = false })
}

// bindCreator makes the creator of a project or a cluster its owner, as Rancher's controllers do.
func (w *world) bindCreator(r *record) {
	w.after(w.options.Lag, func() {
		creator, noun := text(r.obj, "creatorId"), r.kind.id
		if user := w.get("", "user", creator); user == nil || r.gone || r.removing {
			return
		}
		_, _ = w.create("", noun+"RoleTemplateBinding", object{
			"name": "creator-" + noun + "-owner", noun + "Id": r.id, "roleTemplateId": noun + "-owner",
			"userId": creator, "userPrincipalId": "local://" + creator,
		})
	})
}

// grants returns what the caller's bindings give just now.
func (c *call) grants() []grant {
	if c.grantList != nil {
		return c.grantList
	}
	c.grantList = []grant{}
	for _, binding := range c.bindings("globalRoleBinding") {
		if role := c.get("", "globalRole", text(binding.obj, "globalRoleId")); role != nil {
			c.grantList = append(c.grantList, grant{rules: children(role.obj, "rules")})
			for _, template := range texts(role.obj, "inheritedClusterRoles") {
				c.grantList = append(c.grantList, grant{everyDownstream: true, rules: c.templateRules(template, map[string]bool{})})
			}
		}
	}
	// An admin owns every project that it made, and needs none of those bindings.
	if c.isAdmin() {
		return c.grantList
	}
	for _, binding := range append(c.bindings("clusterRoleTemplateBinding"), c.bindings("projectRoleTemplateBinding")...) {
		project := text(binding.obj, "projectId")
		cluster, _, _ := strings.Cut(cmp.Or(project, text(binding.obj, "clusterId")), ":")
		c.grantList = append(c.grantList, grant{cluster: cluster, project: project, rules: c.templateRules(text(binding.obj, "roleTemplateId"), map[string]bool{})})
	}
	return c.grantList
}

func (c *call) bindings(kindName string) []*record {
	all := c.find("", kindName, "userId", c.user)
	// Either field is a subject of the kind Group: BuildSubjectFromRTB in pkg/rbac/common.go.
	for _, group := range c.groups() {
		all = slices.Concat(all, c.find("", kindName, "groupPrincipalId", group), c.find("", kindName, "groupId", group))
	}
	return slices.DeleteFunc(all, func(r *record) bool { return r.rightsPending || r.removing })
}

// groups are the caller's at every provider, whichever its token is of: Authenticate in pkg/auth/requests.
func (c *call) groups() (names []string) {
	if attribute := c.get("local", userAttributeKind, c.user); attribute != nil {
		for _, provider := range slices.Sorted(maps.Keys(child(attribute.obj, "GroupPrincipals"))) {
			for _, principal := range children(attribute.obj, "GroupPrincipals", provider, "Items") {
				names = append(names, text(principal, "metadata", "name"))
			}
		}
	}
	return append(names, "system:authenticated", "system:cattle:authenticated")
}

// templateRules returns a role template's rules, the inherited ones included.
func (w *world) templateRules(id string, seen map[string]bool) []object {
	template := w.get("", "roleTemplate", id)
	if template == nil || seen[id] {
		return nil
	}
	seen[id] = true
	out := slices.Concat(children(template.obj, "rules"), children(template.obj, "externalRules"))
	// These three stand for Kubernetes' own roles, which Rancher's templates only name.
	namespaced := []any{"configmaps", "pods", "services", "serviceaccounts", "persistentvolumeclaims", "deployments"}
	switch id {
	case "admin", "edit":
		out = append(out, object{"apiGroups": []any{"", "apps"}, "resources": append(namespaced, "secrets"), "verbs": []any{"*"}})
	case "view":
		out = append(out, object{"apiGroups": []any{"", "apps"}, "resources": namespaced, "verbs": []any{"get", "list", "watch"}})
	}
	for _, parent := range texts(template.obj, "roleTemplateIds") {
		out = append(out, w.templateRules(parent, seen)...)
	}
	return out
}

func (g grant) allows(verb, group, resource, name string) bool {
	return slices.ContainsFunc(g.rules, func(rule object) bool {
		has := func(list, value string) bool {
			return slices.ContainsFunc(items(rule, list), func(item any) bool { return item == value || item == "*" })
		}
		return has("verbs", verb) && has("apiGroups", group) && has("resources", resource) &&
			(len(items(rule, "resourceNames")) == 0 || has("resourceNames", name))
	})
}

func (c *call) isAdmin() bool {
	return c.system || slices.ContainsFunc(c.grants(), func(g grant) bool { return g.global() && g.allows("*", "*", "*", "") })
}

// can reports whether the caller's roles allow a verb on a Kubernetes resource. name may be empty.
func (c *call) can(verb, group, resource, name string, where scope) bool {
	return c.isAdmin() || slices.ContainsFunc(c.grants(), func(g grant) bool {
		inCluster := where.cluster != "" && (g.cluster == where.cluster || g.everyDownstream && where.cluster != "local")
		switch {
		case g.global():
			return (!where.inside || where.cluster == "local") && g.allows(verb, group, resource, name)
		case !inCluster:
			return false
		case resource == "clusters" && verb == "get":
			return true
		case g.project == "":
			return g.allows(verb, group, resource, name)
		case g.project != where.project:
			return where.shared && g.allows(verb, group, resource, name)
		case resource == "projects":
			return verb == "get" || verb != "create" && g.allows("own", group, resource, name)
		case resource == "namespaces":
			return verb == "get" || g.allows("create", group, resource, name)
		}
		return g.allows(verb, group, resource, name)
	})
}

// canSomewhere reports whether the caller may use a verb on any object of the call's type.
func (c *call) canSomewhere(verb string) bool {
	if c.isAdmin() || c.allowedByRule(verb, nil) {
		return true
	}
	if c.kind.creatorOwns() && slices.ContainsFunc(c.all(c.cluster, c.kind.name), c.owns) {
		return true
	}
	return slices.ContainsFunc(c.grants(), func(g grant) bool {
		where := scope{cluster: c.cluster, project: g.project, inside: true}
		if c.kind.group == "management.cattle.io" || c.kind.group == "provisioning.cattle.io" {
			where = scope{cluster: g.cluster, project: g.project}
		}
		// A right to one name counts too: see schemasForSubject in steve's pkg/schema/factory.go.
		names := []string{""}
		for _, rule := range g.rules {
			names = append(names, texts(rule, "resourceNames")...)
		}
		return slices.ContainsFunc(names, func(name string) bool { return c.can(verb, c.kind.group, c.kind.resource, name, where) })
	})
}

// permitted reports whether the caller may use a verb on an object of the call's type. r is nil for a missing one.
func (c *call) permitted(verb, id string, r *record) bool {
	if c.isAdmin() || c.allowedByRule(verb, r) || r != nil && c.kind.creatorOwns() && c.owns(r) {
		return true
	}
	var o object
	if r != nil {
		o = r.obj
	}
	_, name := c.kind.split(id)
	return c.can(verb, c.kind.group, c.kind.resource, name, c.scopeOf(id, o))
}

func (c *call) mayCreate(o object) bool {
	id := ""
	if c.kind.isV1() {
		id = v1ID(o)
	}
	return c.isAdmin() || c.allowedByRule("create", nil) || c.can("create", c.kind.group, c.kind.resource, "", c.scopeOf(id, o))
}

func (c *call) allowedByRule(verb string, r *record) bool {
	return slices.ContainsFunc(c.kind.rules, func(rule rules) bool { return rule.allow != nil && rule.allow(c, verb, r) })
}

func (k *kind) creatorOwns() bool {
	return slices.ContainsFunc(k.rules, func(rule rules) bool { return rule.creatorOwns })
}

func (c *call) owns(r *record) bool {
	return !r.rightsPending && cmp.Or(text(r.obj, "creatorId"), text(r.obj, "metadata", "annotations", creatorAnnotation)) == c.user
}

// scopeOf places an object of the call's type. id is empty for a new v3 object, and o is nil for a missing one.
func (c *call) scopeOf(id string, o object) scope {
	for _, rule := range slices.Backward(c.kind.rules) {
		if rule.scope != nil {
			return rule.scope(c, id, o)
		}
	}
	namespace, _ := c.kind.split(id)
	if c.kind.root == rootManagement {
		return c.managementScope(id, namespace, o)
	}
	where := scope{cluster: c.cluster, inside: true}
	switch {
	case c.kind.name == "namespace" && id == "":
		where.project = text(o, "projectId")
		return where
	case c.kind.name == "namespace":
		namespace = id
	case !c.kind.namespaced:
		where.shared = true
	case c.kind.root == rootProject && !c.schemaOf(c.kind).Fields["namespaceId"].Required:
		where.project = c.project
		return where
	case c.kind.group == "management.cattle.io":
		return c.managementScope(id, namespace, nil)
	}
	if r := c.get(c.cluster, "namespace", cmp.Or(namespace, text(o, "namespaceId"))); r != nil && !r.rightsPending {
		where.project = text(r.obj, "projectId")
	}
	return where
}

func (c *call) managementScope(id, namespace string, o object) scope {
	project := text(o, "projectId")
	switch {
	case c.kind.name == "cluster":
		return scope{cluster: id}
	case c.kind.name == "project":
		return scope{cluster: cmp.Or(namespace, text(o, "clusterId")), project: id}
	case !c.kind.namespaced:
		return scope{}
	case o == nil && c.projectBacking(namespace) != nil:
		project = c.projectBacking(namespace).id
	}
	cluster, _, _ := strings.Cut(cmp.Or(project, text(o, "clusterId"), namespace), ":")
	return scope{cluster: cluster, project: project}
}

// forbidden is Kubernetes' 403 for an object of the call's type.
func (c *call) forbidden(verb, id string) *reply {
	namespace, name := c.kind.split(id)
	subject, where := c.kind.qualified(), "at the cluster scope"
	if name != "" {
		subject += fmt.Sprintf(" %q", name)
	}
	if c.kind.name == "namespace" {
		namespace = name
	}
	if namespace != "" {
		where = fmt.Sprintf("in the namespace %q", namespace)
	}
	return failure(http.StatusForbidden, "Forbidden", "%s is forbidden: User %q cannot %s resource %q in API group %q %s",
		subject, c.user, verb, c.kind.resource, c.kind.group, where)
}

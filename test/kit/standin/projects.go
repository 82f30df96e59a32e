package standin

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

const (
	projectsResource = "projects.management.cattle.io"
	creatorBindings  = "authz.management.cattle.io/creator-role-bindings"
	containerLimit   = "containerDefaultResourceLimit"
)

// registerProjects adds the rules of projects, namespaces and what they hold.
func registerProjects(w *world) {
	w.add("project", rules{
		input:    pairQuotas,
		validate: validateProject,
		admit:    admitProject,
		created:  projectCreated,
		updated: func(c *call, r *record, _ object) {
			c.later(r, func() { c.revalidateQuotas(r) })
		},
		validateDelete: func(_ *call, r *record) *reply {
			if text(r.obj, "labels", "authz.management.cattle.io/system-project") == "true" {
				return failure(http.StatusMethodNotAllowed, "MethodNotAllow", "System Project cannot be deleted")
			}
			return nil
		},
		finalizer: "mgmt-project-rbac-remove",
		removed:   projectRemoved,
		actions: map[string]handler{"exportYaml": func(*call, *record) *reply {
			return failure(http.StatusNotImplemented, "NotImplemented", "the stand-in does not export projects")
		}},
		since: map[string]string{"resourceQuota.limit.extended": "2.14", "namespaceDefaultResourceQuota.limit.extended": "2.14"},
	})
	w.seed(func() {
		for _, r := range w.find("", "project", "clusterId", "local") {
			r.obj["description"] = text(r.obj, "name") + " project created for the cluster"
		}
	})
	registerNamespaces(w)
	registerProjectSecrets(w)
	registerProjectsInV1(w)
	registerPSATemplates(w)
}

// pairQuotas looks at the body alone, so an update too must carry both quotas or neither.
func pairQuotas(_ *call, body object) *reply {
	switch own, byDefault := body["resourceQuota"] != nil, body["namespaceDefaultResourceQuota"] != nil; {
	case own && !byDefault:
		return invalidField("MissingRequired", "namespaceDefaultResourceQuota", "")
	case byDefault && !own:
		return invalidField("MissingRequired", "resourceQuota", "")
	}
	return nil
}

func validateProject(_ *call, old, next object) *reply {
	if old == nil {
		ensure(next, "annotations")[creatorBindings] = `{"required":["project-owner"]}`
	} else if text(next, "clusterId") == "" {
		return failure(http.StatusUnprocessableEntity, "Invalid", "Project.management.cattle.io is invalid: spec.clusterName: Required value")
	}
	limit, refusal := amountsOf(child(next, "resourceQuota", "limit"))
	if refusal != nil {
		return refusal
	}
	byDefault, refusal := amountsOf(child(next, "namespaceDefaultResourceQuota", "limit"))
	if refusal != nil {
		return refusal
	}
	used, _ := amountsOf(child(old, "resourceQuota", "usedLimit"))
	switch {
	case !slices.Equal(slices.Sorted(maps.Keys(limit)), slices.Sorted(maps.Keys(byDefault))):
		return invalidField("MissingRequired", "namespaceDefaultResourceQuota", "does not have all fields defined on a resourceQuota")
	case byDefault.exceeding(limit) != "":
		return invalidField("MaxLimitExceeded", "namespaceDefaultResourceQuota", "exceeds resourceQuota on fields: "+byDefault.exceeding(limit))
	case used.exceeding(limit) != "":
		return invalidField("MaxLimitExceeded", "resourceQuota", "is below the used limit on fields: "+used.exceeding(limit))
	}
	return nil
}

func admitProject(_ *call, old, next object) *reply {
	if old == nil {
		next["backingNamespace"] = strings.Replace(text(next, "id"), ":", "-", 1)
	} else if next["clusterId"] != old["clusterId"] {
		return denied(projectsResource, "project.spec.clusterName: Invalid value: %q: field is immutable", text(next, "clusterId"))
	}
	for _, key := range []string{creatorAnnotation, "field.cattle.io/creator-principal-name", "field.cattle.io/no-creator-rbac"} {
		now := at(next, "annotations", key)
		if old != nil && now != nil && now != at(old, "annotations", key) {
			return denied(projectsResource, "metadata.annotations: Invalid value: %q: annotation is immutable", key)
		}
	}
	if old == nil && at(next, "annotations", "field.cattle.io/no-creator-rbac") != nil {
		return denied(projectsResource, "cannot have both field.cattle.io/no-creator-rbac and %s annotation set", creatorAnnotation)
	}
	for _, quota := range []string{"resourceQuota", "namespaceDefaultResourceQuota"} {
		limit, _ := amountsOf(child(next, quota, "limit"))
		for name, amount := range limit {
			if amount.value.Sign() < 0 {
				return denied(projectsResource, "project.spec.%s: Invalid value: %s is negative", quota, name)
			}
		}
	}
	// checkQuotaValues in the webhook's pkg/resources/management.cattle.io/v3/project/validator.go.
	limit, _ := amountsOf(child(next, "resourceQuota", "limit"))
	if used, _ := amountsOf(child(next, "resourceQuota", "usedLimit")); used.exceeding(limit) != "" {
		return denied(projectsResource, "project.spec.resourceQuota: Forbidden: resourceQuota is below the used limit on fields: %s", used.exceeding(limit))
	}
	return admitContainerLimit(projectsResource, next)
}

func admitContainerLimit(resource string, o object) *reply {
	limit, refusal := amountsOf(child(o, containerLimit))
	if refusal != nil {
		return denied(resource, "invalid container default resource limit: %s", refusal.message)
	}
	for _, name := range []string{"Cpu", "Memory"} {
		request, most := limit["requests"+name], limit["limits"+name]
		if request.value != nil && most.value != nil && request.value.Cmp(most.value) > 0 {
			return denied(resource, "requested %s %s is greater than limit %s", map[string]string{"Cpu": "CPU", "Memory": "memory"}[name], request, most)
		}
	}
	return nil
}

// projectCreated takes a project, which its create has called active, through "configuring".
func projectCreated(c *call, r *record) {
	annotate := func(key, value string) { ensure(r.obj, "annotations")[key] = value }
	c.inTurn(r, func() {
		annotate(creatorBindings, `{"created":["project-owner"],"required":["project-owner"]}`)
		setCondition(r.obj, "BackingNamespaceCreated", "True", c.timestamp())
		setCondition(r.obj, "CreatorMadeOwner", "Unknown", "")
		setCondition(r.obj, rolesPopulated, "True", c.timestamp())
		r.obj["state"], r.obj["transitioning"] = "configuring", "yes"
		c.countUsage(r)
	}, func() {
		setCondition(r.obj, "CreatorMadeOwner", "True", c.timestamp())
		r.obj["state"], r.obj["transitioning"] = "active", "no"
	}, func() {
		annotate("lifecycle.cattle.io/create.mgmt-project-rbac-remove", "true")
	}, func() {
		if cluster := text(r.obj, "clusterId"); c.connected(cluster) {
			annotate("lifecycle.cattle.io/create.project-namespace-auth_"+cluster, "true")
		}
	})
}

// inTurn is later for several changes, each one lag after the one before.
func (w *world) inTurn(r *record, changes ...func()) {
	if len(changes) > 0 {
		w.later(r, func() {
			changes[0]()
			w.inTurn(r, changes[1:]...)
		})
	}
}

// projectRemoved deletes the namespaces that were made through Rancher, and detaches the others:
// see Remove in pkg/controllers/managementuser/rbac/project_handler.go.
func projectRemoved(w *world, r *record) {
	cluster := text(r.obj, "clusterId")
	for _, namespace := range w.find(cluster, "namespace", "projectId", r.id) {
		if text(namespace.obj, "creatorId") != "" {
			w.remove(namespace)
		} else {
			w.moveNamespace(namespace, "")
		}
	}
	w.dropAll(w.find(cluster, "secret", "projectId", r.id))
}

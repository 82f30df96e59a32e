package standin

import (
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
)

const (
	statusAnnotation = "cattle.io/status"
	quotaValidated   = "ResourceQuotaValidated"
	rolesPopulated   = "InitialRolesPopulated"
)

func registerNamespaces(w *world) {
	w.add("namespace", rules{
		whole: []string{"resourceQuota", containerLimit},
		input: func(c *call, body object) *reply {
			if c.method == http.MethodPut {
				delete(body, "projectId")
			} else if body["projectId"] == "" && c.webhook() {
				return webhookFailed("namespaces.create-non-kubesystem", "unable to retrieve project id from annotation, too few values")
			}
			return nil
		},
		validate: validateNamespace,
		admit:    admitNamespace,
		admitDelete: func(_ *call, r *record) *reply {
			if r.id == "local" || r.id == "fleet-local" {
				return denied("namespaces", "%q namespace my not be deleted\n", r.id)
			}
			return nil
		},
		created: func(c *call, r *record) {
			c.inTurn(r, func() {
				ensure(r.obj, "annotations")["lifecycle.cattle.io/create.namespace-auth"] = "true"
				c.reconcileNamespace(r, true)
				c.setNamespaceStatus(r.obj, "ResourceQuotaInit", "True", "")
				delete(child(r.obj, "annotations"), "field.cattle.io/resourceQuotaProjectId")
			}, func() {
				c.setNamespaceStatus(r.obj, rolesPopulated, "True", "")
				c.reconcileNamespace(r, false)
			})
		},
		updated: func(c *call, r *record, old object) {
			changed := !reflect.DeepEqual(old["resourceQuota"], r.obj["resourceQuota"])
			c.later(r, func() {
				if len(child(old, containerLimit)) > 0 {
					dropEmpty(r.obj, containerLimit)
				}
				c.reconcileNamespace(r, changed)
			})
		},
		finalizer: "kubernetes",
		removing: func(w *world, r *record) {
			if project := w.get("", "project", text(r.obj, "projectId")); project != nil {
				w.countUsage(project)
			}
		},
		view: func(_ *call, r *record, out object) {
			// ResourceQuotaLimit in pkg/schemas/cluster.cattle.io/v3/types.go lacks it, and every answer passes through the schema.
			prune(out, "resourceQuota.limit.extended")
			if r.removing {
				out["transitioningMessage"] = ""
			} else if strings.HasPrefix(text(r.obj, "annotations", statusAnnotation), `{"conditions"`) {
				// v3 reads only this spelling, so the first controller's write makes a namespace active, roles or not.
				out["state"], out["transitioning"], out["transitioningMessage"] = "activating", "yes", "Populating initial roles"
			}
		},
		actions: map[string]handler{"move": serveMove},
	})
}

func admitNamespace(c *call, old, next object) *reply {
	was, now, project := child(old, "labels"), child(next, "labels"), text(next, "projectId")
	for _, labels := range []object{was, now} {
		for key := range labels {
			changed := strings.HasPrefix(key, "pod-security.kubernetes.io/") && was[key] != now[key]
			if changed && !c.can("updatepsa", "management.cattle.io", "projects", "", scope{cluster: c.cluster}) {
				return deniedAs(http.StatusForbidden, "Unauthorized", "namespaces", "User %q does not have permission \"updatepsa\" on project %q", c.user, project)
			}
		}
	}
	return admitContainerLimit("namespaces", next)
}

func validateNamespace(c *call, old, next object) *reply {
	projectID := text(next, "projectId")
	project := c.get("", "project", projectID)
	if old == nil && projectID != "" && project == nil {
		_, name, _ := strings.Cut(projectID, ":")
		return notFound(projectsResource, name)
	}
	if refusal := c.checkQuota(project, next); refusal != nil {
		return refusal
	}
	// validateResourceQuota in pkg/api/norman/store/namespace/store.go looks at the body alone.
	if old != nil && len(quotaOf(project)) > 0 && len(child(c.body, containerLimit)) == 0 {
		next[containerLimit] = object{}
		maps.Copy(child(next, containerLimit), child(project.obj, containerLimit))
	}
	ensure(next, "labels")["kubernetes.io/metadata.name"] = next["name"]
	if old == nil {
		conditions := `{"type": "InitialRolesPopulated", "status": "Unknown", "message": "Populating initial roles"}`
		if len(child(next, "resourceQuota", "limit")) > 0 && len(quotaOf(project)) > 0 {
			conditions += `,{"type": "ResourceQuotaValidated", "status": "Unknown", "message": "Validating resource quota"}`
		}
		ensure(next, "annotations")[statusAnnotation] = `{"conditions": [` + conditions + `]}`
	}
	return nil
}

// reconcileNamespace is what the controllers do: they label a namespace, and hand it what it lacks of its project's.
func (w *world) reconcileNamespace(r *record, validate bool) {
	project := w.get("", "project", text(r.obj, "projectId"))
	if project == nil {
		delete(child(r.obj, "labels"), "field.cattle.io/projectId")
		delete(child(r.obj, "annotations"), "field.cattle.io/resourceQuotaProjectId")
		return
	}
	ensure(r.obj, "labels")["field.cattle.io/projectId"] = project.name()
	ensure(r.obj, "annotations")["field.cattle.io/resourceQuotaProjectId"] = project.id
	if inherited := child(project.obj, containerLimit); len(child(r.obj, containerLimit)) == 0 && len(inherited) > 0 {
		r.obj[containerLimit] = clone(inherited)
	}
	if len(quotaOf(project)) == 0 || !validate {
		return
	}
	if len(child(r.obj, "resourceQuota", "limit")) == 0 {
		r.obj["resourceQuota"] = clone(child(project.obj, "namespaceDefaultResourceQuota"))
	}
	// completeQuota in pkg/controllers/managementuser/resourcequota/resource_quota_sync.go.
	if extended := child(project.obj, "namespaceDefaultResourceQuota", "limit", "extended"); len(extended) == 0 {
		prune(r.obj, "resourceQuota.limit.extended")
	} else if at(r.obj, "resourceQuota", "limit", "extended") == nil {
		ensure(r.obj, "resourceQuota", "limit")["extended"] = clone(extended)
	}
	w.validateQuota(r, project)
	w.countUsage(project)
}

func serveMove(c *call, r *record) *reply {
	projectID := text(c.body, "projectId")
	project := c.get("", "project", projectID)
	switch _, name, _ := strings.Cut(projectID, ":"); {
	case !c.permitted("update", r.id, r):
		return c.forbidden("update", r.id)
	case projectID == "":
	case project == nil:
		return notFound(projectsResource, name)
	case !c.can("create", "", "namespaces", "", scope{cluster: r.cluster, project: projectID, inside: true}):
		return deniedAs(http.StatusForbidden, "Unauthorized", "namespaces", "User %q does not have permission \"manage-namespaces\" on project %q", c.user, name)
	case len(quotaOf(project)) > 0:
		return failure(http.StatusInternalServerError, "ServerError", "can't move namespace. Project %s has resource quota set", text(project.obj, "name"))
	}
	c.moveNamespace(r, projectID)
	return respond(http.StatusOK, nil)
}

// moveNamespace puts a namespace, and so its secrets, in another project or in none.
func (w *world) moveNamespace(r *record, projectID string) {
	from := w.get("", "project", text(r.obj, "projectId"))
	for _, moved := range append(w.find(r.cluster, "namespacedSecret", "namespaceId", r.id), r) {
		if moved.obj["projectId"] = projectID; projectID == "" {
			delete(moved.obj, "projectId")
		}
		w.save(moved)
	}
	// CreateResourceQuota in pkg/controllers/managementuser/resourcequota/resource_quota_sync.go.
	limited := len(quotaOf(w.get("", "project", projectID))) > 0
	if len(quotaOf(from)) > 0 {
		if !limited {
			delete(r.obj, "resourceQuota")
		}
		w.countUsage(from)
	}
	w.later(r, func() { w.reconcileNamespace(r, limited) })
}

// namespaceConditions is the annotation in which Rancher keeps a namespace's conditions.
type namespaceConditions struct{ Conditions []namespaceCondition }

type namespaceCondition struct{ Type, Status, Message, LastUpdateTime string }

func conditionsOfNamespace(o object) (all namespaceConditions) {
	_ = json.Unmarshal([]byte(text(o, "annotations", statusAnnotation)), &all)
	return all
}

func quotaStatus(o object) string {
	for _, condition := range conditionsOfNamespace(o).Conditions {
		if condition.Type == quotaValidated {
			return condition.Status
		}
	}
	return ""
}

func (w *world) setNamespaceStatus(o object, name, status, message string) {
	all := conditionsOfNamespace(o)
	i := slices.IndexFunc(all.Conditions, func(c namespaceCondition) bool { return c.Type == name })
	if i < 0 {
		i, all.Conditions = len(all.Conditions), append(all.Conditions, namespaceCondition{})
	}
	all.Conditions[i] = namespaceCondition{name, status, message, w.timestamp()}
	encoded, _ := json.Marshal(all) //nolint:errchkjson // Strings always encode.
	ensure(o, "annotations")[statusAnnotation] = string(encoded)
}

package standin

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
)

// v3's namespaces and secrets are Kubernetes objects, which v1 and Kubernetes' own API reach too.

const (
	projectAnnotation     = "field.cattle.io/projectId"
	descriptionAnnotation = "field.cattle.io/description"
)

var (
	kubernetesNamespacesPath = regexp.MustCompile(`/api/v1/namespaces`)
	accessReviewPath         = regexp.MustCompile(`/apis/authorization\.k8s\.io/v1/selfsubjectaccessreviews`)
)

func registerProjectsInV1(w *world) {
	// The annotations are those of namespaceTypes in pkg/schemas/cluster.cattle.io/v3/schema.go.
	w.mirror("v1:namespace", "namespace", func(r *record, v3, v1 object) {
		if project := text(v3, "projectId"); project != "" {
			ensure(v1, "metadata", "annotations")[projectAnnotation] = project
		}
		if description := text(v3, "description"); description != "" {
			ensure(v1, "metadata", "annotations")[descriptionAnnotation] = description
		}
		for _, name := range []string{"resourceQuota", containerLimit} {
			if value := child(r.obj, name); value != nil {
				encoded, _ := json.Marshal(value)
				ensure(v1, "metadata", "annotations")["field.cattle.io/"+name] = string(encoded)
			}
		}
		child(v1, "metadata")["resourceVersion"] = at(native(r), "metadata", "resourceVersion")
		v1["spec"], v1["status"] = object{"finalizers": []any{"kubernetes"}}, object{"phase": "Active"}
		if r.removing {
			v1["status"] = object{"phase": "Terminating"}
		}
	})
	w.add("v1:namespace", rules{serve: writeNamespaceInV1})
	w.add("v1:secret", rules{serve: serveProjectSecretInV1})
	w.route(kubernetesNamespacesPath, dryRunNamespace)
	w.route(accessReviewPath, reviewProjectAccess)
}

// as is the call for the same object under a v3 type.
func (c *call) as(kindName string) *call {
	v3 := *c
	v3.kind, v3.id = c.world.kind(kindName), strings.Replace(c.id, "/", ":", 1)
	return &v3
}

// writeNamespaceInV1 has none of the checks of a quota that pkg/api/norman/store/namespace/store.go makes for v3.
func writeNamespaceInV1(c *call) *reply {
	if c.id == "" || c.method != http.MethodPut && c.method != http.MethodDelete {
		return nil
	}
	v3 := c.as("namespace")
	r, refusal := v3.lookUp(verbOf(c.method))
	switch {
	case refusal != nil:
		return refusal
	case c.method == http.MethodDelete:
		refusal = v3.delete(r)
		if refusal.status != http.StatusOK {
			return refusal
		}
	case at(c.body, "metadata", "resourceVersion") != at(native(r), "metadata", "resourceVersion"):
		return failure(http.StatusConflict, "Conflict", "Operation cannot be fulfilled on namespaces %q: %s", r.id, modified)
	default:
		if refusal := v3.editNamespace(r, clone(child(c.body, "metadata"))); refusal != nil {
			return refusal
		}
	}
	c.method = http.MethodGet
	c.system = true // The answer is the object, even if the write took it out of the caller's sight.
	return c.serveMirror()
}

func (c *call) editNamespace(r *record, metadata object) *reply {
	annotations := ensure(metadata, "annotations")
	projectID := text(annotations, projectAnnotation)
	// The webhook's pkg/resources/core/v1/namespace/projectannotations.go.
	if _, name, _ := strings.Cut(projectID, ":"); c.webhook() && projectID != "" && projectID != r.obj["projectId"] &&
		!c.can("create", "", "namespaces", "", scope{cluster: r.cluster, project: projectID, inside: true}) {
		return deniedAs(http.StatusForbidden, "Unauthorized", "namespaces", "User %q does not have permission \"manage-namespaces\" on project %q", c.user, name)
	}
	next := object{"projectId": projectID, "labels": metadata["labels"]}
	var limit object
	_ = json.Unmarshal([]byte(text(annotations, "field.cattle.io/"+containerLimit)), &limit)
	if next[containerLimit] = limit; c.webhook() {
		if refusal := admitNamespace(c, r.obj, next); refusal != nil {
			return refusal
		}
	}
	for _, name := range []string{"resourceQuota", containerLimit} {
		var value object
		_ = json.Unmarshal([]byte(text(annotations, "field.cattle.io/"+name)), &value)
		delete(annotations, "field.cattle.io/"+name)
		r.obj[name] = value
		dropEmpty(r.obj, name)
	}
	if r.obj["description"] = annotations[descriptionAnnotation]; r.obj["description"] == nil {
		delete(r.obj, "description")
	}
	delete(annotations, projectAnnotation)
	delete(annotations, descriptionAnnotation)
	r.obj["annotations"], r.obj["labels"] = annotations, ensure(metadata, "labels")
	c.moveNamespace(r, projectID)
	return nil
}

// dryRunNamespace is Kubernetes' create with dryRun, which checks rights and then the name: see DryRunnableStorage
// in k8s.io/apiserver. Rancher gives a project's members the right to create namespaces in the whole cluster.
func dryRunNamespace(c *call, _ []string) *reply {
	if c.method != http.MethodPost || c.query.Get("dryRun") != "All" {
		return nil
	}
	if refusal := c.parseBody(); refusal != nil {
		return refusal
	}
	v3, name := c.as("namespace"), text(c.body, "metadata", "name")
	switch taken := c.get(c.cluster, "namespace", name); {
	case !v3.canSomewhere("create"):
		return v3.forbidden("create", "")
	case taken == nil:
		return respond(http.StatusCreated, c.body)
	case taken.removing:
		return failure(http.StatusConflict, "AlreadyExists", "object is being deleted: namespaces %q already exists", name)
	}
	return failure(http.StatusConflict, "AlreadyExists", "namespaces %q already exists", name)
}

// reviewProjectAccess is Kubernetes' answer to "may I?", which anybody may ask, for a project.
func reviewProjectAccess(c *call, _ []string) *reply {
	refusal := c.parseBody()
	asked := child(c.body, "spec", "resourceAttributes")
	if refusal != nil || c.method != http.MethodPost || asked["resource"] != "projects" {
		return refusal
	}
	id := text(asked, "namespace") + ":" + text(asked, "name")
	c.body["status"] = object{"allowed": c.as("project").permitted(text(asked, "verb"), id, c.get("", "project", id))}
	return respond(http.StatusCreated, c.body)
}

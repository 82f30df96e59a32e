package shared

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"
)

// containerLimit is the default limit of a container, on a project and on a namespace.
const containerLimit = "containerDefaultResourceLimit"

// Namespaces is the store of one cluster's namespaces. Its objects always have
// a projectId, which is "<cluster>:" for a namespace in no project.
type Namespaces struct {
	Collection
	// project is empty for no project.
	project string
}

// Namespaces returns the store for the namespaces of a project, or of "<cluster>:".
func (c *Clients) Namespaces(projectID string) Namespaces {
	cluster, _, _ := strings.Cut(projectID, ":")
	n := Namespaces{c.inCluster(cluster, "namespaces"), projectOnWire(projectID)}
	n.ready = isActive
	if n.project != "" {
		n.witness = c.Projects().witnessOf(projectID)
	}
	n.importID = func(namespace Object) string { return n.present(namespace).String("projectId") + "." + n.ID(namespace) }
	return n
}

// projectOnWire is "" for an id that names a cluster and no project.
func projectOnWire(projectID string) string {
	if _, project, _ := strings.Cut(projectID, ":"); project == "" {
		return ""
	}
	return projectID
}

// ParseNamespaceID reads "<cluster>:<project>.<name>", where the project may be left out.
func ParseNamespaceID(importID string) (id string, values Object, ok bool) {
	projectID, name, _ := strings.Cut(importID, ".")
	cluster, project, _ := strings.Cut(projectID, ":")
	return name, Object{"project_id": cluster + ":" + project}, cluster != "" && name != "" && !strings.ContainsAny(name, ".:/")
}

func (n Namespaces) present(namespace Object) Object {
	if namespace != nil && namespace.String("projectId") == "" {
		namespace["projectId"] = n.cluster + ":"
	}
	return namespace
}

// Get implements Store, and warns of a quota that failed validation.
func (n Namespaces) Get(ctx context.Context, id string) (Object, error) {
	namespace, err := n.Collection.Get(ctx, id)
	if failure := quotaFailure(namespace); failure != nil {
		Warn(ctx, "A namespace's quota failed validation", "Namespace %q: %v.", id, failure)
	}
	return n.present(namespace), err
}

// Create implements Store. Namespaces that Rancher admits together can overrun
// their project's quota, and then all get a quota of zero, so they take turns.
func (n Namespaces) Create(ctx context.Context, body Object) (Object, error) {
	body = body.Clone()
	if n.project == "" {
		delete(body, "projectId")
	}
	release, err := n.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer release()

	var activeSince time.Time
	n.ready = func(namespace Object) (bool, error) {
		if failure := quotaFailure(namespace); failure != nil || namespace.State() != "active" {
			return false, failure
		}
		if activeSince.IsZero() {
			activeSince = time.Now()
		}
		// Another controller than the one that makes it active hands out the quota and the limits.
		status, _ := namespaceCondition(namespace, "ResourceQuotaInit")
		if status == "True" {
			n.clients.noteQuota(n.project, namespace.Object("resourceQuota.limit") != nil)
		}
		return status == "True" || time.Since(activeSince) > cacheLag, nil
	}
	namespace, err := n.Collection.Create(ctx, body)
	return n.present(namespace), err
}

// takeTurn locks the project, unless an earlier namespace showed that it has no quota.
func (n Namespaces) takeTurn(ctx context.Context) (release func(), err error) {
	if n.project == "" {
		return func() {}, nil
	}
	if release, err = n.clients.lock(ctx, "quota of "+n.project); err != nil {
		return nil, err
	}
	if _, unlimited := n.clients.server.Load().unlimited.Load(n.project); unlimited {
		release()
		return func() {}, nil
	}
	return release, nil
}

func (c *Clients) noteQuota(projectID string, mayHaveOne bool) {
	switch s := c.server.Load(); {
	case s == nil:
	case mayHaveOne:
		s.unlimited.Delete(projectID)
	default:
		s.unlimited.Store(projectID, true)
	}
}

// namespaceCondition reads a condition from the annotation that Rancher keeps them in.
func namespaceCondition(namespace Object, kind string) (status, message string) {
	// Rancher writes these keys in both letter cases, which a struct accepts.
	var stored struct {
		Conditions []struct{ Type, Status, Message string }
	}
	_ = json.Unmarshal([]byte(namespace.StringMap("annotations")["cattle.io/status"]), &stored)
	for _, condition := range stored.Conditions {
		if condition.Type == kind {
			return condition.Status, condition.Message
		}
	}
	return "", ""
}

func quotaFailure(namespace Object) error {
	status, message := namespaceCondition(namespace, "ResourceQuotaValidated")
	if status != "False" {
		return nil
	}
	return fmt.Errorf("its quota failed validation (%s), so Rancher gives it a quota of zero and nothing can run in it. "+
		"Raise the project's limit, or lower the quotas of its namespaces", message)
}

// Update implements Store. A changed projectId moves the namespace, which a PUT cannot.
func (n Namespaces) Update(ctx context.Context, id string, change func(Object) error) (Object, error) {
	release, err := n.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer release()

	errMustMove := errors.New("the namespace must move first")
	var target string
	moved := false
	edit := func(namespace Object) error {
		before := namespace.Clone()
		if err := change(namespace); err != nil {
			return err
		}
		if target = projectOnWire(namespace.String("projectId")); target != before.String("projectId") && !moved {
			return errMustMove
		}
		if _, had := namespace["projectId"]; had {
			namespace["projectId"] = before["projectId"]
		}
		for _, key := range []string{containerLimit, "resourceQuota"} {
			if !SameJSON(before[key], namespace[key]) {
				namespace[key] = withoutBlanks(namespace.Object(key))
			}
		}
		return nil
	}
	namespace, err := n.Collection.Update(ctx, id, edit)
	if errors.Is(err, errMustMove) {
		if err := n.move(ctx, id, target); err != nil {
			return nil, err
		}
		moved = true
		namespace, err = n.Collection.Update(ctx, id, edit)
	}
	return n.present(namespace), err
}

func (n Namespaces) move(ctx context.Context, id, projectID string) error {
	if err := n.action(ctx, id, "move", Object{"projectId": projectID}); err != nil {
		return fmt.Errorf("moving namespace %q to project %q: %w", id, projectID, err)
	}
	return nil
}

// withoutBlanks is a quota or a limit as a namespace stores it: whole, and with no key that says nothing.
func withoutBlanks(o Object) map[string]any {
	out := map[string]any{}
	for key, value := range o {
		if inner := AsObject(value); inner != nil {
			value = withoutBlanks(inner)
		}
		if key != "type" && value != "" && (AsString(value) != "" || !IsZero(value)) {
			out[key] = value
		}
	}
	return out
}

// InheritedLimit returns the entries of a namespace's container limit that its project has too.
func (n Namespaces) InheritedLimit(ctx context.Context, namespace Object) (Object, error) {
	projectID := projectOnWire(namespace.String("projectId"))
	if projectID == "" {
		return Object{}, nil
	}
	project, err := n.clients.Projects().get(ctx, projectID, retryRules{})
	limit := withoutBlanks(namespace.Object(containerLimit))
	maps.DeleteFunc(limit, func(key string, value any) bool { return project.Object(containerLimit)[key] != value })
	return limit, err
}

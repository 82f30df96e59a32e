package standin

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"
)

// serveV3 answers for what follows /v3.
func (c *call) serveV3(segments []string) *reply {
	root := rootManagement
	c.schemasURL = c.origin + "/v3/schemas"
	if len(segments) >= 2 {
		switch strings.ToLower(segments[0]) {
		case "cluster", "clusters":
			c.schemasURL = c.origin + "/v3/cluster/" + segments[1] + "/schemas"
			if len(segments) > 2 {
				root, c.cluster, segments = rootCluster, segments[1], segments[2:]
			}
		case "project", "projects":
			c.schemasURL = c.origin + "/v3/project/" + segments[1] + "/schemas"
			if len(segments) > 2 {
				root, c.project, segments = rootProject, segments[1], segments[2:]
				c.cluster, _, _ = strings.Cut(c.project, ":")
			}
		}
	}
	if len(segments) == 0 {
		return c.v3Root()
	}
	if segments[0] == "schemas" {
		return c.serveSchemas(root, segments[1:])
	}
	c.kind = c.byPath[root+"/"+strings.ToLower(segments[0])]
	if c.kind == nil && root != rootManagement {
		// A cluster's or a project's path also lists the management objects that refer to it.
		if c.kind = c.byPath[rootManagement+"/"+strings.ToLower(segments[0])]; c.kind != nil {
			c.query.Set(root+"Id", cmp.Or(c.project, c.cluster))
			c.cluster, c.project = "", ""
		}
	}
	if c.kind == nil || !c.served(c.kind) || len(segments) > 2 {
		return failure(http.StatusNotFound, "NotFound", "failed to find schema %s", segments[0])
	}
	if len(segments) == 2 {
		c.id = segments[1]
	}
	// Project-wide secrets live in the management cluster, so they need no connection.
	projectWide := root == rootProject && !c.schemaOf(c.kind).Fields["namespaceId"].Required
	if !projectWide {
		c.rerouteWhileRemoving()
	}
	if c.cluster != "" && !c.connected(c.cluster) && (!projectWide || c.get("", "cluster", c.cluster) == nil) {
		return c.clusterUnavailable()
	}
	if refusal := c.parseBody(); refusal != nil {
		return refusal
	}
	if answer := c.runServe(); answer != nil {
		return answer
	}
	return c.serveV3Kind()
}

// clusterUnavailable is the failure of record in pkg/clustermanager/manager.go, which comes before any check of rights.
func (c *call) clusterUnavailable() *reply {
	switch cluster := c.get("", "cluster", c.cluster); {
	case cluster == nil:
		return failure(http.StatusServiceUnavailable, "ClusterUnavailable", "clusters.management.cattle.io %q not found", c.cluster)
	case flag(cluster.obj, "_killed"):
		// pkg/dialer/factory.go looks for the agent four times, 5 to 10 seconds apart.
		refusal := failure(http.StatusServiceUnavailable, "ClusterUnavailable", "cluster agent disconnected")
		refusal.hold = 30 * time.Second
		return refusal
	}
	return failure(http.StatusServiceUnavailable, "ClusterUnavailable", "ClusterUnavailable 503: cluster not found")
}

func (c *call) serveV3Kind() *reply {
	s := c.schemaOf(c.kind)
	methods := s.ResourceMethods
	if c.id == "" {
		methods = s.CollectionMethods
	}
	action := c.query.Get("action")
	switch {
	case action != "" && c.method == http.MethodPost:
		return c.v3Action(s, action)
	case !slices.Contains(methods, c.method):
		return methodNotAllowed(c.method)
	case c.id == "" && c.method == http.MethodGet:
		return c.listV3()
	case c.id == "":
		return c.createV3()
	}
	r, refusal := c.lookUp(verbOf(c.method))
	switch {
	case refusal != nil:
		return refusal
	case c.method == http.MethodPut:
		return c.updateV3(r)
	case c.method == http.MethodDelete:
		return c.delete(r)
	}
	if link := c.kind.handler(c.query.Get("link"), func(r rules) map[string]handler { return r.links }); link != nil {
		return link(c, r)
	}
	return respond(http.StatusOK, c.show(r))
}

func methodNotAllowed(method string) *reply {
	return failure(http.StatusMethodNotAllowed, "MethodNotAllow", "Method %s not supported", method)
}

func verbOf(method string) string {
	return map[string]string{"GET": "get", "POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}[method]
}

// lookUp finds the object that the URL names. Rights come before existence, so hidden and missing look the same.
func (c *call) lookUp(verb string) (*record, *reply) {
	r := c.get(c.cluster, c.kind.name, c.id)
	if r != nil && c.project != "" && cmp.Or(text(r.obj, "projectId"), c.project) != c.project {
		r = nil
	}
	if !c.permitted(verb, c.id, r) {
		return nil, c.forbidden(verb, c.id)
	}
	if r == nil {
		_, name := c.kind.split(c.id)
		return nil, notFound(c.kind.qualified(), name)
	}
	return r, nil
}

func (c *call) v3Action(s *schema, name string) *reply {
	declared, among := s.ResourceActions, func(r rules) map[string]handler { return r.actions }
	if c.id == "" {
		declared, among = s.CollectionActions, func(r rules) map[string]handler { return r.collectionActions }
	}
	run := c.kind.handler(name, among)
	if run == nil && declared[name] == nil {
		return failure(http.StatusUnprocessableEntity, "InvalidAction", "Invalid action: %s", name)
	}
	if run == nil {
		return failure(http.StatusNotImplemented, "NotImplemented", "the stand-in has no action %s on %s", name, c.kind.plural)
	}
	if c.id == "" {
		return run(c, nil)
	}
	r, refusal := c.lookUp("get")
	if refusal != nil {
		return refusal
	}
	if at(c.show(r), "actions", name) == nil {
		return failure(http.StatusNotFound, "ActionNotAvailable", "Invalid action: %s", name)
	}
	return run(c, r)
}

func (c *call) createV3() *reply {
	if refusal := c.runInput(); refusal != nil {
		return refusal
	}
	o, refusal := c.accept(c.kind.root, c.schemaOf(c.kind), c.body, opCreate)
	if refusal != nil {
		return refusal
	}
	for name, value := range o {
		if value == nil {
			delete(o, name)
		}
	}
	if c.project != "" {
		o["projectId"] = c.project
	}
	if !c.mayCreate(o) {
		if c.kind.root == rootProject {
			return failure(http.StatusForbidden, "PermissionDenied", "unauthorized")
		}
		return c.forbidden("create", "")
	}
	o["creatorId"] = c.user
	ensure(o, "labels")["cattle.io/creator"] = "norman"
	r, refusal := c.insertV3(o)
	if refusal != nil {
		return refusal
	}
	return respond(http.StatusCreated, c.show(r))
}

func (c *call) insertV3(o object) (*record, *reply) {
	if refusal := c.runValidate(nil, o); refusal != nil {
		return nil, refusal
	}
	var id string
	if c.system {
		id = text(o, "id")
	}
	for _, rule := range c.kind.rules {
		if id == "" && rule.id != nil {
			id = rule.id(c, o)
		}
	}
	if id == "" {
		var refusal *reply
		if id, refusal = c.defaultID(o); refusal != nil {
			return nil, refusal
		}
	}
	o["id"] = id
	if c.namedByID() && text(o, "name") == "" {
		_, o["name"] = c.kind.split(id)
	}
	if refusal := c.runAdmit(nil, o); refusal != nil {
		return nil, refusal
	}
	return c.store(id, o)
}

// namedByID reports whether the type's "name" is its Kubernetes name, and not a display name.
func (c *call) namedByID() bool {
	nameType := c.schemaOf(c.kind).Fields["name"].Type
	return nameType == "dnsLabel" || nameType == "hostname"
}

// defaultID is "<namespace>:<name>" or "<name>". The namespace is the object's own, its project's or its cluster's.
// Without a name, one is generated from the type's initials: "grb-abcde".
func (c *call) defaultID(o object) (string, *reply) {
	var namespace string
	if c.kind.namespaced {
		own, projectID, clusterID := text(o, "namespaceId"), text(o, "projectId"), text(o, "clusterId")
		project := c.get("", "project", projectID)
		switch {
		case own != "" && c.cluster != "":
			if refusal := c.checkNamespace(own, text(o, "name")); refusal != nil {
				return "", refusal
			}
			namespace = own
		case project != nil:
			namespace = projectNamespace(project)
		case projectID != "":
			_, name := c.kind.split(projectID)
			return "", notFound("namespaces", name)
		case clusterID != "" && c.get("", "cluster", clusterID) == nil:
			return "", notFound("namespaces", clusterID)
		default:
			namespace = cmp.Or(clusterID, own, "default")
		}
		namespace += ":"
	}
	if name := text(o, "name"); name != "" && c.namedByID() {
		return namespace + name, nil
	}
	initials := c.kind.id[:1] + strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, c.kind.id)
	for {
		if id := namespace + c.generateName(initials+"-", 5); c.get(c.cluster, c.kind.name, id) == nil {
			return id, nil
		}
	}
}

func (c *call) updateV3(r *record) *reply {
	if refusal := c.runInput(); refusal != nil {
		return refusal
	}
	s := c.schemaOf(c.kind)
	update, refusal := c.accept(c.kind.root, s, c.body, opUpdate)
	if refusal != nil {
		return refusal
	}
	// norman's AnnotationField makes an annotation of such a field, and mergeMetadata takes that one for all there are.
	if child(update, "annotations") == nil && slices.ContainsFunc(c.kind.annotationFields(), func(name string) bool { _, sent := update[name]; return sent }) {
		update["annotations"] = object{}
	}
	next := clone(r.obj)
	for _, name := range []string{"labels", "annotations"} {
		if sent := child(update, name); sent != nil {
			if next[name] = mergeMetadata(child(next, name), sent); len(child(next, name)) == 0 {
				delete(next, name)
			}
		}
		delete(update, name)
	}
	for _, name := range c.kind.wholeFields() {
		if _, sent := update[name]; sent {
			delete(next, name)
		}
	}
	c.merge(c.kind.root, s, next, update, c.query.Get("_replace") == "true")
	if refusal := c.runValidate(r.obj, next); refusal != nil {
		return refusal
	}
	if refusal := c.runAdmit(r.obj, next); refusal != nil {
		return refusal
	}
	c.replace(r, next)
	return respond(http.StatusOK, c.show(r))
}

// annotationFields are those that the mappers in pkg/schemas store as annotations.
func (k *kind) annotationFields() []string {
	switch {
	case k.name == "namespace":
		return []string{"description", "projectId", "resourceQuota", "containerDefaultResourceLimit"}
	case k.name == "cloudCredential":
		return []string{"name", "description"}
	case k.root == rootProject:
		return []string{"description"}
	}
	return nil
}

func (k *kind) wholeFields() (names []string) {
	for _, rule := range k.rules {
		names = append(names, rule.whole...)
	}
	return names
}

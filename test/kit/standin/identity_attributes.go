package standin

import (
	"net/http"
	"regexp"
	"slices"
	"time"
)

const userAttributeKind = "v1:management.cattle.io.userattribute"

var userAttributePath = regexp.MustCompile(`/apis/management\.cattle\.io/v3/userattributes(?:/([^/]+))?`)

// registerUserAttributes adds the object that holds a user's own retention periods. v1 blocks every write to it.
func registerUserAttributes(w *world) {
	w.route(userAttributePath, serveUserAttribute)
	w.add(userAttributeKind, rules{
		// The webhook's pkg/resources/management.cattle.io/v3/userattribute/validator.go.
		admit: func(_ *call, _, next object) *reply {
			for _, name := range []string{"disableAfter", "deleteAfter"} {
				if d, err := time.ParseDuration(text(next, name)); next[name] != nil && (err != nil || d < 0) {
					return denied("userattributes.management.cattle.io", "%s: Invalid value: %q", name, text(next, name))
				}
			}
			return nil
		},
	})
	// Kubernetes' garbage collector.
	w.add("user", rules{removed: func(w *world, user *record) {
		attribute := w.get("local", userAttributeKind, user.id)
		if attribute != nil && slices.ContainsFunc(children(attribute.obj, "metadata", "ownerReferences"), func(owner object) bool { return owner["uid"] == user.obj["uuid"] }) {
			w.drop(attribute)
		}
	}})
}

func serveUserAttribute(c *call, match []string) *reply {
	if c.cluster == "local" && c.method == http.MethodGet && match[1] == "" {
		return c.listUserAttributes()
	}
	if c.cluster != "local" || (c.method == http.MethodPost) != (match[1] == "") || c.method == http.MethodDelete || c.method == http.MethodPatch {
		return nil
	}
	c.kind, c.id = c.world.kind(userAttributeKind), match[1]
	if refusal := c.parseBody(); refusal != nil {
		return refusal
	}
	if c.method == http.MethodPost {
		if !c.mayCreate(c.body) {
			return c.forbidden("create", "")
		}
		r, refusal := c.insertV1(clone(c.body))
		if refusal != nil {
			return refusal
		}
		return respond(http.StatusCreated, clone(r.obj))
	}
	r, refusal := c.lookUp(verbOf(c.method))
	if refusal != nil {
		return refusal
	}
	if c.method == http.MethodPut {
		if answer := c.writeV1(r, clone(c.body)); answer.status != http.StatusOK {
			return answer
		}
	}
	return respond(http.StatusOK, clone(r.obj))
}

func (c *call) listUserAttributes() *reply {
	c.kind = c.world.kind(userAttributeKind)
	if !c.permitted("list", "", nil) {
		return c.forbidden("list", "")
	}
	found := []any{}
	for _, r := range c.all("local", userAttributeKind) {
		found = append(found, clone(r.obj))
	}
	return respond(http.StatusOK, object{"apiVersion": "management.cattle.io/v3", "kind": "UserAttributeList", "metadata": object{}, "items": found})
}

package standin

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

// rules is what a type does beyond storing objects. Every field is optional.
// A write runs input, the schema, validate, id, admit, the store, and then created or updated.
type rules struct {
	// serve sees every authenticated request for the type first, before permissions. Nil hands it on.
	serve func(c *call) *reply
	// input sees the body of a create or update before the schema does, and may change it.
	input func(c *call, body object) *reply
	// validate is Rancher's and Kubernetes' own checks and defaults. next is the whole object as it would be stored,
	// and may be changed; old is nil on a create.
	validate func(c *call, old, next object) *reply
	// id chooses a new v3 object's whole id, or "" for the usual one: see defaultID.
	id func(c *call, o object) string
	// admit is the webhook, which may change next too. next["id"] is set. It does not run with Options.NoWebhook.
	admit func(c *call, old, next object) *reply
	// validateDelete and admitDelete are the same two for a delete.
	validateDelete, admitDelete func(c *call, r *record) *reply

	// created and updated run after the write and before its reply. Use c.later for what a controller does.
	created func(c *call, r *record)
	updated func(c *call, r *record, old object)
	// watch is a controller's informer: it sees every save, whoever made it. It must only schedule steps.
	watch func(w *world, r *record)

	// finalizer names a controller that holds each deletion for one lag. For longer, put a name in the object's own
	// finalizers from removing, and take it away in a step.
	finalizer string
	// removing runs when a deletion starts, and removed when the object is gone.
	removing, removed func(w *world, r *record)

	// view changes an object on its way out. out is a copy, with its links and actions.
	view func(c *call, r *record, out object)
	// actions and collectionActions answer POST ?action=; links answer GET ?link=. r is nil for a collection.
	// An action is listed in the object's "actions" unless view deletes it. c.body is the request.
	actions, collectionActions, links map[string]handler

	// since maps a dotted path, which looks into lists, to the first version that has the field; until to the last.
	// Other versions drop it silently. The path "" stands for the whole type.
	since, until map[string]string
	// present, when false, makes the type unknown, as that of an inactive driver is.
	present func(w *world) bool
	// whole lists top-level v3 fields that Rancher keeps in one annotation or secret key. An update replaces them
	// instead of merging, and they are shown as stored.
	whole []string
	// storedAs names the type that holds this one's objects.
	storedAs string
	// resource is the Kubernetes resource behind a v3 type, such as "secrets", where that is not the usual one.
	resource string

	// scope says which cluster or project an object belongs to, where scopeOf does not. o is nil for a missing one.
	scope func(c *call, id string, o object) scope
	// allow grants a verb that no role does. r is nil for a create or a missing object.
	allow func(c *call, verb string, r *record) bool
	// creatorOwns gives an object's creator every verb on it, once rights have arrived.
	creatorOwns bool
}

type handler func(c *call, r *record) *reply

// The API roots, which are also the names of the files in data/schemas.
const (
	rootManagement = "management"
	rootCluster    = "cluster"
	rootProject    = "project"
	rootV1         = "v1"
)

// kind is a type that has objects.
type kind struct {
	name, root string
	id, plural string
	// group and resource name it to Kubernetes, and so to permissions and in errors.
	group, resource string
	namespaced      bool
	rules           []rules
	storedAs        *kind
	// custom marks a type that a definition in some cluster has added.
	custom bool

	// mirrored is the v3 type that this v1 type shows, through convert.
	mirrored *kind
	convert  func(r *record, v3, v1 object)
}

// add gives a type more rules.
func (w *world) add(kindName string, r rules) {
	k := w.kind(kindName)
	k.rules = append(k.rules, r)
	if r.storedAs != "" {
		k.storedAs = w.kind(r.storedAs)
		k.group, k.resource = k.storedAs.group, k.storedAs.resource
	}
	if r.resource != "" {
		k.resource, k.group, _ = strings.Cut(r.resource, ".")
	}
}

func (w *world) kind(name string) *kind {
	k := w.kinds[name]
	if k == nil {
		panic(fmt.Sprintf("standin: no type %q: see data/schemas", name))
	}
	return k
}

// served reports whether this server has the type just now.
func (w *world) served(k *kind) bool {
	for _, rule := range k.rules {
		if !w.atLeast(rule.since[""]) || w.options.Version > cmp.Or(rule.until[""], w.options.Version) {
			return false
		}
		if rule.present != nil && !rule.present(w) {
			return false
		}
	}
	return true
}

// dropOtherVersions deletes the fields that this version of Rancher does not have.
func (w *world) dropOtherVersions(k *kind, o object) {
	for _, rule := range k.rules {
		for path, version := range rule.since {
			if !w.atLeast(version) {
				prune(o, path)
			}
		}
		for path, version := range rule.until {
			if w.options.Version > version {
				prune(o, path)
			}
		}
	}
}

func (k *kind) isV1() bool { return k.root == rootV1 }

func (k *kind) stored() *kind { return cmp.Or(k.storedAs, k) }

// qualified is the type's name in Kubernetes' messages.
func (k *kind) qualified() string { return strings.TrimSuffix(k.resource+"."+k.group, ".") }

// split parts an id into its namespace, if it has one, and its name.
func (k *kind) split(id string) (namespace, name string) {
	separator := ":"
	if k.isV1() {
		separator = "/"
	}
	if namespace, name, found := strings.Cut(id, separator); found {
		return namespace, name
	}
	return "", id
}

func (k *kind) finalizer() (name string) {
	for _, rule := range k.rules {
		name = cmp.Or(rule.finalizer, name)
	}
	return name
}

// first runs one hook of each of the type's rules, until one answers.
func (k *kind) first(hook func(rules) *reply) *reply {
	for _, rule := range k.rules {
		if answer := hook(rule); answer != nil {
			return answer
		}
	}
	return nil
}

// handler finds an action or a link; the rules added last win.
func (k *kind) handler(name string, among func(rules) map[string]handler) (found handler) {
	for _, rule := range k.rules {
		if h := among(rule)[name]; h != nil {
			found = h
		}
	}
	return found
}

func (c *call) runServe() *reply {
	return c.kind.first(func(rule rules) *reply {
		if rule.serve == nil {
			return nil
		}
		return rule.serve(c)
	})
}

func (c *call) runInput() *reply {
	c.dropOtherVersions(c.kind, c.body)
	return c.kind.first(func(rule rules) *reply {
		if rule.input == nil {
			return nil
		}
		return rule.input(c, c.body)
	})
}

func (c *call) runValidate(old, next object) *reply {
	return c.kind.first(func(rule rules) *reply {
		if rule.validate == nil {
			return nil
		}
		return rule.validate(c, old, next)
	})
}

func (c *call) runAdmit(old, next object) *reply {
	return c.kind.first(func(rule rules) *reply {
		if rule.admit == nil || !c.webhook() || c.system {
			return nil
		}
		return rule.admit(c, old, next)
	})
}

// store puts a new object, unless its id is taken.
func (c *call) store(id string, o object) (*record, *reply) {
	if taken := c.get(c.cluster, c.kind.name, id); taken != nil {
		prefix := ""
		if taken.removing {
			prefix = "object is being deleted: "
		}
		return nil, failure(http.StatusConflict, "AlreadyExists", "%s%s %q already exists", prefix, c.kind.qualified(), taken.name())
	}
	r := c.put(c.cluster, c.kind.name, id, o)
	for _, rule := range c.kind.rules {
		if rule.creatorOwns {
			c.delayRights(r)
		}
		if rule.created != nil {
			rule.created(c, r)
		}
	}
	c.save(r)
	return r, nil
}

// replace stores the outcome of an update.
func (c *call) replace(r *record, next object) {
	old := r.obj
	r.obj = next
	for _, rule := range c.kind.rules {
		if rule.updated != nil {
			rule.updated(c, r, old)
		}
	}
	c.save(r)
}

// delete answers a DELETE in either API.
func (c *call) delete(r *record) *reply {
	refusal := c.kind.first(func(rule rules) *reply {
		if rule.validateDelete == nil {
			return nil
		}
		return rule.validateDelete(c, r)
	})
	if refusal == nil && c.webhook() {
		refusal = c.kind.first(func(rule rules) *reply {
			if rule.admitDelete == nil {
				return nil
			}
			return rule.admitDelete(c, r)
		})
	}
	if refusal != nil {
		return refusal
	}
	if c.remove(r); r.gone {
		return respond(http.StatusNoContent, nil)
	}
	return respond(http.StatusOK, c.show(r))
}

// show returns an object as its API shows it to the caller.
func (c *call) show(r *record) object {
	if r.kind.isV1() {
		return c.showV1(r)
	}
	return c.showV3(r)
}

// finishView lists the type's actions and runs its views.
func (c *call) finishView(k *kind, r *record, out object, self string) object {
	c.dropOtherVersions(k, out)
	for _, rule := range k.rules {
		for name := range rule.actions {
			ensure(out, "actions")[name] = self + "?action=" + name
		}
		for name := range rule.links {
			ensure(out, "links")[name] = self + "?link=" + name
		}
	}
	for _, rule := range k.rules {
		if rule.view != nil {
			rule.view(c, r, out)
		}
	}
	if len(child(out, "actions")) == 0 {
		delete(out, "actions")
	}
	return out
}

package standin

import (
	"net/http"
	"path"
	"slices"
	"strings"
)

// driverFields makes a schema's fields from names. A name ends in ? for a boolean, # for a number,
// * for a password and [] for a list, or in =value for a string with a default.
func driverFields(names string) map[string]field {
	fields := map[string]field{}
	for entry := range strings.FieldsSeq(names) {
		entry, byDefault, hasDefault := strings.Cut(entry, "=")
		name := strings.TrimRight(entry, "?#*[]")
		f := writable(map[string]string{"": "string", "?": "boolean", "#": "int", "*": "password", "[]": "array[string]"}[entry[len(name):]])
		if hasDefault {
			f.Default = byDefault
		}
		fields[name] = f
	}
	return fields
}

// driverActive reports whether a driver is installed, so that its types and fields exist.
func (w *world) driverActive(kindName, name string) bool {
	return slices.ContainsFunc(w.all("", kindName), func(r *record) bool { return (r.id == name || r.obj["name"] == name) && r.obj["state"] == "active" })
}

// ActivateDriver installs a driver at once. The key is one of Objects, such as "nodeDriver/google"; any other panics.
func (s *Server) ActivateDriver(key string) {
	s.Edit(key, func(driver object) { driver["active"] = true })
	s.locked(func(w *world) { w.installDriver(w.records[key]) })
}

func registerDrivers(w *world) {
	for kindName, controller := range map[string]string{"nodeDriver": "node-driver-controller", "kontainerDriver": "mgmt-kontainer-driver-lifecycle"} {
		set := func(active bool) handler {
			return func(c *call, r *record) *reply {
				if !c.permitted("update", r.id, r) {
					return c.forbidden("update", r.id)
				}
				old := clone(r.obj)
				r.obj["active"] = active
				c.switchDriver(r, old)
				c.save(r)
				return respond(http.StatusOK, c.show(r))
			}
		}
		w.add(kindName, rules{
			created: func(c *call, r *record) {
				r.obj["state"] = "inactive"
				c.switchDriver(r, nil)
				c.later(r, func() {
					ensure(r.obj, "annotations")["lifecycle.cattle.io/create."+controller] = "true"
					if kindName == "kontainerDriver" {
						r.obj["actualUrl"] = text(r.obj, "actualUrl")
					}
				})
			},
			updated:   func(c *call, r *record, old object) { c.switchDriver(r, old) },
			finalizer: controller,
			actions:   map[string]handler{"activate": set(true), "deactivate": set(false)},
		})
	}
	w.add("kontainerDriver", rules{
		validate: func(_ *call, _, next object) *reply {
			next["builtIn"] = flag(next, "builtIn")
			return nil
		},
		validateDelete: func(_ *call, r *record) *reply {
			if flag(r.obj, "builtIn") {
				return failure(http.StatusMethodNotAllowed, "MethodNotAllow", "builtin cluster drivers may not be removed")
			}
			return nil
		},
		view: func(_ *call, r *record, out object) {
			if r.removing {
				delete(out, "actions")
			}
			delete(child(out, "actions"), map[bool]string{true: "activate", false: "deactivate"}[flag(out, "active")])
		},
	})
	w.seed(func() {
		// The recorded server could not download it.
		w.installDriver(w.get("", "nodeDriver", "harvester"))
		if !w.atLeast("2.13") {
			for _, id := range []string{"googlekubernetesengine", "azurekubernetesservice", "amazonelasticcontainerservice"} {
				w.put("", "kontainerDriver", id, object{"name": id, "active": true, "builtIn": true, "state": "active"})
			}
		}
	})
}

// switchDriver starts the work that a write asks for. A new URL is noticed only after a lag.
// A download from a host that starts with "unreachable." fails.
func (w *world) switchDriver(r *record, old object) {
	switch active := flag(r.obj, "active"); {
	case !active && flag(old, "active"):
		r.obj["state"], r.obj["transitioning"] = "deactivating", "yes"
		w.later(r, func() { r.obj["state"], r.obj["transitioning"] = "inactive", "no" })
	case active && !flag(old, "active"):
		r.obj["state"], r.obj["transitioning"] = "activating", "yes"
		fallthrough
	case active && old["url"] != r.obj["url"]:
		w.later(r, func() {
			if strings.Contains(text(r.obj, "url"), "://unreachable.") {
				r.obj["state"], r.obj["transitioning"], r.obj["transitioningMessage"] = "downloading", "error", "no such host"
			} else if flag(r.obj, "active") {
				w.installDriver(r)
			}
		})
	}
}

func (w *world) installDriver(r *record) {
	o := r.obj
	o["state"], o["transitioning"], o["transitioningMessage"] = "active", "no", ""
	switch name, named := strings.CutPrefix(path.Base(text(o, "url")), "docker-machine-driver-"); {
	case r.kind.id == "kontainerDriver":
		o["actualUrl"] = o["url"]
	case !flag(o, "builtin"):
		ensure(o, "status")["appliedURL"] = o["url"]
		if named && strings.HasPrefix(r.id, "nd-") {
			o["name"] = strings.FieldsFunc(name+".x", func(c rune) bool { return strings.ContainsRune("-_.", c) })[0]
			ensure(o, "annotations")["privateCredentialFields"] = "token"
		}
	}
	w.save(r)
}

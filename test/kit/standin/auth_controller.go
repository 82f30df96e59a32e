package standin

import (
	"maps"
	"slices"
	"strings"
)

const cleanupAnnotation = "management.cattle.io/auth-provider-cleanup"

// authConfigController is pkg/controllers/management/auth/auth_config.go. It decides by the object as its cache had
// it when the sync began, and writes over the object as it is by then, so it can undo a write that came in between.
func authConfigController() func(*world, *record) {
	running, dirty := map[*record]bool{}, map[*record]bool{}
	var enqueue func(*world, *record)
	enqueue = func(w *world, r *record) {
		if dirty[r] = running[r]; running[r] {
			return
		}
		running[r] = true
		enabled, lock := flag(r.obj, "enabled"), text(r.obj, "annotations", cleanupAnnotation)
		w.after(w.options.Lag, func() {
			w.syncAuthConfig(r, enabled, lock)
			if running[r] = false; dirty[r] {
				enqueue(w, r)
			}
		})
	}
	return enqueue
}

func (w *world) syncAuthConfig(r *record, enabled bool, lock string) {
	if r.gone || r.id == "local" {
		return
	}
	w.refreshUsersOf(r.id)
	switch {
	case enabled && (lock == "" || lock == "rancher-locked"):
		lock = "unlocked"
	case !enabled && lock == "":
		lock = "rancher-locked"
	case !enabled && lock == "unlocked":
		lock = "rancher-locked"
		kept := []string{"id", "name", "type", "uuid", "created", "labels", "annotations", "logoutAllSupported", "status", "finalizers"}
		maps.DeleteFunc(r.obj, func(name string, _ any) bool { return !slices.Contains(kept, name) })
		r.obj["enabled"] = false
		w.cleanUpAfter(r.id)
	default:
		return
	}
	ensure(r.obj, "annotations")[cleanupAnnotation] = lock
	w.save(r)
}

func (w *world) providerIsOn(id string) bool {
	config := w.get("", "authConfig", id)
	return config != nil && flag(config.obj, "enabled")
}

func comesFrom(provider string) func(principal string) bool {
	return func(principal string) bool { return strings.HasPrefix(principal, provider+"_") }
}

// cleanUpAfter is pkg/auth/cleanup/service.go.
func (w *world) cleanUpAfter(provider string) {
	external := comesFrom(provider)
	for _, name := range []string{"globalRoleBinding", "clusterRoleTemplateBinding", "projectRoleTemplateBinding"} {
		for _, binding := range w.all("", name) {
			if name != "globalRoleBinding" && external(text(binding.obj, "userPrincipalId")) || external(text(binding.obj, "groupPrincipalId")) {
				w.remove(binding)
			}
		}
	}
	for _, user := range w.all("", "user") {
		switch {
		case !slices.ContainsFunc(texts(user.obj, "principalIds"), external):
		case text(user.obj, "password") == "":
			w.remove(user)
		default:
			user.obj["principalIds"] = []any{"local://" + user.id}
			w.save(user)
		}
	}
	for _, token := range w.find("", "token", "authProvider", provider) {
		w.drop(token)
	}
}

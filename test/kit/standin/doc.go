// Package standin is a stand-in for a Rancher server: an object store behind Rancher's two APIs, with small rules
// per type. It behaves as recordings of a real Rancher do, awkward parts included, and imports nothing of the
// provider, so that a wrong wire name fails here as it would there.
//
// # Types
//
// Every type in data/schemas already has list, get, create, update and delete, with permissions, and starts with the
// objects in data/initial. A v3 type is named by its schema id ("user", "namespace", "namespacedSecret"), a v1 type
// by "v1:" and its id ("v1:secret", "v1:catalog.cattle.io.app"). Management types are stored under the cluster "",
// all others under their cluster's id.
//
// A v3 object is stored flat, as the API shows it. Input passes through the schema, which drops unknown fields,
// applies defaults and checks flags. Output gains defaults, null references, nested "type" keys and links, and loses
// passwords, "finalizers" and top-level keys that start with "_", where rules can keep notes of their own.
// A v1 object is stored as Kubernetes holds it, with its own "type" under "_type".
//
// # Adding a type
//
// A Kubernetes type that data/schemas lacks must first be defined, in the register function of its area (world.go
// lists those). The call returns the type's name, here "v1:example.cattle.io.note":
//
//	w.defineV1(attributes{Group: "example.cattle.io", Version: "v1", Kind: "Note", Resource: "notes", CRD: true})
//
// Add Namespaced: true for a type that lives in a namespace. Plain CRUD needs nothing more.
//
// Write a type's rules in the file of its area, and add them in that area's register function:
//
//	func registerProjects(w *world) {
//		w.add("project", rules{
//			validate: func(c *call, old, next object) *reply { ... }, // old is nil on a create
//			admit:    func(c *call, old, next object) *reply { return denied("projects.management.cattle.io", "...") },
//			created: func(c *call, r *record) {
//				c.later(r, func() { setCondition(r.obj, "InitialRolesPopulated", "True", c.timestamp()) })
//			},
//			finalizer: "mgmt-project-rbac-remove",
//		})
//	}
//
// The rules type documents every hook. Several areas may add rules to one type: they run in the order added.
// A hook returns nil to go on, or a reply (failure, invalidField, denied, respond) to end the request.
// Hooks run under the server's one lock, and reach the store through the world that a call embeds: get, all, find,
// put, create, save, remove and drop. Call save after changing a stored object, except in created, updated and later,
// which do. Controllers' work is scheduled with later or after, which follow the server's clock; a step must not
// reschedule itself for ever.
//
// Kubernetes' own API serves the same v1 objects, with discovery, server-side apply and custom resources (kubernetes_*.go).
// Server.Edit counts there as another field manager.
//
// Also on world: seed adds initial objects, defineFields adds the fields that come with a driver,
// mirror shows a v3 type through v1, route serves a path outside both APIs, and connect makes a downstream cluster
// reachable. Permissions follow from the stored roles and bindings (permissions.go); whoever creates a project or a
// cluster is bound as its owner.
//
// # Replaying a recording
//
// Cut it down with
//
//	go run ./tools/cut-recording <http.jsonl >test/kit/standin/testdata/NAME.jsonl
//
// and call replay(t, "NAME", replayOptions{}) from a test of your own. See replay_test.go for the options.
package standin

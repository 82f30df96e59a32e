package standin

import "reflect"

// registerKubernetesResources adds what becomes of claims and of load balancers.
func registerKubernetesResources(w *world) {
	w.add("v1:persistentvolumeclaim", rules{
		validate: func(c *call, old, next object) *reply {
			for _, field := range []string{"storageClassName", "accessModes"} {
				if old != nil && !reflect.DeepEqual(at(old, "spec", field), normal(at(next, "spec", field))) {
					return c.invalid(text(next, "metadata", "name"),
						"spec: Forbidden: spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims")
				}
			}
			return nil
		},
		// Nothing provisions a volume here.
		created: func(_ *call, r *record) { r.obj["status"] = object{"phase": "Pending"} },
	})
	w.add("v1:service", rules{created: func(c *call, r *record) {
		if text(r.obj, "spec", "type") == "LoadBalancer" {
			child(r.obj, "spec")["clusterIP"] = "10.43.0.10"
			r.obj["status"] = object{"loadBalancer": object{}}
			c.later(r, func() { ensure(r.obj, "status", "loadBalancer")["ingress"] = []any{object{"ip": "192.0.2.10"}} })
		}
	}})
}

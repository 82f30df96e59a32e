package standin

import "testing"

// withoutKeys takes out of each request the placeholder that the recording has for a private key.
func withoutKeys(c client) {
	c.locked(func(w *world) {
		for _, name := range []string{"certificate", "namespacedCertificate"} {
			w.add(name, rules{input: func(_ *call, body object) *reply {
				delete(body, "key")
				return nil
			}})
		}
	})
}

// appliedClientSide makes the releases as the recording's were: their records came from outside, and not from Helm 4.
func appliedClientSide(c client) {
	c.locked(func(w *world) {
		for _, app := range w.all("local", appKind) {
			child(app.obj, "status")["_applyMethod"] = "csa"
		}
	})
}

func TestReplayProjects(t *testing.T) {
	t.Parallel()
	helm := []string{
		"*.objectset.rio.cattle.io/applied", "*.objectset.rio.cattle.io/hash", "catalog.cattle.io.operation.metadata.ownerReferences",
		"management.cattle.io.setting.links.remove", "management.cattle.io.setting.metadata.generation",
	}
	for name, options := range map[string]replayOptions{
		"namespace":           {},
		"project":             {},
		"project-certificate": {before: map[int]func(client){0: withoutKeys}, ignore: []string{"*ertificate.key"}},
		"project-edge-cases":  {},
		"project-registry":    {},
		"project-secret":      {},
		"psa-template":        {},
		// The recording has a placeholder for the key.
		"secret-v2":        {ignore: []string{"secret.data.tls.key"}},
		"config-map-v2":    {},
		"storage-class-v2": {},
		"catalog-v2":       {},
		"app-v2":           {ignore: helm, before: map[int]func(client){65: appliedClientSide}},
		// The recorded server ran no pod, so it had no log.
		"app-v2-failures":    {ignore: helm, skip: []int{59}},
		"v2-refused-updates": {},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			replay(t, name, options)
		})
	}
}

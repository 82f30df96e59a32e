package standin

import (
	"net/http"
	"strings"
	"time"
)

// The times of Options.SlowSettling, for Rancher 2.15 with its webhook on two cores. The first three were measured there.
// slowLag follows from the number of polls in an apply and a destroy: see docs/maintainers/performance.md.
const (
	slowRightsLag    = time.Second
	namespaceRemoval = 6 * time.Second
	passwordHashing  = 450 * time.Millisecond
	slowLag          = 400 * time.Millisecond
)

// finalizerTime is how long a type's own finalizer holds a deletion.
func (w *world) finalizerTime(k *kind) time.Duration {
	if w.options.SlowSettling && k.name == "namespace" {
		return namespaceRemoval
	}
	return w.options.Lag
}

// hashPassword takes the time that a request with a password does. Parallel ones take turns, and so finish together.
func (s *Server) hashPassword(c *call) {
	action := c.query.Get("action")
	hashes := c.path == "/v1-public/login" || action == "login" || strings.HasSuffix(action, "password") || c.path == "/v3/users" && action == ""
	if s.processor == nil || c.method != http.MethodPost || !hashes {
		return
	}
	const turns = 15
	for range turns {
		s.processor <- struct{}{}
		time.Sleep(passwordHashing / turns)
		<-s.processor
	}
}

package standin

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// registerWatch lets a client watch one object of a custom resource through Kubernetes' own API.
func (w *world) registerWatch(kindName string) {
	k := w.kind(kindName)
	path := regexp.MustCompile(`/apis/` + regexp.QuoteMeta(k.group) + `/[^/]+/namespaces/([^/]+)/` + k.resource)
	w.route(path, func(c *call, match []string) *reply {
		name, byName := strings.CutPrefix(c.query.Get("fieldSelector"), "metadata.name=")
		if c.query.Get("watch") != "true" || !byName {
			return nil
		}
		c.kind, c.id = k, match[1]+"/"+name
		if !c.permitted("watch", c.id, nil) {
			return c.forbidden("watch", c.id)
		}
		answer := respond(http.StatusOK, nil)
		answer.nextEvent = c.events()
		return answer
	})
}

// events returns a function that gives the next event of the call's object, or nil while nothing has changed.
// As in a watch without a resourceVersion, an object that exists already comes first as ADDED.
func (c *call) events() func() object {
	var last object
	return func() object {
		r, before := c.get(c.cluster, c.kind.name, c.id), last
		switch {
		case r == nil && before == nil:
			return nil
		case r == nil:
			last = nil
			return object{"type": "DELETED", "object": before}
		case at(before, "metadata", "resourceVersion") == at(r.obj, "metadata", "resourceVersion"):
			return nil
		}
		last = native(r)
		delete(child(last, "status"), "_log")
		if before == nil {
			return object{"type": "ADDED", "object": last}
		}
		return object{"type": "MODIFIED", "object": last}
	}
}

// stream sends a watch's events, one to a line, until its timeoutSeconds are over or the client hangs up.
// Controllers run only when somebody looks at the world, so the stream looks at intervals.
func (s *Server) stream(w http.ResponseWriter, r *http.Request, nextEvent func() object) {
	seconds, _ := strconv.Atoi(r.URL.Query().Get("timeoutSeconds"))
	started := time.Now()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Api-Cattle-Auth", "true")
	for seconds == 0 || time.Since(started) < time.Duration(seconds)*time.Second {
		var event object
		s.locked(func(*world) { event = nextEvent() })
		if event != nil {
			if err := json.NewEncoder(w).Encode(event); err != nil {
				return
			}
		}
		_ = http.NewResponseController(w).Flush()
		select {
		case <-r.Context().Done():
			return
		case <-time.After(5*time.Millisecond + time.Since(started)/20):
		}
	}
}

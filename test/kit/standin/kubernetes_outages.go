package standin

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// bodyLimit is the default of Rancher's setting public-api-body-limit.
const bodyLimit = 1 << 20

var anyPath = regexp.MustCompile(`.*`)

func registerOutages(w *world) {
	w.publicRoute(anyPath, refuseLargeBody)
	w.publicRoute(anyPath, answerForTroubledCluster)
}

// RestartAgent plays the moment after a cluster's agent has reconnected, in which its v1 API has no types.
func (s *Server) RestartAgent(id string, lasting time.Duration) {
	s.locked(func(w *world) { w.mustCluster(id).obj["_agentStarted"] = w.now().Add(lasting).Format(time.RFC3339Nano) })
}

// FreezeAPIServer stops a cluster's API server from answering, until thaw is called. Its agent stays connected.
func (s *Server) FreezeAPIServer(id string) (thaw func()) {
	s.locked(func(w *world) { w.mustCluster(id).obj["_frozen"] = true })
	return func() { s.locked(func(w *world) { delete(w.mustCluster(id).obj, "_frozen") }) }
}

func refuseLargeBody(c *call, _ []string) *reply {
	const cause = "http: request body too large"
	switch {
	case len(c.raw) <= bodyLimit:
		return nil
	case c.style == styleKubernetes:
		return respond(http.StatusInternalServerError, cause)
	}
	return invalidBody("Failed to parse body: %s", cause)
}

// downstreamV3Path matches the v3 paths of what is stored in a downstream cluster.
var downstreamV3Path = regexp.MustCompile(`^/v3/(?:clusters?/([^/]+)/namespaces|projects?/([^/:]+):[^/]*/namespaced)`)

func answerForTroubledCluster(c *call, _ []string) *reply {
	id, _ := c.clusterPath()
	if match := downstreamV3Path.FindStringSubmatch(strings.ToLower(c.path)); match != nil {
		id = match[1] + match[2]
	}
	cluster := c.get("", "cluster", id)
	if cluster == nil {
		return nil
	}
	if started, err := time.Parse(time.RFC3339Nano, text(cluster.obj, "_agentStarted")); err == nil && c.now().Before(started) && c.style == styleV1 {
		return respond(http.StatusNotFound, nil)
	}
	if !flag(cluster.obj, "_frozen") {
		return nil
	}
	const cause = "net/http: TLS handshake timeout"
	refusal := respond(http.StatusInternalServerError, cause)
	if c.style != styleKubernetes {
		refusal = failure(http.StatusInternalServerError, "ServerError", "%s", fmt.Sprintf("Get %q: %s", "https://10.43.0.1:443/api/v1/namespaces/default", cause))
	}
	refusal.hold = 10 * time.Second
	return refusal
}

package standin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

// call is one request on its way through the server.
type call struct {
	*world

	method, path string
	segments     []string
	query        url.Values
	header       http.Header
	raw          []byte
	body         object // never nil in a hook
	origin       string // the scheme and the host that the client used, which a proxy gives in X-Api-Host
	style        style
	schemasURL   string

	user  string  // the caller's id
	token *record // nil unless authenticated
	// system marks a controller's own create, which has no caller.
	system bool

	kind      *kind
	cluster   string // "" for a management type
	project   string // under /v3/project
	namespace string // of a v1 collection
	id        string

	grantList      []grant
	ignoredFilters []string
}

func newCall(w *world, r *http.Request, body []byte) *call {
	c := &call{world: w, method: r.Method, path: r.URL.Path, query: r.URL.Query(), header: r.Header, raw: body, origin: "https://" + cmp.Or(r.Header.Get("X-Api-Host"), r.Host)}
	for segment := range strings.SplitSeq(strings.Trim(r.URL.EscapedPath(), "/"), "/") {
		plain, _ := url.PathUnescape(segment)
		c.segments = append(c.segments, plain)
	}
	switch _, rest := c.clusterPath(); {
	case len(rest) > 0 && rest[0] == "v1":
		c.style = styleV1
	case len(rest) > 0 && slices.Contains([]string{"api", "apis", "version"}, rest[0]):
		c.style = styleKubernetes
	}
	return c
}

// clusterPath parts the path into a cluster, which is "local" without a /k8s/clusters/<id> prefix, and the rest.
func (c *call) clusterPath() (cluster string, rest []string) {
	if s := c.segments; len(s) >= 3 && s[0] == "k8s" && s[1] == "clusters" {
		return s[2], s[3:]
	}
	return "local", c.segments
}

func (c *call) parseBody() *reply {
	if len(bytes.TrimSpace(c.raw)) > 0 {
		if err := json.Unmarshal(c.raw, &c.body); err != nil {
			return invalidBody("Failed to parse body: %v", err)
		}
	}
	if c.body == nil {
		c.body = object{}
	}
	return nil
}

type route struct {
	pattern *regexp.Regexp
	public  bool
	serve   func(c *call, match []string) *reply
}

// route serves a path outside both APIs to authenticated callers. The pattern must match all of the path that follows
// any /k8s/clusters/<id>; c.cluster is that cluster, and connected. A nil reply hands the request on.
func (w *world) route(pattern *regexp.Regexp, serve func(c *call, match []string) *reply) {
	w.routes = append(w.routes, route{pattern, false, serve})
}

// publicRoute is route for a path that needs no credential.
func (w *world) publicRoute(pattern *regexp.Regexp, serve func(c *call, match []string) *reply) {
	w.routes = append(w.routes, route{pattern, true, serve})
}

func (c *call) serveRoutes(public bool, rest []string) *reply {
	path := "/" + strings.Join(rest, "/")
	for _, r := range c.routes {
		if match := r.pattern.FindStringSubmatch(path); r.public == public && match != nil && match[0] == path {
			if answer := r.serve(c, match); answer != nil {
				return answer
			}
		}
	}
	return nil
}

func (c *call) dispatch() *reply {
	if c.restarting {
		return respond(http.StatusServiceUnavailable, "503 Service Temporarily Unavailable")
	}
	switch c.path {
	case "/ping":
		return respond(http.StatusOK, "pong")
	case "/v3":
		return redirect("/v3/")
	}
	if answer := c.serveRoutes(true, c.segments); answer != nil {
		return answer
	}
	if !slices.Contains([]string{"v3", "v1", "k8s", "api", "apis"}, c.segments[0]) {
		return pageNotFound()
	}
	if c.token == nil || !c.withinTokenScope() {
		if cluster, _ := c.clusterPath(); c.token == nil && cluster != "local" {
			return unauthenticatedDownstream(cluster, c.style)
		}
		return unauthenticated(c.style)
	}
	if c.segments[0] == "v3" {
		return c.serveV3(c.segments[1:])
	}

	cluster, rest := c.clusterPath()
	c.cluster = cluster
	switch {
	case cluster != "local" && !c.can("get", "management.cattle.io", "clusters", cluster, scope{cluster: cluster}):
		return respond(http.StatusUnauthorized, nil)
	case c.needsLocalCluster(rest) && !c.can("get", "management.cattle.io", "clusters", "local", scope{cluster: "local"}):
		return respond(http.StatusForbidden, nil)
	case !c.connected(cluster):
		// pkg/api/steve/proxy/proxy.go dials 15 times, a second apart.
		refusal := respond(http.StatusInternalServerError, "lost connection to cluster: failed to find Session for client stv-cluster-"+cluster)
		refusal.hold = 14 * time.Second
		return refusal
	}
	if answer := c.serveRoutes(false, rest); answer != nil {
		return answer
	}
	switch {
	case c.style == styleKubernetes:
		return failure(http.StatusNotFound, "NotFound", "the server could not find the requested resource")
	case c.style != styleV1:
		return pageNotFound()
	case cluster != "local" && len(rest) == 1 && !strings.HasSuffix(c.path, "/"):
		return redirect(c.path + "/")
	}
	return c.serveV1(rest[1:])
}

// unauthenticatedDownstream is how the two proxies to a downstream cluster answer a token that is not accepted.
func unauthenticatedDownstream(cluster string, s style) *reply {
	if s == styleV1 {
		return respond(http.StatusUnauthorized, nil)
	}
	return respond(http.StatusForbidden, object{
		"Code": object{"Code": "Forbidden", "Status": http.StatusForbidden}, "Cause": nil, "FieldName": "",
		"Message": fmt.Sprintf(`clusters.management.cattle.io %q is forbidden: User "system:unauthenticated" cannot get resource "clusters" `+
			`in API group "management.cattle.io" at the cluster scope`, cluster),
	})
}

func pageNotFound() *reply { return respond(http.StatusNotFound, "404 page not found\n") }

func redirect(location string) *reply {
	answer := respond(http.StatusTemporaryRedirect, fmt.Sprintf("<a href=%q>Temporary Redirect</a>.\n\n", location))
	answer.header = http.Header{"Location": {location}}
	return answer
}

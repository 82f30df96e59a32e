package standin

import (
	"maps"
	"net/http"
	"regexp"
	"strings"
)

// extPrefix starts the credential of an ext.cattle.io token. Such a token is stored with the v3 ones, under an id
// that starts with it, and neither API shows the other's.
const extPrefix = "ext/"

const extTokens = "tokens.ext.cattle.io"

var extTokenPath = regexp.MustCompile(`/apis/ext\.cattle\.io/v1/tokens(?:/([^/]+))?`)

func isExt(token *record) bool { return strings.HasPrefix(token.id, extPrefix) }

// serveExtTokens is the store in pkg/ext/stores/tokens/tokens.go. Only a caller who may use the verb on every
// resource reaches other users' tokens, which to anybody else do not exist.
func serveExtTokens(c *call, match []string) *reply {
	if c.cluster != "local" {
		return nil
	}
	name, verb := match[1], kubernetesVerb(c.method)
	if name == "" {
		verb = map[string]string{http.MethodGet: "list", http.MethodPost: "create"}[c.method]
	}
	if !c.can(verb, "ext.cattle.io", "tokens", name, scope{}) {
		return failure(http.StatusForbidden, "Forbidden", `%s is forbidden: User %q cannot %s resource "tokens" in API group "ext.cattle.io" at the cluster scope`, extTokens, c.user, verb)
	}
	if refusal := c.parseChange(); refusal != nil {
		return refusal
	}
	visible := func(r *record) bool {
		return r != nil && isExt(r) && (r.obj["userId"] == c.user || c.can(verb, "", "*", "", scope{}))
	}
	switch r := c.get("", "token", extPrefix+name); {
	case verb == "create":
		return c.createExtToken()
	case verb == "list":
		list := []any{}
		label, value, selects := strings.Cut(c.query.Get("labelSelector"), "=")
		for _, r := range c.all("", "token") {
			if visible(r) && (!selects || text(c.extToken(r), "metadata", "labels", label) == value) {
				list = append(list, c.extToken(r))
			}
		}
		return respond(http.StatusOK, object{"apiVersion": "ext.cattle.io/v1", "kind": "TokenList", "metadata": object{}, "items": list})
	case !visible(r):
		return notFound(extTokens, name)
	default:
		if enabled, sent := at(c.body, "spec", "enabled").(bool); sent && verb != "get" {
			r.obj["enabled"] = enabled
			c.save(r)
		}
		if verb == "delete" {
			c.drop(r)
		}
		return respond(http.StatusOK, c.extToken(r))
	}
}

func (c *call) createExtToken() *reply {
	spec := child(c.body, "spec")
	o := object{
		"description": text(spec, "description"), "isDerived": true, "authProvider": c.token.obj["authProvider"],
		"ttl": c.grantedTTL(number(spec, "ttl"), true), "labels": clone(ensure(c.body, "metadata", "labels")),
	}
	switch user, cluster := text(spec, "userID"), text(spec, "clusterName"); {
	case user != "" && user != c.user:
		return failure(http.StatusBadRequest, "BadRequest", "unable to create token for other user")
	case cluster == "" || !c.atLeast("2.13"):
		// The spec of 2.12 has no clusterName.
	case c.get("", "cluster", cluster) == nil:
		return failure(http.StatusBadRequest, "BadRequest", "cluster %s not found", cluster)
	case !c.can("get", "management.cattle.io", "clusters", cluster, scope{cluster: cluster}):
		return failure(http.StatusForbidden, "Forbidden", "%s is forbidden: user %s is not allowed to access cluster %s", extTokens, c.user, cluster)
	default:
		o["clusterId"] = cluster
	}
	return respond(http.StatusCreated, c.newExtToken(c.mintToken(c.get("", "user", c.user), o, extPrefix+"token-")))
}

// newExtToken is the one view that holds the secret.
func (c *call) newExtToken(r *record) object {
	out := c.extToken(r)
	child(out, "status")["value"] = r.obj["token"]
	if c.atLeast("2.13") {
		child(out, "status")["bearerToken"] = credentialOf(r)
	}
	return out
}

func (c *call) extToken(r *record) object {
	o := clone(r.obj)
	kind := map[bool]string{false: "session"}[flag(o, "isDerived")]
	labels, principal := child(o, "labels"), child(o, "userPrincipal")
	delete(labels, tokenUserLabel)
	maps.Copy(labels, object{"cattle.io/user-id": o["userId"], tokenKindLabel: kind})
	principal["name"], principal["provider"] = at(principal, "metadata", "name"), o["authProvider"]
	delete(principal, "metadata")
	out := object{
		"apiVersion": "ext.cattle.io/v1", "kind": "Token",
		"metadata": object{
			"name": strings.TrimPrefix(r.id, extPrefix), "generateName": "token-", "uid": o["uuid"], "creationTimestamp": o["created"], "labels": labels,
		},
		"spec": object{
			"userID": o["userId"], "userPrincipal": principal, "kind": kind, "description": o["description"], "ttl": o["ttl"], "enabled": o["enabled"] != false,
		},
		"status": object{"current": r == c.token, "expired": c.expired(r), "expiresAt": o["expiresAt"], "lastUpdateTime": o["created"]},
	}
	if o["clusterId"] != nil {
		child(out, "spec")["clusterName"] = o["clusterId"]
	}
	if o["lastUsedAt"] != nil {
		child(out, "status")["lastUsedAt"] = o["lastUsedAt"]
	}
	return out
}

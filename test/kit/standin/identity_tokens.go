package standin

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	tokenUserLabel = "authn.management.cattle.io/token-userId"
	tokenKindLabel = "authn.management.cattle.io/kind"
)

var kubernetesTokenPath = regexp.MustCompile(`/apis/management\.cattle\.io/v3/tokens(?:/([^/]+))?`)

func registerTokens(w *world) {
	w.add("token", rules{
		serve:   serveTokens,
		present: func(w *world) bool { return !w.atLeast(ExtOnly) },
		view: func(c *call, r *record, out object) {
			delete(out, "token")
			out["expired"], out["current"] = c.expired(r), r == c.token && !flag(r.obj, "isDerived")
			p := child(r.obj, "userPrincipal")
			out["userPrincipal"] = fmt.Sprint(p)
		},
	})
	w.add("v1:management.cattle.io.token", rules{serve: func(c *call) *reply {
		if !c.isAdmin() {
			return respond(http.StatusNotFound, nil)
		}
		return failure(http.StatusForbidden, "PermissionDenied", "Method %s not supported", c.method)
	}})
	w.route(kubernetesTokenPath, serveKubernetesTokens)
	w.route(extTokenPath, serveExtTokens)
}

// mintToken stores a token for a user. o has its "ttl" in milliseconds, "description", "isDerived" and the like.
// A prefix that starts with extPrefix makes an ext token.
func (w *world) mintToken(user *record, o object, prefix string) *record {
	if w.atLeast(ExtOnly) {
		prefix = extPrefix + "token-"
	}
	id := w.generateName(prefix, 5)
	for w.get("", "token", id) != nil {
		id = w.generateName(prefix, 5)
	}
	o["name"], o["token"], o["userId"], o["authProvider"] = id, randomText(54), user.id, cmp.Or(text(o, "authProvider"), "local")
	o["ttl"], o["expiresAt"] = number(o, "ttl"), ""
	ensure(o, "labels")[tokenUserLabel] = user.id
	principal := object{
		"loginName": text(user.obj, "username"), "me": true, "metadata": object{"name": "local://" + user.id},
		"principalType": "user", "provider": "local",
	}
	if name := text(user.obj, "name"); name != "" {
		principal["displayName"] = name
	}
	if provider := text(user.obj, "_provider"); provider != "" {
		o["authProvider"], principal["provider"], principal["loginName"] = provider, provider, user.obj["name"]
		principal["metadata"] = object{"name": texts(user.obj, "principalIds")[0]}
	}
	o["userPrincipal"] = principal
	r := w.put("", "token", id, o)
	if expiry, expires := expiryOf(r); expires {
		r.obj["expiresAt"] = expiry.Format(time.RFC3339)
	}
	return r
}

// mintKubeconfigToken stores the token of a kubeconfig. cluster is its scope, or "" for none.
func (w *world) mintKubeconfigToken(user *record, cluster string) *record {
	prefix := "kubeconfig-" + user.id
	o := object{
		"description": "Kubeconfig token", "isDerived": true, "labels": object{tokenKindLabel: "kubeconfig"},
		"ttl": w.settingInMillis("kubeconfig-default-token-ttl-minutes"),
	}
	if cluster != "" {
		prefix, o["clusterId"] = prefix+"."+cluster, cluster
	}
	return w.mintToken(user, o, prefix)
}

func credentialOf(token *record) string { return token.id + ":" + text(token.obj, "token") }

func (w *world) settingInMillis(name string) int64 {
	minutes, _ := strconv.ParseInt(w.setting(name), 10, 64)
	return minutes * time.Minute.Milliseconds()
}

// expiryOf counts from the time of creation, which Kubernetes keeps in whole seconds.
func expiryOf(token *record) (expiry time.Time, expires bool) {
	created, _ := time.Parse(time.RFC3339, text(token.obj, "created"))
	ttl := number(token.obj, "ttl")
	return created.Add(time.Duration(ttl) * time.Millisecond), ttl > 0 || ttl < 0 && !isExt(token)
}

func (w *world) expired(token *record) bool {
	expiry, expires := expiryOf(token)
	return expires && !w.now().Before(expiry)
}

// serveTokens is all of /v3/tokens, where callers see their own tokens and nothing else, whatever their roles.
func serveTokens(c *call) *reply {
	switch action := c.query.Get("action"); {
	case c.method == http.MethodPost && (action == "logout" || action == "logoutAll"):
		return c.logout()
	case action != "":
		return nil
	// Before 2.15, GetToken in pkg/auth/tokens/manager.go looks for every credential among the v3 tokens.
	case isExt(c.token) && !c.atLeast("2.15") && (c.id == "" || c.method == http.MethodDelete):
		return failure(http.StatusUnauthorized, "Unauthorized", "failed to retrieve auth token")
	case isExt(c.token) && !c.atLeast("2.15"):
		return failure(http.StatusInternalServerError, "ServerError", "failed to retrieve auth token")
	case c.id == "" && c.method == http.MethodPost:
		return c.createToken()
	case c.id == "" && c.method == http.MethodGet:
		return respond(http.StatusOK, c.collectionV3(c.showAll(slices.DeleteFunc(c.find("", "token", "userId", c.user), isExt))))
	case c.id == "":
		return methodNotAllowed(c.method)
	case c.method == http.MethodPut:
		return failure(http.StatusNotFound, "NotFound", "no store found")
	}
	r := c.get("", "token", c.id)
	switch {
	case r == nil || isExt(r):
		return notFound(c.kind.qualified(), c.id)
	case r.obj["userId"] != c.user:
		return failure(http.StatusNotFound, "NotFound", "%s not found", c.id)
	case c.method == http.MethodGet:
		return respond(http.StatusOK, c.show(r))
	case c.method != http.MethodDelete:
		return methodNotAllowed(c.method)
	case r == c.token && !flag(r.obj, "isDerived"):
		return failure(http.StatusBadRequest, "ServerError", "Cannot delete token for current session. Use logout instead")
	}
	c.drop(r)
	return respond(http.StatusNoContent, nil)
}

// grantedTTL is ClampToMaxTTL in pkg/auth/tokens/manager.go or, with signed set, IngestTTL in pkg/ext/stores/tokens/tokens.go,
// for which a negative lifetime is for ever. Only an ext token then lives for ever: a v3 one is born expired.
func (w *world) grantedTTL(ttl int64, signed bool) int64 {
	ttl = cmp.Or(ttl, w.settingInMillis(defaultTTLSetting))
	switch most := w.settingInMillis("auth-token-max-ttl-minutes"); {
	case most > 0 && (ttl == 0 || ttl > most || ttl < 0 && signed):
		return most
	case ttl == 0 && signed:
		return -1
	}
	return ttl
}

func (c *call) createToken() *reply {
	if _, isText := c.body["ttl"].(string); isText {
		return failure(http.StatusUnprocessableEntity, "InvalidFormat", "json: cannot unmarshal string into Go struct field Token.ttl of type int64")
	}
	o := object{
		"description": text(c.body, "description"), "isDerived": true, "authProvider": c.token.obj["authProvider"],
		"ttl": c.grantedTTL(number(c.body, "ttl"), c.atLeast(Development)),
	}
	if cluster := text(c.body, "clusterId"); cluster != "" {
		o["clusterId"] = cluster
	}
	r := c.mintToken(c.get("", "user", c.user), o, "token-")
	expiresAt := r.obj["expiresAt"]
	r.obj["expiresAt"] = ""
	c.later(r, func() { r.obj["expiresAt"] = expiresAt })
	out := c.show(r)
	out["token"], out["expired"] = credentialOf(r), false
	return respond(http.StatusCreated, out)
}

// serveKubernetesTokens is the one view in which an admin sees other users' tokens.
func serveKubernetesTokens(c *call, match []string) *reply {
	if c.cluster != "local" || c.atLeast(ExtOnly) {
		return nil
	}
	c.kind, c.cluster, c.id = c.world.kind("token"), "", match[1]
	if c.id == "" {
		if c.method != http.MethodGet || !c.permitted("list", "", nil) {
			return c.forbidden("list", "")
		}
		tokens := c.all("", "token")
		if user, ok := strings.CutPrefix(c.query.Get("labelSelector"), tokenUserLabel+"="); ok {
			tokens = c.find("", "token", "userId", user)
		}
		list := []any{}
		for _, r := range tokens {
			if !isExt(r) {
				list = append(list, c.kubernetesToken(r))
			}
		}
		return respond(http.StatusOK, object{"apiVersion": "management.cattle.io/v3", "kind": "TokenList", "metadata": object{}, "items": list})
	}
	r, refusal := c.lookUp(kubernetesVerb(c.method))
	if refusal != nil {
		return refusal
	}
	switch c.method {
	case http.MethodDelete:
		c.drop(r)
		return respond(http.StatusOK, object{
			"kind": "Status", "apiVersion": "v1", "metadata": object{}, "status": "Success",
			"details": object{"name": r.id, "group": "management.cattle.io", "kind": "tokens", "uid": r.obj["uuid"]},
		})
	case http.MethodPut, http.MethodPatch:
		if refusal := c.parseChange(); refusal != nil {
			return refusal
		}
		for _, name := range []string{"enabled", "description"} {
			if c.body[name] != nil {
				r.obj[name] = c.body[name]
			}
		}
		c.save(r)
	}
	return respond(http.StatusOK, c.kubernetesToken(r))
}

func kubernetesVerb(method string) string {
	if method == http.MethodPatch {
		return "patch"
	}
	return verbOf(method)
}

// parseChange is parseBody for Kubernetes, which takes a patch only in one of its own media types.
func (c *call) parseChange() *reply {
	if c.method == http.MethodPatch && c.header.Get("Content-Type") != "application/merge-patch+json" {
		return failure(http.StatusUnsupportedMediaType, "UnsupportedMediaType", "the body of the request was in an unknown format")
	}
	return c.parseBody()
}

func (c *call) kubernetesToken(r *record) object {
	o := clone(r.obj)
	out := object{
		"apiVersion": "management.cattle.io/v3", "kind": "Token", "current": false, "expired": false,
		"metadata": object{
			"name": r.id, "generateName": r.id[:len(r.id)-5], "uid": o["uuid"], "creationTimestamp": o["created"],
			"labels": o["labels"], "resourceVersion": strconv.Itoa(c.revision),
		},
	}
	for _, name := range []string{"authProvider", "description", "enabled", "expiresAt", "isDerived", "lastUsedAt", "token", "ttl", "userId", "userPrincipal"} {
		if o[name] != nil {
			out[name] = o[name]
		}
	}
	if o["clusterId"] != nil {
		out["clusterName"] = o["clusterId"]
	}
	return out
}

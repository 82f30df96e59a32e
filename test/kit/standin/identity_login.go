package standin

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	v3LoginPath    = regexp.MustCompile(`(?i)/v3-public/(\w+Provider)s/(\w+)`)
	v1LoginPath    = regexp.MustCompile(`/v1-public/login`)
	v1LogoutPath   = regexp.MustCompile(`/v1/logout`)
	selfReviewPath = regexp.MustCompile(`/apis/authentication\.k8s\.io/v1/selfsubjectreviews`)
)

func registerLogins(w *world) {
	w.publicRoute(v3LoginPath, func(c *call, match []string) *reply {
		if !strings.EqualFold(loginTypes()[match[2]], match[1]) || c.method != http.MethodPost || c.query.Get("action") != "login" || c.atLeast("2.14") && !c.feature("v3-public") {
			return nil
		}
		return c.login(match[2])
	})
	if w.atLeast("2.13") {
		w.publicRoute(v1LoginPath, func(c *call, _ []string) *reply {
			if c.method != http.MethodPost {
				return nil
			}
			return c.login("")
		})
		w.route(v1LogoutPath, func(c *call, _ []string) *reply {
			if c.method != http.MethodPost {
				return nil
			}
			return c.logout()
		})
	}
	w.route(accessReviewPath, func(c *call, _ []string) *reply {
		if c.method != http.MethodPost || c.cluster != "local" || c.parseBody() != nil {
			return nil
		}
		asked := child(c.body, "spec", "resourceAttributes")
		if asked["namespace"] != nil {
			return nil
		}
		c.body["status"] = object{"allowed": c.can(text(asked, "verb"), text(asked, "group"), text(asked, "resource"), text(asked, "name"), scope{})}
		return respond(http.StatusCreated, c.body)
	})
	w.route(selfReviewPath, func(c *call, _ []string) *reply {
		if c.method != http.MethodPost {
			return failure(http.StatusMethodNotAllowed, "MethodNotAllowed", "the server does not allow this method on the requested resource")
		}
		return respond(http.StatusCreated, object{
			"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview", "metadata": object{"creationTimestamp": c.timestamp()},
			"status": object{"userInfo": object{
				"username": c.user, "groups": c.groups(),
				"extra": object{
					"principalid": []any{"local://" + c.user}, "requesthost": []any{strings.TrimPrefix(c.origin, "https://")},
					"requesttokenid": []any{c.token.id}, "username": []any{text(c.get("", "user", c.user).obj, "username")},
				},
			}},
		})
	})
}

// feature returns a feature flag's effective value.
func (w *world) feature(name string) bool {
	r := w.get("", "feature", name)
	return r != nil && flag(r.obj, "value")
}

// authenticate sets the caller, if the credential is a live token of an enabled user.
func (c *call) authenticate() {
	credential, _ := strings.CutPrefix(c.header.Get("Authorization"), "Bearer ")
	id, secret, _ := strings.Cut(credential, ":")
	if basicID, basicSecret, ok := (&http.Request{Header: c.header}).BasicAuth(); ok {
		id, secret = basicID, basicSecret
	}
	token := c.get("", "token", id)
	if token == nil || secret != text(token.obj, "token") || token.obj["enabled"] == false || c.expired(token) {
		return
	}
	// pkg/auth/requests/authenticate.go
	if provider := text(token.obj, "authProvider"); provider != "local" && !c.providerIsOn(provider) {
		return
	}
	if user := c.get("", "user", text(token.obj, "userId")); user != nil && user.obj["enabled"] != false {
		c.user, c.token = user.id, token
		token.obj["lastUsedAt"] = c.timestamp()
	}
}

// withinTokenScope reports whether the path is one that the caller's token may be used on. An ext token's cluster
// limits nothing here, since its ObjClusterName is empty: pkg/apis/ext.cattle.io/v1/types.go.
func (c *call) withinTokenScope() bool {
	cluster, s := text(c.token.obj, "clusterId"), c.segments
	return cluster == "" || isExt(c.token) || len(s) >= 3 && s[1] == "clusters" && s[2] == cluster && (s[0] == "v3" || s[0] == "k8s")
}

// login serves both endpoints. The newer has no provider in its path, and takes it from the body's type.
func (c *call) login(provider string) *reply {
	asExt := provider == "" && c.atLeast(ExtLogin)
	bare := func(status int, code string) *reply {
		return respond(status, object{"type": "error", "baseType": "error", "status": status, "code": code})
	}
	malformed := c.parseBody() != nil
	for name, loginType := range loginTypes() {
		if provider == "" && c.body["type"] == loginType {
			provider = name
		}
	}
	if malformed || provider == "" {
		return bare(http.StatusUnprocessableEntity, "InvalidBodyContent")
	}
	external := func(r *record) bool { return r.id != "local" && flag(r.obj, "enabled") }
	var user *record
	switch {
	case provider != "local" && !external(c.get("", "authConfig", provider)):
		return failure(http.StatusInternalServerError, "ServerError", "Server error while authenticating")
	case provider != "local":
		user = c.directoryUser(provider)
	case c.feature("hide-local-auth-provider") && slices.ContainsFunc(c.all("", "authConfig"), external):
		return bare(http.StatusNotFound, "NotFound")
	default:
		if users := c.find("", "user", "username", text(c.body, "username")); len(users) > 0 && c.body["password"] == users[0].obj["password"] {
			user = users[0]
		}
	}
	if user == nil || user.removing || text(c.body, "password") == "" {
		return failure(http.StatusUnauthorized, "Unauthorized", "authentication failed")
	}
	if user.obj["enabled"] == false {
		return bare(http.StatusForbidden, "PermissionDenied")
	}
	ensure(user.obj, "labels")["cattle.io/last-login"] = strconv.FormatInt(c.now().Unix(), 10)
	if text(user.obj, "name") == "" {
		user.obj["name"] = user.obj["username"]
	}
	c.save(user)

	var token *record
	responseType := text(c.body, "responseType")
	if rest, ok := strings.CutPrefix(responseType, "kubeconfig"); ok {
		token = c.mintKubeconfigToken(user, strings.TrimPrefix(rest, "_"))
	} else {
		token = c.mintToken(user, object{
			"description": text(c.body, "description"), "isDerived": false, "ttl": c.settingInMillis("auth-user-session-ttl-minutes"),
			"labels": object{tokenKindLabel: "session"},
		}, map[bool]string{false: "token-", true: extPrefix + "token-"}[asExt])
	}
	switch {
	case responseType == "cookie":
		return sessionCookie(token)
	case isExt(token):
		// The shape that rancher/cli was made to accept in its pull request 632.
		return respond(http.StatusCreated, c.newExtToken(token))
	case !c.atLeast("2.13"):
		out := c.show(token)
		out["token"] = credentialOf(token)
		return respond(http.StatusCreated, out)
	}
	return respond(http.StatusCreated, object{
		"type": "token", "baseType": "token", "id": token.id, "token": credentialOf(token), "expiresAt": token.obj["expiresAt"],
	})
}

func sessionCookie(token *record) *reply {
	return &reply{status: http.StatusOK, header: http.Header{"Set-Cookie": {"R_SESS=" + credentialOf(token) + "; Path=/; HttpOnly; Secure; SameSite=Lax"}}}
}

// loginTypes are the providers that take a password, each with its type in a login.
func loginTypes() map[string]string {
	return map[string]string{"local": "localProvider", "activedirectory": "activeDirectoryProvider", "openldap": "openLdapProvider", "freeipa": "freeIpaProvider"}
}

// directoryUser returns the user who stands for a directory's account, and makes one at the first login.
// Such a user has no username.
func (c *call) directoryUser(provider string) *record {
	name, password := strings.ToLower(text(c.body, "username")), text(c.body, "password")
	if name == "" || password == "" || password == RefusedDirectoryPassword {
		return nil
	}
	principal := provider + "_user://uid=" + name + "," + text(c.get("", "authConfig", provider).obj, "userSearchBase")
	for _, user := range c.all("", "user") {
		if slices.Contains(texts(user.obj, "principalIds"), principal) {
			return user
		}
	}
	id := c.generateName("u-", 10)
	return c.put("", "user", id, object{"name": name, "principalIds": []any{principal, "local://" + id}, "_provider": provider})
}

// logout deletes the caller's token by its bare name, so it misses an ext one: pkg/auth/logout/handler.go.
func (c *call) logout() *reply {
	switch {
	case !isExt(c.token):
		c.drop(c.token)
	case !c.atLeast("2.15"):
		return respond(http.StatusInternalServerError, "Internal Server Error\n")
	}
	return respond(http.StatusOK, nil)
}

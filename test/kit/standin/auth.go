package standin

import (
	"encoding/base64"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// RefusedDirectoryPassword is the one password that the directory behind an LDAP or Active Directory configuration
// refuses. No directory is contacted: any other login succeeds.
const RefusedDirectoryPassword = "refused-by-the-directory"

const oidcSecrets = "cattle-oidc-client-secrets"

// registerAuth adds the rules of authentication providers and OIDC clients.
func registerAuth(w *world) {
	w.add("authConfig", rules{watch: authConfigController()})
	w.route(kubernetesAuthConfigPath, serveKubernetesAuthConfig)
	for _, config := range embeddedObjects()["authConfig"] {
		name := text(config, "type")
		r := rules{
			storedAs: "authConfig",
			view:     viewAuthConfig,
		}
		if name != "localConfig" {
			r.actions = map[string]handler{"disable": disableAuthConfig}
		}
		switch name {
		case "activeDirectoryConfig", "openLdapConfig", "freeIpaConfig":
			r.actions["testAndApply"], r.admit = testAndApply, admitDirectory
		case "genericOIDCConfig", "keyCloakOIDCConfig", "cognitoConfig", "oidcConfig":
			r.since = map[string]string{
				"nameClaim": "2.13", "emailClaim": "2.13", "endSessionEndpoint": "2.13",
				"logoutAllEnabled": "2.13", "logoutAllForced": "2.13", "pkceMethod": "2.14",
			}
		case "githubAppConfig":
			r.since = map[string]string{"": "2.13"}
		}
		w.add(name, r)
	}
	w.seed(func() {
		if !w.atLeast("2.13") {
			w.drop(w.get("", "authConfig", "githubapp"))
		}
	})
	registerOIDCClients(w)
}

func viewAuthConfig(c *call, r *record, out object) {
	if !flag(r.obj, "enabled") {
		delete(child(out, "actions"), "disable")
	}
	if c.id != "" || c.kind != r.kind {
		return
	}
	// The list of all providers reads what they have in common, so each one's own fields show their defaults.
	k, common := c.kinds[text(r.obj, "type")], c.schemaOf(r.kind).Fields
	for name := range c.schemaOf(k).Fields {
		if _, isCommon := common[name]; !isCommon {
			delete(out, name)
		}
	}
	c.present(k.root, c.schemaOf(k), out, nil)
}

func disableAuthConfig(c *call, r *record) *reply {
	if !c.permitted("update", r.id, r) {
		return c.forbidden("update", r.id)
	}
	next := clone(r.obj)
	next["enabled"] = false
	c.replace(r, next)
	return respond(http.StatusOK, nil)
}

// testAndApply stores a whole directory configuration in place of the old one, whose labels and annotations stay.
// It also logs the caller in as the test user, for ever: pkg/auth/providers/ldap/ldap_actions.go, and its twin for Active Directory.
func testAndApply(c *call, r *record) *reply {
	if !c.permitted("update", r.id, r) {
		return c.forbidden("update", r.id)
	}
	s, key, description := c.schemaOf(c.world.kind(text(r.obj, "type"))), "ldapConfig", "Token via LDAP Configuration"
	if r.id == "activedirectory" {
		key, description = "activeDirectoryConfig", "Token via AD Configuration"
	}
	next, refusal := c.accept(rootManagement, s, child(c.body, key), opCreate)
	switch {
	case refusal != nil:
		return refusal
	case text(c.body, "username") == "" || text(c.body, "password") == "":
		return failure(http.StatusUnprocessableEntity, "MissingRequired", "username or password not provided")
	case text(c.body, "password") == RefusedDirectoryPassword:
		return failure(http.StatusUnauthorized, "Unauthorized", "authentication failed")
	}
	for _, name := range []string{"id", "name", "type", "uuid", "created", "labels", "annotations", "status"} {
		next[name] = r.obj[name]
	}
	if r.id == "activedirectory" {
		next["enabled"] = flag(c.body, "enabled")
	}
	if refusal := c.runAdmit(r.obj, next); refusal != nil {
		return refusal
	}
	c.replace(r, next)
	return sessionCookie(c.mintToken(c.get("", "user", c.user), object{
		"description": description, "isDerived": false, "authProvider": r.id, "labels": object{tokenKindLabel: "session"},
	}, "token-"))
}

var ldapAttribute = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9-]*|\d+(\.\d+)+)$`)

func admitDirectory(_ *call, _, next object) *reply {
	const resource = "authconfigs.management.cattle.io"
	if !flag(next, "enabled") {
		return nil
	}
	if len(items(next, "servers")) == 0 {
		return denied(resource, "servers: Forbidden: at least one server is required")
	}
	for _, name := range slices.Sorted(maps.Keys(next)) {
		switch value := text(next, name); {
		case value == "":
		case strings.HasSuffix(name, "Filter") && (value[0] != '(' || strings.Count(value, "(") != strings.Count(value, ")")):
			return denied(resource, "%s: Forbidden: invalid value", name)
		case strings.HasSuffix(name, "Attribute"):
			for attribute := range strings.SplitSeq(value, "|") {
				if !ldapAttribute.MatchString(attribute) {
					return denied(resource, "%s: Forbidden: invalid value", name)
				}
			}
		}
	}
	return nil
}

func registerOIDCClients(w *world) {
	w.add("oidcClient", rules{
		serve: func(c *call) *reply {
			if !c.atLeast("2.15") {
				return failure(http.StatusNotFound, "NotFound", "no store found")
			}
			return nil
		},
		// The custom resource has defaults, but v3 puts its own, 0, in the place of an omitted lifetime.
		validate: func(_ *call, _, next object) *reply {
			for _, name := range []string{"tokenExpirationSeconds", "refreshTokenExpirationSeconds"} {
				if number(next, name) < 1 {
					return failure(http.StatusUnprocessableEntity, "Invalid",
						"OIDCClient.management.cattle.io is invalid: spec.%s: Invalid value: 0: spec.%[1]s in body should be greater than or equal to 1", name)
				}
			}
			return nil
		},
		created: func(c *call, r *record) {
			if !c.feature("oidc-provider") {
				return
			}
			c.later(r, func() {
				const key = "client-secret-1"
				id := c.generateName("client-", 10)
				if c.get("local", "namespace", oidcSecrets) == nil {
					c.put("local", "namespace", oidcSecrets, object{"name": oidcSecrets})
				}
				secret := "secret-" + randomText(56)
				c.put("local", "v1:secret", oidcSecrets+"/"+id, object{"_type": "Opaque", "data": object{key: base64.StdEncoding.EncodeToString([]byte(secret))}})
				r.obj["status"] = object{"clientID": id, "clientSecrets": object{key: object{"lastFiveCharacters": secret[len(secret)-5:]}}}
			})
		},
		updated: func(c *call, r *record, _ object) { c.regenerateClientSecrets(r) },
		removed: func(w *world, r *record) {
			w.drop(w.get("local", "v1:secret", oidcSecrets+"/"+text(r.obj, "status", "clientID")))
		},
	})
}

// regenerateClientSecrets is onChange in pkg/controllers/management/oidcprovider/controller.go.
func (w *world) regenerateClientSecrets(r *record) {
	const annotation = "cattle.io/oidc-client-secret-regenerate"
	if at(r.obj, "annotations", annotation) == nil || !w.feature("oidc-provider") {
		return
	}
	w.later(r, func() {
		stored := w.get("local", "v1:secret", oidcSecrets+"/"+text(r.obj, "status", "clientID"))
		for key := range strings.SplitSeq(text(r.obj, "annotations", annotation), ",") {
			if secret := "secret-" + randomText(56); stored != nil && at(stored.obj, "data", key) != nil {
				child(stored.obj, "data")[key] = base64.StdEncoding.EncodeToString([]byte(secret))
				ensure(r.obj, "status", "clientSecrets", key)["lastFiveCharacters"] = secret[len(secret)-5:]
				w.save(stored)
			}
		}
		delete(child(r.obj, "annotations"), annotation)
	})
}

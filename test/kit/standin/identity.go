package standin

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"
)

// adminID is the first admin's id in data/initial.
const adminID = "user-n9h6v"

func registerIdentity(w *world) {
	registerUsers(w)
	registerUserAttributes(w)
	registerLogins(w)
	registerTokens(w)
	registerSettings(w)
	registerGlobalRoleBindings(w)
	w.add("principal", rules{serve: servePrincipals})
}

func registerUsers(w *world) {
	w.seed(func() {
		w.get("", "user", adminID).obj["password"] = w.options.BootstrapPassword
		w.put("", "globalRoleBinding", "globalrolebinding-admin", object{
			"name": "globalrolebinding-admin", "globalRoleId": "admin", "userId": adminID,
			"labels": object{"authz.management.cattle.io/bootstrapping": "admin-user"},
		})
	})
	w.add("user", rules{
		validate: validateUser,
		admit: func(_ *call, old, next object) *reply {
			if old != nil && text(old, "username") != "" && old["username"] != next["username"] {
				return denied("users.management.cattle.io", "user.username: Invalid value: %q: field is immutable", next["username"])
			}
			return nil
		},
		validateDelete: func(c *call, r *record) *reply {
			if r.id == c.user {
				return failure(http.StatusUnprocessableEntity, "InvalidAction", "You cannot delete yourself")
			}
			return nil
		},
		created: func(c *call, r *record) {
			r.obj["description"] = text(r.obj, "description")
			r.obj["principalIds"] = append(items(r.obj, "principalIds"), "local://"+r.id)
			ensure(r.obj, "annotations")["lifecycle.cattle.io/create.mgmt-auth-users-controller"] = "true"
			setCondition(r.obj, "InitialRolesPopulated", "True", c.timestamp())
		},
		finalizer: "mgmt-auth-users-controller",
		removed: func(w *world, r *record) {
			for _, name := range []string{"token", "globalRoleBinding", "clusterRoleTemplateBinding", "projectRoleTemplateBinding"} {
				w.dropAll(w.find("", name, "userId", r.id))
			}
		},
		view: func(c *call, r *record, out object) {
			out["me"] = r.id == c.user
			if !c.atLeast("2.13") {
				showState(r, out)
			}
		},
		allow: func(c *call, verb string, r *record) bool { return verb == "get" && r != nil && r.id == c.user },
		actions: map[string]handler{
			"setpassword": func(c *call, r *record) *reply {
				if !c.can("update", c.kind.group, c.kind.resource, r.id, scope{}) {
					return failure(http.StatusForbidden, "PermissionDenied", "can not Update user")
				}
				if refusal := c.setPassword(r); refusal != nil {
					return refusal
				}
				return respond(http.StatusOK, c.show(r))
			},
		},
		collectionActions: map[string]handler{"changepassword": func(c *call, _ *record) *reply {
			me := c.get("", "user", c.user)
			if text(c.body, "currentPassword") != text(me.obj, "password") {
				return invalidBody("invalid current password")
			}
			return cmp.Or(c.setPassword(me), respond(http.StatusOK, nil))
		}},
	})
}

func validateUser(c *call, old, next object) *reply {
	if old != nil {
		if text(old, "id") == c.user && next["enabled"] == false {
			return failure(http.StatusUnprocessableEntity, "InvalidAction", "You cannot deactivate yourself")
		}
		return nil
	}
	username := text(next, "username")
	if username == "" && next["password"] == nil {
		return nil
	}
	if refusal := c.checkPassword(username, text(next, "password")); refusal != nil {
		return refusal
	}
	if len(c.find("", "user", "username", username)) > 0 {
		return invalidField("NotUnique", "username", "Username is already in use.")
	}
	return nil
}

func (c *call) checkPassword(username, password string) *reply {
	if least, _ := strconv.Atoi(c.setting("password-min-length")); utf8.RuneCountInString(password) < least {
		return invalidBody("Password must be at least %d characters", least)
	}
	if password == username {
		return invalidBody("Password cannot be the same as username")
	}
	return nil
}

func (c *call) setPassword(user *record) *reply {
	password := text(c.body, "newPassword")
	if refusal := c.checkPassword(text(user.obj, "username"), password); refusal != nil {
		return refusal
	}
	user.obj["password"], user.obj["mustChangePassword"] = password, false
	c.save(user)
	firstLogin := c.get("", "setting", "first-login")
	if firstLogin != nil {
		firstLogin.obj["value"] = "false"
		c.save(firstLogin)
	}
	return nil
}

func servePrincipals(c *call) *reply {
	shown := []object{}
	switch action := c.query.Get("action"); {
	case c.method == http.MethodPost && action == "search":
		wanted := strings.ToLower(text(c.body, "name"))
		for _, user := range c.all("", "user") {
			names := strings.ToLower(text(user.obj, "username") + "\n" + text(user.obj, "name"))
			if text(c.body, "principalType") != "group" && (strings.Contains(names, wanted) || strings.HasPrefix(user.id, wanted)) {
				shown = append(shown, c.principal(user))
			}
		}
	case c.method != http.MethodGet:
		return nil
	case c.id == "":
		shown = append(shown, c.principal(c.get("", "user", c.user)))
	default:
		user := c.get("", "user", strings.TrimPrefix(c.id, "local://"))
		if user == nil {
			return failure(http.StatusNotFound, "NotFound", "principal %s not found", c.id)
		}
		return respond(http.StatusOK, c.principal(user))
	}
	return respond(http.StatusOK, c.collectionV3(shown))
}

func (c *call) principal(user *record) object {
	id := "local://" + user.id
	return object{
		"id": id, "type": "principal", "baseType": "principal", "creatorId": nil, "principalType": "user", "provider": "local",
		"name": cmp.Or(text(user.obj, "name"), text(user.obj, "username")), "loginName": text(user.obj, "username"),
		"me": user.id == c.user, "memberOf": false, "links": object{"self": c.origin + "/v3/principals/" + url.PathEscape(id)},
	}
}

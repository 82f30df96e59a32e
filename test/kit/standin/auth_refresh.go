package standin

import (
	"slices"
	"strings"
)

// refreshUsersOf is pkg/auth/providerrefresh/refresher.go, which every write to an auth config sets off, and no
// annotation holds back. A refresh decides by what it read when it began, and then writes over the newest groups.
func (w *world) refreshUsersOf(provider string) {
	for _, user := range w.all("", "user") {
		if !slices.ContainsFunc(texts(user.obj, "principalIds"), comesFrom(provider)) {
			continue
		}
		attribute := w.get("local", userAttributeKind, user.id)
		if attribute == nil {
			owner := object{"kind": "User", "name": user.id, "uid": user.obj["uuid"]}
			attribute = w.put("local", userAttributeKind, user.id, object{"metadata": object{"ownerReferences": []any{owner}}})
		}
		if flag(attribute.obj, "NeedsRefresh") {
			continue
		}
		attribute.obj["NeedsRefresh"] = true
		w.save(attribute)

		on := w.providerIsOn(provider)
		var groups any
		if on {
			groups = normal(at(attribute.obj, "GroupPrincipals", provider, "Items"))
		}
		canLogIn := text(user.obj, "username") != "" || w.admitsUser(user.obj, attribute.obj)
		w.later(attribute, func() {
			w.revokeTokens(user.id, provider, on, canLogIn)
			ensure(attribute.obj, "GroupPrincipals", provider)["Items"] = groups
			attribute.obj["NeedsRefresh"] = false
		})
	}
}

// admitsUser reports whether an external provider that is on lets a user in. The stand-in has no directory to ask,
// so it goes by the groups that the user has on record, as Rancher does for SAML and generic OIDC.
func (w *world) admitsUser(user, attribute object) bool {
	return slices.ContainsFunc(texts(user, "principalIds"), func(principal string) bool {
		provider, _, external := strings.Cut(principal, "_user://")
		if !external || !w.providerIsOn(provider) {
			return false
		}
		config := w.get("", "authConfig", provider).obj
		allowed := texts(config, "allowedPrincipalIds")
		inAllowedGroup := slices.ContainsFunc(children(attribute, "GroupPrincipals", provider, "Items"), func(group object) bool {
			return slices.Contains(allowed, text(group, "metadata", "name"))
		})
		return text(config, "accessMode") != "required" || slices.Contains(allowed, principal) || inAllowedGroup
	})
}

// revokeTokens deletes the sessions of a provider that is off, and disables every API token of a user
// who has no way to log in. Nothing enables them again.
func (w *world) revokeTokens(userID, provider string, providerIsOn, canLogIn bool) {
	for _, token := range w.find("", "token", "userId", userID) {
		switch derived := flag(token.obj, "isDerived"); {
		case derived && !canLogIn:
			token.obj["enabled"] = false
			w.save(token)
		case !derived && !providerIsOn && token.obj["authProvider"] == provider:
			w.drop(token)
		}
	}
}

package access

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// ErrOwnAccess marks a change of members after which the provider's user could no longer change the members.
var ErrOwnAccess = errors.New("the provider's user would lose the right to manage the members")

// shortHash is the hash by which Rancher derives a user's id from a principal: see EnsureUser in Rancher's
// pkg/auth/providers/common.
func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:10])
}

// IsRanchersBinding recognises a binding that Rancher needs, or would put back.
func IsRanchersBinding(binding wire.Object) bool {
	// The v3 API shows no system account, so a system account is recognised by the id that Rancher derives for it.
	_, project, _ := strings.Cut(binding.String("projectId"), ":")
	account := "u-" + shortHash("system://"+binding.String("clusterId")+project)
	ofSystem := binding.String("userId") == account || strings.HasPrefix(binding.String("userPrincipalId"), "system://")
	ofController := wire.HasLabel(binding, "objectset.rio.cattle.io/hash") ||
		wire.HasLabel(binding, "authz.management.cattle.io/grb-owner")
	return ofSystem || ofController || binding.String("serviceAccount") != ""
}

// checkLockOut returns the leaving bindings that belong to the caller or to one of its groups.
// It also returns ErrOwnAccess if no binding that stays would let the caller manage the members.
func (r *MemberList) checkLockOut(
	ctx context.Context, leaving []wire.Object, wanted []Member,
) (own []wire.Object, err error) {
	if len(leaving) == 0 {
		return nil, nil
	}
	clients := r.store.Clients
	groups, err := clients.OwnGroups(ctx)
	if err != nil {
		return nil, fmt.Errorf("finding the groups of the provider's own user: %w", err)
	}
	others := func(binding wire.Object) bool {
		group := cmp.Or(binding.String("groupPrincipalId"), binding.String("groupId"))
		return !r.isCallers(binding) && !slices.Contains(groups, group)
	}
	own = slices.DeleteFunc(slices.Clone(leaving), others)
	if len(own) == 0 {
		return nil, nil
	}
	resource := r.store.target + "roletemplatebindings"
	if everywhere, err := clients.May(ctx, "create", "management.cattle.io", resource); everywhere || err != nil {
		return own, err
	}
	staying := bindingsBut(r.bindings, leaving)
	for _, m := range wanted {
		staying = append(staying, wire.Object{"roleTemplateId": m.Role, m.Field: m.Subject})
	}
	if cluster, _, ofProject := strings.Cut(r.id, ":"); ofProject {
		inCluster, err := ClusterRoleBindings(clients).List(ctx, url.Values{"clusterId": {cluster}})
		if err != nil && !shared.IsRefusedOrMissing(err) {
			return own, err
		}
		staying = append(staying, inCluster...)
	}
	seen := map[string]bool{}
	for _, binding := range slices.DeleteFunc(staying, others) {
		if manages, err := roleCreates(ctx, clients, binding.String("roleTemplateId"), resource, seen); manages ||
			err != nil {
			return own, err
		}
	}
	return own, fmt.Errorf("without %s, %w of the %s %q. Keep that member in the configuration, or apply as "+
		"another owner", nameMembers(own), ErrOwnAccess, r.store.target, r.id)
}

// roleCreates reports whether a role template, or one that it inherits, may create a management.cattle.io resource.
func roleCreates(ctx context.Context, c *shared.Clients, id, resource string, seen map[string]bool) (bool, error) {
	if seen[id] {
		return false, nil
	}
	seen[id] = true
	role, err := RoleTemplates(c).Get(ctx, id)
	if errors.Is(err, shared.ErrGone) || errors.Is(err, shared.ErrHidden) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	for _, rule := range role.Objects("rules") {
		has := func(list, value string) bool {
			return slices.Contains(rule.Strings(list), value) || slices.Contains(rule.Strings(list), "*")
		}
		if has("verbs", "create") && has("apiGroups", "management.cattle.io") && has("resources", resource) {
			return true, nil
		}
	}
	for _, parent := range role.Strings("roleTemplateIds") {
		if creates, err := roleCreates(ctx, c, parent, resource, seen); creates || err != nil {
			return creates, err
		}
	}
	return false, nil
}

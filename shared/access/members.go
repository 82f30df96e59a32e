package access

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
)

// Member is one subject with one role. Field names the binding's field that holds the subject, such as "userId".
type Member struct{ Role, Field, Subject string }

func (m Member) String() string { return m.Subject + " as " + m.Role }

// membersGrantedBy returns each name under which a configuration may list the subject of a binding.
func membersGrantedBy(binding wire.Object) []Member {
	role := binding.String("roleTemplateId")
	members := []Member{{role, "userPrincipalId", localPrincipal + binding.String("userId")}}
	for _, field := range subjectFields() {
		members = append(members, Member{role, field, binding.String(field)})
	}
	return members
}

func subjectFields() []string {
	return []string{"userPrincipalId", "userId", "groupPrincipalId", "groupId"}
}

// memberOf names a binding's subject as people do: a local user by id, and an external user by principal.
func memberOf(binding wire.Object) Member {
	fields := subjectFields()
	if strings.HasPrefix(binding.String("userPrincipalId"), localPrincipal) && binding.String("userId") != "" {
		fields = fields[1:]
	}
	firstSet := slices.IndexFunc(fields, func(field string) bool { return binding.String(field) != "" })
	field := fields[max(0, firstSet)]
	return Member{binding.String("roleTemplateId"), field, binding.String(field)}
}

type memberSet map[Member]bool

func setOf(members []Member) memberSet {
	set := memberSet{}
	for _, m := range members {
		set[m] = true
	}
	return set
}

// grantedBy returns the members that any of the bindings grants.
func grantedBy(bindings []wire.Object) memberSet {
	var members []Member
	for _, binding := range bindings {
		members = append(members, membersGrantedBy(binding)...)
	}
	return setOf(members)
}

// includes reports whether a binding grants any member of the set.
func (set memberSet) includes(binding wire.Object) bool {
	return slices.ContainsFunc(membersGrantedBy(binding), func(m Member) bool { return set[m] })
}

// MemberList is the bindings of one cluster or project, as they were read.
type MemberList struct {
	store    RoleBindingStore
	id       string
	bindings []wire.Object
	// caller is the provider's own user.
	caller wire.Object
}

// Members reads the bindings of the cluster or the project with this id, or returns ErrGone or ErrHidden.
func (s RoleBindingStore) Members(ctx context.Context, id string) (*MemberList, error) {
	if _, err := s.targets.Get(ctx, id); err != nil {
		return nil, fmt.Errorf("the %s %q: %w", s.target, id, err)
	}
	caller, err := identity.CurrentUser(ctx, s.Clients)
	if err != nil {
		// The error is not wrapped, since a "gone" in it would be taken for the cluster or the project.
		return nil, errors.New("finding the provider's own user: " + err.Error())
	}
	r := &MemberList{store: s, id: id, caller: caller}
	r.bindings, err = r.read(ctx)
	return r, err
}

func (r *MemberList) read(ctx context.Context) ([]wire.Object, error) {
	bindings, err := r.store.List(ctx, url.Values{r.store.target + "Id": {r.id}})
	return slices.DeleteFunc(bindings, shared.BeingDeleted), err
}

func (r *MemberList) isCallers(binding wire.Object) bool {
	return binding.String("userId") == r.caller.String("id") ||
		slices.Contains(r.caller.Strings("principalIds"), binding.String("userPrincipalId"))
}

// Members compares the bindings with the members that the configuration knows. It returns the known members that
// Rancher has, Rancher's other members, and the ids of the bindings that are never managed. Those are Rancher's own
// bindings, and the caller's unless the configuration lists the caller.
func (r *MemberList) Members(known []Member) (present, others []Member, kept []string) {
	granted, isKnown, isOther := grantedBy(r.bindings), setOf(known), memberSet{}
	present = slices.DeleteFunc(slices.Clone(known), func(m Member) bool { return !granted[m] })
	for _, binding := range r.bindings {
		m := memberOf(binding)
		switch {
		case IsRanchersBinding(binding), r.isCallers(binding) && !isKnown.includes(binding):
			kept = append(kept, binding.String("id"))
		case !isKnown.includes(binding) && !isOther[m]:
			isOther[m] = true
			others = append(others, m)
		}
	}
	return present, others, kept
}

// leaving returns the bindings that grant a prior member and no wanted one.
// A binding that somebody added after the plan grants no prior member, so it stays.
func (r *MemberList) leaving(prior, wanted []Member) []wire.Object {
	wasMember, isWanted := setOf(prior), setOf(wanted)
	return slices.DeleteFunc(slices.Clone(r.bindings), func(binding wire.Object) bool {
		return IsRanchersBinding(binding) || !wasMember.includes(binding) || isWanted.includes(binding)
	})
}

// CheckChange returns ErrOwnAccess for a change that would lock the caller out.
func (r *MemberList) CheckChange(ctx context.Context, prior, wanted []Member) error {
	_, err := r.checkLockOut(ctx, r.leaving(prior, wanted), wanted)
	return err
}

func bindingsBut(bindings, others []wire.Object) []wire.Object {
	left := map[string]bool{}
	for _, binding := range others {
		left[binding.String("id")] = true
	}
	return slices.DeleteFunc(slices.Clone(bindings), func(binding wire.Object) bool {
		return left[binding.String("id")]
	})
}

func nameMembers(bindings []wire.Object) string {
	var names []string
	for _, binding := range bindings {
		names = append(names, memberOf(binding).String())
	}
	return strings.Join(names, ", ")
}

package access

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Member is one subject with one role. Field is where a binding has the subject, such as "userId".
type Member struct{ Role, Field, Subject string }

func (m Member) String() string { return m.Subject + " as " + m.Role }

func (m Member) grantedBy(binding wire.Object) bool {
	local := m.Field == "userPrincipalId" && m.Subject == localPrincipal+binding.String("userId")
	return binding.String("roleTemplateId") == m.Role && (local || binding.String(m.Field) == m.Subject)
}

// memberOf names a binding's subject as people do: somebody of an external provider by their principal.
func memberOf(binding wire.Object) Member {
	fields := []string{"userPrincipalId", "userId", "groupPrincipalId", "groupId"}
	if strings.HasPrefix(binding.String("userPrincipalId"), localPrincipal) && binding.String("userId") != "" {
		fields = fields[1:]
	}
	field := fields[max(0, slices.IndexFunc(fields, func(field string) bool { return binding.String(field) != "" }))]
	return Member{binding.String("roleTemplateId"), field, binding.String(field)}
}

func grantsAny(binding wire.Object, members []Member) bool {
	return slices.ContainsFunc(members, func(m Member) bool { return m.grantedBy(binding) })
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
		// Not wrapped: it says nothing of the cluster or the project.
		return nil, errors.New("finding the provider's own user: " + err.Error())
	}
	r := &MemberList{store: s, id: id, caller: caller}
	return r, r.read(ctx)
}

func (r *MemberList) read(ctx context.Context) error {
	bindings, err := r.store.List(ctx, url.Values{r.store.target + "Id": {r.id}})
	if err == nil {
		r.bindings = slices.DeleteFunc(bindings, func(b wire.Object) bool { return b.String("removed") != "" })
	}
	return err
}

func (r *MemberList) isCallers(binding wire.Object) bool {
	return binding.String("userId") == r.caller.String("id") || slices.Contains(r.caller.Strings("principalIds"), binding.String("userPrincipalId"))
}

func (r *MemberList) has(m Member) bool { return slices.ContainsFunc(r.bindings, m.grantedBy) }

// Members returns those of the known members that Rancher has, and then the others. Kept are the ids of the bindings
// that are no member's: Rancher's own, and the caller's where it is not among the known.
func (r *MemberList) Members(known []Member) (present, others []Member, kept []string) {
	present = slices.DeleteFunc(slices.Clone(known), func(m Member) bool { return !r.has(m) })
	for _, binding := range r.bindings {
		switch m := memberOf(binding); {
		case IsRanchersBinding(binding), r.isCallers(binding) && !grantsAny(binding, known):
			kept = append(kept, binding.String("id"))
		case !grantsAny(binding, known) && !slices.Contains(others, m):
			others = append(others, m)
		}
	}
	return present, others, kept
}

// leaving are the bindings of the prior members that no wanted one has. One that came after the plan is not among them.
func (r *MemberList) leaving(prior, wanted []Member) []wire.Object {
	return slices.DeleteFunc(slices.Clone(r.bindings), func(binding wire.Object) bool {
		return IsRanchersBinding(binding) || !grantsAny(binding, prior) || grantsAny(binding, wanted)
	})
}

// checkRoles refuses a role that Rancher would not bind, before anybody is added. A role that this user may not read is left to Rancher.
func (r *MemberList) checkRoles(ctx context.Context, wanted []Member) error {
	checked := map[string]bool{}
	for _, m := range wanted {
		if checked[m.Role] || r.has(m) {
			continue
		}
		checked[m.Role] = true
		switch role, err := RoleTemplates(r.store.Clients).Get(ctx, m.Role); {
		case errors.Is(err, shared.ErrGone):
			return fmt.Errorf("role_template_id is %q, and there is no such role template (give its id, not its display name). No member was changed", m.Role)
		case errors.Is(err, shared.ErrHidden):
		case err != nil:
			return fmt.Errorf("checking the role %q: %w", m.Role, err)
		case role.Bool("locked"):
			return fmt.Errorf("the role %q is locked, so Rancher gives it to nobody new. No member was changed", m.Role)
		case role.String("context") != r.store.target:
			return fmt.Errorf("the role %q is not a %s role: its context is %q. No member was changed", m.Role, r.store.target, role.String("context"))
		}
	}
	return nil
}

// Add binds the members that Rancher lacks. It returns those that it tried to, any of which may have been made.
func (r *MemberList) Add(ctx context.Context, wanted []Member) (tried []Member, err error) {
	if err := r.checkRoles(ctx, wanted); err != nil {
		return nil, err
	}
	for _, m := range wanted {
		if r.has(m) {
			continue
		}
		tried = append(tried, m)
		binding, err := r.store.Create(ctx, wire.Object{
			"name": "member-" + shortHash(m.Role+"/"+m.Field+"/"+m.Subject), r.store.target + "Id": r.id, "roleTemplateId": m.Role, m.Field: m.Subject,
		})
		// Somebody may just have bound the same, as Rancher does for a new project's creator.
		if err == nil {
			r.bindings = append(r.bindings, binding)
		} else if rest.AsError(err).Status != http.StatusConflict || r.read(ctx) != nil || !r.has(m) {
			return tried, fmt.Errorf("adding %s: %w", m, err)
		}
	}
	return tried, nil
}

// Change adds the wanted members, and only then removes the prior ones that are no longer wanted.
func (r *MemberList) Change(ctx context.Context, prior, wanted []Member) error {
	leaving := r.leaving(prior, wanted)
	own, err := r.checkLockOut(ctx, leaving, wanted)
	if err == nil {
		_, err = r.Add(ctx, wanted)
	}
	if err != nil {
		return err
	}
	return r.remove(ctx, leaving, own)
}

// CheckChange returns ErrOwnAccess for a change that would lock the caller out.
func (r *MemberList) CheckChange(ctx context.Context, prior, wanted []Member) error {
	_, err := r.checkLockOut(ctx, r.leaving(prior, wanted), wanted)
	return err
}

// Remove takes members out, but for the bindings that the caller cannot do without.
func (r *MemberList) Remove(ctx context.Context, members []Member) error {
	leaving := r.leaving(members, nil)
	own, err := r.checkLockOut(ctx, leaving, nil)
	if errors.Is(err, ErrOwnAccess) {
		shared.Warn(ctx, "The provider's own access is kept", "In the %s %q, %s stays, or the provider's user could no longer manage it.", r.store.target, r.id, nameMembers(own))
		return r.remove(ctx, bindingsBut(leaving, own), nil)
	} else if err != nil {
		return err
	}
	return r.remove(ctx, leaving, own)
}

// remove deletes the caller's own bindings last.
func (r *MemberList) remove(ctx context.Context, leaving, own []wire.Object) error {
	for _, binding := range append(bindingsBut(leaving, own), own...) {
		if err := r.store.Delete(ctx, binding.String("id")); err != nil {
			return fmt.Errorf("removing %s: %w", memberOf(binding), err)
		}
	}
	return nil
}

func bindingsBut(bindings, others []wire.Object) []wire.Object {
	return slices.DeleteFunc(slices.Clone(bindings), func(binding wire.Object) bool { return wire.FindBy(others, "id", binding.String("id")) != nil })
}

func nameMembers(bindings []wire.Object) string {
	var names []string
	for _, binding := range bindings {
		names = append(names, memberOf(binding).String())
	}
	return strings.Join(names, ", ")
}

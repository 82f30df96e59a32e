package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// parallelBindings is how many bindings the member lists of one run write at once, in all.
const parallelBindings = 20

// inParallel runs work for each index in order, several at a time. After a failure it starts no more,
// and lets the running ones finish. It returns how many it started, and the error of the lowest index.
func (r *MemberList) inParallel(ctx context.Context, n int, work func(i int) error) (started int, err error) {
	var running sync.WaitGroup
	var failed atomic.Bool
	failures := make([]error, n)
	for ; started < n; started++ {
		release, err := r.store.Clients.Acquire(ctx, "member bindings", parallelBindings)
		if err != nil {
			failures[started] = err
			break
		}
		if failed.Load() {
			release()
			break
		}
		i := started
		running.Go(func() {
			defer release()
			failures[i] = work(i)
			if failures[i] != nil {
				failed.Store(true)
			}
		})
	}
	running.Wait()
	return started, cmp.Or(failures...)
}

// checkRoles refuses a role that Rancher would not bind, before anybody is added.
// A role that this user may not read is left for Rancher to check.
func (r *MemberList) checkRoles(ctx context.Context, members []Member) error {
	checked := map[string]bool{}
	for _, m := range members {
		if checked[m.Role] {
			continue
		}
		checked[m.Role] = true
		role, err := RoleTemplates(r.store.Clients).Get(ctx, m.Role)
		switch {
		case errors.Is(err, shared.ErrGone):
			return fmt.Errorf("role_template_id is %q, and there is no such role template (give its id, not its "+
				"display name). No member was changed", m.Role)
		case errors.Is(err, shared.ErrHidden):
		case err != nil:
			return fmt.Errorf("checking the role %q: %w", m.Role, err)
		case role.Bool("locked"):
			return fmt.Errorf("the role %q is locked, so Rancher gives it to nobody new. "+
				"Unlock it, or choose another role_template_id. No member was changed", m.Role)
		case role.String("context") != r.store.target:
			return fmt.Errorf("the role %q is not a %s role: its context is %q. Choose another role_template_id. "+
				"No member was changed", m.Role, r.store.target, role.String("context"))
		}
	}
	return nil
}

// Add binds the wanted members that Rancher lacks.
// It returns the members that it tried to bind, any of which may have been bound even if it fails.
func (r *MemberList) Add(ctx context.Context, wanted []Member) (tried []Member, err error) {
	granted := grantedBy(r.bindings)
	missing := slices.DeleteFunc(slices.Clone(wanted), func(m Member) bool { return granted[m] })
	if err := r.checkRoles(ctx, missing); err != nil {
		return nil, err
	}
	// One user may be listed both by id and by principal. Principals go second, so that they see the others' bindings.
	byPrincipal := func(m Member) bool { return m.Field == "userPrincipalId" }
	first := slices.DeleteFunc(slices.Clone(missing), byPrincipal)
	second := slices.DeleteFunc(missing, func(m Member) bool { return !byPrincipal(m) })
	for _, members := range [][]Member{first, second} {
		granted = grantedBy(r.bindings)
		members = slices.DeleteFunc(members, func(m Member) bool { return granted[m] })
		made := make([]wire.Object, len(members))
		started, err := r.inParallel(ctx, len(members), func(i int) (err error) {
			made[i], err = r.bind(ctx, members[i])
			return err
		})
		tried = append(tried, members[:started]...)
		r.bindings = append(r.bindings,
			slices.DeleteFunc(made, func(binding wire.Object) bool { return binding == nil })...)
		if err != nil {
			return tried, err
		}
	}
	return tried, nil
}

// bind creates the binding of one member, or returns the binding that somebody else has just created for it.
func (r *MemberList) bind(ctx context.Context, m Member) (wire.Object, error) {
	binding, err := r.store.Create(ctx, wire.Object{
		"name":                "member-" + shortHash(m.Role+"/"+m.Field+"/"+m.Subject),
		r.store.target + "Id": r.id,
		"roleTemplateId":      m.Role,
		m.Field:               m.Subject,
	})
	if err == nil {
		return binding, nil
	}
	if rest.AsError(err).Status == http.StatusConflict {
		// Rancher itself binds the creator of a new project at about the same time.
		bindings, _ := r.read(ctx) // If this read fails too, the conflict is reported.
		if i := slices.IndexFunc(bindings, memberSet{m: true}.includes); i >= 0 {
			return bindings[i], nil
		}
	}
	return nil, fmt.Errorf("adding %s: %w", m, err)
}

// Change adds the wanted members, and only then removes the prior members that are no longer wanted.
func (r *MemberList) Change(ctx context.Context, prior, wanted []Member) error {
	leaving := r.leaving(prior, wanted)
	own, err := r.checkLockOut(ctx, leaving, wanted)
	if err != nil {
		return err
	}
	if _, err := r.Add(ctx, wanted); err != nil {
		return err
	}
	return r.remove(ctx, leaving, own)
}

// Remove deletes the bindings of the members, except those without which the caller could no longer manage members.
func (r *MemberList) Remove(ctx context.Context, members []Member) error {
	leaving := r.leaving(members, nil)
	own, err := r.checkLockOut(ctx, leaving, nil)
	switch {
	case errors.Is(err, ErrOwnAccess):
		shared.Warn(ctx, "The provider's own access is kept",
			"In the %s %q, %s stays, because the provider's user could otherwise no longer manage the members. "+
				"To remove that access too, have another owner remove it.",
			r.store.target, r.id, nameMembers(own))
		return r.remove(ctx, bindingsBut(leaving, own), nil)
	case err != nil:
		return err
	}
	return r.remove(ctx, leaving, own)
}

// remove deletes the leaving bindings. The caller's own go last, and one at a time, since each may take rights away.
func (r *MemberList) remove(ctx context.Context, leaving, own []wire.Object) error {
	unbind := func(binding wire.Object) error {
		if err := r.store.Delete(ctx, binding.String("id")); err != nil {
			return fmt.Errorf("removing %s: %w", memberOf(binding), err)
		}
		return nil
	}
	others := bindingsBut(leaving, own)
	if _, err := r.inParallel(ctx, len(others), func(i int) error { return unbind(others[i]) }); err != nil {
		return err
	}
	for _, binding := range own {
		if err := unbind(binding); err != nil {
			return err
		}
	}
	return nil
}

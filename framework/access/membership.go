package access

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
)

// membership is the behaviour of the members of a "cluster" or of a "project".
type membership struct {
	target   string
	isID     check.Rule
	bindings func(*shared.Clients) shared.RoleBindingStore
}

const (
	// triedNote lists, after a create that failed, the members that it may have added. Replacing it removes no others.
	triedNote = "tried"
	// planPatience bounds the questions of a plan, whose answers the apply does not need.
	planPatience = 10 * time.Second
)

func (m membership) behaviour() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Import: importOf("<"+m.target+"_id>", m.isID),
		Plan:   m.plan,
		Create: m.create,
		Read:   m.read,
		Update: func(ctx context.Context, call *lifecycle.Call) error {
			roster, err := m.bindings(call.Clients).Roster(ctx, call.ID())
			if err != nil {
				return err
			}
			delete(call.Notes, triedNote)
			return roster.Change(ctx, membersIn(call.Fields, call.Prior), membersIn(call.Fields, call.Planned))
		},
		Delete: func(ctx context.Context, call *lifecycle.Call) error {
			roster, err := m.bindings(call.Clients).Roster(ctx, call.ID())
			if err != nil {
				return err
			}
			return roster.Remove(ctx, slices.DeleteFunc(membersIn(call.Fields, call.Prior), func(member shared.Member) bool {
				return call.Notes[triedNote] != nil && !slices.Contains(call.Notes.Strings(triedNote), member.String())
			}))
		},
	}
}

// membersIn reads the `role` blocks, in which each list's wire name is a binding's for such a subject.
func membersIn(fields mapping.Object, values mapping.Values) (members []shared.Member) {
	lists := fields["role"].Fields.Without("role_template_id")
	for _, role := range values.Objects("role") {
		for _, name := range lists.Names() {
			for _, subject := range role.Strings(name) {
				members = append(members, shared.Member{Role: role.String("role_template_id"), Field: lists[name].Wire, Subject: subject})
			}
		}
	}
	return members
}

func texted(members []shared.Member) []string {
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = member.String()
	}
	return names
}

func (m membership) plan(ctx context.Context, plan *lifecycle.Plan) error {
	id := plan.Config.String(m.target + "_id")
	isNew := id != plan.ID
	if id == "" || !mapping.Known(plan.Config["role"]) || !isNew && !plan.Changes("role") {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, planPatience)
	defer cancel()
	prior, wanted := membersIn(plan.Fields, plan.Prior), membersIn(plan.Fields, plan.Config)
	// Whatever cannot be told now is left to the apply.
	if roster, err := m.bindings(plan.Clients).Roster(ctx, id); err == nil && isNew {
		m.warnOfOthers(ctx, roster, id, wanted)
	} else if err == nil {
		if err := roster.CheckChange(ctx, prior, wanted); errors.Is(err, shared.ErrOwnAccess) {
			return err
		}
	}
	return nil
}

func (m membership) warnOfOthers(ctx context.Context, roster *shared.Roster, id string, wanted []shared.Member) {
	if _, others, _ := roster.Members(wanted); len(others) > 0 {
		shared.Warn(ctx, fmt.Sprintf("The %s has other members", m.target),
			"In %q these stay for now, and the next plan removes them unless they are listed by then: %s.", id, strings.Join(texted(others), ", "))
	}
}

func (m membership) create(ctx context.Context, call *lifecycle.Call) error {
	id, wanted := call.Planned.String(m.target+"_id"), membersIn(call.Fields, call.Planned)
	roster, err := m.bindings(call.Clients).Roster(ctx, id)
	if err != nil {
		return err
	}
	tried, err := roster.Add(ctx, wanted)
	if err != nil {
		call.Notes.Set(triedNote, texted(tried))
	}
	m.warnOfOthers(ctx, roster, id, wanted)
	_, _, kept := roster.Members(wanted)
	call.Save(id, mapping.Values{"kept_bindings": kept})
	return err
}

func (m membership) read(ctx context.Context, call *lifecycle.Call) error {
	roster, err := m.bindings(call.Clients).Roster(ctx, call.ID())
	if err != nil {
		return err
	}
	present, others, kept := roster.Members(membersIn(call.Fields, call.Prior))
	roles := shared.Object{}
	for _, role := range call.Prior.Objects("role") {
		// A block that lists nobody is as Rancher has it.
		if len(membersIn(call.Fields, mapping.Values{"role": []any{role}})) == 0 {
			roles[role.String("role_template_id")] = shared.Object{}
		}
	}
	for _, member := range append(present, others...) {
		role := shared.AsObject(roles[member.Role]).Clone()
		role[member.Field], roles[member.Role] = append(shared.AsList(role[member.Field]), member.Subject), role
	}
	return call.SaveObject(ctx, call.ID(), shared.Object{"id": call.ID(), "role": roles, "keptBindings": kept}.Clone())
}

package access

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/wire"
)

// membership is the behaviour of the members of a "cluster" or of a "project".
type membership struct {
	target   string
	isID     check.Rule
	bindings func(*shared.Clients) access.RoleBindingStore
}

const (
	// triedNote lists, after a create that failed, the members that the create may have added. The state then has no
	// `role`. The replacement that follows removes nobody, because Terraform gives its delete the private state of the
	// new instance. A destroy does get this note, and removes those members.
	triedNote = "tried_members"
	// planTimeout bounds a plan's requests, which only serve early errors and warnings.
	planTimeout = 10 * time.Second
)

func (m membership) behaviour() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Import: importOf("<"+m.target+"_id>", m.isID),
		Plan:   m.plan,
		Create: m.create,
		Read:   m.read,
		Update: func(ctx context.Context, call *lifecycle.Call) error {
			members, err := m.bindings(call.Clients).Members(ctx, call.ID())
			if err != nil {
				return err
			}
			delete(call.Notes, triedNote)
			return members.Change(ctx, membersIn(call.Fields, call.Prior), membersIn(call.Fields, call.Planned))
		},
		Delete: func(ctx context.Context, call *lifecycle.Call) error {
			members, err := m.bindings(call.Clients).Members(ctx, call.ID())
			if err != nil {
				return err
			}
			if call.Notes[triedNote] == nil {
				return members.Remove(ctx, membersIn(call.Fields, call.Prior))
			}
			return members.Remove(ctx, triedMembers(call.Notes))
		},
	}
}

// membersIn reads the `role` blocks. The wire name of each list is the binding's field for that kind of subject.
func membersIn(fields mapping.Object, values mapping.Values) (members []access.Member) {
	lists := fields["role"].Fields.Without("role_template_id")
	for _, role := range values.Objects("role") {
		for _, name := range lists.Names() {
			for _, subject := range role.Strings(name) {
				members = append(members, access.Member{
					Role: role.String("role_template_id"), Field: lists[name].Wire, Subject: subject,
				})
			}
		}
	}
	return members
}

func describeMembers(members []access.Member) []string {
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
	ctx, cancel := context.WithTimeout(ctx, planTimeout)
	defer cancel()
	prior, wanted := membersIn(plan.Fields, plan.Prior), membersIn(plan.Fields, plan.Config)
	members, err := m.bindings(plan.Clients).Members(ctx, id)
	if err != nil {
		return nil // Whatever cannot be checked now is checked by the apply.
	}
	if isNew {
		m.warnOfOthers(ctx, members, id, wanted)
		return nil
	}
	if err := members.CheckChange(ctx, prior, wanted); errors.Is(err, access.ErrOwnAccess) {
		return err
	}
	return nil
}

func (m membership) warnOfOthers(ctx context.Context, members *access.MemberList, id string, wanted []access.Member) {
	if _, others, _ := members.Members(wanted); len(others) > 0 {
		shared.Warn(ctx, fmt.Sprintf("The %s has other members", m.target),
			"In %q these members stay for now, and the next plan removes them unless a `role` block lists them "+
				"by then: %s.", id, strings.Join(describeMembers(others), ", "))
	}
}

func (m membership) create(ctx context.Context, call *lifecycle.Call) error {
	id, wanted := call.Planned.String(m.target+"_id"), membersIn(call.Fields, call.Planned)
	members, err := m.bindings(call.Clients).Members(ctx, id)
	if err != nil {
		return err
	}
	tried, err := members.Add(ctx, wanted)
	if err != nil && len(tried) == 0 {
		return err
	}
	m.warnOfOthers(ctx, members, id, wanted)
	_, _, kept := members.Members(wanted)
	values := mapping.Values{"kept_bindings": kept}
	if err != nil {
		noteTried(call.Notes, tried)
		values["role"] = []any{}
	}
	call.Save(id, values)
	return err
}

func noteTried(notes wire.Object, tried []access.Member) {
	var entries []wire.Object
	for _, member := range tried {
		entries = append(entries, wire.Object{"role": member.Role, "field": member.Field, "subject": member.Subject})
	}
	notes.Set(triedNote, entries)
}

func triedMembers(notes wire.Object) (tried []access.Member) {
	for _, entry := range notes.Objects(triedNote) {
		tried = append(tried, access.Member{
			Role: entry.String("role"), Field: entry.String("field"), Subject: entry.String("subject"),
		})
	}
	return tried
}

func (m membership) read(ctx context.Context, call *lifecycle.Call) error {
	members, err := m.bindings(call.Clients).Members(ctx, call.ID())
	if err != nil || call.Notes[triedNote] != nil {
		return err
	}
	present, others, kept := members.Members(membersIn(call.Fields, call.Prior))
	roles := wire.Object{}
	for _, role := range call.Prior.Objects("role") {
		// A block that lists nobody stays in the state, since Rancher has nothing that would contradict it.
		if len(membersIn(call.Fields, mapping.Values{"role": []any{role}})) == 0 {
			roles[role.String("role_template_id")] = wire.Object{}
		}
	}
	for _, member := range append(present, others...) {
		role := wire.AsObject(roles[member.Role])
		if role == nil {
			role = wire.Object{}
		}
		role[member.Field] = append(wire.AsList(role[member.Field]), member.Subject)
		roles[member.Role] = role
	}
	return call.SaveObject(ctx, call.ID(), wire.Object{"id": call.ID(), "role": roles, "keptBindings": kept}.Clone())
}

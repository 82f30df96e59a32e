package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
)

// Request is what Terraform sent for an operation.
type Request struct {
	Op                  Op
	Prior, Config, Plan mapping.Raw
}

// Result is what an operation leaves for the state.
type Result struct {
	// ID is empty when there is no object: none was made or found, or a read says that it is gone.
	ID string
	// Values are the attributes that the operation learnt. They are nil if it stored nothing.
	Values   mapping.Values
	Problems mapping.Problems
}

// Run does one operation, with what every one shares: its values, secrets, patience and warnings.
func (t Type) Run(ctx context.Context, clients *shared.Clients, req Request) Result {
	record, call := applied.From(ctx), t.newCall(clients, req)
	call.Notes = record.Notes
	t.Fields.Inherit(call.Prior, record)
	ctx = rest.WithSecrets(ctx, slices.Concat(t.Fields.Secrets(call.Prior), t.Fields.Secrets(call.Values), t.Fields.Secrets(call.Planned))...)
	imported := call.Notes.Bool(importedNote)
	switch req.Op {
	case OpLookup:
		ctx = shared.ForLookup(ctx)
	case OpRead:
		ctx = shared.ForRefresh(ctx, imported)
		delete(call.Notes, importedNote)
	case OpUpdate:
		t.Fields.MarkRemovals(call.Prior, t.Fields.Values(req.Plan), call.Planned, record)
		fallthrough
	default:
		ctx = rest.WithWaitTimeout(ctx, t.patience(req))
	}
	subject := Subject(t.Name, call.id)
	problems := Report(ctx, fmt.Sprintf("Cannot %s %s", req.Op, subject), func(ctx context.Context) error {
		err := t.step(req.Op)(ctx, call)
		switch {
		case req.Op == OpRead:
			var gone bool
			if gone, err = shared.AfterRefresh(ctx, subject, err); gone {
				call.id = ""
			}
		case req.Op == OpDelete && errors.Is(err, shared.ErrGone):
			return nil
		}
		return err
	})
	if call.Config != nil {
		record.Note(t.Fields.Configured(call.Config), problems.Failed())
	}
	adopted := call.Notes.Strings(adoptedNote)
	if imported {
		adopted = t.Fields.OptionalSecrets(call.saved)
	}
	delete(call.Notes, adoptedNote)
	if adopted = slices.DeleteFunc(adopted, func(path string) bool { return call.Config.Get(path) != nil }); len(adopted) > 0 {
		call.Notes.Set(adoptedNote, adopted)
	}
	return Result{call.id, call.saved, problems}
}

func (t Type) step(op Op) Step {
	own, plain := t.Lookup, t.findByArguments
	switch op {
	case OpCreate:
		own, plain = t.Create, func(ctx context.Context, c *Call) error { return c.CreateObject(ctx) }
	case OpRead:
		own, plain = t.Read, func(ctx context.Context, c *Call) error { return c.ReadObject(ctx) }
	case OpUpdate:
		own, plain = t.Update, func(ctx context.Context, c *Call) error { return c.UpdateObject(ctx) }
	case OpDelete:
		own, plain = t.Delete, func(ctx context.Context, c *Call) error { return c.DeleteObject(ctx) }
	default:
	}
	if own == nil {
		return plain
	}
	return own
}

// patienceWithoutTimeouts bounds the waits of a resource that has no `timeouts` block.
const patienceWithoutTimeouts = 10 * time.Minute

func (t Type) patience(req Request) time.Duration {
	values := req.Plan
	if req.Op == OpDelete {
		values = req.Prior
	}
	configured, _ := time.ParseDuration(values.String("timeouts." + string(req.Op))) // Most often there is none.
	usual := map[Op]time.Duration{OpCreate: t.Timeouts.Create, OpUpdate: t.Timeouts.Update, OpDelete: t.Timeouts.Delete}[req.Op]
	return cmp.Or(configured, usual, patienceWithoutTimeouts)
}

func (t Type) newCall(clients *shared.Clients, req Request) *Call {
	call := &Call{Op: req.Op, Clients: clients, Fields: t.Fields, Values: mapping.Values{}, of: &t, id: req.Prior.String("id")}
	switch req.Op {
	case OpLookup:
		call.written = t.Fields.AsWritten(req.Config)
		for name, value := range t.Fields.Values(req.Config) {
			if call.Values[name] = value; value == nil {
				call.Values[name] = t.Fields[name].Default
			}
		}
		return call
	case OpCreate, OpUpdate:
		call.Planned, call.Config = t.Fields.Planned(req.Plan, req.Config), t.Fields.Values(req.Config)
		call.written = t.Fields.AsWritten(req.Plan)
	default:
		call.written = t.Fields.AsWritten(req.Prior)
	}
	if req.Op != OpCreate {
		call.Prior = t.Fields.Values(req.Prior)
		maps.Copy(call.Values, call.Prior)
	}
	for name, value := range t.Fields.Values(req.Plan) {
		if value != (mapping.Unknown{}) {
			call.Values[name] = value
		}
	}
	if call.Config != nil {
		call.Values = call.Values.Clone()
		call.Fields = t.Fields.Recall(call.Prior, call.Config)
		for _, values := range []mapping.Values{call.Planned, call.Values, call.Config} {
			t.Fields.Supply(values, call.Config)
		}
	}
	return call
}

// Report runs some work, and turns its warnings and its error into problems that hold none of the context's secrets.
func Report(ctx context.Context, summary string, work func(context.Context) error) (problems mapping.Problems) {
	ctx, warnings := shared.CollectWarnings(ctx)
	err := work(ctx)
	for _, w := range warnings() {
		problems = append(problems, mapping.Problem{Warning: true, Summary: w.Summary, Detail: w.Detail})
	}
	if err != nil {
		problems = append(problems, mapping.Problem{Summary: summary, Detail: shared.Explain(ctx, err)})
	}
	return problems
}

// Subject is how messages name an object.
func Subject(typeName, id string) string {
	if id == "" {
		return typeName
	}
	return fmt.Sprintf("%s %q", typeName, id)
}

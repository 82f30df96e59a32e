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

// Result is what an operation gives the half to store.
type Result struct {
	// ID is empty when there is no object: none was made or found, or a read says that it is gone.
	ID string
	// Values are the attributes that the operation learnt. They are nil if it stored nothing.
	Values   mapping.Values
	Problems mapping.Problems
}

// Run does one operation. It prepares the call's values, redaction and timeout, and collects its warnings.
func (t Type) Run(ctx context.Context, clients *shared.Clients, req Request) Result {
	record, call := applied.From(ctx), t.newCall(clients, req)
	call.Notes = record.Notes
	t.Fields.Inherit(call.Prior, record)
	ctx = t.withSecrets(ctx, call.Prior, call.Values, call.Planned)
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
		ctx = rest.WithWaitTimeout(ctx, t.waitTimeout(req))
	}
	subject := Subject(t.Name, call.id)
	problems := Report(ctx, fmt.Sprintf("Cannot %s %s", req.Op, subject), func(ctx context.Context) error {
		err := t.step(req.Op)(ctx, call)
		switch {
		case req.Op == OpRead:
			var gone bool
			gone, err = shared.AfterRefresh(ctx, subject, err)
			if gone {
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
	noteAdoptedSecrets(call, imported)
	return Result{call.id, call.saved, problems}
}

// withSecrets keeps the secrets in some values out of every error, warning and log line under the context.
func (t Type) withSecrets(ctx context.Context, all ...mapping.Values) context.Context {
	var secrets []string
	for _, values := range all {
		secrets = append(secrets, t.Fields.Secrets(values)...)
	}
	return rest.WithSecrets(ctx, secrets...)
}

// noteAdoptedSecrets keeps adoptedNote current. An import adds every secret, and an apply removes those that it sets.
func noteAdoptedSecrets(call *Call, imported bool) {
	adopted := call.Notes.Strings(adoptedNote)
	if imported {
		adopted = call.of.Fields.OptionalSecrets(call.saved)
	}
	adopted = slices.DeleteFunc(adopted, func(path string) bool { return call.Config.Get(path) != nil })
	delete(call.Notes, adoptedNote)
	if len(adopted) > 0 {
		call.Notes.Set(adoptedNote, adopted)
	}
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

// defaultWaitTimeout bounds the waits of a resource that has no `timeouts` block.
const defaultWaitTimeout = 10 * time.Minute

// waitTimeout is how long each wait of an operation may take.
func (t Type) waitTimeout(req Request) time.Duration {
	values := req.Plan
	if req.Op == OpDelete {
		values = req.Prior
	}
	configured, _ := time.ParseDuration(values.String("timeouts." + string(req.Op))) // Most often there is none.
	usual := map[Op]time.Duration{
		OpCreate: t.Timeouts.Create, OpUpdate: t.Timeouts.Update, OpDelete: t.Timeouts.Delete,
	}[req.Op]
	return cmp.Or(configured, usual, defaultWaitTimeout)
}

func (t Type) newCall(clients *shared.Clients, req Request) *Call {
	call := &Call{
		Op: req.Op, Clients: clients, Fields: t.Fields, Values: mapping.Values{}, of: &t, id: req.Prior.String("id"),
	}
	switch req.Op {
	case OpLookup:
		call.written = t.Fields.AsWritten(req.Config)
		for name, value := range t.Fields.Values(req.Config) {
			call.Values[name] = value
			if value == nil {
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

// Report runs some work, and turns its warnings and its error into problems. The context's secrets are redacted.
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

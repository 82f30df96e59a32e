package lifecycle

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
)

// Plan is the plan of a create or an update, as Behaviour.Plan sees it. A path names an
// attribute, or one in a single block as "<block>.0.<name>".
type Plan struct {
	Clients *shared.Clients
	Fields  mapping.Object
	// ID is empty in the plan of a create, and so is Prior.
	ID string
	// A value of Config may be mapping.Unknown. As in a Call, the value of a write-only `x_wo` is found at `x`.
	Prior, Config mapping.Values
	// Notes are what earlier calls put in Call.Notes.
	Notes wire.Object

	kept, replacing []string
	set             mapping.Values
	// carried maps the path of a planned value to the path of the prior value that takes its place.
	carried map[string]string
}

// Changes reports whether the plan is an update that may change the attribute at any of these paths.
func (p *Plan) Changes(paths ...string) bool {
	return p.ID != "" && slices.ContainsFunc(paths, func(path string) bool {
		isKept := slices.ContainsFunc(p.kept, func(kept string) bool { return strings.HasPrefix(path+".", kept+".") })
		return !isKept && changes(p.Fields, p.Prior, p.Config, path)
	})
}

func changes(fields mapping.Object, prior, config mapping.Values, path string) bool {
	name, inner, nested := strings.Cut(path, ".0.")
	switch {
	case !fields.Changed(name, prior, config):
		return false
	case !nested:
		// Modules pass "" for "no opinion", which leaves a computed attribute as it is.
		return !fields[name].Computed || config[name] != ""
	case config[name] == mapping.Unknown{}:
		return true
	}
	return changes(fields[name].Fields, prior.Object(name+".0"), config.Object(name+".0"), inner)
}

// Keep plans no change to the attributes at these paths, whatever the configuration says.
func (p *Plan) Keep(paths ...string) { p.kept = append(p.kept, paths...) }

// KeepFrom plans, for an argument of a repeated block, the value that the state has at priorPath.
// Both paths have indexes, which differ when the block has moved.
func (p *Plan) KeepFrom(path, priorPath string) { p.carried[path] = priorPath }

// Set plans a value, or mapping.Unknown, for a top-level attribute that is computed.
func (p *Plan) Set(name string, value any) { p.set[name] = value }

// Replace makes a change of any of these top-level attributes replace the resource.
func (p *Plan) Replace(names ...string) {
	for _, name := range names {
		if p.Changes(name) || p.set[name] != nil {
			p.replacing = append(p.replacing, name)
			// Terraform replaces only for an attribute whose value changes. For a write-only value, that is its
			// version.
			if _, has := p.Fields[mapping.VersionOf(name)]; has {
				p.replacing = append(p.replacing, mapping.VersionOf(name))
			}
		}
	}
}

// Propose is mapping.Object.Propose for a whole resource, which also has an id.
func (t Type) Propose(prior, config mapping.Raw, complete bool) mapping.Raw {
	all := maps.Clone(t.Fields)
	all["id"] = mapping.Field{Computed: true}
	return all.Propose(prior, config, complete)
}

// Differ is a half's own part of a plan. It turns the settled proposal into the plan, and reports whether that plan
// replaces the resource.
type Differ func(proposed mapping.Raw) (planned mapping.Raw, replaces bool, err error)

// Planned is the outcome of a plan.
type Planned struct {
	State mapping.Raw
	// Replacing are the attributes for which the type's behaviour replaces the resource.
	Replacing []string
	Problems  mapping.Problems
}

// PlanChange plans a create, an update or a destroy. The request's Plan is what Terraform proposes.
func (t Type) PlanChange(ctx context.Context, clients *shared.Clients, req Request, differ Differ) (out Planned) {
	id := req.Prior.String("id")
	ctx = t.withSecrets(ctx, mapping.Values(req.Prior), mapping.Values(req.Config))
	destroys := req.Plan == nil
	if !destroys {
		out.Problems = Report(ctx, "Cannot plan "+Subject(t.Name, id), func(ctx context.Context) error {
			plan, proposed, err := t.settle(ctx, clients, req)
			err = cmp.Or(err, plan.requireVersions(ctx))
			if err != nil {
				return err
			}
			out.State, destroys, err = differ(proposed)
			if err != nil || out.State == nil {
				return err
			}
			out.Replacing, destroys = plan.replacing, destroys || len(plan.replacing) > 0
			maps.Copy(out.State, plan.set)
			if req.Prior != nil {
				t.finish(ctx, plan, req.Prior, proposed, out.State, destroys)
			}
			return nil
		})
	}
	if destroys && req.Prior != nil && t.PlanDestroy != nil {
		call := t.newCall(clients, Request{Op: OpDelete, Prior: req.Prior})
		hook := func(ctx context.Context) error { return t.PlanDestroy(ctx, call) }
		out.Problems = append(out.Problems, Report(ctx, "Cannot destroy "+t.Name, hook)...)
	}
	return out
}

// settle runs the behaviour's Plan hook, and puts the prior value back wherever there is no change.
func (t Type) settle(ctx context.Context, clients *shared.Clients, req Request) (*Plan, mapping.Raw, error) {
	plan, settled, err := t.settleOnce(ctx, clients, req)
	if err != nil || req.Prior == nil || mapping.Known(req.Config) {
		return plan, settled, err
	}
	// Terraform plans again at apply, and that plan must agree with this one. The unknown values often turn out
	// unchanged, so this plan is unknown wherever the plan for that case would differ.
	unchanged := req
	unchanged.Config = mapping.AsRaw(mapping.FillUnknown(req.Config, req.Prior))
	unchanged.Plan = mapping.AsRaw(mapping.FillUnknown(req.Plan, req.Prior))
	withoutWarnings, _ := shared.CollectWarnings(ctx)
	_, likely, _ := t.settleOnce(withoutWarnings, clients, unchanged)
	return plan, t.Fields.InCommon(settled, likely), nil
}

func (t Type) settleOnce(ctx context.Context, clients *shared.Clients, req Request) (*Plan, mapping.Raw, error) {
	record, config, proposed := applied.From(ctx), req.Config, req.Plan
	// A secret that an import found stays while the configuration has it in neither form.
	for _, path := range record.Notes.Strings(adoptedNote) {
		if config.Get(path) == nil && wire.IsZero(config.Get(mapping.VersionOf(path))) {
			config, proposed = withPrior(config, req.Prior, path), withPrior(proposed, req.Prior, path)
		}
	}
	plan := &Plan{
		Clients: clients, Fields: t.Fields, ID: req.Prior.String("id"), Notes: record.Notes,
		Prior: t.Fields.Values(req.Prior), Config: t.Fields.Values(config),
		set: mapping.Values{}, carried: map[string]string{},
	}
	var err error
	if t.Plan != nil {
		plan.Fields = t.Fields.Recall(plan.Prior, plan.Config)
		t.Fields.Supply(plan.Config, plan.Config)
		err = t.Plan(ctx, plan)
	}
	settled := t.Fields.Settle(req.Prior, config, proposed, record)
	if len(plan.carried) > 0 {
		settled = settled.Clone()
	}
	for path, priorPath := range plan.carried {
		dot := strings.LastIndexByte(path, '.')
		if block := settled.Object(path[:dot]); block != nil {
			mapping.Values(block).Set(path[dot+1:], req.Prior.Get(priorPath))
		}
	}
	for _, path := range plan.kept {
		settled = withPrior(settled, req.Prior, path)
	}
	return plan, settled, err
}

// versionTimeout bounds the request for Rancher's version, without which a plan can go on.
const versionTimeout = 10 * time.Second

// requireVersions refuses a newly set argument that Rancher is too old for. Failing at apply would taint a new object.
func (p *Plan) requireVersions(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	// What is unknown may turn out null, and Terraform plans again once it knows.
	added := p.Fields.Dropped(mapping.AsValues(mapping.FillUnknown(p.Config, nil)), p.Prior)
	for _, path := range added.Names() {
		if f := added[path]; f.Strict {
			if err := identity.RequireVersion(ctx, p.Clients, path, f.Since); err != nil {
				return err
			}
		}
	}
	return nil
}

// withPrior returns a copy of proposed that has the prior value at a path. It changes nothing if the path leads into a
// block that either of the two lacks.
func withPrior(proposed, prior mapping.Raw, path string) mapping.Raw {
	kept := maps.Clone(proposed)
	name, inner, nested := strings.Cut(path, ".0.")
	block, before := proposed.Object(name+".0"), prior.Object(name+".0")
	switch {
	case prior == nil:
	case !nested:
		kept[name] = prior[name]
	case block != nil && before != nil:
		kept[name] = []any{map[string]any(withPrior(block, before, inner))}
	}
	return kept
}

// finish adds to the plan of an update what no comparison of values shows: removals, warnings and volatile values.
func (t Type) finish(ctx context.Context, plan *Plan, prior, proposed, planned mapping.Raw, replaces bool) {
	t.Fields.KeepUnknown(planned, proposed)
	if !replaces {
		t.Fields.PlanRemovals(plan.Prior, plan.Config, planned, applied.From(ctx))
		for _, path := range plan.kept {
			maps.Copy(planned, withPrior(planned, prior, path))
		}
		for _, path := range t.Fields.Ignored(plan.Prior, plan.Config) {
			shared.Warn(ctx, "Rancher ignores a change to "+path,
				"%s of %s can be set only at creation, so no change is planned. "+
					"Put the old value back, or replace the resource.", path, Subject(t.Name, plan.ID))
		}
	}
	changed := slices.ContainsFunc(t.Fields.Names(), func(name string) bool {
		return !reflect.DeepEqual(prior[name], planned[name])
	})
	for name, f := range t.Fields {
		if f.Volatile && changed {
			planned[name] = mapping.Unknown{}
		}
	}
}

package acctest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Action is what a plan would do to a resource.
type Action string

// The actions of a plan.
const (
	NoOp    Action = "no-op"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
)

// Plan is the plan for one resource.
type Plan struct {
	Action Action
	// Changed is the paths at which Planned differs from the state.
	Changed     []string
	Planned     Values
	Diagnostics Diagnostics

	private  []byte
	identity *tfprotov6.ResourceIdentityData
}

// Resource is one resource instance and its state, taken through the calls that
// Terraform makes. A method whose name starts with Try returns its errors, and
// the others end the test on one. Unlike Terraform, it refreshes only when told.
type Resource struct {
	// Provider may be replaced, to stand for a later run.
	Provider *Provider
	Type     string
	// State is nil when the resource does not exist.
	State Values
	// Tainted is set by a create that failed after it had made the object.
	Tainted bool

	private  []byte
	identity *tfprotov6.ResourceIdentityData
}

// Resource returns an instance that does not exist yet.
func (p *Provider) Resource(typeName string) *Resource {
	p.t.Helper()
	if p.Schema.ResourceSchemas[typeName] == nil {
		p.t.Fatalf("there is no resource %s", typeName)
	}
	return &Resource{Provider: p, Type: typeName}
}

// Create returns an instance made from the configuration.
func (p *Provider) Create(typeName string, config Values) *Resource {
	p.t.Helper()
	r := p.Resource(typeName)
	r.Apply(config)
	return r
}

// ID is the state's id.
func (r *Resource) ID() string { return r.State.String("id") }

func (r *Resource) schema() *tfprotov6.Schema { return r.Provider.Schema.ResourceSchemas[r.Type] }

func (r *Resource) pack(values Values) *tfprotov6.DynamicValue {
	return r.Provider.pack(r.schema(), values)
}

// Validate is `terraform validate`.
func (r *Resource) Validate(config Values) Diagnostics {
	p := r.Provider
	p.t.Helper()
	resp, err := p.Server.ValidateResourceConfig(p.Context(), &tfprotov6.ValidateResourceConfigRequest{
		TypeName: r.Type, Config: r.pack(p.complete(r.schema(), config)),
		ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
	})
	Must(p.t, err)
	return resp.Diagnostics
}

// TryRefresh reads the object. As in Terraform, an error leaves the state alone.
func (r *Resource) TryRefresh() Diagnostics {
	p := r.Provider
	p.t.Helper()
	if r.State == nil {
		return nil
	}
	resp, err := p.Server.ReadResource(p.Context(), &tfprotov6.ReadResourceRequest{
		TypeName: r.Type, CurrentState: r.pack(r.State), Private: r.private, CurrentIdentity: r.identity,
	})
	Must(p.t, err)
	if Diagnostics(resp.Diagnostics).Errors() == "" {
		r.State, r.private, r.identity = p.unpack(r.schema(), resp.NewState), resp.Private, resp.NewIdentity
		r.Tainted = r.Tainted && r.State != nil
	}
	return resp.Diagnostics
}

// Refresh reads the object, and returns the warnings.
func (r *Resource) Refresh() Diagnostics {
	r.Provider.t.Helper()
	return r.Provider.must(r.TryRefresh())
}

// TryPlan validates and plans, with no refresh. A nil configuration plans a destroy.
func (r *Resource) TryPlan(config Values) Plan {
	r.Provider.t.Helper()
	if config == nil {
		plan := r.plan(r.State, nil)
		plan.Action = Delete
		return plan
	}
	diags := r.Validate(config)
	if diags.Errors() != "" {
		return Plan{Diagnostics: diags}
	}
	plan := r.plan(r.State, r.Provider.complete(r.schema(), config))
	plan.Diagnostics = append(diags, plan.Diagnostics...)
	if r.Tainted && r.State != nil {
		plan.Action = Replace
	}
	return plan
}

// Plan is TryPlan for a plan that must succeed.
func (r *Resource) Plan(config Values) Plan {
	r.Provider.t.Helper()
	plan := r.TryPlan(config)
	r.Provider.must(plan.Diagnostics)
	return plan
}

func (r *Resource) plan(prior, config Values) Plan {
	p := r.Provider
	p.t.Helper()
	req := &tfprotov6.PlanResourceChangeRequest{TypeName: r.Type, PriorState: r.pack(prior), Config: r.pack(config), ProposedNewState: r.pack(nil)}
	if prior != nil {
		req.PriorPrivate, req.PriorIdentity = r.private, r.identity
	}
	if config != nil {
		req.ProposedNewState = r.pack(propose(r.schema().Block, prior, config))
	}
	resp, err := p.Server.PlanResourceChange(p.Context(), req)
	Must(p.t, err)
	plan := Plan{Planned: p.unpack(r.schema(), resp.PlannedState), Diagnostics: resp.Diagnostics, private: resp.PlannedPrivate, identity: resp.PlannedIdentity}
	if config != nil && plan.Diagnostics.Errors() == "" && !resp.UnsafeToUseLegacyTypeSystem { //nolint:staticcheck // Terraform reads it too.
		for _, path := range invalidInPlan(r.schema().Block, prior, config, plan.Planned) {
			p.t.Errorf("%s: Terraform would refuse the plan of %s: it is %#v, and %#v is configured", r.Type, path, plan.Planned.Get(path), config.Get(path))
		}
	}
	plan.Changed = Differences(prior, plan.Planned, false)
	switch {
	case prior == nil:
		plan.Action = Create
	case slices.ContainsFunc(resp.RequiresReplace, func(path *tftypes.AttributePath) bool { return touches(path, plan.Changed) }):
		plan.Action = Replace
	case len(plan.Changed) > 0:
		plan.Action = Update
	default:
		plan.Action = NoOp
	}
	return plan
}

// touches reports whether a path is, holds or lies in one of the changed ones.
func touches(path *tftypes.AttributePath, changed []string) bool {
	dotted := ""
	for _, step := range path.Steps() {
		dotted += fmt.Sprint(step, ".")
	}
	return slices.ContainsFunc(changed, func(c string) bool { return strings.HasPrefix(c+".", dotted) || strings.HasPrefix(dotted, c+".") })
}

// TryApply plans and applies, with no refresh.
func (r *Resource) TryApply(config Values) Diagnostics {
	r.Provider.t.Helper()
	plan := r.TryPlan(config)
	diags := plan.Diagnostics
	if diags.Errors() != "" || plan.Action == NoOp {
		return diags
	}
	config = r.Provider.complete(r.schema(), config)
	if plan.Action == Replace {
		if diags = append(diags, r.destroyToReplace(config)...); diags.Errors() != "" {
			return diags
		}
		plan = r.plan(nil, config)
	}
	return append(diags, r.apply(plan, config)...)
}

// Apply is TryApply for an apply that must succeed. It returns the warnings.
func (r *Resource) Apply(config Values) Diagnostics {
	r.Provider.t.Helper()
	return r.Provider.must(r.TryApply(config))
}

func (r *Resource) apply(plan Plan, config Values) Diagnostics {
	p := r.Provider
	p.t.Helper()
	resp, err := p.Server.ApplyResourceChange(p.Context(), &tfprotov6.ApplyResourceChangeRequest{
		TypeName: r.Type, PriorState: r.pack(r.State), PlannedState: r.pack(plan.Planned), Config: r.pack(config),
		PlannedPrivate: plan.private, PlannedIdentity: plan.identity,
	})
	Must(p.t, err)
	failed, state := Diagnostics(resp.Diagnostics).Errors() != "", p.unpack(r.schema(), resp.NewState)
	if failed && state == nil {
		return resp.Diagnostics
	}
	// Terraform holds only the framework to its plan.
	for _, path := range Differences(plan.Planned, state, false) {
		if !failed && !resp.UnsafeToUseLegacyTypeSystem && plan.Planned.Get(path) != Unknown { //nolint:staticcheck // Terraform reads it too.
			p.t.Errorf("%s: %s was planned as %#v and is %#v", r.Type, path, plan.Planned.Get(path), state.Get(path))
		}
	}
	r.Tainted = state != nil && (r.Tainted || failed && r.State == nil)
	r.State, r.private, r.identity = state, resp.Private, resp.NewIdentity
	return resp.Diagnostics
}

// TryDestroy plans and applies a destroy.
func (r *Resource) TryDestroy() Diagnostics {
	r.Provider.t.Helper()
	if r.State == nil {
		return nil
	}
	plan := r.plan(r.State, nil)
	if plan.Diagnostics.Errors() != "" {
		return plan.Diagnostics
	}
	return append(plan.Diagnostics, r.apply(plan, nil)...)
}

// destroyToReplace is the first half of a replacement.
// Terraform plans no destroy for a tainted instance, and sends the private state that was planned for the new one.
func (r *Resource) destroyToReplace(config Values) Diagnostics {
	r.Provider.t.Helper()
	if !r.Tainted {
		return r.TryDestroy()
	}
	return r.apply(Plan{private: r.plan(nil, config).private}, nil)
}

// Destroy is TryDestroy for a destroy that must succeed. It returns the warnings.
func (r *Resource) Destroy() Diagnostics {
	r.Provider.t.Helper()
	return r.Provider.must(r.TryDestroy())
}

// Converged refreshes, and fails the test unless the plan is then empty.
func (r *Resource) Converged(config Values) {
	r.Provider.t.Helper()
	r.Refresh()
	if plan := r.Plan(config); plan.Action != NoOp {
		r.Provider.t.Errorf("%s: the plan is not empty: %s", r.Type, r.describe(plan))
	}
}

func (r *Resource) describe(plan Plan) string {
	text := string(plan.Action)
	for _, path := range plan.Changed {
		text += fmt.Sprintf("\n  %s: %#v -> %#v", path, r.State.Get(path), plan.Planned.Get(path))
	}
	return text
}

// TryImport imports and refreshes.
func (r *Resource) TryImport(id string) Diagnostics {
	r.Provider.t.Helper()
	return r.tryImport(&tfprotov6.ImportResourceStateRequest{TypeName: r.Type, ID: id})
}

func (r *Resource) tryImport(req *tfprotov6.ImportResourceStateRequest) Diagnostics {
	p := r.Provider
	p.t.Helper()
	resp, err := p.Server.ImportResourceState(p.Context(), req)
	Must(p.t, err)
	diags := Diagnostics(resp.Diagnostics)
	if diags.Errors() != "" {
		return diags
	}
	imported := resp.ImportedResources[0]
	r.State, r.private, r.identity = p.unpack(r.schema(), imported.State), imported.Private, imported.Identity
	if diags = append(diags, r.TryRefresh()...); diags.Errors() != "" || r.State == nil {
		r.State = nil
		diags = append(diags, &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: "Cannot import non-existent remote object"})
	}
	return diags
}

// Import returns an instance imported by its id.
func (p *Provider) Import(typeName, id string) *Resource {
	p.t.Helper()
	r := p.Resource(typeName)
	p.must(r.TryImport(id))
	return r
}

// Load returns an instance from the attributes of a state file, written at a schema version.
func (p *Provider) Load(typeName string, version int, attributes Values) *Resource {
	p.t.Helper()
	r := p.Resource(typeName)
	stored, err := json.Marshal(attributes)
	Must(p.t, err)
	resp, err := p.Server.UpgradeResourceState(p.Context(), &tfprotov6.UpgradeResourceStateRequest{
		TypeName: typeName, Version: int64(version), RawState: &tfprotov6.RawState{JSON: stored},
	})
	Must(p.t, err)
	p.must(resp.Diagnostics)
	r.State = p.unpack(r.schema(), resp.UpgradedState)
	return r
}

// WithPrivate gives a loaded instance the private state that stood beside its attributes.
func (r *Resource) WithPrivate(private string) *Resource {
	r.private = []byte(private)
	return r
}

// Private is the instance's private state.
func (r *Resource) Private() string { return string(r.private) }

// Inherited returns the instance as another provider would have left it: with no record of what was applied.
func (r *Resource) Inherited() *Resource {
	other := *r
	return other.WithPrivate("")
}

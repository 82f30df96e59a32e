package fw

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared"
)

// Model is the typed model of a resource that stands for one object in a store.
type Model[M any] interface {
	Block[M]
	// Store says where the object lives.
	Store(clients *shared.Clients) shared.Store
}

// Timeouts are the defaults of a `timeouts` block.
type Timeouts struct{ Create, Update, Delete time.Duration }

// Stored is embedded in a resource, and gives it every method but Schema. A
// resource that needs more declares that method itself, and calls this one.
type Stored[M Model[M]] struct {
	Resource
	// Type is the name, such as "rancher2_user".
	Type     string
	Timeouts Timeouts
	Import   Import
	// Volatile names the computed attributes that any write changes.
	Volatile []string
	// AnyOrder names the blocks whose order does not count.
	AnyOrder []string
}

// Metadata implements resource.Resource.
func (s *Stored[M]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = s.Type
}

// Create implements resource.Resource. An object that was made and did not become ready is stored, tainted.
func (s *Stored[M]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	diags := &resp.Diagnostics
	config := take(ctx, tfsdk.State(req.Config), diags)
	plan := take(ctx, tfsdk.State(req.Plan), diags).withWriteOnly(config)
	defer noteKeys(ctx, config, diags)
	planned := s.model(ctx, plan, diags)
	ctx = within(ctx, timeouts.Value.Create, s.Timeouts.Create, diags, plan)
	if diags.HasError() {
		return
	}
	Call(ctx, diags, "create", s.Type, func(ctx context.Context) error {
		var none M
		store, body := planned.Store(s.Clients), shared.Object{}
		planned.Write(Writer{Object: body, Fresh: true, merges: store.Merges(), record: applied.From(ctx)}, none)
		object, err := store.Create(ctx, body)
		if object != nil {
			storeApplied(ctx, &resp.State, req.Plan.Raw, store.ID(object), planned.Read(object), diags)
		}
		return err
	})
}

// Read implements resource.Resource.
func (s *Stored[M]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	diags := &resp.Diagnostics
	state := take(ctx, req.State, diags).withDefaults(ctx)
	prior, subject := s.model(ctx, state, diags), Subject(s.Type, state.id())
	if diags.HasError() {
		return
	}
	inheritKeys(ctx, state)
	ctx = shared.ForRefresh(ctx, Recall[bool](ctx, req.Private, importedEntry, diags))
	diags.Append(resp.Private.SetKey(ctx, importedEntry, nil)...)
	Call(shared.WithSecrets(ctx, state.secrets(ctx)...), diags, "read", subject, func(ctx context.Context) error {
		object, err := prior.Store(s.Clients).Get(ctx, state.id())
		if err == nil {
			diags.Append(resp.State.Set(ctx, prior.Read(object))...)
			diags.Append(resp.State.Set(ctx, take(ctx, resp.State, diags).respelt(ctx, s.isV3(), req.State.Raw).object())...)
		}
		gone, err := shared.AfterRefresh(ctx, subject, err)
		if gone {
			resp.State.RemoveResource(ctx)
		}
		return err
	})
}

// Update implements resource.Resource. One that only records another spelling makes no request.
func (s *Stored[M]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	diags := &resp.Diagnostics
	config, state, plan := take(ctx, tfsdk.State(req.Config), diags), take(ctx, req.State, diags), take(ctx, tfsdk.State(req.Plan), diags)
	inheritKeys(ctx, state)
	defer noteKeys(ctx, config, diags)
	if len(s.changes(ctx, state, plan)) == 0 {
		resp.State.Raw = fillUnknown(req.Plan.Raw, req.State.Raw)
		return
	}
	plan = plan.withDefaults(ctx).withWriteOnly(config)
	prior, planned := s.model(ctx, state.withDefaults(ctx), diags), s.model(ctx, plan, diags)
	ctx = within(shared.WithSecrets(ctx, state.secrets(ctx)...), timeouts.Value.Update, s.Timeouts.Update, diags, plan)
	if diags.HasError() {
		return
	}
	Call(ctx, diags, "update", Subject(s.Type, state.id()), func(ctx context.Context) error {
		store := planned.Store(s.Clients)
		object, err := store.Update(ctx, state.id(), func(current shared.Object) error {
			planned.Write(Writer{Object: current, merges: store.Merges(), record: applied.From(ctx)}, prior)
			return nil
		})
		if object != nil {
			storeApplied(ctx, &resp.State, req.Plan.Raw, state.id(), planned.Read(object), diags)
		}
		return err
	})
}

// Delete implements resource.Resource.
func (s *Stored[M]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	diags := &resp.Diagnostics
	state := take(ctx, req.State, diags)
	prior := s.model(ctx, state, diags)
	ctx = within(ctx, timeouts.Value.Delete, s.Timeouts.Delete, diags, state)
	if diags.HasError() {
		return
	}
	Call(ctx, diags, "delete", Subject(s.Type, state.id()), func(ctx context.Context) error {
		if err := prior.Store(s.Clients).Delete(ctx, state.id()); !errors.Is(err, shared.ErrGone) {
			return err
		}
		return nil
	})
}

func (s *Stored[M]) isV3() bool {
	var none M
	return none.Store(s.Clients).Merges()
}

// model decodes values in the form in which they are sent.
func (s *Stored[M]) model(ctx context.Context, values snapshot, diags *diag.Diagnostics) M {
	var model M
	diags.Append(values.trimmed(ctx, s.isV3()).object().As(ctx, &model, basetypes.ObjectAsOptions{})...)
	return model
}

// patienceWithoutTimeouts bounds the waits of a resource that has no `timeouts` block.
const patienceWithoutTimeouts = 10 * time.Minute

type timeoutOf = func(timeouts.Value, context.Context, time.Duration) (time.Duration, diag.Diagnostics)

// within gives an operation its secrets and its patience.
func within(ctx context.Context, timeout timeoutOf, fallback time.Duration, diags *diag.Diagnostics, values snapshot) context.Context {
	block, _ := values.values["timeouts"].(timeouts.Value)
	patience, found := timeout(block, ctx, cmp.Or(fallback, patienceWithoutTimeouts))
	diags.Append(found...)
	return shared.WithPatience(shared.WithSecrets(ctx, values.secrets(ctx)...), patience)
}

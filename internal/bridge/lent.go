package bridge

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/internal/mapping/applied"
)

// lending gives the framework a context that is emptied when the call ends. The framework keeps every call's context
// until the provider stops. With their loggers, those contexts would be most of the memory in a large plan.
type lending struct{ applied.Server }

// loan is a context that forwards to another, which can be swapped out so that it can be garbage collected.
type loan struct {
	of atomic.Pointer[context.Context]
}

func (l *loan) Deadline() (time.Time, bool) { return (*l.of.Load()).Deadline() }
func (l *loan) Value(key any) any           { return (*l.of.Load()).Value(key) }
func (l *loan) Done() <-chan struct{}       { return (*l.of.Load()).Done() }
func (l *loan) Err() error                  { return (*l.of.Load()).Err() }

func lend[Request, Response any](
	ctx context.Context, call func(context.Context, Request) (Response, error), req Request,
) (Response, error) {
	// Cancelling the context before it is swapped out also cancels the contexts that were derived from it.
	ctx, end := context.WithCancel(ctx)
	ended, endAtOnce := context.WithCancel(context.Background())
	endAtOnce()
	l := &loan{}
	l.of.Store(&ctx)
	defer l.of.Store(&ended)
	defer end()
	return call(l, req)
}

func (s lending) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return lend(ctx, s.Server.ValidateResourceConfig, req)
}

func (s lending) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return lend(ctx, s.Server.UpgradeResourceState, req)
}

func (s lending) UpgradeResourceIdentity(
	ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest,
) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return lend(ctx, s.Server.UpgradeResourceIdentity, req)
}

func (s lending) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	return lend(ctx, s.Server.ReadResource, req)
}

func (s lending) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	return lend(ctx, s.Server.PlanResourceChange, req)
}

func (s lending) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return lend(ctx, s.Server.ApplyResourceChange, req)
}

func (s lending) ValidateDataResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return lend(ctx, s.Server.ValidateDataResourceConfig, req)
}

func (s lending) ReadDataSource(
	ctx context.Context, req *tfprotov6.ReadDataSourceRequest,
) (*tfprotov6.ReadDataSourceResponse, error) {
	return lend(ctx, s.Server.ReadDataSource, req)
}

package fw

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/action/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
)

// Action is a Terraform action. It gets a `timeouts` block, and Terraform shows the status of each wait as progress.
type Action struct {
	// Type is the name, such as "rancher2_redeploy_agent". Verb follows "Cannot" in its errors.
	Type, Verb, Description string
	Attributes              map[string]schema.Attribute
	// Timeout is the default of timeouts.invoke.
	Timeout time.Duration
	// Run does the action. Its string arguments have no space around them.
	Run func(ctx context.Context, clients *shared.Clients, config mapping.Values) error
	// Plan is optional. It can warn, or fail the plan that would invoke the action. Its arguments may be unknown.
	Plan func(ctx context.Context, clients *shared.Clients, config mapping.Values) error

	clients *shared.Clients
}

// New returns a copy of the action. The provider lists this method as the constructor.
func (a Action) New() action.Action { return &a }

// Metadata implements action.Action.
func (a *Action) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = a.Type
}

// Configure implements action.ActionWithConfigure.
func (a *Action) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	a.clients = bundle(req.ProviderData)
}

// Schema implements action.Action.
func (a *Action) Schema(ctx context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: a.Description + " Needs Terraform 1.14 or later.", Attributes: a.Attributes,
		Blocks: map[string]schema.Block{"timeouts": timeouts.BlockWithOpts(ctx, timeouts.Opts{
			InvokeDescription: fmt.Sprintf("How long each wait may take, such as `90s` or `1h`. Defaults to `%gm`.",
				a.Timeout.Minutes()),
		})},
	}
}

// arguments returns an action's configuration, without the space around each string.
func arguments(raw tftypes.Value, diags *diag.Diagnostics) mapping.Values {
	config := mapping.Values(unpack(raw, diags))
	for name, value := range config {
		if text, isText := value.(string); isText {
			config[name] = check.TrimLine(text)
		}
	}
	return config
}

// ModifyPlan implements action.ActionWithModifyPlan.
func (a *Action) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	config := arguments(req.Config.Raw, &resp.Diagnostics)
	if a.Plan == nil || resp.Diagnostics.HasError() {
		return
	}
	plan := func(ctx context.Context) error { return a.Plan(ctx, a.clients, config) }
	resp.Diagnostics.Append(diagnostics(lifecycle.Report(ctx, "Cannot "+a.Verb, plan))...)
}

// Invoke implements action.Action.
func (a *Action) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	config := arguments(req.Config.Raw, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	configured, _ := time.ParseDuration(config.String("timeouts.invoke")) // Most often there is none.
	ctx = rest.WithWaitTimeout(ctx, cmp.Or(configured, a.Timeout))
	ctx = shared.WithProgress(ctx, func(message string) {
		resp.SendProgress(action.InvokeProgressEvent{Message: message})
	})
	problems := lifecycle.Report(ctx, "Cannot "+a.Verb, func(ctx context.Context) error {
		return a.Run(ctx, a.clients, config)
	})
	resp.Diagnostics.Append(diagnostics(problems)...)
}

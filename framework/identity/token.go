package identity

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/boolplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

type tokenResource struct{ fw.Stored[tokenModel] }

// NewToken returns rancher2_token.
func NewToken() resource.Resource {
	return &tokenResource{fw.Stored[tokenModel]{
		Type:     "rancher2_token",
		Timeouts: fw.Timeouts{Create: 5 * time.Minute, Update: 5 * time.Minute, Delete: 5 * time.Minute},
		Import:   fw.Import{Form: "<token id>, or <token id>:<secret> to keep the secret in the state", Parse: shared.ParseTokenImport},
	}}
}

func (*tokenResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "An API token of the provider's own user.",
		Attributes: map[string]schema.Attribute{
			"id": fw.ID(),
			"access_key": schema.StringAttribute{
				Description:   "First half of the token.",
				Computed:      true,
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
			},
			"annotations": fw.Keys("Kept in the state alone: Rancher stores no annotations of yours on a token. When omitted, the current value is kept.", keptUnlessStored("annotations")),
			"cluster_id": schema.StringAttribute{
				Description:   "Cluster to limit the token to. Unset by default. Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.ClusterID)},
				PlanModifiers: []planmodifier.String{fw.Unset(), fw.Replace()},
			},
			"description": schema.StringAttribute{
				Description:   "What the token is for. Unset by default. Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				PlanModifiers: []planmodifier.String{fw.Unset(), fw.Replace()},
			},
			"enabled": schema.BoolAttribute{
				Description:   "Whether the token is enabled.",
				Computed:      true,
				PlanModifiers: []planmodifier.Bool{boolplanmodifier.UseStateForUnknown()},
			},
			"expired": schema.BoolAttribute{
				Description:   "Whether the token has expired.",
				Computed:      true,
				PlanModifiers: []planmodifier.Bool{boolplanmodifier.UseStateForUnknown()},
			},
			"expires_at": schema.StringAttribute{
				Description:   "When the token expires, in RFC 3339 form; empty if never.",
				Computed:      true,
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
			},
			"labels": fw.Keys("Kept in the state alone: Rancher stores no labels of yours on a token. When omitted, the current value is kept.", keptUnlessStored("labels")),
			"name": schema.StringAttribute{
				Description:   "Name of the token, which is its id.",
				Computed:      true,
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
			},
			"renew": schema.BoolAttribute{
				Description: "Replace the token once it has expired or been disabled. Defaults to `true`.",
				Optional:    true,
				Computed:    true,
				Default:     booldefault.StaticBool(true),
			},
			"secret_key": schema.StringAttribute{
				Description:   "Second half of the token.",
				Computed:      true,
				Sensitive:     true,
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
			},
			"token": schema.StringAttribute{
				Description:   "The whole token, `<access_key>:<secret_key>`.",
				Computed:      true,
				Sensitive:     true,
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
			},
			"ttl": schema.Int64Attribute{
				Description:   "Lifetime in seconds. When omitted or 0 the token gets the server's default, and above the server's maximum it gets that. Neither is a change. At least 0. Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.Int64{int64validator.AtLeast(0)},
				PlanModifiers: []planmodifier.Int64{int64planmodifier.UseStateForUnknown(), fw.Replace()},
			},
			"user_id": schema.StringAttribute{
				Description:   "User whom the token acts as.",
				Computed:      true,
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
			},
		},
		Blocks: map[string]schema.Block{
			"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),
		},
	}
}

// keptUnlessStored plans no change while the state has none of the user's keys, as after the incumbent, which stored none.
func keptUnlessStored(name string) planmodifier.Map {
	return fw.KeepWhen(func(prior, _ shared.Object) bool { return shared.OnlyServerKeys(prior.StringMap(name)) })
}

// ModifyPlan takes a capped lifetime for no change, and replaces a dead token.
func (r *tokenResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	var prior, planned tokenModel
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	resp.Diagnostics.Append(req.Plan.Get(ctx, &planned)...)
	planned.TTL = planTTL(ctx, r.Clients, fw.Subject(r.Type, prior.ID.ValueString()), prior.Token, prior.TTL, planned.TTL, &resp.Diagnostics)
	resp.Diagnostics.Append(resp.Plan.Set(ctx, planned)...)
	r.Stored.ModifyPlan(ctx, req, resp)
	if !planned.Renew.Equal(types.BoolValue(false)) && (prior.Expired.ValueBool() || !prior.Enabled.ValueBool()) {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("name"), types.StringUnknown())...)
		resp.RequiresReplace.Append(path.Root("name"))
	}
}

// planTTL keeps a lifetime that Rancher would grant again. A state can hold the one that was granted, and not the one that was asked for.
func planTTL(ctx context.Context, clients *shared.Clients, subject string, token types.String, have, want types.Int64, diags *diag.Diagnostics) types.Int64 {
	if want.IsUnknown() || want.Equal(have) {
		return want
	}
	fw.Call(ctx, diags, "plan", subject, func(ctx context.Context) error {
		stands, err := clients.TTLStands(ctx, have.ValueInt64(), want.ValueInt64(), token.ValueString())
		if stands {
			want = have
		}
		return err
	})
	return want
}

type tokenModel struct {
	ID          types.String   `tfsdk:"id"`
	Timeouts    timeouts.Value `tfsdk:"timeouts"`
	AccessKey   types.String   `tfsdk:"access_key"`
	Annotations types.Map      `tfsdk:"annotations"`
	ClusterID   types.String   `tfsdk:"cluster_id"`
	Description types.String   `tfsdk:"description"`
	Enabled     types.Bool     `tfsdk:"enabled"`
	Expired     types.Bool     `tfsdk:"expired"`
	ExpiresAt   types.String   `tfsdk:"expires_at"`
	Labels      types.Map      `tfsdk:"labels"`
	Name        types.String   `tfsdk:"name"`
	Renew       types.Bool     `tfsdk:"renew"`
	SecretKey   types.String   `tfsdk:"secret_key"`
	Token       types.String   `tfsdk:"token"`
	TTL         types.Int64    `tfsdk:"ttl"`
	UserID      types.String   `tfsdk:"user_id"`
}

func (tokenModel) Store(clients *shared.Clients) shared.Store {
	return clients.Tokens()
}

func (m tokenModel) Write(w fw.Writer, prior tokenModel) {
	w.Set("clusterId", prior.ClusterID, m.ClusterID)
	w.Set("description", prior.Description, m.Description)
	w.Set("ttl", prior.TTL, m.TTL)
}

func (m tokenModel) Read(object shared.Object) tokenModel {
	// The state keeps the lifetime that was asked for, when Rancher granted less. An import asked for none.
	if m.TTL.IsNull() || m.TTL.IsUnknown() || m.Name.Equal(types.StringValue("")) {
		fw.Read(&m.TTL, object.Get("ttl"))
	}
	fw.ReadIfPresent(&m.AccessKey, object.Get("accessKey"))
	fw.AddKeys(&m.Annotations, object.Get("annotations"))
	fw.Read(&m.ClusterID, object.Get("clusterId"))
	fw.Read(&m.Description, object.Get("description"))
	fw.Read(&m.Enabled, object.Get("enabled"))
	fw.Read(&m.Expired, object.Get("expired"))
	fw.Read(&m.ExpiresAt, object.Get("expiresAt"))
	fw.AddKeys(&m.Labels, object.Get("labels"))
	fw.Read(&m.Name, object.Get("name"))
	fw.ReadIfPresent(&m.SecretKey, object.Get("secretKey"))
	fw.ReadIfPresent(&m.Token, object.Get("token"))
	fw.Read(&m.UserID, object.Get("userId"))
	return m
}

package identity

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
)

type tokenResource struct{ fw.Stored[tokenModel] }

// NewToken returns rancher2_token.
func NewToken() resource.Resource {
	return &tokenResource{fw.Stored[tokenModel]{
		Type:      "rancher2_token",
		Behaviour: behaviour.Token(),
		Timeouts:  lifecycle.Minutes(5),
	}}
}

func (*tokenResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "An API token of the provider's own user.",
		Attributes: fw.WithID(map[string]schema.Attribute{
			"access_key": schema.StringAttribute{
				Description: "First half of the token.",
				Computed:    true,
			},
			"annotations": schema.MapAttribute{
				Description: "Kept in the state alone: Rancher stores no annotations of yours on a " +
					"token. When omitted, the current value is kept.",
				ElementType:   types.StringType,
				Optional:      true,
				Computed:      true,
				PlanModifiers: []planmodifier.Map{fw.KeepWhen(behaviour.HasNoOwnAnnotations)},
			},
			"cluster_id": schema.StringAttribute{
				Description: "Cluster to limit the token to. Unset by default. Changing it replaces " +
					"the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.ClusterID)},
				PlanModifiers: []planmodifier.String{fw.PlainOptional(), fw.ForceNew()},
			},
			"description": schema.StringAttribute{
				Description: "What the token is for. Unset by default. Changing it replaces the " +
					"resource.",
				Optional:      true,
				Computed:      true,
				PlanModifiers: []planmodifier.String{fw.PlainOptional(), fw.ForceNew()},
			},
			"enabled": schema.BoolAttribute{
				Description: "Whether the token is enabled.",
				Computed:    true,
			},
			"expired": schema.BoolAttribute{
				Description: "Whether the token has expired.",
				Computed:    true,
			},
			"expires_at": schema.StringAttribute{
				Description: "When the token expires, in RFC 3339 form; empty if never.",
				Computed:    true,
			},
			"labels": schema.MapAttribute{
				Description: "Kept in the state alone: Rancher stores no labels of yours on a token. " +
					"When omitted, the current value is kept.",
				ElementType:   types.StringType,
				Optional:      true,
				Computed:      true,
				PlanModifiers: []planmodifier.Map{fw.KeepWhen(behaviour.HasNoOwnLabels)},
			},
			"name": schema.StringAttribute{
				Description: "Name of the token, which is its id.",
				Computed:    true,
			},
			"renew": schema.BoolAttribute{
				Description: "Replace the token once it has expired or been disabled. Defaults to " +
					"`true`.",
				Optional: true,
				Computed: true,
				Default:  booldefault.StaticBool(true),
			},
			"secret_key": schema.StringAttribute{
				Description: "Second half of the token.",
				Computed:    true,
				Sensitive:   true,
			},
			"token": schema.StringAttribute{
				Description: "The whole token, `<access_key>:<secret_key>`.",
				Computed:    true,
				Sensitive:   true,
			},
			"ttl": schema.Int64Attribute{
				Description: "Lifetime in seconds. When omitted or 0 the token gets the server's " +
					"default, and above the server's maximum it gets that. Neither is a " +
					"change. At least 0. Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.Int64{int64validator.AtLeast(0)},
				PlanModifiers: []planmodifier.Int64{fw.ForceNew()},
			},
			"user_id": schema.StringAttribute{
				Description: "User whom the token acts as.",
				Computed:    true,
			},
		}),
		Blocks: map[string]schema.Block{
			"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),
		},
	}
}

type tokenModel struct {
	ID          types.String   `tfsdk:"id"`
	Timeouts    timeouts.Value `tfsdk:"timeouts"`
	AccessKey   types.String   `tfsdk:"access_key" wire:",Hidden"`
	Annotations types.Map      `tfsdk:"annotations" wire:",Metadata,Local"`
	ClusterID   types.String   `tfsdk:"cluster_id"`
	Description types.String   `tfsdk:"description"`
	Enabled     types.Bool     `tfsdk:"enabled"`
	Expired     types.Bool     `tfsdk:"expired"`
	ExpiresAt   types.String   `tfsdk:"expires_at"`
	Labels      types.Map      `tfsdk:"labels" wire:",Metadata,Local"`
	Name        types.String   `tfsdk:"name"`
	Renew       types.Bool     `tfsdk:"renew" wire:",Local"`
	SecretKey   types.String   `tfsdk:"secret_key" wire:",Hidden"`
	Token       types.String   `tfsdk:"token" wire:",Hidden"`
	TTL         types.Int64    `tfsdk:"ttl"`
	UserID      types.String   `tfsdk:"user_id"`
}

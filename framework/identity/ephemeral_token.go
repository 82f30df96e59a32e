package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// ephemeralTTL outlasts most runs, and bounds the life of a token whose run was killed.
const ephemeralTTL = 3600

type ephemeralToken struct{ fw.Ephemeral }

// NewEphemeralToken returns the ephemeral rancher2_service_account_token.
func NewEphemeralToken() ephemeral.EphemeralResource { return &ephemeralToken{} }

type ephemeralTokenModel struct {
	Username     types.String `tfsdk:"username"`
	Password     types.String `tfsdk:"password"`
	AuthProvider types.String `tfsdk:"auth_provider"`
	ClusterID    types.String `tfsdk:"cluster_id"`
	TTL          types.Int64  `tfsdk:"ttl"`
	UserID       types.String `tfsdk:"user_id"`

	ID        types.String `tfsdk:"id"`
	Token     types.String `tfsdk:"token"`
	ExpiresAt types.String `tfsdk:"expires_at"`
}

// openToken is what Close needs. That includes the password, since a scoped token cannot delete itself.
// Terraform keeps an ephemeral resource's private data only in memory.
type openToken struct {
	Account                           identity.Account
	Token, ClusterID, UserID, Session string
}

func (*ephemeralToken) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = serviceAccountTokenType
}

func (*ephemeralToken) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	notEmpty := []validator.String{stringvalidator.LengthAtLeast(1)}
	resp.Schema = schema.Schema{
		Description: "An API token of any user for the length of one plan or apply, minted by logging in as that " +
			"user and revoked at the end. No plan or state holds it. Needs Terraform 1.10 or OpenTofu 1.11, or later.",
		Attributes: map[string]schema.Attribute{
			"username": schema.StringAttribute{
				Description: "User to log in as. Letter case counts.", Required: true, Validators: notEmpty,
			},
			"password": schema.StringAttribute{
				Description: "That user's password.", Required: true, Sensitive: true, Validators: notEmpty,
			},
			"auth_provider": schema.StringAttribute{
				Description: authProviderDescription, Optional: true, Validators: authProviderValidators(),
			},
			"cluster_id": schema.StringAttribute{
				Description: "Cluster to limit the token to. Unset by default.", Optional: true,
				Validators: []validator.String{fw.Check(check.ClusterID)},
			},
			"ttl": schema.Int64Attribute{
				Description: fmt.Sprintf("Lifetime in seconds. It must outlast the run, and is how long the token "+
					"stays if the run is killed. Defaults to `%d`.", ephemeralTTL),
				Optional: true, Computed: true,
				Validators: []validator.Int64{int64validator.Between(1, identity.LongestTTL)},
			},
			"user_id": schema.StringAttribute{
				Description: "Id of that user. While it is unknown the login waits, so give the `id` of a " +
					"`rancher2_user` that the same apply creates. When omitted, it is filled in from the login.",
				Optional: true, Computed: true, Validators: notEmpty,
			},
			"id": schema.StringAttribute{Description: "Id of the token.", Computed: true},
			"token": schema.StringAttribute{
				Description: "The whole token, `<access key>:<secret key>`.", Computed: true, Sensitive: true,
			},
			"expires_at": schema.StringAttribute{
				Description: "When the token expires, in RFC 3339 form.", Computed: true,
			},
		},
	}
}

func (e *ephemeralToken) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	var m ephemeralTokenModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	m.TTL = types.Int64Value(cmp.Or(m.TTL.ValueInt64(), ephemeralTTL))
	t := &identity.UserToken{
		Clients: e.Clients,
		Account: identity.Account{
			Username: m.Username.ValueString(),
			Password: m.Password.ValueString(),
			Provider: m.AuthProvider.ValueString(),
		},
	}
	fw.Open(rest.WithSecrets(ctx, t.Account.Password), resp, serviceAccountTokenType, func(ctx context.Context) error {
		token, err := t.Mint(ctx, wire.Object{
			"description": "Terraform ephemeral token", "ownDescription": true, "clusterId": fw.Text(m.ClusterID),
			"ttl": m.TTL.ValueInt64(),
		})
		switch {
		case errors.Is(err, identity.ErrLoginRefused):
			return fmt.Errorf("%w. If this run creates the user or sets the password, give user_id a value that is "+
				"unknown until then", err)
		case err != nil:
			return err
		case !m.UserID.IsNull() && m.UserID.ValueString() != t.UserID:
			return errors.Join(fmt.Errorf("user_id is %s, but the username %s belongs to the user %q: "+
				"make them agree, or remove user_id",
				m.UserID, m.Username, t.UserID), t.Discard(ctx))
		}
		m.ID, m.Token = types.StringValue(identity.TokenID(t.Token)), types.StringValue(t.Token)
		m.UserID, m.ExpiresAt = types.StringValue(t.UserID), types.StringValue(token.String("expiresAt"))
		fw.Remember(ctx, resp.Private, tokenNotesKey, openToken{t.Account, t.Token, t.ClusterID, t.UserID, t.Session},
			&resp.Diagnostics)
		resp.Diagnostics.Append(resp.Result.Set(ctx, &m)...)
		return nil
	})
}

func (e *ephemeralToken) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	open := fw.Recall[openToken](ctx, req.Private, tokenNotesKey, &resp.Diagnostics)
	if open.Token == "" {
		return
	}
	t := &identity.UserToken{
		Clients:   e.Clients,
		Account:   open.Account,
		Token:     open.Token,
		ClusterID: open.ClusterID,
		UserID:    open.UserID,
		Session:   open.Session,
	}
	id, secret := identity.SplitToken(open.Token)
	fw.Call(rest.WithSecrets(ctx, open.Account.Password, secret), &resp.Diagnostics, "revoke",
		lifecycle.Subject(serviceAccountTokenType, id), t.Discard)
}

package identity

import (
	"cmp"
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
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
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	serviceAccountTokenType    = "rancher2_service_account_token"
	serviceAccountTokenTimeout = 5 * time.Minute

	authProviderDescription = "Where the user's account is: `local`, `activedirectory`, `openldap` or `freeipa`. " +
		"Defaults to `local`."
)

func authProviderValidators() []validator.String {
	return []validator.String{fw.Check(check.OneOf(identity.LoginProviders()))}
}

type serviceAccountTokenModel struct {
	Username          types.String   `tfsdk:"username"`
	Password          types.String   `tfsdk:"password"`
	PasswordWO        types.String   `tfsdk:"password_wo"`
	PasswordWOVersion types.Int64    `tfsdk:"password_wo_version"`
	AuthProvider      types.String   `tfsdk:"auth_provider"`
	Description       types.String   `tfsdk:"description"`
	ClusterID         types.String   `tfsdk:"cluster_id"`
	TTL               types.Int64    `tfsdk:"ttl"`
	Renew             types.Bool     `tfsdk:"renew"`
	RotateBefore      types.String   `tfsdk:"rotate_before"`
	RotationTriggers  types.Map      `tfsdk:"rotation_triggers"`
	Timeouts          timeouts.Value `tfsdk:"timeouts"`

	ID           types.String `tfsdk:"id"`
	Name         types.String `tfsdk:"name"`
	Token        types.String `tfsdk:"token"`
	TokenVersion types.Int64  `tfsdk:"token_version"`
	AccessKey    types.String `tfsdk:"access_key"`
	SecretKey    types.String `tfsdk:"secret_key"`
	UserID       types.String `tfsdk:"user_id"`
	Enabled      types.Bool   `tfsdk:"enabled"`
	Expired      types.Bool   `tfsdk:"expired"`
	ExpiresAt    types.String `tfsdk:"expires_at"`
	TempToken    types.String `tfsdk:"temp_token"`
	TempTokenID  types.String `tfsdk:"temp_token_id"`
}

// tokenNotesKey holds tokenNotes in the private state.
const tokenNotesKey = "token"

// tokenNotes is what a plan needs to know, and the user does not.
type tokenNotes struct {
	// Lifetime is the number of seconds that Rancher granted. It is 0 if the token never expires, or if it is not
	// known.
	Lifetime int64 `json:"lifetime"`
	// SeenAt is the server's time at the last refresh. Rotation is decided by
	// it and not by the clock, so that a saved plan still holds when it is applied.
	SeenAt time.Time `json:"seen_at"`
	// Adopted is set from an import or a move until the first update.
	Adopted bool `json:"adopted,omitempty"`
}

func (r *serviceAccountToken) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	result := func(description string, sensitive bool) schema.Attribute {
		return schema.StringAttribute{
			Description: description, Computed: true, Sensitive: sensitive,
			PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
		}
	}
	flag := func(description string) schema.Attribute {
		return schema.BoolAttribute{
			Description:   description,
			Computed:      true,
			PlanModifiers: []planmodifier.Bool{boolplanmodifier.UseStateForUnknown()},
		}
	}
	notEmpty := []validator.String{stringvalidator.LengthAtLeast(1)}
	resp.Schema = schema.Schema{
		Description: "An API token of any user, minted by logging in as that user. " +
			"The provider needs no credential of its own for it, and the user needs no global role.",
		Attributes: fw.WithWriteOnly(map[string]schema.Attribute{
			"username": schema.StringAttribute{
				Description: "User to log in as. Letter case counts. Changing it replaces the resource.",
				Required:    true, Validators: notEmpty,
			},
			"password": schema.StringAttribute{
				Description: "That user's password. Set this or `password_wo`. Changing it keeps the token.",
				Optional:    true, Sensitive: true,
				Validators: append(notEmpty,
					stringvalidator.AtLeastOneOf(path.MatchRoot("password"), path.MatchRoot("password_wo"))),
			},
			"auth_provider": schema.StringAttribute{
				Description: authProviderDescription + " Changing it replaces the resource.", Optional: true,
				Validators: authProviderValidators(),
			},
			"description": schema.StringAttribute{
				Description: "What the token is for. Unset by default. Changing it replaces the resource.",
				Optional:    true,
			},
			"cluster_id": schema.StringAttribute{
				Description: "Cluster to limit the token to. Unset by default. Changing it replaces the resource.",
				Optional:    true, Validators: []validator.String{fw.Check(check.ClusterID)},
			},
			"ttl": schema.Int64Attribute{
				Description: "Lifetime in seconds. When omitted or 0 the token gets the server's default, and above " +
					"the server's maximum it gets that. Neither is a change. Changing it replaces the resource.",
				Optional: true, Computed: true,
				Validators:    []validator.Int64{int64validator.Between(0, identity.LongestTTL)},
				PlanModifiers: []planmodifier.Int64{int64planmodifier.UseStateForUnknown()},
			},
			"renew": schema.BoolAttribute{
				Description: "Replace the token once it has expired, or been disabled or revoked. Defaults to `true`.",
				Optional:    true, Computed: true, Default: booldefault.StaticBool(true),
			},
			"rotate_before": schema.StringAttribute{
				Description: "Replace the token when a refresh finds it this close to its expiry, such as `168h`. " +
					"It must be shorter than the token's lifetime. A value that is unknown during the plan replaces " +
					"the token. Unset by default.",
				Optional: true, Validators: []validator.String{fw.Check(check.Duration)},
			},
			"rotation_triggers": schema.MapAttribute{
				Description: "Any values of your own. Unset by default. Changing them replaces the resource.",
				Optional:    true, ElementType: types.StringType,
			},
			"id":         result("Id of the token.", false),
			"name":       result("Name of the token, which is its id.", false),
			"token":      result("The whole token, `<access_key>:<secret_key>`.", true),
			"access_key": result("First half of the token.", false),
			"secret_key": result("Second half of the token.", true),
			"user_id":    result("User whom the token acts as.", false),
			"expires_at": result("When the token expires, in RFC 3339 form; empty if never.", false),
			"temp_token": result("Login session that could not be ended, which the next run ends. Normally empty.",
				true),
			"temp_token_id": result("Id of that session.", false),
			"token_version": schema.Int64Attribute{
				Description: "A number that grows with each new token. " +
					"Give it to the `_wo_version` of a write-only argument that holds `token`.",
				Computed: true, PlanModifiers: []planmodifier.Int64{int64planmodifier.UseStateForUnknown()},
			},
			"enabled": flag("False once the token has been disabled or revoked."),
			"expired": flag("Whether the token has expired."),
		}, writeOnlyPassword()),
		Blocks: map[string]schema.Block{"timeouts": timeouts.BlockAll(ctx)},
	}
}

// userToken returns the token's operations, and a context that hides its secrets.
func (m *serviceAccountTokenModel) userToken(
	ctx context.Context, clients *shared.Clients,
) (context.Context, *identity.UserToken) {
	password := cmp.Or(m.Password.ValueString(), m.PasswordWO.ValueString())
	return rest.WithSecrets(ctx, password, m.SecretKey.ValueString()), &identity.UserToken{
		Clients: clients,
		Account: identity.Account{
			Username: m.Username.ValueString(), Password: password, Provider: m.AuthProvider.ValueString(),
		},
		Token: m.Token.ValueString(), ClusterID: fw.Text(m.ClusterID), UserID: m.UserID.ValueString(),
		ExpiresAt: m.ExpiresAt.ValueString(),
		Session:   m.TempToken.ValueString(),
	}
}

// learn stores the token's secrets and whatever Rancher said of it, which may be little.
func (m *serviceAccountTokenModel) learn(t *identity.UserToken, token wire.Object, notes *tokenNotes) {
	id, secret := identity.SplitToken(t.Token)
	m.ID, m.Name, m.AccessKey = types.StringValue(id), types.StringValue(id), types.StringValue(id)
	m.Token, m.SecretKey = types.StringValue(t.Token), types.StringValue(secret)
	m.TempToken, m.TempTokenID = types.StringValue(t.Session), types.StringValue(identity.TokenID(t.Session))
	if token["enabled"] != nil {
		m.Enabled = types.BoolValue(token.Bool("enabled"))
	}
	if token["expired"] != nil {
		m.Expired = types.BoolValue(token.Bool("expired"))
	}
	if token["userId"] == nil {
		return
	}
	notes.Lifetime = int64(token.Int("ttl"))
	m.UserID, m.ExpiresAt = types.StringValue(token.String("userId")), types.StringValue(token.String("expiresAt"))
	if m.TTL.IsNull() || m.TTL.IsUnknown() {
		m.TTL = types.Int64Value(notes.Lifetime)
	}
}

// number gives a token that has none its token_version. Terraform tells a replacement nothing of the
// token before it, so the number is a time, in milliseconds: that of the mint, or else the token's creation.
func (m *serviceAccountTokenModel) number(token wire.Object, mintedAt time.Time) {
	if m.TokenVersion.IsNull() || m.TokenVersion.IsUnknown() {
		created, _ := time.Parse(time.RFC3339, token.String("created"))
		m.TokenVersion = types.Int64Value(max(1, created.UnixMilli(), mintedAt.UnixMilli()))
	}
}

// unverified reports whether this is an imported token that nobody could read yet.
func (m *serviceAccountTokenModel) unverified() bool { return m.UserID.IsNull() }

func (m *serviceAccountTokenModel) subject() string {
	return lifecycle.Subject(serviceAccountTokenType, m.ID.ValueString())
}

func writeOnlyPassword() mapping.WriteOnly {
	return mapping.WriteOnly{
		For: "password", VersionOptional: true,
		Description: "That user's password, in place of `password`. A refresh and a destroy do without it.",
		VersionDescription: "Change this number to have `password_wo` tried in a login, which warns if the next " +
			"token could not be minted. The token is kept.",
	}
}

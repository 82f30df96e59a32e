package identity

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
)

// ImportState takes the whole token, since Rancher never shows a secret twice.
func (r *serviceAccountToken) ImportState(
	ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse,
) {
	token := strings.TrimSpace(req.ID)
	id, secret := identity.SplitToken(token)
	if id == "" || secret == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		resp.Diagnostics.AddError("Invalid import id",
			"The import id of "+serviceAccountTokenType+" is the whole token: the form is <id>:<secret>.")
		return
	}
	for name, value := range map[string]any{"id": id, "token": token, "secret_key": secret, "renew": true} {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(name), value)...)
	}
	fw.Remember(ctx, resp.Private, tokenNotesKey, tokenNotes{Adopted: true}, &resp.Diagnostics)
}

// MoveState takes over the token of a rancher2_custom_user_token.
func (r *serviceAccountToken) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{
		{StateMover: func(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
			var source wire.Object
			if req.SourceTypeName != "rancher2_custom_user_token" || req.SourceRawState == nil ||
				json.Unmarshal(req.SourceRawState.JSON, &source) != nil {
				return
			}
			values := map[string]any{
				"ttl": source.Int("ttl"), "enabled": source.Bool("enabled"), "expired": source.Bool("expired"),
				"renew": source.Bool("renew"), "temp_token": source.String("temp_token"),
				"temp_token_id": source.String("temp_token_id"),
			}
			for _, name := range []string{
				"id", "name", "username", "password", "description", "cluster_id", "token", "access_key", "secret_key",
				"user_id", "expires_at",
			} {
				values[name] = nullIfEmpty(source.String(name))
			}
			for name, value := range values {
				resp.Diagnostics.Append(resp.TargetState.SetAttribute(ctx, path.Root(name), value)...)
			}
			fw.Remember(ctx, resp.TargetPrivate, tokenNotesKey, tokenNotes{Adopted: true}, &resp.Diagnostics)
		}},
	}
}

func nullIfEmpty(text string) types.String {
	if text == "" {
		return types.StringNull()
	}
	return types.StringValue(text)
}

// adopt fills in, during a refresh, what an import or a move did not bring.
func (m *serviceAccountTokenModel) adopt(
	ctx context.Context, t *identity.UserToken, token wire.Object,
) (wire.Object, error) {
	if token["userId"] == nil {
		// A scoped token cannot read itself, and rotate_before needs its expiry, so a login is tried.
		if m.ExpiresAt.IsNull() {
			if whole, err := t.Inspect(ctx); err == nil {
				return whole, nil
			}
		}
		return token, nil
	}
	if !m.unverified() {
		return token, nil
	}
	t.ClusterID, t.UserID = token.String("clusterId"), token.String("userId")
	if token.Bool("enabled") && !token.Bool("expired") {
		if err := t.Check(ctx); err != nil {
			return nil, err
		}
	}
	m.Description, m.ClusterID = nullIfEmpty(token.String("description")), nullIfEmpty(t.ClusterID)
	if provider := identity.LoginProvider(token.String("authProvider")); provider != identity.LoginProvider("") {
		m.AuthProvider = types.StringValue(provider)
	}
	m.Username = nullIfEmpty(cmp.Or(token.String("username"), t.Username(ctx)))
	return token, nil
}

// verify checks an imported token against the configuration, with the password that the import lacked.
func (m *serviceAccountTokenModel) verify(ctx context.Context, t *identity.UserToken, notes *tokenNotes) error {
	token, err := t.Inspect(ctx)
	switch {
	case errors.Is(err, shared.ErrGone):
		return fmt.Errorf("the imported token is not one of %q's tokens. "+
			"Check username, or run `terraform state rm` on the resource and import the right token",
			m.Username.ValueString())
	case err != nil:
		return err
	case token.String("clusterId") != fw.Text(m.ClusterID):
		return fmt.Errorf("the imported token has cluster_id %q: configure that value as cluster_id, or import "+
			"another token", token.String("clusterId"))
	}
	if token.Bool("enabled") && !token.Bool("expired") {
		if err := t.Check(ctx); err != nil {
			return err
		}
	}
	m.learn(t, token, notes)
	return nil
}

// Package identity holds the framework's types for users and tokens.
package identity

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
)

type serviceAccountToken struct{ fw.Resource }

// NewServiceAccountToken returns rancher2_service_account_token.
func NewServiceAccountToken() resource.Resource { return &serviceAccountToken{} }

func (r *serviceAccountToken) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = serviceAccountTokenType
}

// within bounds an operation by its entry in the `timeouts` block.
func within(
	ctx context.Context, timeout func(context.Context, time.Duration) (time.Duration, diag.Diagnostics),
	diags *diag.Diagnostics,
) (context.Context, context.CancelFunc) {
	limit, found := timeout(ctx, serviceAccountTokenTimeout)
	diags.Append(found...)
	return context.WithTimeoutCause(ctx, limit,
		fmt.Errorf("the resource's timeout of %s has passed (%w). Raise it in timeouts, or try again",
			limit, context.DeadlineExceeded))
}

func (r *serviceAccountToken) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m serviceAccountTokenModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("password_wo"), &m.PasswordWO)...)
	if resp.Diagnostics.HasError() {
		return
	}
	ctx, cancel := within(ctx, m.Timeouts.Create, &resp.Diagnostics)
	defer cancel()
	ctx, t := m.userToken(ctx, r.Clients)
	fw.Call(ctx, &resp.Diagnostics, "create", m.subject(), func(ctx context.Context) error {
		token, err := t.Mint(ctx, wire.Object{
			"description": m.Description.ValueString(), "clusterId": fw.Text(m.ClusterID), "ttl": m.TTL.ValueInt64(),
		})
		if err != nil {
			return err
		}
		notes := tokenNotes{SeenAt: r.Clients.Now()}
		m.learn(t, token, &notes)
		m.number(token, notes.SeenAt)
		// Only now is the lifetime known. A token that would rotate on every run is not kept.
		err = checkRotateBefore(m.RotateBefore, notes.Lifetime)
		if err != nil {
			revokeErr := t.Revoke(ctx)
			if revokeErr == nil {
				return err
			}
			err = errors.Join(err, revokeErr)
		}
		fw.Remember(ctx, resp.Private, tokenNotesKey, notes, &resp.Diagnostics)
		resp.Diagnostics.Append(resp.State.Set(ctx, &m)...)
		return err
	})
}

func (r *serviceAccountToken) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m serviceAccountTokenModel
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	ctx, cancel := within(ctx, m.Timeouts.Read, &resp.Diagnostics)
	defer cancel()
	notes := fw.Recall[tokenNotes](ctx, req.Private, tokenNotesKey, &resp.Diagnostics)
	ctx, t := m.userToken(ctx, r.Clients)
	fw.Call(ctx, &resp.Diagnostics, "read", m.subject(), func(ctx context.Context) error {
		token, err := t.Read(ctx)
		if err == nil && notes.Adopted {
			token, err = m.adopt(ctx, t, token)
		}
		gone, err := shared.AfterRefresh(ctx, m.subject(), err)
		switch {
		case err != nil:
			return err
		case gone && m.Renew.ValueBool():
			resp.State.RemoveResource(ctx)
			return nil
		case gone:
			// Removed from the state, the token would be created again, which renew = false forbids.
			token = wire.Object{"enabled": false}
			shared.Warn(ctx, "A token has been revoked",
				"Token %q no longer exists, and is not replaced while renew is false. "+
					"To get a new token, set renew = true.", m.ID.ValueString())
		}
		notes.SeenAt = r.Clients.Now()
		m.learn(t, token, &notes)
		m.number(token, time.Time{})
		fw.Remember(ctx, resp.Private, tokenNotesKey, notes, &resp.Diagnostics)
		resp.Diagnostics.Append(resp.State.Set(ctx, &m)...)
		return nil
	})
}

// Update changes nothing on the server. It verifies an imported token that could not be read without the password.
func (r *serviceAccountToken) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m, prior serviceAccountTokenModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("password_wo"), &m.PasswordWO)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	if resp.Diagnostics.HasError() {
		return
	}
	ctx, cancel := within(ctx, m.Timeouts.Update, &resp.Diagnostics)
	defer cancel()
	notes := fw.Recall[tokenNotes](ctx, req.Private, tokenNotesKey, &resp.Diagnostics)
	ctx, t := m.userToken(ctx, r.Clients)
	verify := func(ctx context.Context) error { return m.verify(ctx, t, &notes) }
	if prior.unverified() && !fw.Call(ctx, &resp.Diagnostics, "update", m.subject(), verify) {
		return
	}
	if !prior.unverified() && !m.PasswordWOVersion.IsNull() && !m.PasswordWOVersion.Equal(prior.PasswordWOVersion) {
		fw.Call(ctx, &resp.Diagnostics, "update", m.subject(), func(ctx context.Context) error {
			if err := t.CheckPassword(ctx); err != nil {
				shared.Warn(ctx, "password_wo could not be confirmed",
					"Token %q is kept, but its next replacement will fail unless this login works. Cause: %v.",
					m.ID.ValueString(), err)
			}
			return nil
		})
	}
	notes.Adopted = false
	fw.Remember(ctx, resp.Private, tokenNotesKey, notes, &resp.Diagnostics)
	resp.Diagnostics.Append(resp.State.Set(ctx, &m)...)
}

func (r *serviceAccountToken) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m serviceAccountTokenModel
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	ctx, cancel := within(ctx, m.Timeouts.Delete, &resp.Diagnostics)
	defer cancel()
	ctx, t := m.userToken(ctx, r.Clients)
	if !fw.Call(ctx, &resp.Diagnostics, "delete", m.subject(), t.Revoke) {
		m.TempToken, m.TempTokenID = types.StringValue(t.Session), types.StringValue(identity.TokenID(t.Session))
		resp.Diagnostics.Append(resp.State.Set(ctx, &m)...)
	}
}

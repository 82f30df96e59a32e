package identity

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
)

func (r *serviceAccountToken) ValidateConfig(
	ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse,
) {
	var m serviceAccountTokenModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	resp.Diagnostics.Append(fw.CheckWriteOnly(req.Config, writeOnlyPassword())...)
	if !m.PasswordWO.IsNull() && !m.PasswordWO.IsUnknown() && m.PasswordWO.ValueString() == "" {
		resp.Diagnostics.AddError("Invalid password_wo", "password_wo is empty: give the user's password.")
	}
	if err := checkRotateBefore(m.RotateBefore, m.TTL.ValueInt64()); err != nil {
		resp.Diagnostics.AddAttributeError(path.Root("rotate_before"), "Invalid rotate_before", err.Error()+".")
	}
}

// rotateBefore is zero when it is unset, unknown or malformed, which its validator reports.
func rotateBefore(value types.String) time.Duration {
	d, _ := check.ParseDuration(value.ValueString())
	return d
}

func checkRotateBefore(value types.String, lifetimeSeconds int64) error {
	if lifetime := time.Duration(lifetimeSeconds) * time.Second; lifetime > 0 && rotateBefore(value) >= lifetime {
		return fmt.Errorf("rotate_before (%s) must be shorter than the token's lifetime (%s), or every run would "+
			"replace the token", rotateBefore(value), lifetime)
	}
	return nil
}

// ModifyPlan decides every replacement, since each depends on more than its own attribute.
func (r *serviceAccountToken) ModifyPlan(
	ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) {
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	var plan, prior serviceAccountTokenModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	if resp.Diagnostics.HasError() {
		return
	}
	plan.TokenVersion = prior.TokenVersion
	if prior.unverified() {
		plan.UserID, plan.ExpiresAt = types.StringUnknown(), types.StringUnknown()
		plan.TempToken, plan.TempTokenID = types.StringUnknown(), types.StringUnknown()
		plan.Enabled, plan.Expired = types.BoolUnknown(), types.BoolUnknown()
		if plan.TTL.IsNull() {
			plan.TTL = types.Int64Unknown()
		}
		resp.Diagnostics.Append(resp.Plan.Set(ctx, &plan)...)
		return
	}
	notes := fw.Recall[tokenNotes](ctx, req.Private, tokenNotesKey, &resp.Diagnostics)
	plan.TTL = planTTL(ctx, r.Clients, prior.subject(), prior.Token, prior.TTL, plan.TTL, &resp.Diagnostics)
	resp.RequiresReplace = changedArguments(&prior, &plan, notes)

	// A moved token that is scoped has not been read, and its ttl is all that is known.
	err := checkRotateBefore(plan.RotateBefore, cmp.Or(notes.Lifetime, prior.TTL.ValueInt64()))
	if err != nil && plan.TTL.Equal(prior.TTL) {
		resp.Diagnostics.AddAttributeError(path.Root("rotate_before"), "Invalid rotate_before", err.Error()+".")
	}
	dead := prior.Expired.ValueBool() || !prior.Enabled.ValueBool()
	if dead && !plan.Renew.Equal(types.BoolValue(false)) || rotationDue(&prior, &plan, notes) {
		plan.ExpiresAt = types.StringUnknown()
		resp.RequiresReplace.Append(path.Root("expires_at"))
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, &plan)...)
}

func changedArguments(prior, plan *serviceAccountTokenModel, notes tokenNotes) path.Paths {
	// Null and "" ask for the same token.
	differs := func(have, want types.String) bool {
		return want.IsUnknown() || fw.Text(have) != fw.Text(want)
	}
	sameTriggers := !plan.RotationTriggers.IsUnknown() &&
		maps.EqualFunc(prior.RotationTriggers.Elements(), plan.RotationTriggers.Elements(), attr.Value.Equal)
	provider := identity.LoginProvider(prior.AuthProvider.ValueString())
	// A directory ignores letter case, and an import takes the directory's spelling.
	respelt := provider != identity.LoginProvider("") &&
		strings.EqualFold(prior.Username.ValueString(), plan.Username.ValueString())
	var changed path.Paths
	for name, replace := range map[string]bool{
		"username": !prior.Username.IsNull() && differs(prior.Username, plan.Username) && !respelt,
		"auth_provider": plan.AuthProvider.IsUnknown() ||
			provider != identity.LoginProvider(plan.AuthProvider.ValueString()),
		"description":       differs(prior.Description, plan.Description),
		"cluster_id":        differs(prior.ClusterID, plan.ClusterID),
		"ttl":               !plan.TTL.Equal(prior.TTL),
		"rotation_triggers": !sameTriggers && !notes.Adopted,
	} {
		if replace {
			changed.Append(path.Root(name))
		}
	}
	return changed
}

func rotationDue(prior, plan *serviceAccountTokenModel, notes tokenNotes) bool {
	expiry, err := time.Parse(time.RFC3339, prior.ExpiresAt.ValueString())
	margin := rotateBefore(plan.RotateBefore)
	// Terraform lets no update turn into a replacement at apply, so an unknown rotate_before must count as due.
	return err == nil && (plan.RotateBefore.IsUnknown() || margin > 0 && !notes.SeenAt.Add(margin).Before(expiry))
}

// planTTL keeps the state's lifetime if Rancher would grant the same again.
// The state may hold the lifetime that was granted, and not the one that was asked for.
func planTTL(
	ctx context.Context, clients *shared.Clients, subject string, token types.String, have, want types.Int64,
	diags *diag.Diagnostics,
) types.Int64 {
	if want.IsUnknown() || want.Equal(have) {
		return want
	}
	fw.Call(ctx, diags, "plan", subject, func(ctx context.Context) error {
		stands, err := identity.TTLStands(ctx, clients, have.ValueInt64(), want.ValueInt64(), token.ValueString())
		if stands {
			want = have
		}
		return err
	})
	return want
}

package behaviour

import (
	"context"
	"errors"
	"maps"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
)

// CustomUserToken returns the behaviour of rancher2_custom_user_token.
func CustomUserToken() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Import: &lifecycle.Import{
			Form: "<token id>:<secret>",
			Parse: func(importID string) (string, mapping.Values, bool) {
				id, values, ok := parseTokenImport(importID)
				return id, values, ok && values["token"] != nil
			},
		},
		View: keepConfiguredTTL,
		Plan: func(ctx context.Context, plan *lifecycle.Plan) error {
			// A new password replaces the token. Moving the password from password_wo back to password does not.
			if !plan.Prior.UsesWriteOnly("password") || plan.Config.UsesWriteOnly("password") {
				plan.Replace("password")
			}
			return planToken(ctx, plan)
		},
		Create: func(ctx context.Context, call *lifecycle.Call) error {
			body, t := wire.Object{}, userToken(call)
			if err := call.Write(ctx, body); err != nil {
				return err
			}
			token, err := t.Mint(ctx, body)
			if err != nil {
				return err
			}
			return saveUserToken(ctx, call, t, token)
		},
		Read: func(ctx context.Context, call *lifecycle.Call) error {
			t := userToken(call)
			token, err := t.Read(ctx)
			if err != nil {
				return err
			}
			return saveUserToken(ctx, call, t, token)
		},
		// Only Local attributes can change in place, so an update has nothing to send.
		Update: func(context.Context, *lifecycle.Call) error { return nil },
		Delete: func(ctx context.Context, call *lifecycle.Call) error {
			t := userToken(call)
			if err := t.Revoke(ctx); err != nil {
				return errors.Join(err, saveUserToken(ctx, call, t, nil))
			}
			return nil
		},
	}
}

// HasNoUsername is the KeepWhen test of `username`. An imported token has no username in its state, and configuring one
// must not replace the token.
func HasNoUsername(prior, _ mapping.Values) bool { return prior.String("username") == "" }

// HasNoPassword is HasNoUsername for the password.
func HasNoPassword(prior, _ mapping.Values) bool {
	return prior.String("password") == "" && !prior.UsesWriteOnly("password")
}

func userToken(call *lifecycle.Call) *identity.UserToken {
	v := call.Values
	return &identity.UserToken{
		Clients: call.Clients,
		Account: identity.Account{Username: v.String("username"), Password: v.String("password")},
		Token:   v.String("token"), ClusterID: v.String("cluster_id"), UserID: v.String("user_id"),
		ExpiresAt: v.String("expires_at"),
		Session:   v.String("temp_token"),
	}
}

// saveUserToken stores what was read of the token. Where that is only a part, the state's values fill in the rest.
func saveUserToken(ctx context.Context, call *lifecycle.Call, t *identity.UserToken, token wire.Object) error {
	token = token.Clone()
	carryRanchersKeys(call, token)
	for name, f := range call.Fields.Without("username", "password") {
		if _, learnt := token[f.WirePath(name)]; !learnt {
			token[f.WirePath(name)] = call.Values[name]
		}
	}
	token["session"], token["sessionId"] = t.Session, identity.TokenID(t.Session)
	return call.SaveObject(ctx, identity.TokenID(t.Token), token)
}

// carryRanchersKeys hands the labels and annotations that Rancher gave a new token to the first refresh, in the notes.
// A framework create may store only the planned ones, and a token that is limited to a cluster cannot read itself.
func carryRanchersKeys(call *lifecycle.Call, token wire.Object) {
	for _, name := range []string{"labels", "annotations"} {
		if call.Op == lifecycle.OpCreate {
			added := token.StringMap(name)
			maps.DeleteFunc(added, func(key, _ string) bool { return call.Planned.Object(name)[key] != nil })
			if len(added) > 0 {
				call.Notes.Set(name, added)
			}
			continue
		}
		if token[name] == nil && call.Notes[name] != nil {
			token.Set(name, call.Notes[name])
		}
		delete(call.Notes, name)
	}
}

package identity

import (
	"context"
	"errors"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

func customUserToken() resource.Definition {
	return resource.Definition{
		Name:        "rancher2_custom_user_token",
		Description: "An API token of a local user, made with that user's password. `rancher2_service_account_token` does the same, survives a change of password, and can rotate.",
		Timeouts:    resource.Minutes(5),
		Import: &resource.Import{Form: "<token id>:<secret>", Parse: func(importID string) (string, fields.Values, bool) {
			id, values, ok := shared.ParseTokenImport(importID)
			return id, values, ok && values["token"] != nil
		}},
		Fields: tokenFields().With(fields.Object{
			"username":      fields.String("User to log in as.").Required().ForceNew().Local().KeepWhen(unknownSinceImport("username")),
			"password":      fields.String("That user's password.").Required().ForceNew().Sensitive().Local().KeepWhen(unknownSinceImport("password")),
			"temp_token":    fields.String("Login session that could not be ended, which the next run ends. Normally empty.").ReadOnly().Sensitive().Wire("session"),
			"temp_token_id": fields.String("Id of that session.").ReadOnly().Wire("sessionId"),
		}),
		View: keepConfiguredTTL,
		Plan: planToken,
		Create: func(ctx context.Context, call *resource.Call) error {
			body, t := shared.Object{}, userToken(call)
			if err := call.Write(ctx, body); err != nil {
				return err
			}
			token, err := t.Mint(ctx, body)
			if err != nil {
				return err
			}
			return saveUserToken(ctx, call, t, token)
		},
		Read: func(ctx context.Context, call *resource.Call) error {
			t := userToken(call)
			token, err := t.Read(ctx)
			if err != nil {
				return err
			}
			return saveUserToken(ctx, call, t, token)
		},
		// Only what the state alone holds can change.
		Update: func(context.Context, *resource.Call) error { return nil },
		Delete: func(ctx context.Context, call *resource.Call) error {
			t := userToken(call)
			if err := t.Revoke(ctx); err != nil {
				return errors.Join(err, saveUserToken(ctx, call, t, nil))
			}
			return nil
		},
	}
}

// unknownSinceImport keeps an imported token, whose state has no password, from being replaced for it.
func unknownSinceImport(name string) func(prior, planned fields.Values) bool {
	return func(prior, _ fields.Values) bool { return prior.String(name) == "" }
}

func userToken(call *resource.Call) *shared.UserToken {
	v := call.Values
	return &shared.UserToken{
		Clients: call.Clients, Account: shared.Account{Username: v.String("username"), Password: v.String("password")},
		Token: v.String("token"), ClusterID: v.String("cluster_id"), UserID: v.String("user_id"), ExpiresAt: v.String("expires_at"),
		Session: v.String("temp_token"),
	}
}

// saveUserToken stores what was learnt of the token, which may be only a part of it.
func saveUserToken(ctx context.Context, call *resource.Call, t *shared.UserToken, token shared.Object) error {
	token = token.Clone()
	for name, f := range tokenFields() {
		if _, learnt := token[f.WirePath(name)]; !learnt {
			token[f.WirePath(name)] = call.Values[name]
		}
	}
	token["session"], token["sessionId"] = t.Session, shared.TokenID(t.Session)
	return call.SaveObject(ctx, shared.TokenID(t.Token), token)
}

package identity

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// The admin's provider takes its credential from `token`, so that token must work during every plan.
// A refresh that finds it dead therefore stores a new one.
func bootstrap() resource.Definition {
	return resource.Definition{
		Name: "rancher2_bootstrap",
		Description: "Does a new Rancher's first login: sets the admin's password and the server's URL, and mints " +
			"an admin token. It needs a provider with `bootstrap = true`. Destroying it changes nothing on the server.",
		NeedsTolerance: "an update rotates a token that the plan showed as known",
		Fields: fields.Object{
			"initial_password": fields.String("Password that Rancher was installed with.").Default("admin").
				Sensitive(),
			"password": fields.String("Password to give the admin. " +
				"When omitted, a random password is made and kept.").Computed().Sensitive(),
			"token_ttl": fields.Int("Lifetime of the token in seconds, where 0 is the server's default. " +
				"Changing it rotates the token.").Default(0),
			"token_update": fields.Bool("Rotate the token on every apply, for as long as this is true.").
				Default(false),
			"ui_default_landing": fields.String("Page that the dashboard opens on.").Default("ember").
				OneOf("vue", "ember"),
			"current_password": fields.String("The admin's password, as Rancher last confirmed it. " +
				"It is empty if the password came from a write-only argument.").ReadOnly().Sensitive(),
			"token": fields.String("The admin's API token, for the `token_key` of a second provider.").
				ReadOnly().Sensitive(),
			"token_id": fields.String("Id of `token`.").ReadOnly(),
			"temp_token": fields.String("Login session that could not be ended, which the next run ends. " +
				"Normally empty.").ReadOnly().Sensitive(),
			"temp_token_id": fields.String("Id of `temp_token`. After a refresh has minted a new `token`, it " +
				"holds that token's id until the next apply.").ReadOnly(),
			"url":  fields.String("The server's URL, for the `api_url` of a second provider.").ReadOnly(),
			"user": fields.String("The admin's username.").ReadOnly(),
		},
		Behaviour: lifecycle.Behaviour{
			Plan:   planBootstrap,
			Create: createBootstrap,
			Read:   readBootstrap,
			Update: updateBootstrap,
			Delete: deleteBootstrap,
		},
	}
}

func createBootstrap(ctx context.Context, call *lifecycle.Call) error {
	v, former := call.Values, identity.FormerAdmin(call.Clients)
	password := cmp.Or(v.String("password"), former.String("password"), rand.Text())
	// The new password is tried too, in case this Rancher was bootstrapped before and the state was lost.
	passwords := []string{
		v.String("initial_password"), v.String("password"), former.String("password"),
		former.String("current_password"),
	}
	_, secret := identity.SplitToken(former.String("token"))
	ctx = rest.WithSecrets(ctx, append([]string{password, secret}, passwords...)...)
	// A replacement that fails puts back what its destroy took out of the state.
	keepFormer := func(err error) error {
		if former == nil {
			return err
		}
		id := former.String("id")
		delete(former, "id")
		call.Save(id, mapping.Values(former))
		return err
	}
	admin, err := identity.SignIn(ctx, call.Clients, former.String("token"), passwords, true)
	if errors.Is(err, identity.ErrLoginRefused) && former == nil {
		return fmt.Errorf("%w. If the state has a tainted rancher2_bootstrap under create_before_destroy, run "+
			"`terraform untaint` on it", err)
	} else if err != nil {
		return keepFormer(err)
	}
	identity.EndSession(ctx, call.Clients, former.String("temp_token"))
	id, err := admin.UserID(ctx)
	if err == nil {
		err = admin.Configure(ctx, strings.ToLower(v.String("ui_default_landing")))
	}
	if err == nil {
		err = admin.Rotate(ctx, v.Int("token_ttl"))
	}
	applied := false
	if err == nil {
		applied, err = admin.SetPassword(ctx, id, password)
	}
	values := mapping.Values{
		"password": password, "current_password": password, "user": identity.AdminUsername, "url": call.Clients.URL(),
	}
	switch {
	case err == nil:
		admin.AwaitLocalCluster(ctx)
	case applied:
		// Either password may be the admin's now, so the state holds both.
		values["current_password"] = cmp.Or(former.String("current_password"), v.String("initial_password"))
		err = fmt.Errorf("%w. Rancher may have set the new password, so the state keeps it, and the next apply "+
			"finishes the work", err)
	case former != nil:
		admin.Close(ctx)
		former["token"] = cmp.Or(admin.Token, former.String("token"))
		former["token_id"] = identity.TokenID(former.String("token"))
		return keepFormer(err)
	default:
		admin.Discard(ctx)
		admin.Close(ctx)
		return err
	}
	saveBootstrap(ctx, call, id, admin, values)
	return err
}

// renewedNote holds the id of the dead token that a refresh found, until an apply has followed it.
const renewedNote = "renewed"

func readBootstrap(ctx context.Context, call *lifecycle.Call) error {
	admin, err := signIn(ctx, call)
	if errors.Is(err, identity.ErrLoginRefused) {
		// Only an update sees the configured password, and token_update makes the next plan an update.
		shared.Warn(ctx, "The admin's token and stored password no longer work",
			"The state of rancher2_bootstrap is kept. Apply with the admin's current password as `password` or "+
				"`password_wo`. Cause: %v.", err)
		call.Save(call.ID(), mapping.Values{"token_update": true})
		return nil
	} else if err != nil {
		return err
	}
	// The URL is read before a token is minted, since Terraform keeps nothing of a refresh that fails.
	url, err := admin.ServerURL(ctx)
	renewed := admin.Token == ""
	if err == nil && renewed {
		err = admin.Renew(ctx, call.Values.Int("token_ttl"))
	}
	if err != nil {
		admin.Close(ctx)
		return err
	}
	delete(call.Notes, renewedNote)
	saveBootstrap(ctx, call, call.ID(), admin, mapping.Values{"url": url})
	if !renewed {
		return nil
	}
	// A later plan revokes this token, although this plan may be saved and applied after that one.
	// So this plan is made an update, which checks the token again.
	call.Notes[renewedNote] = identity.TokenID(call.Prior.String("token"))
	call.Save(call.ID(), mapping.Values{"temp_token_id": identity.TokenID(admin.Token)})
	return nil
}

func updateBootstrap(ctx context.Context, call *lifecycle.Call) error {
	admin, err := signIn(ctx, call)
	if err != nil {
		return err
	}
	// Each step that succeeds is stored, even if a later one fails.
	done := call.Prior.Clone()
	landing := ""
	if call.Changed("ui_default_landing") {
		landing = strings.ToLower(call.Values.String("ui_default_landing"))
	}
	err = admin.Configure(ctx, landing)
	if err == nil {
		done["url"] = call.Clients.URL()
		for _, name := range []string{"ui_default_landing", "initial_password", "initial_password_wo_version"} {
			done[name] = call.Values[name]
		}
		err = changePassword(ctx, call, admin, done)
	}
	if dead := call.Notes.String(renewedNote); err == nil && dead != "" {
		err = admin.RevokeRenewals(ctx, dead)
		if err == nil {
			delete(call.Notes, renewedNote)
		}
	}
	if err == nil && (admin.Token == "" || call.Values.Bool("token_update") || call.Changed("token_ttl")) {
		err = admin.Rotate(ctx, call.Values.Int("token_ttl"))
		if err == nil {
			done["token_ttl"] = call.Values["token_ttl"]
		}
	}
	saveBootstrap(ctx, call, call.ID(), admin, done)
	return err
}

// changePassword sets the admin's password if it has changed, and records the outcome in done.
func changePassword(ctx context.Context, call *lifecycle.Call, admin *identity.Admin, done mapping.Values) error {
	password, current, writeOnly := call.Values.String("password"), call.Prior.String("current_password"),
		call.Config.UsesWriteOnly("password")
	differs := password != current
	if writeOnly {
		differs = call.Changed("password")
	}
	if password != "" && (differs || unconfirmed(call.Prior.String("password"), current)) {
		applied, err := admin.SetPassword(ctx, call.ID(), password)
		// A write-only password that may have been set keeps its old version, so the next apply sets it again.
		if applied && !writeOnly {
			done["password"], done["password_wo_version"] = password, nil
		}
		if err != nil {
			return err
		}
		done["current_password"] = password
	}
	done["password_wo_version"] = call.Values["password_wo_version"]
	return nil
}

func deleteBootstrap(ctx context.Context, call *lifecycle.Call) error {
	former := call.Prior.Clone()
	session := identity.EndSession(ctx, call.Clients, former.String("temp_token"))
	former["id"], former["temp_token"], former["temp_token_id"] = call.ID(), session, identity.TokenID(session)
	identity.RememberAdmin(call.Clients, wire.Object(former))
	return nil
}

// unconfirmed reports whether a state's password was sent to Rancher, and the reply was lost.
func unconfirmed(password, current string) bool {
	return password != "" && current != "" && password != current
}

func signIn(ctx context.Context, call *lifecycle.Call) (*identity.Admin, error) {
	passwords := []string{
		call.Values.String("password"), call.Prior.String("current_password"), call.Prior.String("password"),
		call.Values.String("initial_password"),
	}
	return identity.SignIn(ctx, call.Clients, call.Prior.String("token"), passwords, false)
}

func saveBootstrap(ctx context.Context, call *lifecycle.Call, id string, admin *identity.Admin, values mapping.Values) {
	admin.Close(ctx)
	session := cmp.Or(admin.Session, identity.EndSession(ctx, call.Clients, call.Prior.String("temp_token")))
	token := cmp.Or(admin.Token, call.Prior.String("token"))
	values["token"], values["token_id"] = token, identity.TokenID(token)
	values["temp_token"], values["temp_token_id"] = session, identity.TokenID(session)
	for _, name := range []string{"initial_password", "password"} {
		if given := call.Config[name+"_wo"]; given != nil && values["current_password"] == call.Config[name] {
			values["current_password"] = ""
		}
	}
	// The state always holds false, so that a configured true is a change, and rotates the token on every apply.
	values["token_update"] = false
	call.Save(id, values)
}

// planBootstrap makes a token that is known to be dead unknown, so that the
// admin provider's resources wait for the new one instead of failing with it.
// A live token stays known through a rotation, so that they can be refreshed.
func planBootstrap(_ context.Context, plan *lifecycle.Plan) error {
	prior := plan.Prior.String
	if plan.Changes("password") || unconfirmed(prior("password"), prior("current_password")) {
		plan.Set("current_password", mapping.Unknown{})
	}
	if plan.Config.UsesWriteOnly("password") && !plan.Prior.UsesWriteOnly("password") {
		// Both attributes are computed, so they would otherwise be planned with their old values.
		plan.Set("password", "")
		plan.Set("current_password", "")
	}
	if id := prior("temp_token_id"); id != "" && id == prior("token_id") {
		plan.Set("temp_token_id", mapping.Unknown{})
	}
	if dead := plan.Prior.Bool("token_update"); dead {
		plan.Set("token", mapping.Unknown{})
		plan.Set("token_id", mapping.Unknown{})
	}
	return nil
}

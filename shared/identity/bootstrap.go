package identity

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// AdminUsername is the user that a new Rancher comes with.
const AdminUsername = "admin"

// Admin is the first admin of a Rancher, signed in by a provider with `bootstrap = true`.
type Admin struct {
	// Token is the API token that the admin's provider uses. If the stored token was dead, it is empty until Rotate.
	Token string
	// Session is the token of the login session, until Close has ended that session.
	Session string

	// provider is the bundle of the provider block, and acting is the same server with the admin's credential.
	provider, acting *shared.Clients
	// stale is a token that Rotate must delete.
	stale string
}

// SignIn tries the token, and then the passwords in order. If starting is set, it waits for a Rancher that is still
// coming up, for the length of the provider's timeout.
func SignIn(ctx context.Context, c *shared.Clients, token string, passwords []string, starting bool) (*Admin, error) {
	if err := c.RequireServer(); err != nil {
		return nil, err
	}
	if !c.Config().Bootstrap {
		return nil, errors.New("rancher2_bootstrap needs a provider with `bootstrap = true`")
	}
	admin := &Admin{provider: c, stale: token}
	if token != "" {
		admin.acting = c.As(token, "rancher2_bootstrap")
		switch _, err := Tokens(admin.acting).Get(ctx, TokenID(token)); {
		case err == nil:
			admin.Token = token
			return admin, nil
		case !rest.AsError(err).Refused(http.StatusUnauthorized):
			// The error is not wrapped, since a "gone" in it would be taken for the admin.
			return nil, errors.New(err.Error())
		}
	}
	var err error
	if starting {
		err = admin.awaitStart(rest.WithWaitTimeout(ctx, c.Config().Timeout), passwords)
	} else {
		err = admin.login(ctx, passwords)
	}
	if err != nil {
		admin.Close(ctx)
		return nil, err
	}
	return admin, nil
}

func (a *Admin) login(ctx context.Context, passwords []string) error {
	err := fmt.Errorf("%w: there is no password to try. Set initial_password or password", ErrLoginRefused)
	for i, password := range passwords {
		if password == "" || slices.Contains(passwords[:i], password) {
			continue
		}
		a.Session, err = login(ctx, a.provider, Account{Username: AdminUsername, Password: password})
		if !rest.AsError(err).Refused(http.StatusUnauthorized) {
			break
		}
	}
	a.acting = a.provider.As(a.Session, "the admin's login")
	return err
}

// awaitStart waits for a new server, on which the route, the admin and the admin's rights appear one after the other.
func (a *Admin) awaitStart(ctx context.Context, passwords []string) error {
	var firstRefusal time.Time
	// The calls take the outer context, so that a call that hangs for the whole wait is still tried again.
	return a.provider.Wait(ctx, "Rancher to start", func(context.Context) (bool, string, error) {
		var err error
		if a.Session == "" {
			err = a.login(ctx, passwords)
		}
		if err == nil {
			_, err = Settings(a.acting).Read(ctx, "server-url", rest.Rules{})
		}
		e := rest.AsError(err)
		switch {
		case err == nil:
			return true, "", nil
		case e.Refused(http.StatusUnauthorized):
			// At first the admin may not exist yet. After a while, the password must be wrong.
			if firstRefusal.IsZero() {
				firstRefusal = time.Now()
			}
			if time.Since(firstRefusal) > min(rest.CacheLag, a.provider.Config().Timeout/2) {
				return false, "", fmt.Errorf("the admin still cannot log in, so check initial_password: %w",
					err)
			}
		case e.Status == 0 && !rest.Transient(err), ctx.Err() != nil:
			return false, "", err
		}
		return false, err.Error(), nil
	})
}

// UserID looks up the admin's id.
func (a *Admin) UserID(ctx context.Context) (string, error) {
	user, err := Users(a.acting).Find(ctx, url.Values{"username": {AdminUsername}})
	return user.String("id"), err
}

// ServerURL reads the address that Rancher gives to its agents.
func (a *Admin) ServerURL(ctx context.Context) (string, error) {
	setting, err := Settings(a.acting).Read(ctx, "server-url", rest.Rules{})
	return setting.String("value"), err
}

// Configure stores the provider's api_url as the setting server-url, and the landing page if one is given.
func (a *Admin) Configure(ctx context.Context, landing string) error {
	for _, setting := range [][2]string{{"server-url", a.provider.URL()}, {"ui-default-landing", landing}} {
		name, value := setting[0], setting[1]
		if value == "" {
			continue
		}
		_, err := Settings(a.acting).write(ctx, name, wire.Object{"value": value})
		switch {
		case rest.AsError(err).Refused(http.StatusMethodNotAllowed), rest.AsError(err).NotFound():
			shared.Warn(ctx, "A setting was left as it is",
				"This Rancher does not let %s be changed through its API, so the bootstrap goes on without that "+
					"change. If an environment variable of Rancher fixes the setting, change it there. Cause: %v.",
				name, err)
		case err != nil:
			return err
		}
	}
	return nil
}

// SetPassword changes the admin's password. It reports whether the change may have been applied, even with an error.
func (a *Admin) SetPassword(ctx context.Context, userID, password string) (applied bool, err error) {
	return Users(a.acting).setPassword(ctx, userID, password)
}

// Rotate mints a new token, and only then deletes the previous token.
func (a *Admin) Rotate(ctx context.Context, ttlSeconds int) error {
	return a.rotate(ctx, wire.Object{"description": adminTokenDescription, "ttl": ttlSeconds})
}

func (a *Admin) rotate(ctx context.Context, order wire.Object) error {
	token, err := Tokens(a.acting).Create(ctx, order)
	if err != nil {
		return err
	}
	a.Token = token.String("token")
	a.acting = a.provider.As(a.Token, "rancher2_bootstrap")
	a.delete(ctx, a.stale)
	return nil
}

const adminTokenDescription = "Terraform bootstrap admin token"

func renewalDescription(deadID string) string {
	return adminTokenDescription + " in place of " + deadID
}

// Renew is Rotate for a refresh, whose result Terraform keeps only if the plan is applied. The new token's description
// names the dead token, which only this resource held. So the tokens from earlier plans can be recognised, and revoked.
func (a *Admin) Renew(ctx context.Context, ttlSeconds int) error {
	dead := TokenID(a.stale)
	if err := a.RevokeRenewals(ctx, dead); err != nil {
		return err
	}
	return a.rotate(ctx, wire.Object{
		"description": renewalDescription(dead), "ownDescription": true, "ttl": ttlSeconds,
	})
}

// RevokeRenewals deletes the tokens that Renew made for a dead one, except the one in use.
func (a *Admin) RevokeRenewals(ctx context.Context, deadID string) error {
	tokens := Tokens(a.acting)
	renewals, err := tokens.List(ctx, url.Values{"description": {renewalDescription(deadID)}})
	unused := func(token wire.Object) bool { return tokens.ID(token) != TokenID(a.Token) }
	return errors.Join(err, tokens.DeleteAll(ctx, renewals, unused))
}

// RememberAdmin keeps the state of a bootstrap that is being destroyed. In a replacement, Terraform gives none of that
// state to the create that follows, and the state may hold the only copy of the admin's password.
func RememberAdmin(c *shared.Clients, state wire.Object) {
	shared.RunState[logins](c).formerAdmin.Store(&state)
}

// FormerAdmin returns what RememberAdmin was given, and forgets it.
func FormerAdmin(c *shared.Clients) wire.Object {
	if state := shared.RunState[logins](c).formerAdmin.Swap(nil); state != nil {
		return *state
	}
	return nil
}

// Discard deletes the token that Rotate made, for a bootstrap that failed and will not be stored.
func (a *Admin) Discard(ctx context.Context) {
	a.delete(ctx, a.Token)
	a.Token = ""
}

func (a *Admin) delete(ctx context.Context, token string) {
	if token == "" {
		return
	}
	if err := Tokens(a.acting).Delete(ctx, TokenID(token)); err != nil {
		shared.Warn(ctx, "An admin token is left over", "Token %q is no longer used, and could not be deleted. "+
			"Delete it under Account & API Keys. Cause: %v.", TokenID(token), err)
	}
}

// AwaitLocalCluster lets Rancher finish setting up its own cluster, which most
// resources need. Running out of time is a warning: the bootstrap itself is done.
func (a *Admin) AwaitLocalCluster(ctx context.Context) {
	clusters := a.acting.ClusterRecords()
	ctx = rest.WithWaitTimeout(ctx, a.provider.Config().Timeout)
	local, err := clusters.Put(ctx, "local", func(cluster wire.Object) error {
		// A local cluster can stay in this state until something is written to it.
		if cluster.State() == "provisioning" {
			cluster.ChangeKeys("annotations", nil, map[string]string{"rancher2.terraform.io/bootstrap": "true"})
		}
		return nil
	})
	if err == nil {
		_, err = clusters.AwaitReady(ctx, local, func(cluster wire.Object) (bool, error) {
			return cluster.State() == "active" || cluster.Condition("Updated").String("status") == "True", nil
		})
	}
	if e := rest.AsError(err); err != nil && !e.NotFound() && !e.Refused(http.StatusForbidden) {
		shared.Warn(ctx, "Rancher's own cluster is not ready",
			"The bootstrap is done, but resources in the cluster \"local\" may fail until that cluster is "+
				"active. Cause: %v.", err)
	}
}

// Close ends the login, and makes the token the provider's own credential.
func (a *Admin) Close(ctx context.Context) {
	a.Session = EndSession(ctx, a.provider, a.Session)
	if a.Token != "" {
		a.provider.SetCredential(shared.Credential{Token: a.Token, Source: "rancher2_bootstrap"})
	}
}

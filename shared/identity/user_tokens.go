package identity

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// UserToken is an API token of a user other than the provider's. Its methods try three credentials in turn: the token
// itself, the provider's credential if that is an admin's, and a login. They return tokens as TokenStore does.
type UserToken struct {
	Clients *shared.Clients
	Account Account
	// Token is "<id>:<secret>". All four are empty before Mint.
	Token, ClusterID, UserID, ExpiresAt string
	// Session is a login session that could not be ended. Read and Revoke try again, and the caller stores what is
	// left.
	Session string
}

func (t *UserToken) id() string { return TokenID(t.Token) }

func (t *UserToken) itself() *shared.Clients { return t.Clients.As(t.Token, "the state") }

// asUser runs work in a login session.
func (t *UserToken) asUser(ctx context.Context, account Account, work func(TokenStore) error) error {
	if account.Password == "" {
		return fmt.Errorf("%w: the state holds no password to try", ErrLoginRefused)
	}
	leftover, err := withSession(ctx, t.Clients, account, func(user *shared.Clients) error {
		tokens := Tokens(user)
		tokens.editor = t.Clients
		return work(tokens)
	})
	if leftover != "" {
		t.Session = leftover
	}
	return err
}

// Mint logs in and makes the token: see TokenStore.Create.
func (t *UserToken) Mint(ctx context.Context, body wire.Object) (token wire.Object, err error) {
	err = t.asUser(ctx, t.Account, func(tokens TokenStore) (err error) {
		token, err = tokens.Create(ctx, body)
		return err
	})
	if err == nil {
		t.Token, t.ClusterID, t.UserID = token.String("token"), token.String("clusterId"), token.String("userId")
	}
	return token, err
}

// CheckPassword logs in and out.
func (t *UserToken) CheckPassword(ctx context.Context) error {
	return t.asUser(ctx, t.Account, func(TokenStore) error { return nil })
}

// Inspect logs in and reads the token, which proves whose it is.
func (t *UserToken) Inspect(ctx context.Context) (token wire.Object, err error) {
	err = t.asUser(ctx, withKnownPassword(t.Clients, t.Account), func(tokens TokenStore) (err error) {
		token, err = tokens.Get(ctx, t.id())
		return err
	})
	return token, err
}

// Read returns the token, or ErrGone. A healthy token costs one request. When little can be learnt, the object has only
// `enabled` and `expired`, or neither.
func (t *UserToken) Read(ctx context.Context) (wire.Object, error) {
	t.Session = EndSession(ctx, t.Clients, t.Session)
	token, err := t.probe(ctx)
	if !rest.AsError(err).Refused(http.StatusUnauthorized) {
		return token, err
	}
	// Expired, deleted, disabled and "its user is disabled" all give that same 401.
	seen, err := t.seenByProvider(ctx)
	if err != nil || seen != nil && (seen.Bool("expired") || !seen.Bool("enabled")) {
		return seen, err
	}
	token, err = t.Inspect(ctx)
	switch {
	case errors.Is(err, shared.ErrHidden):
		// The user can log in, so the token itself must be disabled.
		return wire.Object{"enabled": false}, nil
	case !errors.Is(err, ErrLoginRefused):
		return token, err
	case seen != nil && seen.String("clusterId") != t.ClusterID:
		// This is an import, whose probe did not know the token's scope.
		return seen, nil
	case isPast(t.Clients, t.ExpiresAt):
		return wire.Object{"expired": true}, nil
	case seen != nil:
		shared.Warn(ctx, "A token is refused",
			"Token %q exists, but Rancher refuses it, as it does while a user is disabled. Also, %v. "+
				"The token is kept in the state: enable the user, or replace the token.", t.id(), err)
		return seen, nil
	}
	shared.Warn(ctx, "A token is refused, and the cause is unknown",
		"Rancher refuses token %q, and %v. The token may be gone, or work again once its user is enabled, so it is "+
			"kept in the state. To find out, apply the current password as `password`, or give the provider an "+
			"admin's credential.", t.id(), err)
	return wire.Object{}, nil
}

// Check proves that the token's secret is the right one.
func (t *UserToken) Check(ctx context.Context) error {
	_, err := t.probe(ctx)
	return err
}

// probe checks the token by using it.
func (t *UserToken) probe(ctx context.Context) (wire.Object, error) {
	works := wire.Object{"enabled": true, "expired": false}
	if t.mayReachItself() {
		switch token, err := Tokens(t.itself()).Get(ctx, t.id()); {
		case errors.Is(err, shared.ErrHidden):
			// A refusal for lack of rights shows that Rancher accepted the token.
			return works, nil
		case t.ClusterID == "" || !rest.AsError(err).Refused(http.StatusUnauthorized):
			return token, err
		}
	}
	// A scoped token works if Rancher answers a read of its cluster with anything but a 401.
	_, err := t.itself().ClusterRecords().Read(ctx, t.ClusterID, rest.Rules{})
	if e := rest.AsError(err); err != nil && !e.Refused(http.StatusForbidden) && !e.NotFound() {
		return nil, err
	}
	return works, nil
}

// mayReachItself is false for a v3 token that is scoped to a cluster, which can neither read nor delete itself.
func (t *UserToken) mayReachItself() bool { return t.ClusterID == "" || IsExtToken(t.Token) }

// AdminRequest sends a request about the token with the provider's credential, through Kubernetes.
// The v3 API shows even an admin only the admin's own tokens. A caller with no way to the token gets ErrHidden.
func (t *UserToken) AdminRequest(ctx context.Context, method string) (wire.Object, error) {
	if t.Clients.RequireCredential() != nil {
		return nil, shared.ErrHidden
	}
	token, err := NativeToken(ctx, t.Clients, method, t.id(), nil)
	if errors.Is(err, shared.ErrGone) && IsExtToken(t.Token) {
		// The ext API tells anybody but an admin that every other user's token is missing.
		admin, err := t.Clients.May(ctx, strings.ToLower(method), "", "*")
		if err != nil {
			return nil, err
		}
		if !admin {
			return nil, t.unlessUserGone(ctx)
		}
	}
	if !errors.Is(err, shared.ErrGone) && shared.IsRefusedOrMissing(err) {
		return nil, t.unlessUserGone(ctx)
	}
	return token, err
}

// unlessUserGone returns ErrGone if the token's user has been deleted, and otherwise ErrHidden.
// It serves a provider that may read users, but not their tokens.
func (t *UserToken) unlessUserGone(ctx context.Context) error {
	if t.UserID != "" {
		if _, err := Users(t.Clients).Get(ctx, t.UserID); errors.Is(err, shared.ErrGone) {
			return err
		}
	}
	return shared.ErrHidden
}

// seenByProvider reads the token with the provider's own credential. It returns nil if that credential may not.
func (t *UserToken) seenByProvider(ctx context.Context) (wire.Object, error) {
	token, err := t.AdminRequest(ctx, http.MethodGet)
	if errors.Is(err, shared.ErrHidden) {
		return nil, nil
	}
	return token, err
}

// Username looks up the user of an unscoped token. It returns "" if Rancher will not say.
func (t *UserToken) Username(ctx context.Context) string {
	user, _ := Users(t.itself()).Get(ctx, t.UserID)
	return user.String("username")
}

// Discard is Revoke for a token that no state holds. No later run would try again, so it goes on briefly after Ctrl-C.
func (t *UserToken) Discard(ctx context.Context) error {
	ctx, cancel := rest.Outliving(ctx, rest.InterruptGrace/3)
	defer cancel()
	return StillLive(t.id(), t.Revoke(ctx))
}

// StillLive explains a failure to revoke a token. It returns nil if err is nil.
func StillLive(id string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("token %q lasts until it expires, unless you delete it under Account & API Keys: %w", id, err)
}

// Revoke deletes the token. If Rancher refuses the token and nobody can look it up, Revoke warns and succeeds.
func (t *UserToken) Revoke(ctx context.Context) error {
	t.Session = EndSession(ctx, t.Clients, t.Session)
	if t.mayReachItself() {
		err := Tokens(t.itself()).Delete(ctx, t.id())
		if !rest.AsError(err).Refused(http.StatusUnauthorized) && !errors.Is(err, shared.ErrHidden) {
			return err
		}
	}
	switch _, err := t.AdminRequest(ctx, http.MethodDelete); {
	case errors.Is(err, shared.ErrGone):
		return nil
	case !errors.Is(err, shared.ErrHidden):
		return err
	}
	refusal := t.asUser(ctx, withKnownPassword(t.Clients, t.Account), func(tokens TokenStore) error {
		return tokens.Delete(ctx, t.id())
	})
	if !errors.Is(refusal, ErrLoginRefused) && !errors.Is(refusal, shared.ErrHidden) {
		return refusal
	}
	switch _, err := t.probe(ctx); {
	case err == nil && errors.Is(refusal, shared.ErrHidden):
		return refusal
	case err == nil:
		return fmt.Errorf("token %q still works, and cannot delete itself because it is scoped to a cluster. "+
			"Apply the current password first, as `password`, or give the provider an admin's credential: %w",
			t.id(), refusal)
	case !rest.AsError(err).Refused(http.StatusUnauthorized):
		return err
	case isPast(t.Clients, t.ExpiresAt):
		// An expired token never works again, and Rancher purges it.
		return nil
	}
	shared.Warn(ctx, "A token could not be revoked",
		"Rancher refuses token %q, and %v. The token is probably gone. If its user is only disabled, it will work "+
			"again once that user is enabled, so have an admin delete it.", t.id(), refusal)
	return nil
}

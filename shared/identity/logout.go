package identity

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// EndSession logs a session out, even after Ctrl-C. It returns "" once the session is over.
// Otherwise it warns, and returns the token for another try.
func EndSession(ctx context.Context, c *shared.Clients, token string) (leftover string) {
	if token == "" {
		return ""
	}
	ending, cancel := rest.Outliving(ctx, rest.InterruptGrace/4)
	defer cancel()
	// The caller's own work is done, and the next run tries again, so the wait is short.
	ending, stop := context.WithTimeout(ending, rest.CacheLag)
	defer stop()
	err := LogOut(ending, c.As(token, "the login"))
	if err == nil || rest.AsError(err).Refused(http.StatusUnauthorized) {
		return ""
	}
	shared.Warn(ctx, "A login session is still open", "Logging out of session %q failed. "+
		"It lasts until it expires, unless a later run or you end it. Cause: %v.", TokenID(token), err)
	return token
}

// LogOut ends the caller's own session. An error with the status 401 means that the session is over.
func LogOut(ctx context.Context, c *shared.Clients) error {
	send := func(r rest.Request) error {
		r.Within = rest.CacheLag / 2
		_, err := c.Fetch(ctx, r)
		return err
	}
	logout := rest.Request{Method: http.MethodPost, Path: "/v1/logout"}
	id := TokenID(c.Credential().Token)
	if !IsExtToken(id) {
		err := send(rest.Request{Method: http.MethodPost, Path: "/v3/tokens", Query: url.Values{"action": {"logout"}}})
		if NoSuchEndpoint(err) {
			return send(logout)
		}
		return err
	}
	// Rancher's logout answers 200 for an ext session, and leaves the session alive. So the token is deleted instead.
	// The logout is the last resort, for a user with no right to delete tokens, and its success is checked.
	refusal := send(ExtTokens(c).Request(http.MethodDelete, id[len(extPrefix):], nil))
	status := rest.AsError(refusal).Status
	if status < http.StatusBadRequest || status == http.StatusUnauthorized || status >= http.StatusInternalServerError {
		return refusal
	}
	if err := send(logout); err != nil {
		return err
	}
	if _, err := CurrentUser(ctx, c); err != nil {
		return err
	}
	return errors.New("the user needs a global role, such as user-base, to delete the session's token: " +
		refusal.Error())
}

// endLostSessions deletes the caller's other sessions that have this description.
func endLostSessions(ctx context.Context, c *shared.Clients, description string) {
	tokens, own := Tokens(c), TokenID(c.Credential().Token)
	list := func(ctx context.Context) ([]wire.Object, error) { return tokens.List(ctx, nil) }
	if IsExtToken(own) {
		list = tokens.listOwnExt
	}
	sessions, err := list(ctx)
	err = errors.Join(err, tokens.DeleteAll(ctx, sessions, func(session wire.Object) bool {
		return session.String("description") == description && tokens.ID(session) != own
	}))
	if err != nil {
		shared.Warn(ctx, "A login session may be left over",
			"The reply to a login was lost. Its session (%q) lasts until it expires, unless you delete it under "+
				"Account & API Keys. Cause: %v.", description, err)
	}
}

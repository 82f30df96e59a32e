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

// EndSession logs a session out, even after Ctrl-C. It returns "" once the
// session is over, and otherwise warns and returns the token for another try.
func EndSession(ctx context.Context, c *shared.Clients, token string) (leftover string) {
	if token == "" {
		return ""
	}
	ending, cancel := rest.Outliving(ctx, rest.InterruptGrace/4)
	defer cancel()
	// Whoever waits for this is done, and the next run tries again.
	ending, stop := context.WithTimeout(ending, rest.CacheLag)
	defer stop()
	err := LogOut(ending, c.As(token, "the login"))
	if err == nil || rest.AsError(err).Refused(http.StatusUnauthorized) {
		return ""
	}
	shared.Warn(ctx, "A login session is still open", "Logging out of session %q failed: %v", TokenID(token), err)
	return token
}

// LogOut ends the caller's own session. A 401 means that it is over.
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
	// Rancher's logout answers 200 to an ext session and leaves it alive. So it is the
	// last resort, for a user with no right to delete tokens, and is not taken at its word.
	refusal := send(ExtTokens(c).Request(http.MethodDelete, id[len(extPrefix):], nil))
	if status := rest.AsError(refusal).Status; status < http.StatusBadRequest || status == http.StatusUnauthorized || status >= http.StatusInternalServerError {
		return refusal
	}
	if err := send(logout); err != nil {
		return err
	}
	if _, err := CurrentUser(ctx, c); err != nil {
		return err
	}
	return errors.New("its user needs a global role, such as user-base, to delete it: " + refusal.Error())
}

// endLostSessions deletes the caller's other sessions that carry the marker.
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
		shared.Warn(ctx, "A login session may be left over", "A login's answer was lost, and its session (%q) stays until it expires: %v", description, err)
	}
}

package identity

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// parallelLogins is low because each login costs the server about 0.4 s of
// CPU, and parallel ones all finish together.
const parallelLogins = 4

// sessionLinger is how long a session stays open for another call, after its last call has finished.
const sessionLinger = 100 * time.Millisecond

// ErrLoginRefused marks a login that Rancher answered with "wrong password",
// "no such user" or "disabled".
var ErrLoginRefused = errors.New("the login was refused")

// Account is a user who logs in with a password.
type Account struct {
	Username, Password string
	// Provider is one of LoginProviders, in any letter case. Empty means "local".
	Provider string
}

// logins lets the parallel calls of this process share their logins.
type logins struct {
	mu   sync.Mutex
	open map[Account]*session
	// proven holds the passwords that have worked in this process, by Account.key.
	proven sync.Map
	// formerAdmin is the state of a rancher2_bootstrap that this process has destroyed.
	formerAdmin atomic.Pointer[wire.Object]
}

// session is one login, and the number of calls that are using it.
type session struct {
	users int
	done  chan struct{}
	token string
	err   error
}

// withSession runs work as the account's user. Calls that overlap share one login, and the last to finish logs out.
// If the logout fails, the session's token is returned as leftover, for the caller to hand to EndSession later.
func withSession(
	ctx context.Context, c *shared.Clients, account Account, work func(user *shared.Clients) error,
) (leftover string, err error) {
	if err := c.RequireServer(); err != nil {
		return "", err
	}
	sessions := shared.RunState[logins](c)
	ctx = rest.WithSecrets(ctx, account.Password)
	current, first := sessions.join(account)
	if first {
		current.token, current.err = login(ctx, c, account)
		close(current.done)
	}
	// The login itself ends on Ctrl-C, so this wait does too.
	<-current.done
	err = current.err
	if err == nil {
		err = work(c.As(current.token, fmt.Sprintf("the login of %q", account.Username)))
	}
	if !sessions.leave(account, current, false) {
		return "", err
	}
	if current.err == nil {
		// When Terraform makes several tokens, the next call is usually a moment behind.
		_ = rest.Sleep(ctx, sessionLinger)
	}
	if sessions.leave(account, current, true) && current.err == nil {
		leftover = EndSession(ctx, c, current.token)
	}
	return leftover, err
}

func (l *logins) join(account Account) (current *session, first bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil {
		l.open = map[Account]*session{}
	}
	current, open := l.open[account]
	if !open {
		current = &session{done: make(chan struct{})}
		l.open[account] = current
	}
	current.users++
	return current, !open
}

// leave reports whether the caller is the session's last user. The last user stays counted until closing is set.
func (l *logins) leave(account Account, current *session, closing bool) (last bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if current.users > 1 {
		current.users--
		return false
	}
	if closing {
		delete(l.open, account)
	}
	return true
}

// login opens a session. Rancher ignores a login's ttl, so the caller must end it.
func login(ctx context.Context, c *shared.Clients, account Account) (token string, err error) {
	release, err := c.Acquire(ctx, "logins", parallelLogins)
	if err != nil {
		return "", err
	}
	defer release()

	// The description identifies the sessions whose replies were lost.
	description := "Terraform session " + shared.RandomMarker()
	body := wire.Object{
		"type":        account.loginType(),
		"username":    account.Username,
		"password":    account.Password,
		"description": description,
	}
	r := rest.Request{Method: http.MethodPost, Path: "/v1-public/login", Body: body, Expect: hasToken}
	lost := false
	noteLoss := func(context.Context) (wire.Object, error) {
		lost = true
		return nil, nil
	}
	ctx = rest.WithSecrets(ctx, account.Password)
	answer, err := c.WithoutCredential().CallOnce(ctx, r, rest.Rules{}, noteLoss)
	if rest.AsError(err).Status == http.StatusNotFound {
		// Rancher 2.12 has only the older endpoint.
		r.Path = rest.Path("v3-public", account.loginType()+"s", LoginProvider(account.Provider))
		r.Query = url.Values{"action": {"login"}}
		answer, err = c.WithoutCredential().CallOnce(ctx, r, rest.Rules{}, noteLoss)
	}
	if status := rest.AsError(err).Status; status >= http.StatusOK && status < http.StatusMultipleChoices {
		// A proxy's page may have replaced the reply. The session behind it can be ended only from another login.
		answer, err = c.WithoutCredential().CallOnce(ctx, r, rest.Rules{}, noteLoss)
	}
	switch {
	case err != nil && lost && !rest.AsError(err).Refused(http.StatusUnauthorized):
		return "", fmt.Errorf("%w. If Rancher accepted the login, the session %q is left over until it expires",
			loginError(account, err), description)
	case err != nil:
		return "", loginError(account, err)
	}
	token = credentialIn(answer)
	shared.RunState[logins](c).proven.Store(account.key(), account.Password)
	if lost {
		endLostSessions(ctx, c.As(token, "the login"), description)
	}
	return token, nil
}

func loginError(account Account, err error) error {
	e := rest.AsError(err)
	switch {
	case e.Refused(http.StatusUnauthorized):
		return fmt.Errorf("%w for %q: the password is wrong, or there is no such user (letter case counts)%s: %w",
			ErrLoginRefused, account.Username, account.strayWhiteSpace(), err)
	case e.Refused(http.StatusForbidden):
		return fmt.Errorf("%w for %q: the user is disabled. Have an admin enable the user: %w",
			ErrLoginRefused, account.Username, err)
	case e.Refused(http.StatusNotFound):
		return fmt.Errorf("logging in as %q: this kind of login is switched off on the server. "+
			"Use a user of an authentication provider that is enabled: %w",
			account.Username, err)
	case e.Status == http.StatusInternalServerError && LoginProvider(account.Provider) != localProvider:
		return fmt.Errorf("logging in as %q: check that Rancher has %s enabled, and can reach the directory: %w",
			account.Username, LoginProvider(account.Provider), err)
	}
	return fmt.Errorf("logging in as %q: %w", account.Username, err)
}

package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	// lockNote is an annotation that serves as a lock on a directory's settings, since the action testAndApply replaces
	// every setting with no version check. It holds the holder's random name, and the time at which the lock expires.
	lockNote     = "terraform.cattle.io/writer"
	lockLifetime = time.Minute
)

// writeDirectory stores a directory's settings. If the directory is to be on, Rancher tests them with a login.
func (s ConfigStore) writeDirectory(ctx context.Context, change func(wire.Object) error) error {
	me := shared.RandomMarker()
	defer s.unlock(ctx, me)
	// Each attempt renews the lock and reads again, so that an outage cannot outlast the lock.
	return s.Clients.Retry(ctx, rest.Rules{}, func() error {
		if err := s.lock(ctx, me); err != nil {
			return rest.Final{Err: err}
		}
		config, err := s.Read(ctx, s.id, rest.Rules{})
		if err == nil {
			err = change(config)
		}
		if err == nil && config.Bool("enabled") {
			return s.testAndApply(ctx, config)
		}
		if err == nil {
			_, err = s.Put(ctx, s.id, change)
		}
		if err != nil {
			return rest.Final{Err: err}
		}
		return nil
	})
}

func (s ConfigStore) lock(ctx context.Context, me string) error {
	what := fmt.Sprintf("another apply to finish with the authentication provider %q", s.id)
	return s.Clients.Wait(ctx, what, func(ctx context.Context) (free bool, status string, err error) {
		_, err = s.objects().Edit(ctx, s.id, func(config wire.Object) error {
			holder, until, _ := strings.Cut(config.StringMap("metadata.annotations")[lockNote], " ")
			end, _ := time.Parse(time.RFC3339, until)
			free = holder == me || !s.Clients.Now().Before(end)
			status = "the other apply's lock lasts until " + until
			if free {
				annotate(config, lockNote, me+" "+s.Clients.Now().Add(lockLifetime).UTC().Format(time.RFC3339))
			}
			return nil
		})
		if shared.NoAccessToLocal(err) {
			// Only Kubernetes' API can write the annotation, so this user has to do without the lock.
			return true, "", nil
		}
		return free, status, err
	})
}

// unlock ignores failures, since the lock also expires by itself.
func (s ConfigStore) unlock(ctx context.Context, me string) {
	ctx, cancel := rest.Outliving(ctx, rest.InterruptGrace/4)
	defer cancel()
	ctx, stop := context.WithTimeout(ctx, rest.CacheLag)
	defer stop()
	_, _ = s.objects().Edit(ctx, s.id, func(config wire.Object) error {
		annotations := config.Object("metadata.annotations")
		if strings.HasPrefix(wire.AsString(annotations[lockNote]), me) {
			delete(annotations, lockNote)
		}
		return nil
	})
}

// testAndApply makes one attempt. Rancher answers it with a new session for the caller, which never expires.
// That session is ended here.
func (s ConfigStore) testAndApply(ctx context.Context, config wire.Object) error {
	input := s.login.Clone()
	if s.id == "activedirectory" {
		input["activeDirectoryConfig"], input["enabled"] = settingsOf(config), true
	} else {
		input["ldapConfig"] = settingsOf(config)
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	sending, stopSending := rest.Outliving(ctx, rest.InterruptGrace/3)
	defer stopSending()
	ending, stopEnding := rest.Outliving(ctx, rest.InterruptGrace*3/4)
	defer stopEnding()
	began := time.Now()
	got, err := s.Clients.Send(sending, s.ActionRequest(s.id, "testAndApply", input))
	if err == nil || rest.InDoubt(err) {
		if err := s.endTestSession(ending, got, began); err != nil {
			shared.Warn(ctx, "A login session may be left over",
				"Rancher opens a session that never expires when it tests a directory. "+
					"Delete %q under Account & API Keys: %v.", s.testSessionName(), err)
		}
	}
	// The provider's token has just worked, so this 401 comes from the directory.
	if e := rest.AsError(err); e.Refused(http.StatusUnauthorized) && e.Code != "" {
		return fmt.Errorf("the directory refused the login of the test user %q, or of the service account: "+
			"check both, and the search base. Rancher answered 401: %s",
			s.login.String("username"), e.Message)
	}
	return err
}

func (s ConfigStore) testSessionName() string {
	if s.id == "activedirectory" {
		return "Token via AD Configuration"
	}
	return "Token via LDAP Configuration"
}

// endTestSession ends the session in the reply's cookie. With no reply or no cookie, it ends the caller's test sessions
// that are new and unused. No other apply holds the lock, and a browser uses its session at once.
func (s ConfigStore) endTestSession(ctx context.Context, got *rest.Reply, began time.Time) error {
	tokens := identity.Tokens(s.Clients)
	if got != nil {
		for _, cookie := range (&http.Response{Header: got.Header}).Cookies() {
			if id, secret := identity.SplitToken(cookie.Value); cookie.Name == "R_SESS" && secret != "" {
				err := tokens.Delete(ctx, id)
				if err != nil && identity.LogOut(ctx, s.Clients.As(cookie.Value, "the test login")) == nil {
					return nil
				}
				return err
			}
		}
	}
	all, err := tokens.List(ctx, nil)
	return errors.Join(err, tokens.DeleteAll(ctx, all, func(token wire.Object) bool {
		return token.String("description") == s.testSessionName() && !token.Bool("isDerived") &&
			token.String("authProvider") == s.id && identity.UnusedSince(s.Clients, token, began)
	}))
}

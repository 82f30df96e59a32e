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
	// writerNote is an annotation by which applies take turns at a directory, whose testAndApply replaces
	// every setting with no version check. It holds a random name, and when the turn ends if its holder dies.
	writerNote = "terraform.cattle.io/writer"
	turnLength = time.Minute
)

// writeDirectory proves the settings of a directory that is to be on, which stores them too.
func (s ConfigStore) writeDirectory(ctx context.Context, change func(wire.Object) error) error {
	me := shared.RandomMarker()
	defer s.endTurn(ctx, me)
	// Each try reads anew in a turn of its own, so that an outage cannot outlast the turn.
	return s.Clients.Retry(ctx, rest.Rules{}, func() error {
		if err := s.takeTurn(ctx, me); err != nil {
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

func (s ConfigStore) takeTurn(ctx context.Context, me string) error {
	return s.Clients.Wait(ctx, fmt.Sprintf("another apply to finish with the authentication provider %q", s.id), func(ctx context.Context) (free bool, status string, err error) {
		_, err = s.objects().Edit(ctx, s.id, func(config wire.Object) error {
			holder, until, _ := strings.Cut(config.StringMap("metadata.annotations")[writerNote], " ")
			end, _ := time.Parse(time.RFC3339, until)
			if free, status = holder == me || !s.Clients.Now().Before(end), "its turn lasts until "+until; free {
				annotate(config, writerNote, me+" "+s.Clients.Now().Add(turnLength).UTC().Format(time.RFC3339))
			}
			return nil
		})
		if shared.NoAccessToLocal(err) {
			// Only Kubernetes' API can write the annotation, so this user has to do without a turn.
			return true, "", nil
		}
		return free, status, err
	})
}

// endTurn may fail, since a turn also ends by itself.
func (s ConfigStore) endTurn(ctx context.Context, me string) {
	ctx, cancel := rest.Outliving(ctx, rest.InterruptGrace/4)
	defer cancel()
	ctx, stop := context.WithTimeout(ctx, rest.CacheLag)
	defer stop()
	_, _ = s.objects().Edit(ctx, s.id, func(config wire.Object) error {
		if annotations := config.Object("metadata.annotations"); strings.HasPrefix(wire.AsString(annotations[writerNote]), me) {
			delete(annotations, writerNote)
		}
		return nil
	})
}

// testAndApply makes one try. Rancher answers with a session of the caller's that never expires, which is ended here.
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
				"Rancher opens a session that never expires when it tests a directory. Delete %q under Account & API Keys: %v.", s.testSessionName(), err)
		}
	}
	// The token has just worked, so this 401 is the directory's.
	if e := rest.AsError(err); e.Refused(http.StatusUnauthorized) && e.Code != "" {
		return fmt.Errorf("the directory refused the login of the test user %q, or of the service account: check both, and the search base. Rancher answered 401: %s",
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

// endTestSession ends the session in the answer's cookie. With no answer or no cookie, the session is the caller's
// one that is new and unused: no other apply has the turn, and a browser uses its own at once.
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
		return token.String("description") == s.testSessionName() && !token.Bool("isDerived") && token.String("authProvider") == s.id && identity.UnusedSince(s.Clients, token, began)
	}))
}

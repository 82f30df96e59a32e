package shared_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const webhookRefusal = `{"type":"error","status":%d,"code":"Conflict","message":"admission webhook \"rancher.cattle.io.users\" denied the request: no"}`

func getSetting(ctx context.Context, c *shared.Clients) error {
	_, err := identity.Settings(c).Get(ctx, "server-url")
	return err
}

func TestTransientFailuresAreRetried(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]standin.Fault{
		"429": {Status: 429}, "500": {Status: 500}, "502": {Status: 502, Body: "<html>Bad Gateway</html>"}, "503": {Status: 503}, "504": {Status: 504},
		"reset": {Reset: true}, "cut off": {CutOff: true}, "hang": {Hang: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := acctest.StandIn(t)
			fault.Match, fault.Times = acctest.On("GET", "/settings"), 1
			r.Inject(fault)
			acctest.Must(t, getSetting(t.Context(), r.Impatient(4*time.Second)))
			acctest.Equal(t, "the number of requests", len(r.Requests()), 2)
		})
	}
}

func TestRetriesEnd(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fault standin.Fault
		tries int
		want  string
	}{
		"a 500 after a few tries":            {standin.Fault{Status: 500}, 4, "500"},
		"a Retry-After beyond the timeout":   {standin.Fault{Status: 429, Header: http.Header{"Retry-After": {"3600"}}}, 1, "gave up"},
		"the webhook's 500":                  {standin.Fault{Status: 500, Body: fmt.Sprintf(webhookRefusal, 500)}, 1, "admission webhook refused"},
		"the webhook's 401, no bad token":    {standin.Fault{Status: 401, Body: fmt.Sprintf(webhookRefusal, 401)}, 1, "admission webhook refused"},
		"the webhook's 403, which is not it": {standin.Fault{Status: 403, Body: fmt.Sprintf(webhookRefusal, 403)}, 1, "admission webhook refused"},
		"a proxy's 404":                      {standin.Fault{Status: 404, Body: "<html>default backend</html>"}, 1, "/v3/settings/server-url: the reply is not from Rancher's API (a proxy or an ingress in front of it?): 404 Not Found: <html>default backend"},
		"a proxy's 403":                      {standin.Fault{Status: 403, Body: `{"message":"Forbidden"}`}, 1, "not from Rancher's API"},
		"a page as 200":                      {standin.Fault{Status: 200, Body: "<html>Sign in</html>"}, 1, "Sign in"},
		"another object as 200":              {standin.Fault{Status: 200, Body: `{"id":"other","token":"hunter2"}`}, 1, "not the JSON object that was asked for"},
		"a redirect elsewhere":               {standin.Fault{Status: 307, Body: "moved", Header: http.Header{"Location": {"https://127.0.0.1:1/v3"}}}, 1, "not followed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := acctest.StandIn(t)
			c.fault.Match = acctest.On("GET", "/")
			r.Inject(c.fault)
			err := getSetting(t.Context(), r.Admin())
			if err == nil || errors.Is(err, shared.ErrGone) || errors.Is(err, shared.ErrHidden) || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "not accepted") {
				t.Fatalf("got %v, want a plain error", err)
			}
			acctest.Contains(t, err.Error(), c.want)
			acctest.Equal(t, "the number of requests", len(r.Requests()), c.tries)
		})
	}
}

func TestACreateIsCarriedOutOnce(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]standin.Fault{
		"500 after": {Status: 500, After: true}, "504 after": {Status: 504, After: true}, "reset after": {Reset: true, After: true},
		"cut off": {CutOff: true, After: true}, "page after": {Status: 200, Body: "<html/>", After: true}, "503 before": {Status: 503}, "reset before": {Reset: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := acctest.StandIn(t)
			roles := r.Admin().Management("globalRoles")
			stranger, err := roles.Create(t.Context(), wire.Object{"name": "same"})
			acctest.Must(t, err)
			fault.Match, fault.Times = acctest.On("POST", "/globalroles"), 1
			r.Inject(fault)
			made, err := roles.Create(t.Context(), wire.Object{"name": "same"})
			acctest.Must(t, err)
			all, err := roles.List(t.Context(), url.Values{"name": {"same"}})
			acctest.Must(t, err)
			if len(all) != 2 || made["id"] == stranger["id"] {
				t.Errorf("there are %d roles, and the create returned %v beside %v", len(all), made["id"], stranger["id"])
			}
		})
	}
}

func TestAlreadyExistsGivesTheImportID(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	id, account := r.NewUser()
	// Even when the refusal itself is lost, what exists is not adopted.
	r.Inject(standin.Fault{Match: acctest.On("POST", "/users"), Times: 1, Reset: true, After: true})
	made, err := identity.Users(r.Admin()).Create(t.Context(), wire.Object{"username": account.Username, "password": account.Password})
	if made != nil || err == nil {
		t.Fatalf("got %v, %v", made, err)
	}
	acctest.Contains(t, err.Error(), fmt.Sprintf("import it with the id %q", id))
}

func TestLateRightsAreWaitedForAndLastingRefusalsAreNot(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	body := wire.Object{"name": "late"}
	r.Inject(standin.Fault{Match: acctest.On("POST", "/globalroles"), Times: 2, Status: 403})
	_, err := r.Admin().Management("globalRoles").Create(t.Context(), body)
	acctest.Must(t, err)

	r.Inject(standin.Fault{Match: acctest.On("POST", "/globalroles"), Status: 403})
	_, err = r.Impatient(2*time.Second).Management("globalRoles").Create(t.Context(), body)
	acctest.Equal(t, "the status", rest.AsError(err).Status, 403)
}

func TestAWaitReportsWhatItLastSaw(t *testing.T) {
	t.Parallel()
	looks := 0
	look := func(context.Context) (bool, string, error) {
		looks++
		return false, "state provisioning: waiting for etcd", nil
	}
	err := shared.New().Wait(rest.WithWaitTimeout(t.Context(), 10*time.Millisecond), "the cluster", look)
	if !errors.Is(err, shared.ErrTimeout) || looks != 1 {
		t.Fatalf("got %v after %d looks", err, looks)
	}
	acctest.Contains(t, err.Error(), "waiting for etcd")
}

func TestAnInterruptStopsCallsAndWaits(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]standin.Fault{"hang": {Hang: true}, "retry": {Status: 503}} {
		r := acctest.StandIn(t)
		ctx, interrupt := context.WithCancel(t.Context())
		fault.Match = func(standin.Request) bool {
			interrupt()
			return true
		}
		r.Inject(fault)
		if err := getSetting(ctx, r.Admin()); !errors.Is(err, context.Canceled) && rest.AsError(err).Status != 503 || len(r.Requests()) != 1 {
			t.Errorf("%s: got %v after %d requests", name, err, len(r.Requests()))
		}
		err := r.Admin().Wait(ctx, "anything", func(context.Context) (bool, string, error) { return false, "pending", nil })
		if !errors.Is(err, context.Canceled) {
			t.Errorf("the wait gave %v", err)
		}
	}
}

func TestParallelCallsShareOnePool(t *testing.T) {
	t.Parallel()
	const width = 10
	r := acctest.StandIn(t)
	clients := r.Admin()
	for range 20 {
		var group sync.WaitGroup
		for range width {
			group.Go(func() {
				if err := getSetting(t.Context(), clients.As(r.Token, "the test")); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
	}
	// A dial that loses the race to a freed connection still joins the pool.
	if n := r.Connections(); n > 3*width {
		t.Errorf("%d requests took %d connections", 20*width, n)
	}
}

func TestRequestsAreLoggedWithoutSecrets(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	_, account := r.NewUser()
	var log bytes.Buffer
	token := identity.UserToken{Clients: r.Admin(), Account: account}
	r.Inject(standin.Fault{Match: acctest.On("POST", "login"), Times: 1, Status: 502, Body: "could not forward " + account.Password})
	_, err := token.Mint(tflogtest.RootLogger(t.Context(), &log), wire.Object{})
	acctest.Must(t, err)
	acctest.Contains(t, log.String(), `"path":"/v3/tokens"`, `"status":201`, "could not forward (hidden)")
	if _, secret := identity.SplitToken(token.Token); strings.Contains(log.String(), secret) || strings.Contains(log.String(), account.Password) {
		t.Errorf("a secret is in the log:\n%s", &log)
	}
}

package identity_test

import (
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestEphemeralTokenIsRevokedOnClose(t *testing.T) {
	t.Parallel()
	for _, scope := range []any{nil, "local"} {
		r := newRobot(t)
		token := r.provider.Open(tokenType, r.config(acctest.Values{"cluster_id": scope}))
		id := token.Result.String("id")
		stored := acctest.Values(r.Objects()["token/"+id])
		acctest.Equal(t, "the user's tokens", r.Tokens(r.id), []string{id})
		acctest.Equal(t, "the token", token.Result["token"], id+":"+stored.String("token"))
		acctest.Equal(t, "its lifetime, scope and user", []any{stored["ttl"], stored["clusterId"], token.Result["user_id"]}, []any{time.Hour.Milliseconds(), scope, r.id})
		acctest.Equal(t, "the warnings", token.Close().Warnings(), "")
		acctest.Equal(t, "the user's tokens after closing", r.Tokens(r.id), []string{})
	}
}

func TestEphemeralTokenThatFailsLeavesNothing(t *testing.T) {
	t.Parallel()
	r := newRobot(t)
	for want, more := range map[string]acctest.Values{
		"make them agree":       {"user_id": "u-other"},
		"the password is wrong": {"password": "not-the-password"},
		"activedirectory":       {"auth_provider": "github"},
		"between 1 and":         {"ttl": 0},
	} {
		_, diags := r.provider.TryOpen(tokenType, r.config(more))
		acctest.Contains(t, diags.Errors(), want)
	}
	r.Inject(standin.Fault{Match: func(q acctest.Request) bool { return q.Method == "POST" && q.Path == "/v3/tokens" && q.Query == "" }, Times: 1, After: true, Reset: true})
	r.provider.Open(tokenType, r.config(nil)).Close()
	acctest.Equal(t, "the user's tokens", r.Tokens(r.id), []string{})
}

func TestEphemeralTokenWaitsForTheProvidersConfiguration(t *testing.T) {
	t.Parallel()
	r := newRobot(t)
	token := r.Provider(acctest.Values{"api_url": acctest.Unknown}).Open(tokenType, r.config(nil))
	acctest.Equal(t, "the token", token.Result["token"], acctest.Unknown)
	acctest.Equal(t, "the requests to close", len(r.During(func() { token.Close() })), 0)
}

// Package acctest is the test harness. A test starts a Rancher with StandIn or
// Any, and drives the provider in one of three ways:
//
//   - Rancher.Provider speaks the plugin protocol in-process, one resource at a
//     time. It takes milliseconds, so use it wherever one resource will do.
//   - Rancher.Test is terraform-plugin-testing, through the real CLI.
//   - Rancher.Workspace runs a CLI on a built binary, as aliases need.
//
// Tests named TestAcc... use Any, and are those that `make testacc` runs.
package acctest

import (
	"crypto/rand"
	"crypto/x509"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/test/kit/standin"
)

// realRancher is set by `make testacc` alone, so that a RANCHER_URL that happens to be in the environment is never used.
const realRancher = "RANCHER_TESTACC"

// Request is one that the stand-in served.
type Request = standin.Request

// Rancher is a server under test.
type Rancher struct {
	// Server is nil when the Rancher is a real one.
	*standin.Server
	// Env is the provider's environment: the URL, the authority and an admin's token.
	Env map[string]string
	t   testing.TB
}

// StandIn starts a stand-in for the length of the test.
func StandIn(t testing.TB, options ...standin.Options) *Rancher {
	t.Helper()
	server, err := standin.Start(append(options, standin.Options{})[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	r := At(t, server.URL, server.Token, server.CACerts)
	r.Server = server
	return r
}

// At is a stand-in that the test has started in another process.
func At(t testing.TB, url, token, caCerts string) *Rancher {
	return &Rancher{t: t, Env: map[string]string{"RANCHER_URL": url, "RANCHER_TOKEN_KEY": token, "RANCHER_CA_CERTS": caCerts}}
}

// Real reports whether `make testacc` is running the tests.
func Real() bool { return os.Getenv(realRancher) != "" }

// Any is StandIn, except under `make testacc`, where it is the Rancher in RANCHER_URL.
func Any(t testing.TB) *Rancher {
	t.Helper()
	if !Real() {
		return StandIn(t)
	}
	r := &Rancher{t: t, Env: map[string]string{}}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "RANCHER_") {
			r.Env[name] = value
		}
	}
	return r
}

// WithEnv returns the same Rancher with other variables, given as name and value in turn. An empty value unsets one.
func (r *Rancher) WithEnv(pairs ...string) *Rancher {
	other := *r
	other.Env = maps.Clone(r.Env)
	for i := 0; i < len(pairs); i += 2 {
		other.Env[pairs[i]] = pairs[i+1]
	}
	return &other
}

// Admin is a bundle with the environment's token, for changing and checking the server from outside.
func (r *Rancher) Admin() *shared.Clients { return r.Impatient(0) }

// Impatient is Admin with a timeout of its own.
func (r *Rancher) Impatient(timeout time.Duration) *shared.Clients {
	config := shared.Config{
		Timeout:    timeout,
		URL:        strings.TrimRight(r.Env["RANCHER_URL"], "/"),
		Credential: shared.Credential{Token: r.Env["RANCHER_TOKEN_KEY"], Source: "the test"},
		Insecure:   r.Env["RANCHER_INSECURE"] == "true",
	}
	if pem := r.Env["RANCHER_CA_CERTS"]; pem != "" {
		config.Roots = x509.NewCertPool()
		config.Roots.AppendCertsFromPEM([]byte(pem))
	}
	clients := shared.NewOver(r.dialer())
	clients.Configure(config)
	return clients
}

func (r *Rancher) dialer() shared.Dialer {
	if r.Server == nil {
		return nil
	}
	return r.Dialer()
}

// Tokens returns the ids of a user's API tokens and login sessions on the stand-in, sorted.
func (r *Rancher) Tokens(userID string) []string {
	ids := []string{}
	for key, object := range r.Objects() {
		if id, isToken := strings.CutPrefix(key, "token/"); isToken && object["userId"] == userID {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// During returns the requests that the stand-in served while work ran.
func (r *Rancher) During(work func()) []standin.Request {
	before := len(r.Requests())
	work()
	return r.Requests()[before:]
}

// On matches the requests with a method whose path and query hold a text, in any letter case.
func On(method, text string) func(standin.Request) bool {
	return func(request standin.Request) bool {
		return request.Method == method && strings.Contains(strings.ToLower(request.Path+"?"+request.Query), strings.ToLower(text))
	}
}

// Count returns how many of the requests match.
func Count(requests []standin.Request, match func(standin.Request) bool) int {
	n := 0
	for _, request := range requests {
		if match(request) {
			n++
		}
	}
	return n
}

// Name returns a name that no other run has used.
func Name(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:8]) }

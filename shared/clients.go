// Package shared is the core of the client bundle that both halves of the provider use: the connection, generic
// collections of objects, waits, and the caches that keep requests few. It knows nothing of Terraform. Of Rancher's
// types it knows only that objects live in clusters. The packages below it hold the operations on each area.
package shared

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"terraform-provider-rancher2/shared/rest"
)

// DefaultTimeout bounds one request, and the retries of one call, when Config.Timeout is zero.
const DefaultTimeout = 120 * time.Second

// Config is a validated provider configuration.
type Config struct {
	// URL is the server's origin, with no path.
	URL        string
	Credential Credential
	// Roots replaces the system's certificate authorities when it is not nil.
	Roots    *x509.CertPool
	Insecure bool
	// Proxy replaces HTTPS_PROXY and its relatives when it is not nil.
	Proxy     *url.URL
	Timeout   time.Duration
	Bootstrap bool
	UserAgent string
	// UnknownServer names the connection's arguments whose values come at apply.
	UnknownServer []string
}

// Credential is a token, and the name of its origin for error messages.
type Credential struct {
	Token  string
	Source string
	// Unknown is set when the token is known only at apply.
	Unknown bool
}

// ErrUnknown marks a call that was not made because the provider's
// configuration depends on a value that is known only at apply.
var ErrUnknown = errors.New("the provider's configuration is not known until apply")

// Clients is the bundle. It is safe for parallel use, and sends nothing until Configure has filled it.
type Clients struct {
	server     atomic.Pointer[server]
	credential atomic.Pointer[Credential]
	anonymous  bool
	dial       Dialer
}

// server is what every user's view of one Rancher shares.
type server struct {
	Config
	Server *rest.Server
	locks  keyedLocks
	// silentSince holds, by cluster, when its API server last failed to answer.
	silentSince sync.Map
	listCaches  listCaches
	batchers    batchers
	// areas holds the state of the area packages, by its type: see RunState.
	areas sync.Map
}

// New returns an empty bundle.
func New() *Clients { return &Clients{} }

// A Dialer opens a connection that is already secure.
type Dialer = rest.Dialer

// NewOver is New for a bundle that connects through dial, unless that is nil.
// Tests use it to run with no socket, on a virtual clock.
func NewOver(dial Dialer) *Clients { return &Clients{dial: dial} }

// Configure fills the bundle. It makes no request.
func (c *Clients) Configure(cfg Config) {
	cfg.Timeout = cmp.Or(cfg.Timeout, DefaultTimeout)
	previous := c.server.Swap(&server{
		Config: cfg,
		Server: rest.NewServer(rest.Config{
			URL: cfg.URL, Roots: cfg.Roots, Insecure: cfg.Insecure, Proxy: cfg.Proxy, Timeout: cfg.Timeout,
			UserAgent: cfg.UserAgent, Dial: c.dial,
		}),
	})
	c.credential.Store(&cfg.Credential)
	if previous != nil {
		previous.Server.Close()
	}
}

// As returns a view of the bundle that acts with another token, over the same
// connections. Source says in errors whose token it is.
func (c *Clients) As(token, source string) *Clients {
	other := &Clients{}
	other.server.Store(c.server.Load())
	other.credential.Store(&Credential{Token: token, Source: source})
	return other
}

// WithoutCredential returns a view for the few calls that need no token.
func (c *Clients) WithoutCredential() *Clients {
	other := c.As("", "")
	other.anonymous = true
	return other
}

// URL is the server's origin.
func (c *Clients) URL() string { return c.Config().URL }

// Now is the time on the server's clock, which is the one that expires tokens.
func (c *Clients) Now() time.Time {
	if s := c.server.Load(); s != nil {
		return s.Server.Now()
	}
	return time.Now()
}

// Config returns the configuration, or the defaults before Configure.
func (c *Clients) Config() Config {
	if s := c.server.Load(); s != nil {
		return s.Config
	}
	return Config{Timeout: DefaultTimeout}
}

// Credential returns the token that the bundle acts with.
func (c *Clients) Credential() Credential {
	if cred := c.credential.Load(); cred != nil {
		return *cred
	}
	return Credential{}
}

// connection returns the server, or says why no request can be sent to it.
func (c *Clients) connection() (*server, error) {
	s := c.server.Load()
	switch {
	case s == nil:
		return nil, fmt.Errorf("%w: the provider has not been configured", ErrUnknown)
	case len(s.UnknownServer) > 0:
		return nil, fmt.Errorf("%w: %s depends on a resource that is about to change",
			ErrUnknown, strings.Join(s.UnknownServer, ", "))
	case s.URL == "":
		return nil, errors.New("this provider configuration has no api_url: set it, or RANCHER_URL. If only an " +
			"aliased provider is configured, the default one is empty: add `provider = rancher2.<alias>` to this block")
	}
	return s, nil
}

// authorized is connection for a call that needs a credential.
func (c *Clients) authorized() (*server, error) {
	s, err := c.connection()
	cred := c.Credential()
	switch {
	case err != nil:
		return nil, err
	case cred.Unknown:
		return nil, fmt.Errorf("%w: %s depends on a resource that is about to change", ErrUnknown, cred.Source)
	case cred.Token != "" || c.anonymous:
		return s, nil
	case s.Bootstrap:
		return nil, errors.New("a provider with `bootstrap = true` has no credential of its own: " +
			"use a second provider whose token_key is the token of rancher2_bootstrap")
	}
	return nil, errors.New("the provider has no credential: set token_key (or RANCHER_TOKEN_KEY), or both access_key " +
		"and secret_key")
}

// Configured reports whether the provider's block has been read, which `terraform validate` does not do.
func (c *Clients) Configured() bool { return c.server.Load() != nil }

// SetCredential replaces the token that the bundle acts with.
func (c *Clients) SetCredential(credential Credential) { c.credential.Store(&credential) }

// RequireServer returns the reason why no request can be sent, or nil.
func (c *Clients) RequireServer() error {
	_, err := c.connection()
	return err
}

// RequireCredential returns the reason why no authenticated request can be sent, or nil.
func (c *Clients) RequireCredential() error {
	_, err := c.authorized()
	return err
}

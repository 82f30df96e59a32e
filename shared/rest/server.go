package rest

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"
)

// maxIdleConnections keeps a connection for each of Terraform's parallel
// calls: Rancher speaks HTTP/1.1 only.
const maxIdleConnections = 64

// A Dialer opens a connection that is already secure.
type Dialer = func(ctx context.Context, network, address string) (net.Conn, error)

// Config says how to reach a server.
type Config struct {
	// URL is the server's origin, with no path.
	URL string
	// Roots replaces the system's certificate authorities when it is not nil.
	Roots    *x509.CertPool
	Insecure bool
	// Proxy replaces HTTPS_PROXY and its relatives when it is not nil.
	Proxy *url.URL
	// Timeout bounds one attempt, and the retries of one call.
	Timeout   time.Duration
	UserAgent string
	// Dial replaces the network when it is not nil.
	Dial Dialer
}

// Server is the connections to one Rancher, which all its users share. It is safe for parallel use.
type Server struct {
	Config
	transport *http.Transport
	outages   outages
	// skew is how far the server's clock is ahead of ours, in nanoseconds.
	skew atomic.Int64
	// lastTrouble is when a request last failed in a way that a restart would explain, in Unix nanoseconds.
	lastTrouble atomic.Int64
	// lateRightsSeen is when ExpectLateRights was last called, in Unix nanoseconds.
	lateRightsSeen atomic.Int64
}

// NewServer makes no request.
func NewServer(cfg Config) *Server {
	proxy := http.ProxyFromEnvironment
	if cfg.Proxy != nil {
		proxy = http.ProxyURL(cfg.Proxy)
	}
	return &Server{
		Config: cfg,
		transport: &http.Transport{
			Proxy:          proxy,
			DialContext:    (&net.Dialer{KeepAlive: 30 * time.Second}).DialContext,
			DialTLSContext: cfg.Dial,
			TLSClientConfig: &tls.Config{
				RootCAs:            cfg.Roots,
				InsecureSkipVerify: cfg.Insecure, //nolint:gosec // The user's choice, through `insecure`.
				MinVersion:         tls.VersionTLS12,
			},
			MaxIdleConnsPerHost: maxIdleConnections,
			IdleConnTimeout:     90 * time.Second,
		},
	}
}

// Close closes the idle connections.
func (s *Server) Close() { s.transport.CloseIdleConnections() }

// Now is the time on the server's clock.
func (s *Server) Now() time.Time { return time.Now().Add(time.Duration(s.skew.Load())) }

// ExpectLateRights records that Rancher is slow to grant the rights on an object that this run has created.
// For the length of the timeout, a refusal that may be such a right is then retried for the timeout, and not only for
// CacheLag.
func (s *Server) ExpectLateRights() { s.lateRightsSeen.Store(time.Now().UnixNano()) }

// rightsLag is how long a refusal that Rules.Lagging accepts is retried at present.
func (s *Server) rightsLag() time.Duration {
	if time.Since(time.Unix(0, s.lateRightsSeen.Load())) < s.Timeout {
		return s.Timeout
	}
	return CacheLag
}

// Client sends requests to a server with one credential.
type Client struct {
	Server *Server
	// Token is empty for the few calls that need none. Source names the token's origin in errors.
	Token, Source string
}

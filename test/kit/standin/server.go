package standin

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Options set up a server. The zero value is a full installation of the newest Rancher.
type Options struct {
	// NoWebhook leaves out the admission webhook, as on the server that the recordings were made on.
	NoWebhook bool
	// NoAuditLog is a Rancher whose audit log is off, so that nothing takes up its audit policies.
	NoAuditLog bool
	// QuietNamespaces is a Rancher on which no namespace changes after a project-wide secret is made.
	// In the recordings, one does.
	QuietNamespaces bool
	// Version is one of Versions, and DefaultVersion by default.
	Version string
	// Latency delays every request.
	Latency time.Duration
	// Lag is how long one step of a controller takes: 30 ms by default, none if negative.
	Lag time.Duration
	// RightsLag is how long rights trail their binding or namespace: 150 ms by default, none if negative.
	RightsLag time.Duration
	// SlowSettling has controllers, deletions and passwords take as long as on a small Rancher. It changes the defaults of both lags.
	SlowSettling bool
	// SlowRefusals has a request for a disconnected cluster held for 14 seconds or more, as by Rancher. InMemory implies it.
	SlowRefusals bool
	// BootstrapPassword is the admin's first password, "first-boot-password" by default.
	BootstrapPassword string
	// Port is the loopback port to listen on, a free one by default.
	Port int
	// InMemory serves with no socket and no TLS: see Server.Dialer.
	InMemory bool
}

// DefaultVersion is the newest release of Rancher.
const DefaultVersion = "2.15"

// The versions after the newest release. Each has what the one before it has, and they sort in this order.
const (
	// Development is Rancher's development branch, which has the setting auth-token-default-ttl-minutes.
	Development = "dev"
	// ExtLogin answers /v1-public/login with an ext.cattle.io token, as Rancher has announced.
	ExtLogin = "ext-login"
	// ExtOnly has no v3 tokens, which Rancher has deprecated.
	ExtOnly = "ext-only"
)

// Versions are the values of Options.Version, oldest first.
func Versions() []string {
	return []string{"2.12", "2.13", "2.14", "2.15", Development, ExtLogin, ExtOnly}
}

// Server is a running stand-in. Its methods are safe for concurrent use.
type Server struct {
	URL               string
	Token             string // an API token of the admin, which never expires
	CACerts           string // PEM
	BootstrapPassword string

	http    *http.Server
	latency time.Duration
	slow    bool
	zippers sync.Pool
	pipes   *pipes
	// processor is held while a password is hashed, if that takes time.
	processor chan struct{}

	mu          sync.Mutex
	world       *world
	requests    []Request
	faults      []*activeFault
	connections int

	refusingUntil time.Time
}

// Start serves a new Rancher over TLS on a loopback port.
func Start(options Options) (*Server, error) {
	options.Version = cmp.Or(options.Version, DefaultVersion)
	if !slices.Contains(Versions(), options.Version) {
		return nil, fmt.Errorf("the stand-in has no Rancher version %q: use one of %v", options.Version, Versions())
	}
	options.BootstrapPassword = cmp.Or(options.BootstrapPassword, "first-boot-password")
	var processor chan struct{}
	if options.SlowSettling {
		options.Lag, options.RightsLag, processor = cmp.Or(options.Lag, slowLag), cmp.Or(options.RightsLag, slowRightsLag), make(chan struct{}, 1)
	}
	options.Lag = max(0, cmp.Or(options.Lag, 30*time.Millisecond))
	options.RightsLag = max(0, cmp.Or(options.RightsLag, 150*time.Millisecond))

	certificate, err := selfSigned()
	if err != nil {
		return nil, fmt.Errorf("making the stand-in's certificate: %w", err)
	}
	listener, err := listen(options, certificate)
	if err != nil {
		return nil, fmt.Errorf("starting the stand-in: %w", err)
	}
	s := &Server{
		URL:               "https://" + listener.Addr().String(),
		CACerts:           string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})),
		BootstrapPassword: options.BootstrapPassword,
		processor:         processor,
		latency:           options.Latency,
		slow:              options.SlowRefusals || options.InMemory,
	}
	s.pipes, _ = listener.(*pipes)
	s.world = newWorld(options, s.URL, s.CACerts)
	s.Token = credentialOf(s.world.mintToken(s.world.get("", "user", adminID), object{"description": "Stand-in admin", "isDerived": true}, "token-"))
	s.http = &http.Server{
		Handler:           http.HandlerFunc(s.serveHTTP),
		ReadHeaderTimeout: time.Minute,
		// Clients that refuse the certificate are what some tests are about.
		ErrorLog: log.New(io.Discard, "", 0),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateNew {
				s.locked(func(*world) { s.connections++ })
			}
		},
	}
	go func() { _ = s.http.Serve(listener) }()
	return s, nil
}

func listen(options Options, certificate tls.Certificate) (net.Listener, error) {
	if options.InMemory {
		return newPipes(), nil
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{"http/1.1"}}
	return tls.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", options.Port), config)
}

// Close stops the server and ends its connections.
func (s *Server) Close() { _ = s.http.Close() }

// locked runs f on the world as it is now, that is, after the controller steps that have come due.
func (s *Server) locked(f func(*world)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.world.catchUp()
	f(s.world)
}

// Advance moves the server's clock forward.
func (s *Server) Advance(d time.Duration) { s.locked(func(w *world) { w.offset += d }) }

// Settle runs all pending controller steps now, and those that they schedule.
func (s *Server) Settle() { s.locked((*world).settle) }

// Requests returns the requests so far, in order of arrival.
func (s *Server) Requests() (requests []Request) {
	s.locked(func(*world) { requests = slices.Clone(s.requests) })
	return requests
}

// Connections returns how many connections have been opened.
func (s *Server) Connections() (n int) {
	s.locked(func(*world) { n = s.connections })
	return n
}

// Objects returns a copy of every stored object, secrets included. Keys are "<type>/<id>" for management objects and
// "<cluster>/<type>/<id>" for the rest: "user/u-abcde", "local/namespace/default", "local/secret/default/x".
func (s *Server) Objects() map[string]map[string]any {
	return s.Select(func(string) bool { return true })
}

// Edit changes a stored object from outside, with no validation. The key is one of Objects; any other panics.
// A name in a v1 object's metadata.finalizers, or in a v3 object's "finalizers", holds its deletion until edited away.
// change runs under the server's lock, so it must not call the server.
func (s *Server) Edit(key string, change func(map[string]any)) {
	s.locked(func(w *world) {
		r := w.records[key]
		if r == nil {
			panic(fmt.Sprintf("standin: no object %q to edit", key))
		}
		change(r.obj)
		w.save(r)
	})
}

// Put stores a management object from outside, under an id of the caller's choosing, with no validation.
func (s *Server) Put(kindName, id string, o map[string]any) {
	s.locked(func(w *world) { w.put("", kindName, id, o) })
}

// PutAt is Put for any object, under a key such as those of Objects.
func (s *Server) PutAt(key string, o map[string]any) {
	s.locked(func(w *world) {
		cluster, rest := "", key
		if first, after, _ := strings.Cut(key, "/"); w.get("", "cluster", first) != nil {
			cluster, rest = first, after
		}
		kindName, id, _ := strings.Cut(rest, "/")
		if o["metadata"] != nil {
			kindName = "v1:" + kindName
		}
		w.put(cluster, kindName, id, o)
	})
}

// Delete deletes a stored object from outside, at once, whatever its finalizers. The key is one of Objects; any
// other panics.
func (s *Server) Delete(key string) {
	s.locked(func(w *world) {
		r := w.records[key]
		if r == nil {
			panic(fmt.Sprintf("standin: no object %q to delete", key))
		}
		w.drop(r)
	})
}

func selfSigned() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "Stand-in Rancher"},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().AddDate(1, 0, 0),
		KeyUsage:              x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		IsCA:                  true,
		BasicConstraintsValid: true,
		DNSNames:              []string{"localhost"},
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}

//go:build unix

package bench_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

// traffic is what has passed through a proxy. Bytes are those on the wire, both ways.
type traffic struct {
	requests, bytes, connections atomic.Int64
	// shapes counts the requests by their method, collection and parameters.
	shapes sync.Map
}

var variablePart = regexp.MustCompile(`/[^/]*(-|%3A|:)[^/]*`)

func (c *traffic) count(r *http.Request) {
	c.requests.Add(1)
	shape := fmt.Sprint(r.Method, " ", variablePart.ReplaceAllString(r.URL.Path, "/*"), " ", slices.Sorted(maps.Keys(r.URL.Query())))
	n, _ := c.shapes.LoadOrStore(shape, &atomic.Int64{})
	n.(*atomic.Int64).Add(1) //nolint:forcetypeassert // Stored just above.
}

func (c *traffic) String() string {
	var lines []string
	for shape, n := range c.shapes.Range {
		lines = append(lines, fmt.Sprint(shape, " ", n.(*atomic.Int64).Load())) //nolint:forcetypeassert // See count.
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func (c *traffic) reset() {
	c.requests.Store(0)
	c.shapes.Clear()
	c.bytes.Store(0)
	c.connections.Store(0)
}

// counted puts a proxy in front of a Rancher, real or not, and returns that Rancher as seen through it.
func counted(b *testing.B, rancher *acctest.Rancher) (*acctest.Rancher, *traffic) {
	b.Helper()
	target, err := url.Parse(strings.TrimSpace(rancher.Env["RANCHER_URL"]))
	acctest.Must(b, err)
	trust := &tls.Config{InsecureSkipVerify: rancher.Env["RANCHER_INSECURE"] == "true"}
	if authority := rancher.Env["RANCHER_CA_CERTS"]; authority != "" {
		trust.RootCAs = x509.NewCertPool()
		trust.RootCAs.AppendCertsFromPEM([]byte(authority))
	}
	seen, quiet := &traffic{}, log.New(io.Discard, "", 0)
	server := httptest.NewUnstartedServer(&httputil.ReverseProxy{
		ErrorLog:  quiet,
		Transport: &http.Transport{TLSClientConfig: trust, MaxIdleConnsPerHost: 100, DisableCompression: true},
		Rewrite: func(r *httputil.ProxyRequest) {
			seen.count(r.In)
			r.SetURL(&url.URL{Scheme: target.Scheme, Host: target.Host})
			// The incumbent follows the links in replies, which must lead back here.
			r.Out.Header.Set("X-Api-Host", r.In.Host)
		},
	})
	server.Listener, server.Config.ErrorLog = countingListener{server.Listener, seen}, quiet
	server.StartTLS()
	b.Cleanup(server.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return rancher.WithEnv("RANCHER_URL", server.URL, "RANCHER_CA_CERTS", string(authority)), seen
}

type countingListener struct {
	net.Listener
	seen *traffic
}

func (l countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	l.seen.connections.Add(1)
	return countingConn{conn, l.seen}, nil
}

type countingConn struct {
	net.Conn
	seen *traffic
}

func (c countingConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.seen.bytes.Add(int64(n))
	return n, err
}

func (c countingConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	c.seen.bytes.Add(int64(n))
	return n, err
}

package acctest

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
)

// Behind returns the same Rancher behind a proxy on loopback, so that a test can disturb the requests to a real one too.
// The handler sees each request first, and passes it on through rancher.
func (r *Rancher) Behind(handler func(w http.ResponseWriter, req *http.Request, rancher http.Handler)) *Rancher {
	r.t.Helper()
	target, err := url.Parse(r.Env["RANCHER_URL"])
	Must(r.t, err)
	trust := &tls.Config{InsecureSkipVerify: r.Env["RANCHER_INSECURE"] == "true"}
	if authority := r.Env["RANCHER_CA_CERTS"]; authority != "" {
		trust.RootCAs = x509.NewCertPool()
		trust.RootCAs.AppendCertsFromPEM([]byte(authority))
	}
	transport := &http.Transport{TLSClientConfig: trust}
	rancher := &httputil.ReverseProxy{
		Rewrite: func(req *httputil.ProxyRequest) { req.SetURL(target) }, Transport: transport, ErrorLog: log.New(io.Discard, "", 0),
	}
	proxy := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { handler(w, req, rancher) }))
	r.t.Cleanup(func() {
		proxy.Close()
		transport.CloseIdleConnections()
	})
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw})
	return r.WithEnv("RANCHER_URL", proxy.URL, "RANCHER_CA_CERTS", string(authority))
}

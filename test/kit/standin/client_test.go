package standin

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"net/http"
	"testing"
	"time"
)

// client calls a server with one credential.
type client struct {
	t *testing.T
	*Server
	http       *http.Client
	credential string
}

// start returns the admin's client of a new server. Unless the options give lags, its controllers run only on Settle.
func start(t *testing.T, options Options) client {
	t.Helper()
	if options.Lag == 0 && options.RightsLag == 0 {
		options.Lag, options.RightsLag = time.Hour, time.Hour
	}
	s, err := Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(s.CACerts))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}
	t.Cleanup(transport.CloseIdleConnections)
	return client{t, s, &http.Client{Transport: transport}, s.Token}
}

func (c client) as(credential string) client {
	c.credential = credential
	return c
}

// try returns the status and the body: decoded JSON, or else text, or nil when empty.
func (c client) try(method, path string, body any) (int, any, error) {
	var payload []byte
	if body != nil {
		payload = encode(body, http.Header{})
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, bytes.NewReader(payload))
	if err != nil {
		return 0, nil, err
	}
	if c.credential != "" {
		request.Header.Set("Authorization", "Bearer "+c.credential)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	raw, err := io.ReadAll(response.Body)
	var decoded any
	if len(raw) > 0 && json.Unmarshal(raw, &decoded) != nil {
		decoded = string(raw)
	}
	return response.StatusCode, decoded, err
}

// want makes a request, fails the test unless it gets that status, and returns the body if that is an object.
func (c client) want(status int, method, path string, body any) object {
	c.t.Helper()
	got, answer, err := c.try(method, path, body)
	if err != nil || got != status {
		c.t.Fatalf("%s %s: got %d %v (%v), want %d", method, path, got, answer, err, status)
	}
	o, _ := answer.(object)
	return o
}

const testPassword = "a-long-enough-password"

// newUser creates a user with global roles, settles, and returns its id and a client that is logged in as it.
func (c client) newUser(username string, roles ...string) (string, client) {
	c.t.Helper()
	id := text(c.want(201, "POST", "/v3/users", object{"username": username, "password": testPassword}), "id")
	for _, role := range roles {
		c.want(201, "POST", "/v3/globalrolebindings", object{"userId": id, "globalRoleId": role})
	}
	c.Settle()
	session := c.as("").want(201, "POST", "/v3-public/localProviders/local?action=login", object{"username": username, "password": testPassword})
	return id, c.as(text(session, "token"))
}

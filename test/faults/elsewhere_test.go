package faults_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strconv"
	"sync/atomic"
	"testing"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// elsewhere is another server, which no request may reach. The provider is `insecure`, so TLS would not stop one.
func elsewhere(t *testing.T) string {
	t.Helper()
	server := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("%s %s reached another server", r.Method, r.URL)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func trusting(r *acctest.Rancher, address string) *acctest.Provider {
	return r.WithEnv("RANCHER_URL", address, "RANCHER_CA_CERTS", "", "RANCHER_INSECURE", "true").Provider()
}

func TestARedirectElsewhereIsNotFollowed(t *testing.T) {
	t.Parallel()
	r, other := acctest.StandIn(t, standin.Options{Lag: -1, RightsLag: -1}), elsewhere(t)
	_, account := r.NewUser()
	_, secret := identity.SplitToken(r.Token)
	p := trusting(r, r.URL)
	role := p.Create("rancher2_global_role", values{"name": "role"})
	for _, status := range []int{301, 302, 303, 307, 308} {
		for method, try := range map[string]func() acctest.Diagnostics{
			"GET": role.TryRefresh, "DELETE": role.TryDestroy,
			"PUT": func() acctest.Diagnostics { return role.TryApply(values{"name": "other"}) },
			"POST": func() acctest.Diagnostics {
				return p.Resource(serviceAccountToken).TryApply(values{"username": account.Username, "password": account.Password})
			},
		} {
			// A sign-in page is often told what was asked of it.
			location := http.Header{"Location": {other + "/signin?token=" + secret}}
			lift := r.Inject(standin.Fault{Match: acctest.On(method, "/"), Status: status, Body: "moved", Header: location})
			acctest.Contains(t, try().Errors(), "redirects to "+other+"/signin,", "not followed")
			lift()
		}
	}
	role.Converged(values{"name": "role"})
}

func TestARedirectThatLoopsEnds(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	r.Inject(standin.Fault{Status: 307, Body: "moved", Header: http.Header{"Location": {"/v3/settings/again"}}})
	_, err := identity.Settings(r.Admin()).Get(t.Context(), "server-url")
	acctest.Contains(t, fmt.Sprint(err), "not followed")
	acctest.Equal(t, "the requests: one, and three redirects", len(r.Requests()), 4)
}

func TestALinkElsewhereIsNotFollowed(t *testing.T) {
	t.Parallel()
	r, other := acctest.StandIn(t, standin.Options{Lag: -1, RightsLag: -1}), elsewhere(t)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(r.CACerts))
	target, err := url.Parse(r.URL)
	acctest.Must(t, err)
	origin := regexp.MustCompile(`https://127\.0\.0\.1:\d+`)
	var nextPages atomic.Int64
	front := httptest.NewTLSServer(&httputil.ReverseProxy{
		Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}},
		Rewrite: func(request *httputil.ProxyRequest) {
			request.SetURL(target)
			request.Out.Header.Del("Accept-Encoding")
			// Small pages, so that there are links to next ones.
			if query := request.Out.URL.Query(); query.Has("limit") {
				query.Set("limit", "5")
				request.Out.URL.RawQuery = query.Encode()
			}
		},
		ModifyResponse: func(reply *http.Response) error {
			body, err := io.ReadAll(reply.Body)
			body = origin.ReplaceAll(body, []byte(other))
			nextPages.Add(int64(bytes.Count(body, []byte(`"next":"`+other))))
			reply.Body = io.NopCloser(bytes.NewReader(body))
			reply.Header.Set("Content-Length", strconv.Itoa(len(body)))
			reply.Header.Set("X-Api-Schemas", other+"/v3/schemas")
			return err
		},
	})
	t.Cleanup(front.Close)

	p := trusting(r, front.URL)
	for range 6 {
		r.NewUser()
	}
	acctest.Equal(t, "whether the users came over several pages", len(p.Data("rancher2_users", nil).Objects("users")) > 6 && nextPages.Load() > 0, true)
	app := values{"cluster_id": "local", "namespace": "web", "name": "web", "repo_name": "rancher-charts", "chart_name": "scn-web"}
	for typeName, configs := range map[string][2]values{
		"rancher2_user":    {{"username": "u", "password": "the-first-password"}, {"username": "u", "password": "the-second-password"}},
		"rancher2_cluster": {{"name": "c"}, {"name": "c", "description": "changed"}},
		"rancher2_app_v2":  {app, acctest.With(app, "values", "replicas: 2")},
	} {
		instance := p.Create(typeName, configs[0])
		instance.Apply(configs[1])
		instance.Converged(configs[1])
		instance.Destroy()
	}
}

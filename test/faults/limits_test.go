package faults_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestAReplyPastTheLimitIsRefusedOnce(t *testing.T) {
	t.Parallel()
	// The limit holds after decompression.
	var packed bytes.Buffer
	zipper, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	acctest.Must(t, err)
	_, err = zipper.Write(make([]byte, 64<<20+1))
	acctest.Must(t, err)
	acctest.Must(t, zipper.Close())
	inBubble(t, func(t *testing.T) {
		r := inMemory(t)
		role := r.Provider().Create("rancher2_global_role", values{"name": "role"})
		r.Inject(standin.Fault{Body: packed.String(), Header: http.Header{"Content-Encoding": {"gzip"}}})
		requests := r.During(func() { acctest.Contains(t, role.TryRefresh().Errors(), "larger than the limit of 64 MiB") })
		acctest.Equal(t, "the requests", len(requests), 1)
	})
}

func TestAListWithNoEndIsRefused(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		r := inMemory(t)
		r.Inject(standin.Fault{Body: `{"type":"collection","data":[{"id":"a"}],"pagination":{"next":"/v3/users?marker=a"}}`})
		_, diags := r.Provider().TryData("rancher2_users", nil)
		acctest.Contains(t, diags.Errors(), "more than the limit of 1000 pages")
		acctest.Equal(t, "the requests", len(r.Requests()), 1000)
	})
}

func TestYAMLPastTheLimitsIsRefused(t *testing.T) {
	t.Parallel()
	nested := func(levels int) string { return strings.Repeat("{a: ", levels) + "1" + strings.Repeat("}", levels) }
	aliases := func(item string, levels int) string {
		text := "a0: &a0 " + item + "\n"
		for i := range levels {
			text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
		}
		return text
	}
	app := acctest.StandIn(t).Provider().Resource("rancher2_app_v2")
	for name, c := range map[string]struct{ text, want string }{
		"large, within":    {"a: " + strings.Repeat("x", 1<<20), ""},
		"deep, within":     {nested(200), ""},
		"aliases, within":  {aliases("x", 2), ""},
		"too large":        {"a: " + strings.Repeat("x", 4<<20), "larger than the limit of 4 MiB"},
		"too deep":         {nested(201), "deeper than the limit of 200 levels"},
		"far too deep":     {nested(100_000), "deeper than the limit of 200 levels"},
		"too many aliases": {aliases("x", 9), "aliases"},
		"aliases of much":  {aliases(strings.Repeat("x", 1<<20), 2), "aliases"},
	} {
		got := app.Validate(values{"cluster_id": "local", "namespace": "web", "name": "web", "repo_name": "r", "chart_name": "c", "values": c.text}).Errors()
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) || len(got) > 500 {
			t.Errorf("%s: got %.500q, want %q", name, got, c.want)
		}
	}
}

func TestCACertsPastTheLimitAreRefused(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	// Five times a system's trust store.
	r.Provider(values{"ca_certs": strings.Repeat(r.CACerts, 1<<20/len(r.CACerts))}).Data("rancher2_setting", values{"name": "server-url"})
	_, diags := acctest.Configure(t, r.Env, values{"ca_certs": strings.Repeat(r.CACerts, 2<<20/len(r.CACerts)+1)})
	acctest.Contains(t, diags.Errors(), "ca_certs is larger than the limit of 2 MiB")
}

// A secret that is one of Rancher's own words is blanked, and Rancher is understood all the same.
func TestAShortSecretIsNotPrinted(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	config := values{"cluster_id": "local", "name": "short", "data": values{"pin": "zq7", "word": "been"}}
	lift := r.Inject(standin.Fault{Status: 422, Echo: true, Match: acctest.On("POST", "secrets")})
	for _, text := range []string{"zq7", "enE3"} {
		if said := r.Provider().Resource("rancher2_secret_v2").TryApply(config).Errors(); strings.Contains(said, text) || !strings.Contains(said, "(hidden)") {
			t.Errorf("%s shows, or nothing was echoed: %s", text, said)
		}
	}
	lift()
	secret := r.Provider().Create("rancher2_secret_v2", config)
	r.Inject(standin.Fault{Status: 409, Times: 1, Match: acctest.On("PUT", "secrets")})
	secret.Apply(acctest.With(config, "labels", values{"a": "b"}))
}

func TestOneRequestMayTakeTheWholeTimeout(t *testing.T) {
	t.Parallel()
	for timeout, latency := range map[any]time.Duration{nil: 100 * time.Second, "10m": 9 * time.Minute} {
		inBubble(t, func(t *testing.T) {
			r := acctest.StandIn(t, standin.Options{InMemory: true, Latency: latency})
			setting := r.Provider(values{"timeout": timeout}).Data("rancher2_setting", values{"name": "server-url"})
			acctest.Equal(t, "the name and the requests", []any{setting["name"], len(r.Requests())}, []any{"server-url", 1})
		})
	}
}

package framework_test

import (
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

type env = map[string]string

func TestFaultsNameTheirArgumentAndFix(t *testing.T) {
	t.Parallel()
	certificate, key := acctest.KeyPair()
	lines := strings.Split(certificate, "\n")
	cases := []struct {
		name, argument string
		value          string
		want           string
	}{
		{"base64", "ca_certs", base64.StdEncoding.EncodeToString([]byte(certificate)), "use base64decode()"},
		{"bare DER", "ca_certs", strings.Join(lines[1:len(lines)-2], "\n"), "without its PEM lines"},
		{"absolute path", "ca_certs", "/etc/ssl/certs/rancher", "use file()"},
		{"file name", "ca_certs", "ca.pem\n", "use file()"},
		{"Windows path", "ca_certs", `C:\certs\ca.crt`, "use file()"},
		{"private key", "ca_certs", key, "private key"},
		{"key beside certificate", "ca_certs", certificate + key, "private key"},
		{"cut short", "ca_certs", certificate[:len(certificate)/2], "cut short"},
		{"second cut short", "ca_certs", certificate + certificate[:200], "cut short"},
		{"line lost", "ca_certs", strings.Replace(certificate, lines[3]+"\n", "", 1), "damaged"},
		{"stray character", "ca_certs", strings.Replace(certificate, lines[3], lines[3]+"!", 1), "damaged"},
		{"escaped line breaks", "ca_certs", strings.ReplaceAll(certificate, "\n", `\n`), "real line breaks"},
		{"prose", "ca_certs", "my company CA", "holds no certificate"},
		{"too large", "ca_certs", strings.Repeat(certificate, 3000), "limit of 2 MiB"},
		{"no scheme", "api_url", "rancher.example.test/dashboard", `write "https://rancher.example.test"`},
		{"no scheme, with a port", "api_url", "rancher.example.test:8443", `write "https://rancher.example.test:8443"`},
		{"other scheme", "api_url", "ftp://rancher.example.test", "must start with https://"},
		{"no host", "api_url", "https://", "valid host"},
		{"bad port", "api_url", "https://user:hunter2-secret@rancher.example.test:x", "valid host and port"},
		{"proxy without scheme", "proxy_url", "user:hunter2-secret@proxy.example.test:3128", `write "http://proxy.example.test:3128"`},
		{"no unit", "timeout", "300", `write "300s"`},
		{"negative", "timeout", "-1s", "negative"},
		{"bearer", "token_key", "Bearer token-abcde:hunter2-secret", "only the token"},
		{"two lines", "token_key", "token-abcde:hunter2-secret\nmore", "line break"},
	}
	variables := env{"ca_certs": "RANCHER_CA_CERTS", "api_url": "RANCHER_URL", "proxy_url": "RANCHER_PROXY_URL", "token_key": "RANCHER_TOKEN_KEY"}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			_, diags := acctest.Configure(t, nil, acctest.Values{c.argument: c.value})
			acctest.Contains(t, diags.Errors(), `AttributeName("`+c.argument+`")`, c.want)
			shown := diags.Errors()
			if variable := variables[c.argument]; variable != "" {
				_, diags = acctest.Configure(t, env{variable: c.value}, nil)
				acctest.Contains(t, diags.Errors(), variable, c.want)
			}
			if shown += diags.Errors(); strings.Contains(shown, "hunter2") || strings.Contains(shown, strings.Split(key, "\n")[2]) {
				t.Errorf("a secret is shown: %s", shown)
			}
		})
	}
}

func TestAllFaultsAreReportedTogether(t *testing.T) {
	t.Parallel()
	_, diags := acctest.Configure(t, env{"RANCHER_INSECURE": "maybe", "RANCHER_CA_CERTS": "ca.pem"},
		acctest.Values{"api_url": "rancher.example.test", "timeout": "300", "access_key": "token-abcde"})
	acctest.Contains(t, diags.Errors(), "Invalid api_url", "Invalid timeout", "RANCHER_INSECURE", "RANCHER_CA_CERTS", "secret_key is missing")
	acctest.Equal(t, "the number of errors", len(diags), 5)
}

func TestHalfAKeyPair(t *testing.T) {
	t.Parallel()
	_, diags := acctest.Configure(t, env{"RANCHER_SECRET_KEY": "hunter2-secret"}, nil)
	acctest.Contains(t, diags.Errors(), "access_key is missing", "RANCHER_SECRET_KEY", "RANCHER_ACCESS_KEY")
}

func readSetting(p *acctest.Provider) acctest.Diagnostics {
	_, diags := p.TryData("rancher2_setting", acctest.Values{"name": "password-min-length"})
	return diags
}

func TestInputAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	other, _ := acctest.KeyPair()
	id, secret, _ := strings.Cut(r.Token, ":")
	for name, block := range map[string]acctest.Values{
		"trailing slash":   {"api_url": r.URL + "/"},
		"v3":               {"api_url": r.URL + "/v3/"},
		"dashboard":        {"api_url": r.URL + "/dashboard/c/local/explorer?q=50%#nodes"},
		"space around":     {"api_url": "  " + r.URL + "\r\n"},
		"upper-case":       {"api_url": strings.ToUpper(r.URL)},
		"bundle":           {"ca_certs": "# Other\n" + other + "\nsubject=CN = Rancher\n" + r.CACerts},
		"CRLF":             {"ca_certs": strings.ReplaceAll(r.CACerts, "\n", "\r\n")},
		"indented heredoc": {"ca_certs": "    " + strings.ReplaceAll(r.CACerts, "\n", "\n    ")},
		"byte order mark":  {"ca_certs": "\ufeff" + r.CACerts},
		"joined files":     {"ca_certs": "\ufeff" + r.CACerts + "\ufeff" + r.CACerts, "api_url": "\ufeff" + r.URL + "\r\n"},
		"insecure wins":    {"ca_certs": other, "insecure": true},
		"token newline":    {"token_key": r.Token + "\n"},
		"key pair":         {"token_key": "", "access_key": id + "\n", "secret_key": secret + "\r\n"},
		"nil is unset":     {"access_key": "nil", "secret_key": "nil"},
		"zero timeout":     {"timeout": "0s", "retries": 3},
	} {
		var diags acctest.Diagnostics
		requests := r.During(func() { diags = readSetting(r.Provider(block)) })
		if diags.Errors() != "" || len(requests) != 1 || requests[0].TokenID != id {
			t.Errorf("%s: want one request with the token, got %d: %s", name, len(requests), diags.Errors())
		}
	}
}

func TestConfiguringMakesNoRequest(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	r.Provider()
	r.Provider(acctest.Values{
		"api_url": acctest.Unknown, "token_key": acctest.Unknown, "ca_certs": acctest.Unknown, "timeout": acctest.Unknown, "insecure": acctest.Unknown,
	})
	acctest.Equal(t, "the number of connections", r.Connections(), 0)
}

func TestAnUntrustedServerFailsAtOnce(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	other, _ := acctest.KeyPair()
	acctest.Contains(t, readSetting(r.Provider(acctest.Values{"ca_certs": other})).Errors(), "not valid under ca_certs")
	acctest.Contains(t, readSetting(r.WithEnv("RANCHER_CA_CERTS", "").Provider()).Errors(), "Set ca_certs")
	acctest.Equal(t, "the number of connections", r.Connections(), 2)
}

func TestWhatIsMissingIsNamedWhenItIsNeeded(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	acctest.Contains(t, readSetting(r.WithEnv("RANCHER_TOKEN_KEY", "").Provider()).Errors(), "no credential", "token_key")
	acctest.Contains(t, readSetting(r.WithEnv("RANCHER_URL", "").Provider()).Errors(), "no api_url", "`provider = rancher2.<alias>`")
	acctest.Contains(t, readSetting(r.Provider(acctest.Values{"bootstrap": true})).Errors(), "bootstrap = true")
	acctest.Equal(t, "the number of requests", len(r.Requests()), 0)

	_, diags := acctest.Configure(t, r.Env, acctest.Values{"bootstrap": true, "token_key": r.Token})
	acctest.Contains(t, diags.Errors(), "token_key cannot be set with `bootstrap = true`")
}

func TestA401SaysWhereTheTokenCameFrom(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t).WithEnv("RANCHER_TOKEN_KEY", "token-wrong:hunter2-secret")
	// The environment's token wins over a key pair in the block, as it always has.
	errors := readSetting(r.Provider(acctest.Values{"access_key": "token-a", "secret_key": "b"})).Errors()
	acctest.Contains(t, errors, "environment variable RANCHER_TOKEN_KEY", "expired", "revoked", "scoped to one cluster")
	if strings.Contains(errors, "hunter2") {
		t.Errorf("the token is shown: %s", errors)
	}
	acctest.Contains(t, readSetting(r.Provider(acctest.Values{"token_key": "token-a:b"})).Errors(), "The token from token_key")
}

func TestAnUnknownCredentialNeverFallsBack(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	user := r.Provider().Create("rancher2_user", acctest.Values{"username": "waiting", "password": "a-long-password"})
	before := user.State.Clone()
	for _, block := range []acctest.Values{{"token_key": acctest.Unknown}, {"access_key": "token-a", "secret_key": acctest.Unknown}, {"api_url": acctest.Unknown}} {
		requests := r.During(func() {
			user.Provider = r.Provider(block)
			acctest.Contains(t, user.Refresh().Warnings(), "kept as it is", "not known until apply")
			acctest.Contains(t, readSetting(user.Provider).Errors(), "not known until apply", "depends_on")
		})
		acctest.Equal(t, "the number of requests", len(requests), 0)
		acctest.Equal(t, "the state", user.State, before)
	}
}

func TestProxyURL(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	var tunnels atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Method != http.MethodConnect || "https://"+req.Host != r.URL {
			http.Error(w, "only tunnels to the stand-in", http.StatusForbidden)
			return
		}
		tunnels.Add(1)
		server, err := net.Dial("tcp", req.Host)
		if err != nil {
			t.Error(err)
			return
		}
		defer server.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(server, client) }()
		_, _ = io.Copy(client, server)
	}))
	t.Cleanup(proxy.Close)
	acctest.Equal(t, "the errors", readSetting(r.Provider(acctest.Values{"proxy_url": proxy.URL})).Errors(), "")
	acctest.Equal(t, "the number of tunnels", tunnels.Load(), 1)
}

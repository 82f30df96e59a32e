package acceptance_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

// send makes one request past the provider, with the Rancher's own token. A PATCH is a merge patch.
func send(t *testing.T, r *acctest.Rancher, method, path string, body values) (status int, reply values) {
	t.Helper()
	var payload io.Reader
	if body != nil {
		encoded, err := json.Marshal(body)
		acctest.Must(t, err)
		payload = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(outliving(t), method, strings.TrimRight(r.Env["RANCHER_URL"], "/")+path, payload)
	acctest.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+r.Env["RANCHER_TOKEN_KEY"])
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}

	config := &tls.Config{InsecureSkipVerify: r.Env["RANCHER_INSECURE"] == "true"}
	if authority := r.Env["RANCHER_CA_CERTS"]; authority != "" {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM([]byte(authority))
	}
	client := http.Client{Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}}
	response, err := client.Do(request)
	acctest.Must(t, err)
	defer response.Body.Close()
	_ = json.NewDecoder(response.Body).Decode(&reply) // Some refusals have no body.
	return response.StatusCode, reply
}

package release_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

// serve starts a server on loopback that the user's CLI trusts.
func (u *user) serve(handler http.Handler) string {
	server := httptest.NewTLSServer(handler)
	u.t.Cleanup(server.Close)
	authority := filepath.Join(u.home, "authority.pem")
	acctest.Must(u.t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	u.env = append(u.env, "SSL_CERT_FILE="+authority)
	return server.URL
}

// serveRegistry offers signed programs, keyed by "<type>_<version>", in the namespace "rancher".
// It returns the CLI configuration that sends both CLIs there in place of their registries.
func (u *user) serveRegistry(programs map[string][]byte) (settings string) {
	t, mux := u.t, http.NewServeMux()
	url := u.serve(mux)
	offer := func(path string, body []byte) string {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) })
		return url + path
	}
	offerJSON := func(path string, body acctest.Values) {
		text, err := json.Marshal(body)
		acctest.Must(t, err)
		offer(path, text)
	}
	signer, err := openpgp.NewEntity("Test registry", "", "registry@example.test", nil)
	acctest.Must(t, err)
	var key bytes.Buffer
	armored, err := armor.Encode(&key, openpgp.PublicKeyType, nil)
	acctest.Must(t, err)
	acctest.Must(t, signer.Serialize(armored))
	acctest.Must(t, armored.Close())

	versions, platform := map[string][]any{}, acctest.Values{"os": runtime.GOOS, "arch": runtime.GOARCH}
	for release, program := range programs {
		name, version, _ := strings.Cut(release, "_")
		var packed, signature bytes.Buffer
		zipper, header := zip.NewWriter(&packed), &zip.FileHeader{Name: "terraform-provider-" + name + "_v" + version}
		header.SetMode(0o755)
		entry, err := zipper.CreateHeader(header)
		acctest.Must(t, err)
		_, err = entry.Write(program)
		acctest.Must(t, err)
		acctest.Must(t, zipper.Close())
		sum := fmt.Sprintf("%x", sha256.Sum256(packed.Bytes()))
		sums := sum + "  " + release + ".zip\n"
		acctest.Must(t, openpgp.DetachSign(&signature, signer, strings.NewReader(sums), nil))
		offerJSON(fmt.Sprintf("/rancher/%s/%s/download/%s/%s", name, version, runtime.GOOS, runtime.GOARCH), acctest.With(platform,
			"protocols", []string{"5.0"}, "filename", release+".zip", "shasum", sum, "download_url", offer("/"+release+".zip", packed.Bytes()),
			"shasums_url", offer("/"+release+".sums", []byte(sums)), "shasums_signature_url", offer("/"+release+".sig", signature.Bytes()),
			"signing_keys", acctest.Values{"gpg_public_keys": []any{acctest.Values{"key_id": signer.PrimaryKey.KeyIdString(), "ascii_armor": key.String()}}},
		))
		versions[name] = append(versions[name], acctest.Values{"version": version, "protocols": []string{"5.0"}, "platforms": []any{platform}})
	}
	for name, offered := range versions {
		offerJSON("/rancher/"+name+"/versions", acctest.Values{"versions": offered})
	}
	for _, registry := range toolbox.Registries() {
		settings += fmt.Sprintf("host %q {\n  services = { \"providers.v1\" = %q }\n}\n", registry, url+"/")
	}
	return settings
}

package workloads_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func authority(t *testing.T, subject, issuer string) (asPEM, asDER string) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	acctest.Must(t, err)
	named := func(name string) *x509.Certificate { return &x509.Certificate{Subject: pkix.Name{CommonName: name}} }
	der, err := x509.CreateCertificate(rand.Reader, named(subject), named(issuer), public, private)
	acctest.Must(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), base64.StdEncoding.EncodeToString(der)
}

func TestCatalogTakesItsAuthorityInAnyForm(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	root, der := authority(t, "root", "root")
	intermediate, _ := authority(t, "intermediate", "root")
	stranger, _ := authority(t, "stranger", "stranger")
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	config := func(bundle string) values { return named("url", "https://a.test", "ca_bundle", bundle) }
	for _, bundle := range []string{der, der[:64] + "\n" + der[64:] + "\n", root, "  " + strings.ReplaceAll(root, "\n", "\r\n  "), encode(root), intermediate + root, encode(root + intermediate)} {
		catalog := p.Create(catalogType, config(bundle))
		acctest.Equal(t, "what Rancher holds", stored(r, catalogKey).Get("spec.caBundle"), der)
		catalog.Converged(config(bundle))
		acctest.Equal(t, "the state", catalog.State["ca_bundle"], bundle)
		p.Import(catalogType, "local.a").Converged(config(bundle))
		catalog.Destroy()
	}

	catalog := p.Create(catalogType, config(encode(root)))
	r.Edit(catalogKey, func(o map[string]any) { values(o).Set("spec.caBundle", encode(root)) })
	catalog.Refresh()
	catalog.Apply(config(encode(root)))
	acctest.Equal(t, "the PEM that was sent as it is, mended", stored(r, catalogKey).Get("spec.caBundle"), der)

	for want, bundle := range map[string]string{
		"2 authorities": root + stranger, "other than a certificate": encode("text"), "looks like a path": "./ca.pem", "cut short": root[:200],
	} {
		acctest.Contains(t, catalog.Validate(config(bundle)).Errors(), "ca_bundle", want)
	}
}

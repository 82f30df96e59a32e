package check_test

import (
	"encoding/base64"
	"encoding/pem"
	"net/url"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/check"
)

const fuzzCertificate = `-----BEGIN CERTIFICATE-----
MIIBQjCB9aADAgECAhQTovAg8ErPXb3atEIPz1efzmHtazAFBgMrZXAwFzEVMBMG
A1UEAwwMZXhhbXBsZS50ZXN0MB4XDTI2MTIyNTE1MTkwMVoXDTI2MTIyNjE1MTkw
MVowFzEVMBMGA1UEAwwMZXhhbXBsZS50ZXN0MCowBQYDK2VwAyEAe1Q3xvujBtfN
CmhGpJb+0HQg0uymhh/YRd9qf6TXLFGjUzBRMB0GA1UdDgQWBBSNEVa7IuQI1GCi
j2MVN2l3nqA8fjAfBgNVHSMEGDAWgBSNEVa7IuQI1GCij2MVN2l3nqA8fjAPBgNV
HRMBAf8EBTADAQH/MAUGAytlcANBAC3FiHscTPig5nEVTadFXzpM1tfZyyYPOccL
JbOT6F2UD/JFDYuczCH8phnGcl1KhKxZm1QRd2HY/1J+WqOQlQQ=
-----END CERTIFICATE-----
`

// Whatever reads as certificates reads as the same ones when it is indented and has CRLF.
func FuzzParseCertificates(f *testing.F) {
	for _, seed := range []string{
		fuzzCertificate, "\ufeff# a comment\n" + fuzzCertificate + fuzzCertificate, fuzzCertificate[:200], "/etc/ssl/ca.pem", "-----BEGIN-----END",
		strings.ReplaceAll(fuzzCertificate, "\n", `\n`), base64.StdEncoding.EncodeToString([]byte(fuzzCertificate)),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		certificates, err := check.ParseCertificates(text)
		if (err == nil) != (len(certificates) > 0) {
			t.Fatalf("got %d certificates and %v", len(certificates), err)
		}
		for _, certificate := range certificates {
			clean := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw}))
			again, err := check.ParseCertificates("  " + strings.ReplaceAll(clean, "\n", "\r\n\t"))
			if err != nil || !again[0].Equal(certificate) {
				t.Errorf("as pasted, it gives %v", err)
			}
		}
	})
}

// The comparison is symmetric, and a document is the same as itself and as the provider writes it.
func FuzzSameYAML(f *testing.F) {
	f.Add("a: 1\nb: [x, y]\n", `{"b": ["x", "y"], "a": 1}`)
	f.Add("a: &x {b: yes}\nc: *x\nd:\n  <<: *x\n", "a: 010\n1: 1e3\n")
	f.Add("a: |\n  text\n", "a: 12345678901234567890\nb: 0.10\n")
	f.Add("", "- a\n")
	f.Add("a: &a [*a]", "a: .inf")
	f.Fuzz(func(t *testing.T, a, b string) {
		if check.SameYAML(a, b) != check.SameYAML(b, a) {
			t.Error("the order counts")
		}
		object, err := check.ParseYAML(a)
		if check.SameYAML(a, a) != (err == nil) {
			t.Errorf("it is not the same as itself, and parsing gave %v", err)
		}
		if written := check.FormatYAML(object); err == nil && !check.SameYAML(a, written) {
			t.Errorf("it is written as %q, which differs", written)
		}
	})
}

// An id or a name that passes is one segment of a path, and a URL that passes has a host.
func FuzzIDsAndURLs(f *testing.F) {
	for _, seed := range []string{"local", "local:p-abcde", "c-m-abcdefgh", "a/b", "..", "a b", "%2e", "local://u-1", "https://example.test/a?b#c", "https://:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name, rule := range map[string]check.Rule{"label": check.DNSLabel, "subdomain": check.DNSSubdomain, "cluster": check.ClusterID, "project": check.ProjectID} {
			if rule(text) == nil && (url.PathEscape(text) != text || strings.Trim(text, ".") == "") {
				t.Errorf("it passes as a %s", name)
			}
		}
		if u, err := url.Parse(text); check.HTTPURL(text) == nil && (err != nil || u.Hostname() == "") {
			t.Error("it passes as a URL")
		}
	})
}

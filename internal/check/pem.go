package check

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// maxPEMBytes is several times the size of a system's whole trust store.
const maxPEMBytes = 2 << 20

var looksLikePath = regexp.MustCompile(`(?i)^(/|\.{1,2}[/\\]|~|[a-z]:[/\\]|file:|\$)|\.(pem|crt|cer|cert|ca|der|txt)$`)

// ParseCertificates reads a bundle of PEM certificates as people paste it: with comments, CRLF or indentation. If the
// text is something else, such as a path or a key, the error says what.
func ParseCertificates(text string) ([]*x509.Certificate, error) {
	if len(text) > maxPEMBytes {
		return nil, fmt.Errorf("is larger than the limit of %d MiB: give only the certificates that are needed",
			maxPEMBytes>>20)
	}
	var clean strings.Builder
	begins, ends := 0, 0
	for line := range strings.Lines(withoutMarks(text)) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		begins, ends = begins+strings.Count(line, "-----BEGIN"), ends+strings.Count(line, "-----END")
		clean.WriteString(line + "\n")
	}
	bundle := clean.String()
	switch {
	case strings.Contains(bundle, "PRIVATE KEY-----"):
		return nil, errors.New("holds a private key, which must never be shared: " +
			"give only the certificate, the part that starts with BEGIN CERTIFICATE")
	case begins == 0 && ends == 0:
		return nil, notPEM(strings.TrimSpace(bundle))
	case begins != ends:
		return nil, errors.New("is PEM that is cut short: a BEGIN or an END line is missing. " +
			"Copy the whole file, or use file()")
	case strings.Contains(bundle, `-----\n`):
		return nil, errors.New(`is PEM whose line breaks are written as \n: give real line breaks, or use file()`)
	}
	var certificates []*x509.Certificate
	for block, rest := pem.Decode([]byte(bundle)); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			return nil, fmt.Errorf("holds a PEM block of type %q: give only certificates", block.Type)
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("is damaged PEM: certificate %d does not parse (%w). Copy it again, or use file()",
				len(certificates)+1, err)
		}
		certificates = append(certificates, certificate)
	}
	if len(certificates) != begins {
		return nil, fmt.Errorf("is damaged PEM: %d of its %d blocks cannot be decoded, as when characters or line "+
			"breaks are lost. Copy it again, or use file()",
			begins-len(certificates), begins)
	}
	return certificates, nil
}

func notPEM(text string) error {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(text), ""), "="))
	_, derErr := x509.ParseCertificate(decoded)
	switch {
	case strings.Contains(string(decoded), "PRIVATE KEY-----"):
		return errors.New("is the base64 of a private key, which must never be shared: " +
			"give the certificate instead, as PEM")
	case strings.Contains(string(decoded), "-----BEGIN"):
		return errors.New("is base64, and must be the PEM text itself: use base64decode()")
	case err == nil && derErr == nil:
		return errors.New("is the base64 of a certificate without its PEM lines: " +
			"put -----BEGIN CERTIFICATE----- before it and -----END CERTIFICATE----- after it")
	case !strings.Contains(text, "\n") &&
		(looksLikePath.MatchString(text) || len(text) < 200 && strings.ContainsAny(text, `/\`)):
		return errors.New("looks like a path, and must be the PEM text itself: use file()")
	}
	return errors.New("holds no certificate: give PEM text, which starts with -----BEGIN CERTIFICATE-----")
}

// Certificates accepts a bundle of PEM certificates.
func Certificates(value string) error {
	_, err := ParseCertificates(value)
	return err
}

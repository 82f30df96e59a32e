package check

import (
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// parseAuthority reads one certificate authority from PEM, base64 of PEM or base64 of DER. From a chain it takes the
// root, or the certificate nearest to it.
func parseAuthority(text string) (*x509.Certificate, error) {
	if decoded, err := DecodeBase64(strings.TrimPrefix(text, "\ufeff")); err == nil {
		if certificate, err := x509.ParseCertificate(decoded); err == nil {
			return certificate, nil
		}
		text = string(decoded)
		if !strings.Contains(text, "-----BEGIN") {
			return nil, errors.New("is base64 of something other than a certificate: " +
				"give PEM, base64 of PEM or base64 of DER")
		}
	}
	all, err := ParseCertificates(text)
	if err != nil {
		return nil, err
	}
	subjects := map[string]bool{}
	for _, certificate := range all {
		subjects[string(certificate.RawSubject)] = true
	}
	tops := slices.DeleteFunc(all, func(c *x509.Certificate) bool {
		return subjects[string(c.RawIssuer)] && string(c.RawIssuer) != string(c.RawSubject)
	})
	if len(tops) == 0 || slices.ContainsFunc(tops, func(c *x509.Certificate) bool { return !c.Equal(tops[0]) }) {
		return nil, fmt.Errorf("holds %d authorities that are not one chain, and Rancher takes one: "+
			"give only the one that signed the server's certificate", len(tops))
	}
	return tops[0], nil
}

// Authority is one certificate authority, or one chain, as PEM, base64 of PEM or base64 of DER.
func Authority(value string) error {
	_, err := parseAuthority(value)
	return err
}

// AuthorityAsDER returns an Authority as base64 of DER, and any other text without the space around it.
func AuthorityAsDER(text string) string {
	certificate, err := parseAuthority(text)
	if err != nil {
		return strings.TrimSpace(text)
	}
	return base64.StdEncoding.EncodeToString(certificate.Raw)
}

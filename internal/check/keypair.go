package check

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
)

// PEMFromBase64 decodes the base64 of PEM text, and takes out its indentation and carriage returns.
func PEMFromBase64(value string) (string, error) {
	decoded, err := DecodeBase64(value)
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(strings.TrimPrefix(string(decoded), "\ufeff"))) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n"), err
}

// Base64Certificate is the base64 of PEM that starts with a certificate.
func Base64Certificate(value string) error {
	text, err := PEMFromBase64(value)
	if err != nil {
		return err
	}
	block, _ := pem.Decode([]byte(text))
	if block == nil || block.Type != "CERTIFICATE" {
		return errors.New("must be the base64 of a whole PEM file whose first block starts with -----BEGIN CERTIFICATE-----: use filebase64()")
	}
	if _, err := x509.ParseCertificate(block.Bytes); err != nil {
		return fmt.Errorf("holds a certificate that does not parse (%w): copy it again, or use filebase64()", err)
	}
	return nil
}

// Base64PrivateKey is the base64 of PEM that holds a private key of any algorithm.
func Base64PrivateKey(value string) error {
	text, err := PEMFromBase64(value)
	if err != nil {
		return err
	}
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		switch {
		case strings.HasPrefix(block.Type, "ENCRYPTED"), strings.Contains(block.Headers["Proc-Type"], "ENCRYPTED"):
			return errors.New("is an encrypted key, which Rancher cannot use: decrypt it first")
		case strings.HasSuffix(block.Type, "PRIVATE KEY"):
			return nil
		}
	}
	return errors.New("must be the base64 of a whole PEM file with a PRIVATE KEY block: use filebase64()")
}

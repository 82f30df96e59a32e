package check

import (
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
)

// Base64Certificate is the base64 of PEM that starts with a certificate.
func Base64Certificate(value string) error {
	text, err := PEMFromBase64(value)
	if err != nil {
		return err
	}
	block, _ := pem.Decode([]byte(text))
	if block == nil || block.Type != "CERTIFICATE" {
		return errors.New("must be the base64 of a whole PEM file whose first block starts with -----BEGIN " +
			"CERTIFICATE-----: use filebase64()")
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
	_, err = privateKeyBlock(text)
	if errors.Is(err, errNoKey) {
		return errors.New("must be the base64 of a whole PEM file with a PRIVATE KEY block: use filebase64()")
	}
	return err
}

var errNoKey = errors.New("must be the whole text of a PEM file with a PRIVATE KEY block, not its path or its " +
	"base64: use file()")

func privateKeyBlock(value string) (*pem.Block, error) {
	for block, rest := pem.Decode([]byte(Unindent(value))); block != nil; block, rest = pem.Decode(rest) {
		switch {
		case strings.HasPrefix(block.Type, "ENCRYPTED"), strings.Contains(block.Headers["Proc-Type"], "ENCRYPTED"):
			return nil, errors.New("is an encrypted key, which Rancher cannot use: decrypt it first")
		case strings.HasSuffix(block.Type, "PRIVATE KEY"):
			return block, nil
		}
	}
	return nil, errNoKey
}

// PrivateKey is PEM text that holds a private key of any algorithm.
func PrivateKey(value string) error {
	_, err := privateKeyBlock(value)
	return err
}

// RSAPrivateKey is PEM text that holds an RSA key, as PKCS #1 or PKCS #8.
func RSAPrivateKey(value string) error {
	block, err := privateKeyBlock(value)
	if err != nil {
		return err
	}
	_, pkcs1Err := x509.ParsePKCS1PrivateKey(block.Bytes)
	key, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
	if _, isRSA := key.(*rsa.PrivateKey); !isRSA && pkcs1Err != nil {
		return errors.New("must be an RSA key, in PKCS #1 or PKCS #8 form")
	}
	return nil
}

package check

import (
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
)

// Unindent takes the space around each line, carriage returns included, out of PEM text.
func Unindent(text string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n")
}

func privateKeyBlock(value string) (*pem.Block, error) {
	for block, rest := pem.Decode([]byte(Unindent(value))); block != nil; block, rest = pem.Decode(rest) {
		switch {
		case strings.HasPrefix(block.Type, "ENCRYPTED"), strings.Contains(block.Headers["Proc-Type"], "ENCRYPTED"):
			return nil, errors.New("is an encrypted key, which Rancher cannot use: decrypt it first")
		case strings.HasSuffix(block.Type, "PRIVATE KEY"):
			return block, nil
		}
	}
	return nil, errors.New("must be the whole text of a PEM file with a PRIVATE KEY block, not its path or its base64: use file()")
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

// Integer is a whole number of up to 64 bits, written as a string.
func Integer(value string) error {
	if _, err := strconv.ParseInt(strings.TrimSpace(value), 10, 64); err != nil {
		return errors.New(`must be a whole number, such as "12345"`)
	}
	return nil
}

// XML is a well-formed XML document.
func XML(value string) error {
	decoder := xml.NewDecoder(strings.NewReader(value))
	// Terraform's strings are already Unicode, whatever the declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if decoder.Decode(&struct{}{}) != nil {
		return errors.New("must be the text of a whole XML document, not its path or its URL: use file()")
	}
	return nil
}

// RedirectURI is where an OAuth client may be sent back to: an absolute URL with no fragment.
func RedirectURI(value string) error {
	if strings.Contains(value, "#") {
		return errors.New("must not have a fragment, the part from # on")
	}
	return URL()(value)
}

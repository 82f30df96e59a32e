package check

import (
	"encoding/base64"
	"errors"
	"strings"
)

// DecodeBase64 reads standard base64 as people paste it: wrapped, indented or with CRLF.
func DecodeBase64(text string) ([]byte, error) {
	decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	switch {
	case err == nil:
		return decoded, nil
	case strings.Contains(text, "-----BEGIN"):
		return nil, errors.New("is PEM text, and must be base64: use base64encode() or filebase64()")
	}
	return nil, errors.New("must be standard base64, with its padding: use base64encode() or filebase64()")
}

// Base64 accepts standard base64, which may be wrapped or indented.
func Base64(value string) error {
	_, err := DecodeBase64(value)
	return err
}

// CleanBase64 returns base64 without its white space.
func CleanBase64(text string) string { return strings.Join(strings.Fields(text), "") }

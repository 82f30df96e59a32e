package check

import (
	"crypto/x509"
	"encoding/pem"
	"regexp"
	"strings"
)

var indentation = regexp.MustCompile(`(?m)^[ \t]+`)

// withoutMarks removes the byte order marks from PEM text, which can have one for each file that was joined into it.
func withoutMarks(text string) string { return strings.ReplaceAll(text, "\ufeff", "") }

// Unindent takes the space around each line, carriage returns included, out of PEM text.
func Unindent(text string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(withoutMarks(text))) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n")
}

// TidyPEM removes the indentation from PEM, and leaves any other text alone. It also decodes the base64 of
// certificates, which is how Kubernetes shows them.
func TidyPEM(text string) string {
	if decoded, err := DecodeBase64(text); err == nil {
		if _, err := x509.ParseCertificate(decoded); err == nil {
			return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: decoded}))
		} else if Certificates(string(decoded)) == nil {
			text = string(decoded)
		}
	}
	if !strings.Contains(text, "-----BEGIN") {
		return text
	}
	return indentation.ReplaceAllString(withoutMarks(text), "")
}

// SamePEM reports whether two texts differ only in the space around their lines.
func SamePEM(a, b string) bool { return Unindent(a) == Unindent(b) }

// PEMFromBase64 decodes the base64 of PEM text, and takes out its indentation and carriage returns.
func PEMFromBase64(value string) (string, error) {
	decoded, err := DecodeBase64(value)
	return Unindent(string(decoded)), err
}

// SameBase64PEM is SamePEM for the base64 of two texts.
func SameBase64PEM(a, b string) bool {
	x, errX := PEMFromBase64(a)
	y, errY := PEMFromBase64(b)
	return errX == nil && errY == nil && x == y
}

// Dedent takes out the indentation that every line of a document has, as a heredoc's do.
func Dedent(text string) string {
	var margin string
	first := true
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if first {
			margin, first = indentation.FindString(line), false
		}
		for !strings.HasPrefix(line, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	var dedented strings.Builder
	for line := range strings.Lines(text) {
		dedented.WriteString(strings.TrimPrefix(line, margin))
	}
	return dedented.String()
}

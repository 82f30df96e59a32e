package shared

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
)

type secretsKey struct{}

// These keep values such as "1" or "admin", and lines such as "enabled: true", from blanking ordinary words.
const (
	shortestSecret     = 6
	shortestSecretLine = 20
)

// WithSecrets names values that no error, warning or log line under ctx may
// show, even when a server echoes them.
func WithSecrets(ctx context.Context, secrets ...string) context.Context {
	known, _ := ctx.Value(secretsKey{}).([]string)
	return context.WithValue(ctx, secretsKey{}, slices.Concat(known, secrets))
}

// Redact blanks the secrets of ctx in text, in the spellings that a request gives them.
func Redact(ctx context.Context, text string) string {
	secrets, _ := ctx.Value(secretsKey{}).([]string)
	var spellings []string
	for _, secret := range secrets {
		spellings = append(spellings, spellingsOf(secret)...)
		// Some arguments are base64 of what is sent.
		if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(secret)); err == nil {
			spellings = append(spellings, spellingsOf(string(decoded))...)
		}
	}
	// Longest first, or a secret that holds another would be left half shown.
	slices.SortFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	for _, spelling := range spellings {
		text = strings.ReplaceAll(text, spelling, "(hidden)")
	}
	return text
}

func spellingsOf(secret string) []string {
	trimmed := strings.TrimSpace(secret)
	if len(trimmed) < shortestSecret {
		return nil
	}
	quoted, _ := json.Marshal(trimmed) //nolint:errchkjson // A string always encodes.
	spellings := []string{trimmed, string(quoted[1 : len(quoted)-1]), base64.StdEncoding.EncodeToString([]byte(secret))}
	// A key's lines stay whole however its line breaks are written.
	for line := range strings.Lines(trimmed) {
		if line = strings.TrimSpace(line); len(line) >= shortestSecretLine {
			spellings = append(spellings, line)
		}
	}
	return spellings
}

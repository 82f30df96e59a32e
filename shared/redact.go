package shared

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
)

type secretsKey struct{}

// shortestSecret keeps values such as "1" or "admin" from blanking ordinary words.
const shortestSecret = 6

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
		if len(strings.TrimSpace(secret)) < shortestSecret {
			continue
		}
		quoted, _ := json.Marshal(secret) //nolint:errchkjson // A string always encodes.
		spellings = append(spellings, strings.TrimSpace(secret), string(quoted[1:len(quoted)-1]),
			base64.StdEncoding.EncodeToString([]byte(secret)))
	}
	// Longest first, or a secret that holds another would be left half shown.
	slices.SortFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	for _, spelling := range spellings {
		text = strings.ReplaceAll(text, spelling, "(hidden)")
	}
	return text
}

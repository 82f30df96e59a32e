package rest

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

type secretsKey struct{}

const (
	// shortestSecret is the length from which a secret is blanked even inside a longer word.
	shortestSecret = 6
	// shortestSecretLine keeps a line such as "enabled: true" from blanking ordinary text.
	shortestSecretLine = 20
)

// WithSecrets names values that no error, warning or log line under ctx may
// show, even when a server echoes them.
func WithSecrets(ctx context.Context, secrets ...string) context.Context {
	outer, _ := ctx.Value(secretsKey{}).(*secretList)
	return context.WithValue(ctx, secretsKey{}, &secretList{outer: outer, own: slices.Clip(secrets)})
}

// LearnSecrets adds secrets to the nearest WithSecrets, for those that turn up in an object that a call has read.
func LearnSecrets(ctx context.Context, secrets ...string) {
	if list, has := ctx.Value(secretsKey{}).(*secretList); has {
		list.mu.Lock()
		defer list.mu.Unlock()
		list.own = append(list.own, secrets...)
	}
}

type secretList struct {
	outer *secretList
	mu    sync.Mutex
	own   []string
}

func secretsOf(ctx context.Context) (all []string) {
	for list, _ := ctx.Value(secretsKey{}).(*secretList); list != nil; list = list.outer {
		list.mu.Lock()
		all = append(all, list.own...)
		list.mu.Unlock()
	}
	return all
}

// Redact blanks the secrets of ctx in text, in the spellings that a request or a server's message gives them.
func Redact(ctx context.Context, text string) string {
	text = redactLong(ctx, text)
	for _, spelling := range spellingsOf(secretsOf(ctx)) {
		if len(spelling) < shortestSecret {
			text = blankWord(text, spelling)
		}
	}
	return text
}

const hidden = "(hidden)"

// neverSecret matches the text that a short secret must not blank: a request's method and URL, and an earlier blank.
var neverSecret = regexp.MustCompile(`\b(?:GET|POST|PUT|PATCH|DELETE) https?://[^\s@]+:(?:\s|$)|\(hidden\)`)

// blankWord blanks a secret that is as short as a word wherever it is not part of a longer one.
func blankWord(text, word string) string {
	inWord := func(i int) bool {
		if i < 0 || i >= len(text) {
			return false
		}
		lower := text[i] | ' '
		return text[i] >= '0' && text[i] <= '9' || lower >= 'a' && lower <= 'z'
	}
	standsAlone := func(start, end int) bool {
		// In JSON, a line break before the secret is written \n, which ends in a letter.
		afterEscape := start > 1 && text[start-2] == '\\'
		return (!inWord(start-1) || !inWord(start) || afterEscape) && (!inWord(end) || !inWord(end-1))
	}
	var out strings.Builder
	spared := neverSecret.FindAllStringIndex(text, -1)
	for i := 0; i < len(text); i++ {
		switch {
		case len(spared) > 0 && i >= spared[0][0]:
			out.WriteString(text[i:max(i, spared[0][1])])
			i, spared = max(i, spared[0][1])-1, spared[1:]
		case strings.HasPrefix(text[i:], word) && standsAlone(i, i+len(word)):
			out.WriteString(hidden)
			i += len(word) - 1
		default:
			out.WriteByte(text[i])
		}
	}
	return out.String()
}

// redactLong blanks only the long secrets. A short one could be a word of Rancher's message, which callers match on.
func redactLong(ctx context.Context, text string) string {
	for _, spelling := range spellingsOf(secretsOf(ctx)) {
		if len(spelling) >= shortestSecret {
			text = strings.ReplaceAll(text, spelling, hidden)
		}
	}
	return text
}

// spellingsOf returns each way in which the secrets may be written. The longest comes first, or a secret that contains
// another would be left half shown.
func spellingsOf(secrets []string) []string {
	var spellings []string
	add := func(secret string) {
		trimmed := strings.TrimSpace(secret)
		if trimmed == "" {
			return
		}
		spellings = append(spellings, trimmed, base64.StdEncoding.EncodeToString([]byte(secret)))
		// One message may quote another, which escapes the secret a second time.
		for _, once := range escapedForms(trimmed) {
			spellings = append(append(spellings, once), escapedForms(once)...)
		}
		// A server that decodes a number as a float prints 4815162342 as 4.815162342e+09.
		if number, err := json.Number(trimmed).Float64(); err == nil && json.Valid([]byte(trimmed)) {
			spellings = append(spellings, strconv.FormatFloat(number, 'g', -1, 64),
				strconv.FormatFloat(number, 'f', -1, 64))
		}
		// The lines of a PEM key stay the same, however a message writes its line breaks.
		for line := range strings.Lines(trimmed) {
			line = strings.TrimSpace(line)
			if len(line) >= shortestSecretLine {
				spellings = append(spellings, line)
			}
		}
	}
	for _, secret := range secrets {
		add(secret)
		// Some arguments are base64 of what is sent.
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(secret))
		if err == nil && (len(decoded) >= shortestSecret || utf8.Valid(decoded)) {
			add(string(decoded))
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(spellings)
}

// escapedForms returns a text as it stands between the quotes of JSON, with and without escapes for HTML, and of Go's
// %q.
func escapedForms(text string) []string {
	forHTML, _ := json.Marshal(text) //nolint:errchkjson // A string always encodes.
	plain, _ := encodeJSON(text)
	var forms []string
	for _, quoted := range []string{string(forHTML), string(plain), strconv.Quote(text)} {
		if form := quoted[1 : len(quoted)-1]; form != text && !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	return forms
}

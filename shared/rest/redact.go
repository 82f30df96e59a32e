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
	// shortestSecret is the least that is blanked even inside a word.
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

// LearnSecrets adds to the nearest WithSecrets those that turn up on the way, as in an object that is read to be sent back.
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

// neverSecret matches what a short secret would only deface: the name of one of our requests, and an earlier blank.
var neverSecret = regexp.MustCompile(`\b(?:GET|POST|PUT|PATCH|DELETE) https?://[^\s@]+:(?:\s|$)|\(hidden\)`)

// blankWord blanks a secret that is as short as a word wherever it is not part of a longer one.
func blankWord(text, word string) string {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] >= '0' && text[i] <= '9' || text[i]|' ' >= 'a' && text[i]|' ' <= 'z')
	}
	var out strings.Builder
	spared := neverSecret.FindAllStringIndex(text, -1)
	for i := 0; i < len(text); i++ {
		switch {
		case len(spared) > 0 && i >= spared[0][0]:
			out.WriteString(text[i:max(i, spared[0][1])])
			i, spared = max(i, spared[0][1])-1, spared[1:]
		// In JSON, a line break before the secret ends in a letter.
		case strings.HasPrefix(text[i:], word) && (!inWord(i-1) || !inWord(i) || i > 1 && text[i-2] == '\\') && (!inWord(i+len(word)) || !inWord(i+len(word)-1)):
			out.WriteString(hidden)
			i += len(word) - 1
		default:
			out.WriteByte(text[i])
		}
	}
	return out.String()
}

// redactLong is Redact for the secrets that no word of Rancher's own can be, so that its messages can still be told apart.
func redactLong(ctx context.Context, text string) string {
	for _, spelling := range spellingsOf(secretsOf(ctx)) {
		if len(spelling) >= shortestSecret {
			text = strings.ReplaceAll(text, spelling, hidden)
		}
	}
	return text
}

// spellingsOf returns the longest first, or a secret that holds another would be left half shown.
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
			spellings = append(spellings, strconv.FormatFloat(number, 'g', -1, 64), strconv.FormatFloat(number, 'f', -1, 64))
		}
		// A key's lines stay whole however its line breaks are written.
		for line := range strings.Lines(trimmed) {
			if line = strings.TrimSpace(line); len(line) >= shortestSecretLine {
				spellings = append(spellings, line)
			}
		}
	}
	for _, secret := range secrets {
		add(secret)
		// Some arguments are base64 of what is sent.
		if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(secret)); err == nil && (len(decoded) >= shortestSecret || utf8.Valid(decoded)) {
			add(string(decoded))
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(spellings)
}

// escapedForms returns a text as it stands between the quotes of JSON, with and without escapes for HTML, and of Go's %q.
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

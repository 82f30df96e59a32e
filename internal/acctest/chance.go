package acctest

import (
	"regexp"
	"strings"
)

var (
	// madeUp matches a time, a UUID, a token's secret and a login's marker.
	madeUp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[a-z0-9]{54}\b|session [a-z2-7]{26}`)
	// counted matches a JSON member whose value counts writes or tells the time.
	counted = regexp.MustCompile(`"(resourceVersion|resource_version|generation|\w+TS|cattle\.io/last-login|terraform\.cattle\.io/create-id)":("[^"]*"|\d+)`)
)

// WithoutChance takes out of JSON text the times, secrets, counters and address that differ from one stand-in to the next.
func (r *Rancher) WithoutChance(text string) string {
	text = strings.ReplaceAll(text, r.URL, "https://rancher.test")
	return counted.ReplaceAllString(madeUp.ReplaceAllString(text, "(any)"), `"$1":"(any)"`)
}

package acctest

import (
	"regexp"
	"strings"
)

// counters are the keys whose values count writes or tell the time.
const counters = `resourceVersion|resource_version|generation|observedGeneration|lastUsedAt|\w+TS|cattle\.io/last-login|terraform\.cattle\.io/(?:create-id|writer)`

var (
	// madeUp matches a time, a UUID, a token's or a client's secret, a login's or a token's marker,
	// and a server's own authority or its checksum.
	madeUp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[a-z0-9]{54}(\b|_)|` +
		`(session|terraform) [a-z2-7]{26}|(?i:checksum) [0-9a-f]{64}|secret-[a-z0-9]{56}|authority-data: \\"[\w+/=]+`)
	counter = regexp.MustCompile(`^(` + counters + `)$`)
	counted = regexp.MustCompile(`"(` + counters + `)":("[^"]*"|\d+)`)
)

// IsCounter reports whether a key's value counts writes or tells the time.
func IsCounter(key string) bool { return counter.MatchString(key) }

// WithoutChance takes out of JSON text the times, secrets, counters and address that differ from one stand-in to the next.
func WithoutChance(text, address string) string {
	text = strings.ReplaceAll(text, address, "https://rancher.test")
	return counted.ReplaceAllString(madeUp.ReplaceAllString(text, "(any)"), `"$1":"(any)"`)
}

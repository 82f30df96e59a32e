package framework

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// parseAPIURL returns the origin of whatever Rancher URL was given.
func parseAPIURL(text string) (string, error) {
	u, err := parseOrigin(text, "https", "http")
	if err != nil {
		return "", err
	}
	// A user and a password in the URL are dropped, since the token takes the Authorization header.
	return u.Scheme + "://" + u.Host, nil
}

func parseProxyURL(text string) (*url.URL, error) {
	return parseOrigin(text, "http", "https", "socks5", "socks5h")
}

// mistypedScheme matches a scheme with any separator after it, so it also matches a correct one.
var mistypedScheme = regexp.MustCompile(`(?i)^(https?|socks5h?)([:;]*[/\\]+|:)`)

// parseOrigin reads a URL up to its path. Errors suggest the first of the schemes. No error quotes more than the host,
// since a URL can hold a password.
func parseOrigin(text string, schemes ...string) (*url.URL, error) {
	scheme, rest, hasScheme := strings.Cut(text, "://")
	if !hasScheme {
		rest = text
	}
	if typo := mistypedScheme.FindString(text); typo != "" && !strings.EqualFold(typo, scheme+"://") {
		right, err := parseOrigin(strings.TrimRight(typo, `:;/\`)+"://"+text[len(typo):], schemes...)
		if err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("has \"%s\" where it needs \"%s://\": write \"%[2]s://%s\"",
			typo, right.Scheme, right.Host)
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	u, err := url.Parse("//" + rest)
	if err != nil || u.Hostname() == "" || strings.ContainsAny(u.Host+scheme, `"'%`) {
		return nil, fmt.Errorf("is not a URL with a valid host and port: "+
			"write it as in \"%s://host.example.com:8443\", with no quotes or spaces in it", schemes[0])
	}
	if _, err := strconv.ParseUint("0"+u.Port(), 10, 16); err != nil {
		return nil, errors.New("has a port above 65535: correct the port, or leave it out")
	}
	u.Scheme = strings.ToLower(scheme)
	switch {
	case !hasScheme:
		return nil, fmt.Errorf("has no scheme: write \"%s://%s\"", schemes[0], u.Host)
	case !slices.Contains(schemes, u.Scheme):
		return nil, fmt.Errorf("must start with %s://", strings.Join(schemes, ":// or "))
	}
	return u, nil
}

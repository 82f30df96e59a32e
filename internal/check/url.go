package check

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// URL is an absolute URL with a host and one of these schemes, or with any when
// none is given. Its errors do not quote the value, which may hold a password.
func URL(schemes ...string) Rule {
	return func(value string) error {
		if value != strings.TrimSpace(value) {
			return errors.New("is a URL with a space or a line break around it: remove that, or use trimspace()")
		}
		u, err := url.Parse(value)
		if err == nil && u.Scheme != "" && u.Hostname() != "" &&
			(len(schemes) == 0 || slices.Contains(schemes, u.Scheme)) {
			return nil
		}
		if len(schemes) == 0 {
			return errors.New("must be a URL with a scheme and a host, such as https://example.com/path")
		}
		return fmt.Errorf("must be a URL with a host that starts with %s://", strings.Join(schemes, ":// or "))
	}
}

// HTTPURL is a URL whose scheme is https or http.
func HTTPURL(value string) error { return URL("https", "http")(value) }

// RedirectURI is where an OAuth client may be sent back to: an absolute URL with no fragment.
func RedirectURI(value string) error {
	if strings.Contains(value, "#") {
		return errors.New("must not have a fragment, the part from # on")
	}
	return URL()(value)
}

// RepositoryURL is the address of a Helm repository.
func RepositoryURL(value string) error { return URL("https", "http", "oci")(value) }

// DriverURL is where a driver is downloaded, or the "local://" of one that ships with Rancher.
func DriverURL(value string) error {
	if strings.HasPrefix(value, "local://") {
		return nil
	}
	return URL()(value)
}

// HTTPSURL is a URL whose scheme is https.
func HTTPSURL(value string) error { return URL("https")(value) }

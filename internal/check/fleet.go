package check

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var (
	// scpLike is the short form of an SSH address, "git@host:path".
	scpLike   = regexp.MustCompile(`^([^@/\s]+@)?[\w.-]+:[^/\s]\S*$|^[^@/\s]+@[\w.-]+:\S+$`)
	labelPart = regexp.MustCompile(`^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$`)
)

// GitURL is the address of a Git repository. Its error does not quote the value, which may hold a password.
func GitURL(value string) error {
	if scpLike.MatchString(value) || URL("https", "http", "ssh", "git")(value) == nil {
		return nil
	}
	return errors.New("must be a Git address, such as https://example.com/team/repo.git or " +
		"git@example.com:team/repo.git")
}

// GitRef is a branch, a tag or a commit.
func GitRef(value string) error {
	if strings.ContainsFunc(value, unicode.IsSpace) {
		return fmt.Errorf("is %q, but no name in Git has white space. Remove it, as with trimspace()", value)
	}
	return nil
}

// Regexp is a regular expression in Go's syntax.
func Regexp(value string) error {
	if _, err := regexp.Compile(value); err != nil {
		return fmt.Errorf("must be a regular expression: %w", err)
	}
	return nil
}

// AtMost bounds the length of a name.
func AtMost(characters int) Rule {
	return func(value string) error {
		if len(value) > characters {
			return fmt.Errorf("must have at most %d characters, and has %d", characters, len(value))
		}
		return nil
	}
}

// LabelValue is the value of a Kubernetes label.
func LabelValue(value string) error {
	if !labelPart.MatchString(value) {
		return fmt.Errorf("must be a label's value, of at most 63 letters, digits, hyphens, dots and underscores "+
			"with a letter or a digit at each end, not %q", value)
	}
	return nil
}

// LabelKey is the key of a Kubernetes label.
func LabelKey(value string) error {
	prefix, name, prefixed := strings.Cut(value, "/")
	if prefixed && DNSSubdomain(prefix) == nil && labelPart.MatchString(name) || labelPart.MatchString(value) {
		return nil
	}
	return fmt.Errorf("must be a label's key, such as \"env\" or \"example.com/tier\", not %q", value)
}

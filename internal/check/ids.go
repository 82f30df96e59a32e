package check

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var (
	dnsLabel     = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`)
	dnsSubdomain = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`)
)

const longestSubdomain = 253

// ID is any id that Rancher gave out. Ids are opaque, but none holds a space or a slash.
func ID(value string) error {
	switch {
	case strings.ContainsFunc(value, unicode.IsSpace):
		return fmt.Errorf("must be an id, and %q holds a space or a line break: "+
			"give the id and not the display name, or use trimspace()", value)
	case strings.Contains(value, "/"):
		return fmt.Errorf("must be an id, and %q holds a slash, which this kind of id never does: "+
			"give the id alone, with no URL, path or namespace before it", value)
	}
	return nil
}

// DNSLabel is the name of a namespace and of most of Rancher's objects.
func DNSLabel(value string) error {
	if !dnsLabel.MatchString(value) {
		return fmt.Errorf("must be at most 63 lower-case letters, digits and hyphens, with no hyphen at either "+
			"end, not %q", value)
	}
	return nil
}

// DNSSubdomain is the name of most Kubernetes objects.
func DNSSubdomain(value string) error {
	if len(value) > longestSubdomain || !dnsSubdomain.MatchString(value) {
		return fmt.Errorf("must be at most 253 lower-case letters, digits, hyphens and dots, starting and ending "+
			"with a letter or a digit, not %q", value)
	}
	return nil
}

// ClusterID is the id of a v3 cluster, such as "local" or "c-m-abcdefgh".
func ClusterID(value string) error {
	switch {
	case strings.Contains(value, "/"):
		return fmt.Errorf("is %q, which is the id of a rancher2_cluster_v2: use its cluster_v1_id attribute instead",
			value)
	case strings.Contains(value, ":"):
		return fmt.Errorf("is %q, which looks like a project's id: give the cluster's id, which is the part before "+
			"the colon", value)
	case !dnsSubdomain.MatchString(value):
		return fmt.Errorf("must be a cluster's id, such as \"local\" or \"c-abcde\", in lower case and with no space "+
			"around it, not %q", value)
	}
	return nil
}

// ProjectID is "<cluster>:<project>".
func ProjectID(value string) error {
	cluster, project, _ := strings.Cut(value, ":")
	if !dnsSubdomain.MatchString(cluster) || !dnsSubdomain.MatchString(project) {
		return fmt.Errorf("must be a project's id, \"<cluster id>:<project>\" as in \"local:p-abcde\", not %q", value)
	}
	return nil
}

// PrincipalID is "<provider>://<name>", where the name is the provider's own business.
func PrincipalID(value string) error {
	if provider, name, _ := strings.Cut(value, "://"); provider == "" || name == "" {
		return fmt.Errorf("must be a principal's id, such as \"local://u-abcde\" or \"github_team://1234\", not %q: "+
			"the rancher2_principal data source finds one by name", value)
	}
	return OneLine(value)
}

// OneLine refuses a line break, which is never meant to be part of a name.
func OneLine(value string) error {
	if strings.ContainsAny(value, "\r\n") {
		return fmt.Errorf("is %q, which holds a line break: use trimspace()", value)
	}
	return nil
}

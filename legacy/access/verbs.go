package access

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
)

// knownVerbs are those of Kubernetes and of Rancher, the commonest first.
func knownVerbs() []string {
	return []string{
		"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "*",
		"approve", "attest", "bind", "escalate", "impersonate", "proxy", "sign", "use",
		"fleetaddcluster", "manage-namespaces", "manage-users", "own", "updatepsa", "view",
	}
}

// spellVerb puts a known verb in lower case, because Kubernetes would store "GET" and never match it.
// Any other verb is left alone, since it may need its capitals.
func spellVerb(verb string) string {
	if lower := strings.ToLower(strings.TrimSpace(verb)); slices.Contains(knownVerbs(), lower) {
		return lower
	}
	return verb
}

func nearestVerb(verb string) string {
	return check.Nearest(verb, slices.DeleteFunc(knownVerbs(), func(known string) bool { return known == "*" }))
}

// warnOfUnknownVerbs only warns, since an operator may check for a verb of its own.
func warnOfUnknownVerbs(argument string, rules []mapping.Values) (diags mapping.Problems) {
	for _, rule := range rules {
		for _, verb := range rule.Strings("verbs") {
			if verb != "" && !slices.Contains(knownVerbs(), spellVerb(verb)) {
				diags = append(diags, mapping.Problem{
					Warning: true, Path: argument, Summary: fmt.Sprintf("Unknown verb %q", verb),
					Detail: fmt.Sprintf("Neither Kubernetes nor Rancher has the verb %q, so in verbs it allows "+
						"nothing, unless another program checks for it. Did you mean %q?", verb, nearestVerb(verb)),
				})
			}
		}
	}
	return diags
}

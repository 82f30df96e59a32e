// Package catalog holds the tables that both halves go by: which half serves each type,
// what identifies its objects, and the provider's arguments.
package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Half is who implements a type.
type Half int

const (
	// Framework is a type that only the framework half has. Every type that is not listed here is one.
	Framework Half = iota
	// SDK is a type that only the SDKv2 half has.
	SDK
	// Ported is a type that the framework half serves, and whose SDKv2 twin the switch can bring back.
	Ported
)

// Switch is the environment variable that names the ported types to serve from their twins.
const Switch = "RANCHER_USE_LEGACY"

// Of returns the half of a resource type, or of a data source given as "data.<type>".
func Of(name string) Half { return entries()[name] }

// Types returns the listed types of a half, sorted.
func Types(half Half) []string {
	all := entries()
	maps.DeleteFunc(all, func(_ string, h Half) bool { return h != half })
	return slices.Sorted(maps.Keys(all))
}

// Twins returns the ported types that the switch hands back to the SDKv2 half, sorted. With an error it returns none.
func Twins(getenv func(string) string) ([]string, error) {
	ported, all := Types(Ported), entries()
	var twins, unknown []string
	for _, name := range strings.Fields(strings.ReplaceAll(getenv(Switch), ",", " ")) {
		switch folded := strings.ToLower(name); {
		case folded == "all":
			twins = append(twins, ported...)
		case all[folded] == Ported:
			twins = append(twins, folded)
		case all[folded] != SDK:
			unknown = append(unknown, fmt.Sprintf("%q", name))
		}
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("%s names %s, for which there is no SDKv2 resource. Give \"all\", or some of these, with commas between: %s",
			Switch, strings.Join(unknown, ", "), strings.Join(ported, ", "))
	}
	slices.Sort(twins)
	return slices.Compact(twins), nil
}

// Package catalog holds the tables that both halves read: the ledger, which says which half serves each type, the
// identities of resources, and the provider's arguments.
package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Half says which half implements a type.
type Half int

const (
	// Framework is a type that only the framework half has. Every type that is not listed here is one.
	Framework Half = iota
	// SDK is a type that only the SDKv2 half has.
	SDK
	// Ported is a type that the framework half serves, and whose SDKv2 twin the switch can bring back.
	Ported
	// Retired is a port whose twin has been deleted.
	Retired
)

// Data is the prefix of a data source's name in the ledger.
const Data = "data."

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

func switched(getenv func(string) string) []string {
	return strings.Fields(strings.ReplaceAll(getenv(Switch), ",", " "))
}

// Twins returns the ported types that the switch hands back to the SDKv2 half, sorted. A resource's name also stands
// for its data source. If the switch has an unknown name, Twins returns no type and an error.
func Twins(getenv func(string) string) ([]string, error) {
	if len(switched(getenv)) == 0 {
		return nil, nil
	}
	ported, all := Types(Ported), entries()
	var twins, unknown []string
	for _, name := range switched(getenv) {
		folded := strings.ToLower(name)
		twins = append(twins, slices.DeleteFunc(slices.Clone(ported), func(port string) bool {
			return folded != "all" && port != folded && port != Data+folded
		})...)
		if folded != "all" && all[folded] == Framework {
			unknown = append(unknown, fmt.Sprintf("%q", name))
		}
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("%s names %s, for which there is no SDKv2 resource. "+
			"Give \"all\", or some of these, with commas between: %s",
			Switch, strings.Join(unknown, ", "), strings.Join(ported, ", "))
	}
	slices.Sort(twins)
	return slices.Compact(twins), nil
}

// RetiredIn returns the names in the switch whose twins have been deleted. They are no error, since users' pipelines
// may still set them.
func RetiredIn(getenv func(string) string) []string {
	return slices.DeleteFunc(switched(getenv), func(name string) bool { return Of(strings.ToLower(name)) != Retired })
}

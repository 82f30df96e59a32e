// Package samples makes configurations for any resource of either half by walking its
// fields with seeded values. The property tests, the twin tests and the
// fault sweep use them, so a new attribute is covered with no new test.
//
// A type needs an entry only for what cannot be guessed: objects that it
// refers to, and values that Rancher ties to one another.
package samples

import (
	"context"
	"slices"
	"testing"

	"terraform-provider-rancher2/internal/bridge"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// Sample says how to configure one type. Its paths are dotted attribute names
// with no indexes, such as "rke_config.etcd.snapshot_retention". One that
// starts with "*." matches at any depth.
type Sample struct {
	Type string
	// Variant names one of several samples of a type.
	Variant string
	// Options set up the stand-in. Its controllers and rights do not lag unless these say so.
	Options standin.Options
	// Fixed makes whatever the resource needs, and returns by path the values
	// (or whole blocks) that every configuration has as they are. `cluster_id`
	// and `project_id`, where they are required, need no entry.
	Fixed func(t testing.TB, r *acctest.Rancher, p *acctest.Provider) acctest.Values
	// Values gives by path the value to set, the value to change it to, and optionally the value that stands for clearing it.
	Values map[string][]any
	// Needs gives the optional paths that Rancher cannot do without, which are therefore never cleared.
	Needs []string
	// Except gives the paths that are left out, each with the reason.
	Except map[string]string
	// Rebuilt gives the reason why Rancher itself loses, in an update, a field that its schema lacks.
	Rebuilt string
	// Never gives the reason why the type as a whole cannot be walked.
	Never string

	Definition lifecycle.Type
}

// Name is the type and the variant.
func (s Sample) Name() string {
	if s.Variant == "" {
		return s.Type
	}
	return s.Type + "/" + s.Variant
}

// Types returns the types of both halves, as package mapping knows them.
func Types() lifecycle.Types {
	types, err := bridge.Types(context.Background())
	if err != nil {
		panic(err)
	}
	return types
}

func special() []Sample {
	return slices.Concat(identity(), access(), authentication(), projects(), workloads(), clusters(), provisioning(), fleet())
}

// CannotBeWalked reports whether a type's sample says why it has no walk.
func CannotBeWalked(typeName string) bool {
	return slices.ContainsFunc(special(), func(s Sample) bool { return s.Type == typeName && s.Never != "" })
}

// All returns at least one sample of each resource that can be walked.
func All() []Sample {
	var all []Sample
	special := special()
	for _, def := range Types().Resources {
		own := slices.DeleteFunc(slices.Clone(special), func(s Sample) bool { return s.Type != def.Name })
		if len(own) == 0 {
			own = []Sample{{Type: def.Name}}
		}
		for _, s := range own {
			if s.Definition = def; s.Never == "" {
				all = append(all, s)
			}
		}
	}
	return all
}

// StandIn starts a Rancher for the sample.
func (s Sample) StandIn(t testing.TB) *acctest.Rancher {
	t.Helper()
	options := s.Options
	if options.Lag == 0 {
		options.Lag = -1
	}
	if options.RightsLag == 0 {
		options.RightsLag = -1
	}
	return acctest.StandIn(t, options)
}

// constant is Fixed for values that need nothing on the server.
func constant(values acctest.Values) func(testing.TB, *acctest.Rancher, *acctest.Provider) acctest.Values {
	return func(testing.TB, *acctest.Rancher, *acctest.Provider) acctest.Values { return values }
}

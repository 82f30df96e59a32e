package twins_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
)

// The positions of the switch.
const (
	sdkTwin       = "all"
	frameworkTwin = ""
)

// eachPort runs a subtest for each ported type, with the declaration of its twin.
func eachPort(t *testing.T, test func(t *testing.T, def lifecycle.Type)) {
	t.Helper()
	eachOf(t, legacy.Types().Resources, "", test)
}

// eachPortedLookup is eachPort for data sources.
func eachPortedLookup(t *testing.T, test func(t *testing.T, def lifecycle.Type)) {
	t.Helper()
	eachOf(t, legacy.Types().DataSources, catalog.Data, test)
}

func eachOf(t *testing.T, types []lifecycle.Type, prefix string, test func(t *testing.T, def lifecycle.Type)) {
	t.Helper()
	for _, def := range types {
		if catalog.Of(prefix+def.Name) == catalog.Ported {
			t.Run(def.Name, func(t *testing.T) {
				t.Parallel()
				test(t, def)
			})
		}
	}
}

// entry is what one twin did in one step.
type entry struct {
	step    string
	actions []string
	// shown are the paths that the plan of an update shows as changed.
	shown  []string
	writes []string
	// state is as the refresh after the step left it.
	state any
}

// transcript is what one twin did on a Rancher of its own.
type transcript struct {
	rancher *acctest.Rancher
	entries []entry
	// names are those of all the objects that the server has had.
	names map[string]bool
}

func newTranscript(rancher *acctest.Rancher) *transcript {
	tr := &transcript{rancher: rancher, names: map[string]bool{}}
	tr.noteNames()
	return tr
}

func (tr *transcript) noteNames() {
	for key := range tr.rancher.Objects() {
		tr.names[key[strings.LastIndexAny(key, "/:")+1:]] = true
	}
}

// writesOf runs work, lets the server's controllers finish, and returns the requests that were not reads.
func (tr *transcript) writesOf(work func()) []string {
	var writes []string
	for _, request := range tr.rancher.During(work) {
		// How often a write is refused for coming early depends on the moment, and so does whether a refresh asks for its rights to a list.
		if request.Method != http.MethodGet && request.Status < http.StatusBadRequest && !strings.HasSuffix(request.Path, "/selfsubjectrulesreviews") {
			writes = append(writes, fmt.Sprintf("%s %s?%s %s", request.Method, request.Path, request.Query, request.Body))
		}
		// A token can come and go within a step.
		if _, name, is := strings.Cut(request.Path, "/v3/tokens/"); is {
			tr.names[name] = true
		}
	}
	tr.rancher.Settle()
	tr.noteNames()
	return writes
}

// plain takes out of a text what differs from run to run, the names that only this server has had included.
func (tr *transcript) plain(text string, other *transcript) string {
	var pairs []string
	for _, name := range slices.Backward(sortedKeys(tr.names)) {
		if !other.names[name] {
			pairs = append(pairs, name, "(name)")
		}
	}
	return strings.NewReplacer(pairs...).Replace(acctest.WithoutChance(text, tr.rancher.URL))
}

func (tr *transcript) plainEntry(t *testing.T, e entry, other *transcript) entry {
	t.Helper()
	text, err := json.Marshal(e.state)
	acctest.Must(t, err)
	e.state, e.writes = nil, slices.Clone(e.writes)
	acctest.Must(t, json.Unmarshal([]byte(tr.plain(string(text), other)), &e.state))
	for i, write := range e.writes {
		e.writes[i] = tr.plain(write, other)
	}
	// Terraform applies resources side by side.
	slices.Sort(e.writes)
	return e
}

// disagreements returns a line for each way in which the twins differ.
func disagreements(t *testing.T, sdk, framework *transcript) []string {
	t.Helper()
	if len(sdk.entries) != len(framework.entries) || len(sdk.entries) == 0 {
		t.Fatalf("the twins took %d and %d steps", len(sdk.entries), len(framework.entries))
	}
	var found []string
	for i := range sdk.entries {
		a, b := sdk.plainEntry(t, sdk.entries[i], framework), framework.plainEntry(t, framework.entries[i], sdk)
		differ := func(what string, x, y any) {
			found = append(found, fmt.Sprintf("%s: %s:\n  SDKv2     %v\n  framework %v", a.step, what, x, y))
		}
		if !slices.Equal(a.actions, b.actions) {
			differ("the planned actions", a.actions, b.actions)
		}
		if !slices.Equal(a.shown, b.shown) {
			differ("the changes that the plan shows", a.shown, b.shown)
		}
		if !slices.Equal(a.writes, b.writes) {
			differ("the write requests", a.writes, b.writes)
		}
		x, y := acctest.Values{"state": a.state}, acctest.Values{"state": b.state}
		for _, path := range acctest.Differences(x, y, true) {
			differ(path, flat(x, path), flat(y, path))
		}
	}
	return found
}

// flat is Get for a path whose keys hold dots, as addresses do.
func flat(values acctest.Values, path string) any {
	if value, is := values[path]; is {
		return value
	}
	for key, value := range values {
		if rest, inside := strings.CutPrefix(path, key+"."); inside && values.Get(path) == nil {
			return flat(wire.AsObject(value), rest)
		}
	}
	return values.Get(path)
}

func mustAgree(t *testing.T, sdk, framework *transcript) {
	t.Helper()
	for _, line := range disagreements(t, sdk, framework) {
		t.Error(line)
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

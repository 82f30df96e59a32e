package samples

import (
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/test/kit/acctest"
)

// Stage is one of a resource's configurations, in the order in which they can be applied.
type Stage int

// The stages. What would replace the resource, or can be set only at creation, is the same in all of them.
const (
	// Set has every attribute, true for every boolean, and two of each repeated block.
	Set Stage = iota
	// Changed has another value for each, and false for every boolean.
	Changed
	// Cleared has every block, with only what it requires.
	Cleared
	// Least has only what the resource requires.
	Least
)

func (s Stage) String() string { return [...]string{"set", "changed", "cleared", "least"}[s] }

// Marker starts every string that the walk makes up.
const Marker = "seed"

// Walk makes the configurations of one resource.
type Walk struct {
	sample Sample
	fixed  acctest.Values
	// leftOut are the paths that conflict with those that this walk sets.
	leftOut map[string]bool
	t       testing.TB
}

// Walks returns how many walks it takes to cover the type, since some attributes exclude each other.
func (s Sample) Walks() int { return len(s.exclusions()) }

// Walk makes on the server what the resource needs, and returns one of the walks.
func (s Sample) Walk(t testing.TB, r *acctest.Rancher, p *acctest.Provider, n int) Walk {
	t.Helper()
	fixed := acctest.Values{}
	if s.Definition.Fields["cluster_id"].Required {
		fixed["cluster_id"] = "local"
	}
	if s.Definition.Fields["project_id"].Required {
		fixed["project_id"] = DefaultProject(t, r)
	}
	if s.Fixed != nil {
		maps.Copy(fixed, s.Fixed(t, r, p))
	}
	return Walk{sample: s, fixed: fixed, leftOut: s.exclusions()[n], t: t}
}

// DefaultProject is the id of the local cluster's Default project.
func DefaultProject(t testing.TB, r *acctest.Rancher) string {
	t.Helper()
	project, err := r.Admin().Management("projects").Find(t.Context(), url.Values{"clusterId": {"local"}, "name": {"Default"}})
	acctest.Must(t, err)
	return project.String("id")
}

// exclusions gives for each walk the paths that it leaves out, such that every path is in some walk.
func (s Sample) exclusions() []map[string]bool {
	conflicts := map[string][]string{}
	var gather func(prefix string, object mapping.Object)
	gather = func(prefix string, object mapping.Object) {
		for name, f := range object {
			if _, except := lookup(s.Except, prefix+name); except {
				continue
			}
			for _, other := range f.ConflictsWith {
				other = strings.ReplaceAll(other, ".0.", ".")
				if _, except := lookup(s.Except, other); !except {
					conflicts[prefix+name], conflicts[other] = append(conflicts[prefix+name], other), append(conflicts[other], prefix+name)
				}
			}
			gather(prefix+name+".", f.Fields)
		}
	}
	gather("", s.Definition.Fields)

	paths, covered := slices.Sorted(maps.Keys(conflicts)), map[string]bool{}
	var walks []map[string]bool
	for len(walks) == 0 || len(covered) < len(paths) {
		// The first path not yet covered, the blocks that it lies in, the other such paths, then the rest.
		fresh := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return covered[path] })
		holders := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !strings.HasPrefix(fresh[0]+".", path+".") })
		leftOut := map[string]bool{}
		for _, path := range slices.Concat(holders, fresh, paths) {
			if !slices.ContainsFunc(paths, func(out string) bool { return leftOut[out] && strings.HasPrefix(path+".", out+".") }) {
				covered[path] = true
				for _, other := range conflicts[path] {
					leftOut[other] = true
				}
			}
		}
		walks = append(walks, leftOut)
	}
	return walks
}

// lookup finds a path in a map whose keys may start with "*.".
func lookup[T any](entries map[string]T, path string) (T, bool) {
	value, found := entries[path]
	for rest := path; !found && rest != ""; _, rest, _ = strings.Cut(rest, ".") {
		value, found = entries["*."+rest]
	}
	return value, found
}

// Config returns the configuration of a stage.
func (w Walk) Config(stage Stage) acctest.Values {
	return w.object(w.sample.Definition.Fields, "", "", stage).Clone()
}

// object is told its place twice: by path, and with the indexes that make each value its own.
func (w Walk) object(object mapping.Object, prefix, place string, stage Stage) acctest.Values {
	config := acctest.Values{}
	for name, f := range object {
		if value := w.field(f, prefix+name, place+name, stage); value != nil {
			config[name] = value
		}
	}
	return config
}

func (w Walk) field(f mapping.Field, path, place string, stage Stage) any {
	_, except := lookup(w.sample.Except, path)
	given, _ := lookup(w.sample.Values, path)
	fixed, isFixed := lookup(w.fixed, path)
	if (f.ForceNew || f.CreateOnly) && f.Kind != mapping.KindBlock {
		stage = Set
	}
	// Of the blocks that exclude each other, the chosen one says what kind of object this is.
	needed := f.Required || f.RequiredUnlessWriteOnly || len(f.AtLeastOneOf) > 0 || f.Kind == mapping.KindBlock && (f.ForceNew || len(f.ConflictsWith) > 0)
	needed = needed || slices.ContainsFunc(w.sample.Needs, func(pattern string) bool {
		_, matches := lookup(map[string]bool{pattern: true}, path)
		return matches
	})
	switch {
	case w.leftOut[path], !f.Required && !f.Optional, strings.HasSuffix(path, "_wo"), strings.HasSuffix(path, "_wo_version"):
		return nil
	case isFixed:
		return fixed
	case except, f.Deprecated != "":
		return nil
	case stage >= Cleared && len(given) > 2:
		return given[2]
	case stage == Cleared && f.Clearable && f.Kind == mapping.KindString:
		return ""
	case !needed && (stage == Least || stage == Cleared && f.Kind != mapping.KindBlock):
		return nil
	case len(given) > 0:
		return given[min(int(stage), 1)]
	case f.Kind == mapping.KindBlock:
		return w.blocks(f, path, place, stage)
	}
	return w.value(f, path, place, min(stage, Changed))
}

func (w Walk) blocks(f mapping.Field, path, place string, stage Stage) any {
	count := 2
	if f.Shape == mapping.ShapeOne {
		count = 1
	}
	var list []acctest.Values
	for i := range count {
		at := fmt.Sprint(place, i, ".")
		block := w.object(f.Fields, path+".", at, stage)
		if f.Key != "" {
			block[f.Key] = w.field(f.Fields[f.Key], path+"."+f.Key, at+f.Key, Set)
		}
		list = append(list, block)
	}
	return list
}

func (w Walk) value(f mapping.Field, path, place string, stage Stage) any {
	hash := fnv.New32a()
	hash.Write([]byte(w.sample.Type + " " + place))
	seed := int(hash.Sum32()%1_000_000)*2 + int(stage)
	switch f.Kind {
	case mapping.KindBool:
		return stage == Set
	case mapping.KindInt:
		least, span := 2, 50
		if f.Range != nil {
			least = max(f.Range[0], min(least, f.Range[1]-1))
			span = min(span, f.Range[1]-least+1)
		}
		return least + seed%span
	case mapping.KindFloat:
		return float64(seed%50) + 1.5
	case mapping.KindList:
		// A list is not sorted, so that sorting shows. A set is in the order in which the driver gives its state.
		list := []any{w.element(f, path, seed+5_000_001), w.element(f, path, seed)}
		if f.Set {
			slices.SortFunc(list, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		}
		return list
	case mapping.KindMap:
		return map[string]any{"kept": w.element(f, path, seed), "only-" + stage.String(): w.element(f, path, seed+5_000_001)}
	default:
		return w.text(f, path, seed)
	}
}

// element makes up one element of a list or a map. Seeds that differ by an odd number give different ones.
func (w Walk) element(f mapping.Field, path string, seed int) any {
	switch f.Elem {
	case mapping.KindBool:
		return seed%2 == 0
	case mapping.KindInt:
		return seed%50 + 10
	case mapping.KindFloat:
		return float64(seed%50) + 10.5
	default:
		return w.text(f, path, seed)
	}
}

// text returns the first form that the field's own rules accept.
func (w Walk) text(f mapping.Field, path string, seed int) string {
	word := fmt.Sprintf("%s%07d", Marker, seed)
	certificate, key := acctest.KeyPair()
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	forms := []string{
		word, encode(word), "https://" + word + ".example.test/path", "local://" + word, "local:" + word,
		fmt.Sprint(seed%50 + 1), fmt.Sprint(seed%50+1, "s"), fmt.Sprintf(`{"key": %q}`, word), "10.0." + fmt.Sprint(seed%250) + ".0/24",
		certificate, key, encode(certificate), encode(key),
	}
	if allowed := slices.DeleteFunc(slices.Clone(f.OneOf), func(value string) bool { return value == "" }); len(allowed) > 0 {
		forms = []string{allowed[seed%len(allowed)]}
	}
	for _, form := range forms {
		if check.All(form, f.AllRules()...) == nil {
			return form
		}
	}
	w.t.Fatalf("%s: no known form passes the rules of %s: give it Values in its sample", w.sample.Name(), path)
	return ""
}

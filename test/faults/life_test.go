package faults_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
)

// step is one operation in a life.
type step struct {
	name string
	try  func() acctest.Diagnostics
	// again is the next run of Terraform. It reports whether that had anything to do, and fails unless it converges.
	again func() bool
	// id is the state's, and empty when there is no state.
	id func() string
}

// life is the operations of one instance, from nothing to nothing.
func (sc *scene) life() []step {
	if sc.ephemeral {
		return sc.ephemeralLife()
	}
	r := sc.provider.Resource(sc.typeName)
	applyAgain := func(config values) func() bool {
		return func() bool {
			if r.Refresh(); r.Plan(config).Action == acctest.NoOp {
				return false
			}
			r.Apply(config)
			sc.rest()
			r.Converged(config)
			return true
		}
	}
	return []step{
		{"create", func() acctest.Diagnostics { return r.TryApply(sc.first) }, applyAgain(sc.first), r.ID},
		{"read", r.TryRefresh, applyAgain(sc.first), r.ID},
		{"update", func() acctest.Diagnostics { return r.TryApply(sc.second) }, applyAgain(sc.second), r.ID},
		{"delete", r.TryDestroy, func() bool {
			pending := r.State != nil
			r.Refresh()
			r.Destroy()
			return pending
		}, r.ID},
	}
}

func (sc *scene) ephemeralLife() []step {
	var opened *acctest.Ephemeral
	open := func() (diags acctest.Diagnostics) {
		if opened, diags = sc.provider.TryOpen(sc.typeName, sc.first); diags.Errors() != "" {
			opened = nil
		}
		return diags
	}
	never := func() bool { return false }
	id := func() string {
		if opened == nil {
			return ""
		}
		return "open"
	}
	return []step{
		{"open", open, func() bool {
			if opened != nil {
				return false
			}
			opened = sc.provider.Open(sc.typeName, sc.first)
			return true
		}, id},
		// Terraform never closes twice.
		{"close", func() acctest.Diagnostics {
			defer func() { opened = nil }()
			return opened.TryClose()
		}, never, id},
	}
}

// rest lets Rancher's controllers finish, and ends the run of Terraform.
func (sc *scene) rest() {
	time.Sleep(5 * time.Second)
	sc.rancher.Settle()
	sc.provider.Forget()
}

// census is what a life has added to the server.
type census struct {
	// counts has the change in the number of objects, by type.
	counts map[string]int
	// words are the made-up values that the instance's objects hold, which covers those that Rancher never returns.
	words []string
}

var madeUp = regexp.MustCompile(samples.Marker + `(\d{7}|-password-\w+)`)

// isHistory recognises what Rancher keeps of each run of Helm, which nobody owns.
func isHistory(key string) bool {
	return strings.Contains(key, "catalog.cattle.io.operation/") || strings.Contains(key, "helm-operation-") || strings.Contains(key, "sh.helm.release.")
}

func (sc *scene) keys() map[string]bool {
	keys := map[string]bool{}
	sc.rancher.Select(func(key string) bool {
		keys[key] = !isHistory(key)
		return false
	})
	return keys
}

func typeOf(key string) string {
	if rest, inLocal := strings.CutPrefix(key, "local/"); inLocal {
		key = rest
	} else if strings.HasPrefix(key, "c-") {
		_, key, _ = strings.Cut(key, "/")
	}
	name, _, _ := strings.Cut(key, "/")
	return name
}

func (sc *scene) census(before map[string]bool, id string) census {
	c := census{counts: map[string]int{}}
	for key, counted := range before {
		if counted {
			c.counts[typeOf(key)]--
		}
	}
	now := sc.keys()
	for key, counted := range now {
		if counted {
			c.counts[typeOf(key)]++
		}
	}
	maps.DeleteFunc(c.counts, func(_ string, n int) bool { return n == 0 })
	text, err := json.Marshal(sc.rancher.Select(func(key string) bool { return now[key] && (!before[key] || strings.HasSuffix(key, "/"+id)) }))
	acctest.Must(sc.t, err)
	c.words = slices.Compact(slices.Sorted(slices.Values(madeUp.FindAllString(string(text), -1))))
	return c
}

// reference is what a step does when nothing goes wrong.
type reference struct {
	requests []acctest.Request
	census   census
}

// rehearse lives once with no fault.
func (sc *scene) rehearse() (references []reference) {
	before := sc.keys()
	for _, step := range sc.life() {
		requests := sc.rancher.During(func() {
			if failed := step.try().Errors(); failed != "" {
				sc.t.Fatalf("%s fails with no fault: %s", step.name, failed)
			}
		})
		sc.rest()
		references = append(references, reference{requests, sc.census(before, step.id())})
	}
	return references
}

// leftOver is how a message admits to an object that is in no state.
var leftOver = regexp.MustCompile(`left over|is still open|lasts until it expires`)

// outcome is what came of one trial.
type outcome struct {
	hit bool
	// admitted is set when something was left over, and a message said so.
	admitted bool
}

// endure runs a step under a trial, then lifts the fault and runs again. It ends the test on a broken promise.
// Excused counts what earlier steps of this life left over and admitted to.
func (sc *scene) endure(step step, tr trial, before map[string]bool, want census, excused map[string]int) outcome {
	t := sc.t
	had, prior := step.id(), sc.census(before, "").counts
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	sc.provider.Context = func() context.Context { return ctx }
	lift := tr.arm(sc.rancher, interrupt)
	diags := step.try()
	hit := lift()
	took := time.Since(hit.when)
	sc.provider.Context = t.Context
	sc.rest()

	said := diags.Errors() + diags.Warnings()
	story := step.name + ", with no fault"
	if hit.request != nil {
		story = fmt.Sprintf("%s, with %s at request %d (%s %s?%s)", step.name, tr.name, tr.at, hit.request.Method, hit.request.Path, hit.request.Query)
	}
	done := false
	defer func() {
		if !done {
			t.Logf("in %s. The provider said: %s", story, said)
		}
	}()
	admits := leftOver.MatchString(said)
	retried := tr.retried
	switch stray := sc.census(before, "").counts; {
	case tr.interrupt && hit.request != nil && took > 2*time.Second:
		t.Fatalf("Ctrl-C took %s", took)
	case step.name == "read" && step.id() != had:
		t.Fatal("a live object left the state")
	case step.id() == "" && had == "" && !maps.Equal(stray, prior) && !admits:
		t.Fatalf("there is no state, and Rancher has %v", stray)
	case retried && diags.Errors() != "":
		t.Fatal("a fault that is retried failed the operation")
	}
	if step.again() && retried {
		t.Fatal("a fault that is retried needed a second apply")
	}
	sc.rest()
	result := outcome{hit: hit.request != nil}
	got := sc.census(before, step.id())
	excess := minus(minus(got.counts, want.counts), excused)
	switch {
	case t.Failed():
		t.FailNow()
	case len(excess) > 0 && !admits && len(minus(got.counts, want.counts)) > 0:
		t.Fatalf("Rancher has %v, where with no fault it has %v", got.counts, want.counts)
	case len(excess) > 0 && admits:
		sc.mayLeave(tr, step, excess)
		result.admitted = true
	case !slices.Equal(got.words, want.words):
		t.Fatalf("Rancher holds the values %v, where with no fault it holds %v", got.words, want.words)
	}
	clear(excused)
	maps.Copy(excused, minus(got.counts, want.counts))
	done = true
	return result
}

func minus(a, b map[string]int) map[string]int {
	difference := maps.Clone(a)
	for name, n := range b {
		if difference[name] -= n; difference[name] == 0 {
			delete(difference, name)
		}
	}
	return difference
}

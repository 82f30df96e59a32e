package standin

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// replayOptions hold what a recording does not: what was done from outside, and what is not worth modelling.
type replayOptions struct {
	// ignore lists fields that are not compared, as "<type>.<dotted path>" with "*" for any text, such as
	// "cluster.capabilities*" or "*.annotations.lifecycle.cattle.io/*". Lists add nothing to a path.
	// The type is the reply's own: "user", "error", "catalog.cattle.io.app".
	ignore []string
	// conditions, when set, are the only ones compared, and only by their status: controllers add theirs in any order.
	conditions []string
	// skip leaves out exchanges, by their n.
	skip []int
	// before runs ahead of the exchange with that n; 0 is ahead of all.
	before map[int]func(c client)
}

type exchange struct {
	N                 int
	As, Method, Path  string
	Request, Response any
	Status            int
	raw               string
}

// replayer sends a recording to a server without webhook, and compares the statuses and the bodies.
//
// The server generates the recorded names, so ids need no mapping. The recording does not say when controllers ran,
// so a read passes if it matches at any of their steps since the last write to that object, and a write comes after
// them all, unless it was refused.
type replayer struct {
	client
	exchanges  []exchange
	position   int
	ignored    *regexp.Regexp
	conditions []string
	// earlier holds, by the position of a read that is still to come, whether it matched at an earlier step.
	earlier map[int]bool
}

var (
	recordedAdmin = regexp.MustCompile(`\buser-[bcdfghjklmnpqrstvwxz2456789]{5}\b`)
	varying       = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|secret-[0-9a-f]{8}_?|\b[0-9a-f]{64}\b|\b[a-z0-9]{54}(\b|_)`)
)

func replay(t *testing.T, name string, options replayOptions) {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	patterns := append([]string{
		"*TS", "*.lastUsedAt", "*.metadata.resourceVersion", "*.metadata.fields", "*.metadata.relationships", "*.labels.cattle.io/last-login",
	}, options.ignore...)
	r := &replayer{
		client: start(t, Options{NoWebhook: true}), earlier: map[int]bool{}, conditions: options.conditions,
		ignored: regexp.MustCompile("^(" + strings.NewReplacer(`\*`, ".*", "\n", "|").Replace(regexp.QuoteMeta(strings.Join(patterns, "\n"))) + ")$"),
	}
	for line := range bytes.Lines(recordedAdmin.ReplaceAll(content, []byte(adminID))) {
		e := exchange{raw: string(line)}
		if err := json.Unmarshal(line, &e); err != nil {
			t.Fatal(err)
		}
		r.exchanges = append(r.exchanges, e)
	}
	if prepare := options.before[0]; prepare != nil {
		prepare(r.client)
	}
	r.locked(func(w *world) { w.nameSource = r.recordedNames() })

	previous, failures := 0, 0
	for i, e := range r.exchanges {
		r.locked(func(*world) { r.position = i })
		// Repeated reads are cut from a recording, so the n that a hook names may be absent.
		for previous++; previous <= e.N; previous++ {
			if prepare := options.before[previous]; prepare != nil {
				prepare(r.client)
			}
		}
		previous = e.N
		if slices.Contains(options.skip, e.N) {
			continue
		}
		if differences := r.play(i); len(differences) > 0 {
			t.Errorf("exchange %d, %s %s:\n  %s", e.N, e.Method, e.Path, strings.Join(differences, "\n  "))
			if failures++; failures == 8 {
				t.FailNow()
			}
		}
	}
}

// recordedNames hands out the next name with a prefix that the recording has not shown before.
func (r *replayer) recordedNames() func(string, int) string {
	used := map[string]bool{}
	return func(prefix string, length int) string {
		pattern := regexp.MustCompile(fmt.Sprintf(`\b%s[a-z0-9]{%d}\b`, regexp.QuoteMeta(prefix), length))
		for i, e := range r.exchanges {
			used[e.As] = true
			for _, name := range pattern.FindAllString(e.raw, -1) {
				if i < r.position || strings.Contains(fmt.Sprint(e.Path, e.Request), name) && i == r.position {
					used[name] = true
				} else if !used[name] {
					used[name] = true
					return name
				}
			}
		}
		return ""
	}
}

func (r *replayer) play(i int) []string {
	e := r.exchanges[i]
	if e.Method == "GET" && r.earlier[i] {
		return nil
	}
	if e.Method != "GET" && e.Status < 400 {
		for r.step() {
		}
		maps.DeleteFunc(r.earlier, func(later int, _ bool) bool { return sameObject(r.exchanges[later].Path, e.Path) })
		return r.send(e)
	}
	differences := r.send(e)
	for len(differences) > 0 && r.step() {
		differences = r.send(e)
	}
	return differences
}

func sameObject(a, b string) bool {
	a, _, _ = strings.Cut(a, "?")
	b, _, _ = strings.Cut(b, "?")
	return strings.EqualFold(a, b)
}

// step runs one controller step, if any is pending, after noting which of the next reads match before it.
func (r *replayer) step() (pending bool) {
	if r.locked(func(w *world) { pending = len(w.steps) > 0 }); !pending {
		return false
	}
	for i := r.position + 1; i < min(r.position+25, len(r.exchanges)); i++ {
		if e := r.exchanges[i]; e.Method == "GET" && e.Status == 200 && !r.earlier[i] && len(r.send(e)) == 0 {
			r.earlier[i] = true
		}
	}
	r.locked((*world).runStep)
	return true
}

func (r *replayer) send(e exchange) []string {
	caller := r.client
	request := normal(e.Request)
	r.locked(func(w *world) {
		// A token that the recording did not make is the admin's.
		if token := w.get("", "token", e.As); token != nil {
			caller.credential = credentialOf(token)
		} else if e.As == "" || e.Status == 401 {
			caller.credential = ""
		}
	})
	// Versions are the server's own, so an update that was not refused as stale carries the current one.
	if body, _ := request.(object); e.Status != 409 && at(body, "metadata", "resourceVersion") != nil && e.Method == "PUT" {
		if _, current, _ := r.try("GET", e.Path, nil); current != nil {
			stored, _ := current.(object)
			ensure(body, "metadata")["resourceVersion"] = at(stored, "metadata", "resourceVersion")
		}
	}
	status, body, err := caller.try(e.Method, e.Path, request)
	if err != nil || status != e.Status {
		// Whether a finalizer was in place yet is a race on Rancher too.
		if e.Method == "DELETE" && status/100 == 2 && e.Status/100 == 2 {
			return nil
		}
		return []string{fmt.Sprintf("got %d %v (%v), want %d %v", status, body, err, e.Status, e.Response)}
	}
	return r.compare("", body, e.Response)
}

func (r *replayer) compare(path string, got, want any) (differences []string) {
	if r.ignored.MatchString(path) {
		return nil
	}
	gotObject, gotIsObject := got.(object)
	wantObject, wantIsObject := want.(object)
	gotList, gotIsList := got.([]any)
	wantList, wantIsList := want.([]any)
	switch {
	case path == "" && wantObject["type"] == "collection":
		return r.compare("", gotObject["data"], wantObject["data"])
	case r.conditions != nil && strings.HasSuffix(path, ".conditions"):
		for _, name := range r.conditions {
			status := func(list []any) any { return conditionOf(object{"conditions": list}, name)["status"] }
			differences = append(differences, r.compare(path+"."+name, status(gotList), status(wantList))...)
		}
	case gotIsObject && wantIsObject:
		if path == "" {
			path = text(wantObject, "type")
			gotObject, wantObject = r.comparable(gotObject, wantObject)
		}
		names := slices.Sorted(maps.Keys(wantObject))
		for name := range gotObject {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		for _, name := range names {
			differences = append(differences, r.compare(path+"."+name, gotObject[name], wantObject[name])...)
		}
	case gotIsList && wantIsList && len(gotList) == len(wantList):
		for i := range wantList {
			differences = append(differences, r.compare(path, gotList[i], wantList[i])...)
		}
	case strings.HasSuffix(path, ".annotations") && (gotIsObject || wantIsObject), strings.HasSuffix(path, ".labels") && (gotIsObject || wantIsObject):
		// Key by key, so that an ignored key is ignored where it is the only one too.
		return r.compare(path, gotObject, wantObject)
	case r.plain(got) != r.plain(want):
		differences = append(differences, fmt.Sprintf("%s: got %.300s, want %.300s", path, r.plain(got), r.plain(want)))
	}
	return differences
}

// comparable leaves out the links that the cut recording lacks, and the actions that the stand-in does not have.
func (r *replayer) comparable(got, want object) (object, object) {
	got, want = clone(got), clone(want)
	maps.DeleteFunc(ensure(got, "links"), func(name string, _ any) bool { return !slices.Contains([]string{"self", "update", "remove"}, name) })
	ensure(got, "actions")
	ensure(want, "links")
	maps.DeleteFunc(ensure(want, "actions"), func(name string, _ any) (absent bool) {
		r.locked(func(w *world) {
			absent = !slices.ContainsFunc([]*kind{w.kinds[text(want, "type")], w.kinds["v1:"+text(want, "type")]}, func(k *kind) bool {
				return k != nil && k.handler(name, func(r rules) map[string]handler { return r.actions }) != nil
			})
		})
		return absent
	})
	return got, want
}

// plain is a value as text, without times, uuids, secrets and the server's address.
func (r *replayer) plain(value any) string {
	encoded := encode([]any{value}, map[string][]string{})
	masked := varying.ReplaceAllString(strings.ReplaceAll(string(encoded), r.URL, "https://rancher.test"), "…")
	return masked[1 : len(masked)-1]
}

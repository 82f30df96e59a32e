package bench_test

import (
	"io"
	"log"
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
)

func TestMain(m *testing.M) {
	// The SDK logs every plan there.
	log.SetOutput(io.Discard)
	os.Exit(m.Run())
}

// eachWorkload runs a test for every workload, on a virtual clock.
func eachWorkload(t *testing.T, test func(*testing.T, *acctest.Rancher, workload)) {
	t.Helper()
	for name, w := range workloads() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			acctest.OnVirtualClock(t, w.options, func(t *testing.T, r *acctest.Rancher) { test(t, r, w) })
		})
	}
}

// A new type fails here until the benchmark can run it: see ownWorkloads and ownUses.
func TestEveryTypeIsInTheBenchmark(t *testing.T) {
	t.Parallel()
	p, all := acctest.StandIn(t).Provider(), workloads()
	timed := func(typeName string) bool {
		_, has := all[typeName]
		// No supported Rancher can hold a node pool.
		return has || typeName == "rancher2_node_pool"
	}
	for name := range p.Schema.ResourceSchemas {
		if !timed(name) {
			t.Errorf("%s has no workload", name)
		}
	}
	for _, u := range uses(p) {
		if !timed(u.on) {
			t.Errorf("%s %s runs on %s, which has no workload", u.kind, u.typeName, u.on)
		}
	}
	eachWorkload(t, func(t *testing.T, r *acctest.Rancher, w workload) {
		w.run(t, r, 2, func(_ string, work func()) { work() })
	})
}

// listedObjects is enough objects of any type for a plan to list them.
const listedObjects = 13

// compareListsWithSingleReads refreshes objects both ways, and returns how many requests each way took.
func compareListsWithSingleReads(
	t *testing.T, objects []*acctest.Resource, reader *acctest.Rancher,
) (singly, listing int64) {
	t.Helper()
	var requests atomic.Int64
	p := reader.Behind(func(w http.ResponseWriter, req *http.Request, rancher http.Handler) {
		requests.Add(1)
		rancher.ServeHTTP(w, req)
	}).Provider()
	refresh := func(i int) []any {
		object := *objects[i]
		object.Provider = p
		said := object.TryRefresh()
		return []any{object.State, object.Private(), said.Errors(), said.Warnings()}
	}
	want := make([][]any, len(objects))
	for i := range objects {
		// The first read of a run is a single one.
		p.Forget()
		want[i] = refresh(i)
	}
	singly = requests.Swap(0)
	p.Forget()
	for i := range objects {
		acctest.Equal(t, "what a refresh from lists gives", refresh(i), want[i])
	}
	return singly, requests.Load()
}

// A list may show an object in another shape than a single read does, so each type is tried.
func TestAccAPlanOfAnyTypeIsTheSameFromLists(t *testing.T) {
	t.Parallel()
	for name, w := range workloads() {
		if !w.real {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := acctest.Any(t)
			configs, p := w.configs(t, r, listedObjects)
			objects := make([]*acctest.Resource, len(configs))
			acctest.TenAtATime(len(configs), func(i int) {
				objects[i] = p.Disposable(name)
				objects[i].Apply(configs[i])
			})
			// Controllers go on writing to new objects for a while.
			r.Eventually("the objects to stay as they are", func() bool { return unchanging(p, objects) })
			singly, listing := compareListsWithSingleReads(t, objects, r)
			if listing >= singly && !acctest.Real() {
				t.Errorf("the plan took %d requests, and takes %d singly", listing, singly)
			}
			acctest.TenAtATime(len(objects), func(i int) { objects[i].Destroy() })
		})
	}
}

// unchanging reports whether a refresh after a pause finds every object as the last refresh did.
func unchanging(p *acctest.Provider, objects []*acctest.Resource) bool {
	if acctest.Real() {
		time.Sleep(3 * time.Second)
	}
	p.Forget()
	same := true
	for _, object := range objects {
		before := object.State
		object.Refresh()
		same = same && wire.SameJSON(before, object.State)
	}
	return same
}

// Rancher answers a filter that a type lacks with the whole collection. The result is still right, but slow.
func TestParallelCallsSendOnlyFiltersThatRancherKnows(t *testing.T) {
	t.Parallel()
	eachWorkload(t, func(t *testing.T, r *acctest.Rancher, w workload) {
		ignored := map[string]bool{}
		for _, request := range r.During(func() { w.run(t, r, 3, func(_ string, work func()) { work() }) }) {
			if request.Path == "/v3/authconfigs" {
				// There is one for each login provider, so the whole list is short.
				continue
			}
			for _, filter := range request.IgnoredFilters {
				ignored[request.Path+"?"+filter] = true
			}
		}
		acctest.Equal(t, "the ignored filters", ignored, map[string]bool{})
	})
}

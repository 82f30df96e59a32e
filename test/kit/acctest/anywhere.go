package acctest

import (
	"context"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/standin"
)

// copiesVariable is how many copies of each Anywhere test run at once on a real Rancher, to bring out races.
const copiesVariable = "RANCHER_TESTACC_COPIES"

// Anywhere is Any for a parallel test that waits: the stand-in has slow controllers, and runs on a virtual clock.
func Anywhere(t *testing.T, test func(*testing.T, *Rancher)) {
	t.Helper()
	t.Parallel()
	if !Real() {
		OnVirtualClock(t, standin.Options{Lag: time.Second}, test)
		return
	}
	copies, _ := strconv.Atoi(os.Getenv(copiesVariable)) // Most often it is not set.
	if copies < 2 {
		test(t, Any(t))
		return
	}
	var group sync.WaitGroup
	for i := range copies {
		group.Go(func() { t.Run(strconv.Itoa(i), func(t *testing.T) { test(t, Any(t)) }) })
	}
	group.Wait()
}

// Disposable returns an instance that does not exist yet. On a real Rancher it is destroyed when the test ends, also after a failure.
func (p *Provider) Disposable(typeName string) *Resource {
	p.t.Helper()
	r := p.Resource(typeName)
	if Real() {
		p.t.Cleanup(func() {
			r.Provider.Context = func() context.Context { return withoutCancel(p.t) }
			if problem := r.TryDestroy().Errors(); problem != "" {
				p.t.Errorf("cleaning up: %s", problem)
			}
		})
	}
	return r
}

package acctest

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-rancher2/test/kit/standin"
)

// OnVirtualClock runs a test with a stand-in in memory, on a clock that starts at the real time and costs none.
func OnVirtualClock(t *testing.T, options standin.Options, test func(*testing.T, *Rancher)) {
	t.Helper()
	now := time.Now()
	options.InMemory = true
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(now))
		test(t, StandIn(t, options))
	})
}

// TenAtATime starts jobs in order, as many at once as Terraform does.
func TenAtATime(jobs int, work func(i int)) {
	slots := make(chan struct{}, 10)
	var group sync.WaitGroup
	for i := range jobs {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			work(i)
		})
	}
	group.Wait()
}

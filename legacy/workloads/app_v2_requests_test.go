package workloads_test

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestRequestsForManyApps(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{Lag: 100 * time.Millisecond}, func(t *testing.T, r *acctest.Rancher) {
		p, apps := r.Provider(), make([]*acctest.Resource, 100)
		config := func(i int) values { return web("name", fmt.Sprint("a", i), "values", "a: 1") }
		atMost := func(limit int, what string, work func(i int)) {
			p.Forget()
			if n := len(r.During(func() { acctest.TenAtATime(len(apps), work) })); n > limit {
				t.Errorf("the %s of %d apps took %d requests, and may take %d", what, len(apps), n, limit)
			}
		}
		atMost(1100, "apply", func(i int) { apps[i] = p.Create(appType, config(i)) })
		r.Settle()
		atMost(20, "plan", func(i int) { apps[i].Converged(config(i)) })
		atMost(700, "destroy", func(i int) { apps[i].Destroy() })
	})
}

func TestASlowInstallIsWatchedAndNotPolled(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{Lag: 5 * time.Second}, func(t *testing.T, r *acctest.Rancher) {
		requests := r.During(func() { r.Provider().Create(appType, web()) })
		acctest.Equal(t, "the requests for the operation", acctest.Count(requests, acctest.On("GET", "operations")), 1)
	})
}

func TestAnInstallIsPolledWhereNoWatchGetsThrough(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]standin.Fault{
		"refused": {Status: 403}, "buffered": {Hang: true}, "a sign-in page": {Body: "<html>"},
	} {
		acctest.OnVirtualClock(t, standin.Options{Lag: time.Second}, func(t *testing.T, r *acctest.Rancher) {
			fault.Match = acctest.On("GET", "watch=true")
			r.Inject(fault)
			started := time.Now()
			requests := r.During(func() { r.Provider().Create(appType, web()) })
			acctest.Equal(t, "the watches, when "+name, acctest.Count(requests, fault.Match), 1)
			acctest.Equal(t, "whether it was prompt, when "+name, time.Since(started) < 15*time.Second, true)
		})
	}
}

func TestARefreshReadsHelmsRecordOnlyForANewRevision(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	app := p.Create(appType, web("values", "replicas: 3"))
	recordsRead := func() int {
		return acctest.Count(r.During(func() { app.Refresh() }), acctest.On("GET", "sh.helm.release"))
	}
	acctest.Equal(t, "the reads after an install", recordsRead(), 0)
	setElsewhere(r, "replicas", 4)
	acctest.Equal(t, "the reads after an upgrade elsewhere", []int{recordsRead(), recordsRead()}, []int{1, 0})

	// A release that is installed again has the old revision number, with other values.
	app.Apply(web("values", "replicas: 3"))
	r.Edit(appKey, func(o map[string]any) {
		values(o).Object("metadata.ownerReferences.0")["uid"] = "another"
		values(o).Set("status._values.replicas", 5)
	})
	app.Refresh()
	acctest.Equal(t, "the values", app.State["values"], "replicas: (set outside Terraform)\n")
}

package faults_test

import (
	"sync"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// kind is one way in which a request goes wrong.
type kind struct {
	name  string
	fault standin.Fault
	// retried kinds must not fail the operation.
	retried bool
	// interrupt is Ctrl-C as the request arrives.
	interrupt bool
	// outage is how long Rancher is down after the request.
	outage time.Duration
	// silence has every later request hang too.
	silence bool
}

func kinds() []kind {
	const (
		page     = "<html><body>Sign in to continue</body></html>"
		noSchema = `{"type":"error","status":"404","code":"NotFound","message":"failed to find schema"}`
	)
	return []kind{
		{name: "429", fault: standin.Fault{Status: 429}, retried: true},
		{name: "500", fault: standin.Fault{Status: 500}, retried: true},
		{name: "500 after the write", fault: standin.Fault{Status: 500, After: true}, retried: true},
		{name: "a proxy's 502 after the write", fault: standin.Fault{Status: 502, Body: page, After: true}, retried: true},
		{name: "503", fault: standin.Fault{Status: 503}, retried: true},
		{name: "409", fault: standin.Fault{Status: 409}, retried: true},
		{name: "a reset before the write", fault: standin.Fault{Reset: true}, retried: true},
		{name: "a reset after the write", fault: standin.Fault{Reset: true, After: true}, retried: true},
		{name: "a cut-off body", fault: standin.Fault{CutOff: true, After: true}, retried: true},
		{name: "a hang before the write", fault: standin.Fault{Hang: true}, retried: true},
		{name: "a hang after the write", fault: standin.Fault{Hang: true, After: true}, retried: true},
		{name: "a restart", fault: standin.Fault{Reset: true, After: true}, outage: time.Minute, retried: true},
		{name: "a page as 200", fault: standin.Fault{Status: 200, Body: page}},
		{name: "a page as 200 after the write", fault: standin.Fault{Status: 200, Body: page, After: true}},
		{name: "403", fault: standin.Fault{Status: 403}},
		{name: "a proxy's 403", fault: standin.Fault{Status: 403, Body: page}},
		// Rancher's own "no such object" is no fault: it is the one answer that is believed.
		{name: "404 for the type", fault: standin.Fault{Status: 404, Body: noSchema}},
		{name: "a proxy's 404", fault: standin.Fault{Status: 404, Body: page}},
		{name: "Ctrl-C", fault: standin.Fault{After: true}, interrupt: true},
		{name: "Ctrl-C in a hang", fault: standin.Fault{Hang: true, After: true}, interrupt: true},
		{name: "Ctrl-C on a silent server", fault: standin.Fault{Hang: true}, interrupt: true, silence: true},
	}
}

// trial is one fault, at one request of an operation.
type trial struct {
	kind
	at int
}

// strike is a trial under way.
type strike struct {
	sync.Mutex
	seen int
	// request is the one that was hit, at the time when.
	request *acctest.Request
	when    time.Time
}

// arm injects the trial, and returns the function that lifts it and says what it hit.
func (tr trial) arm(r *acctest.Rancher, interrupt func()) (lift func() *strike) {
	s := &strike{}
	since := func(within func(time.Duration) bool) func(acctest.Request) bool {
		return func(acctest.Request) bool {
			s.Lock()
			defer s.Unlock()
			return s.request != nil && within(time.Since(s.when))
		}
	}
	// A fault that picks its requests counts only those.
	picks := tr.fault.Match
	tr.fault.Match = func(request acctest.Request) bool {
		if picks != nil && !picks(request) {
			return false
		}
		s.Lock()
		defer s.Unlock()
		if s.seen++; s.seen != tr.at+1 {
			return false
		}
		s.request, s.when = &request, time.Now()
		r.RefuseConnections(tr.outage / 2)
		if tr.interrupt {
			interrupt()
		}
		return true
	}
	lifts := []func(){
		r.InjectOptional(tr.fault),
		// In a restart nothing listens at first, and then an ingress with nothing behind it.
		r.InjectOptional(standin.Fault{Reset: true, Match: since(func(d time.Duration) bool { return d < tr.outage/2 })}),
		r.InjectOptional(standin.Fault{Status: 503, Body: "<html>Service Unavailable</html>", Match: since(func(d time.Duration) bool { return d < tr.outage })}),
		r.InjectOptional(standin.Fault{Hang: true, Match: since(func(time.Duration) bool { return tr.silence })}),
	}
	return func() *strike {
		for _, lift := range lifts {
			lift()
		}
		r.RefuseConnections(0)
		return s
	}
}

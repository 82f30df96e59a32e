package acctest

import (
	"fmt"
	"path/filepath"
	"runtime"
	"sync/atomic"

	"terraform-provider-rancher2/test/kit/standin"
)

// Inject adds a fault to the stand-in, and returns the function that lifts it. The test fails if no request
// ever met the fault, since it would otherwise pass without having tried what it is about.
func (r *Rancher) Inject(fault standin.Fault) (lift func()) {
	_, file, line, _ := runtime.Caller(1)
	place := fmt.Sprintf("%s:%d", filepath.Base(file), line)

	// The stand-in asks a fault's Match only if no earlier fault has taken the request.
	var fired atomic.Bool
	match := fault.Match
	fault.Match = func(request Request) bool {
		matches := match == nil || match(request)
		if matches {
			fired.Store(true)
		}
		return matches
	}
	r.t.Cleanup(func() {
		if !fired.Load() && !r.t.Failed() && !r.t.Skipped() {
			r.t.Errorf("the fault injected at %s never fired: correct its Match, or use InjectOptional if no request has to meet it", place)
		}
	})
	return r.Server.Inject(fault)
}

// InjectOptional is Inject for a fault that need not fire, such as one of a sweep.
func (r *Rancher) InjectOptional(fault standin.Fault) (lift func()) { return r.Server.Inject(fault) }

// OnRequest calls a function with each request before the stand-in serves it, until stop is called.
// The function may call the server, to change it at an exact moment.
func (r *Rancher) OnRequest(see func(Request)) (stop func()) {
	return r.Server.Inject(standin.Fault{Match: func(request Request) bool {
		see(request)
		return false
	}})
}

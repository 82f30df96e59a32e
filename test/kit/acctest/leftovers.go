package acctest

import "context"

// DestroyAfterTest has the instance destroyed when the test ends, also after a failure, if it still exists then.
func (r *Resource) DestroyAfterTest() *Resource {
	p := *r.Provider
	p.t.Cleanup(func() {
		ctx := withoutCancel(p.t)
		p.Context = func() context.Context { return ctx }
		r.Provider = &p
		if failure := r.TryDestroy().Errors(); failure != "" {
			p.t.Error(failure)
		}
	})
	return r
}

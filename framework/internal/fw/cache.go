package fw

import (
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// cache holds a type's description. The framework constructs a resource anew for every call from Terraform,
// and describing one takes longer than planning it.
type cache struct {
	once      sync.Once
	described described
	diags     diag.Diagnostics
}

// cacheUser is embedded in Stored and in Lookup.
type cacheUser struct{ cache *cache }

func (u *cacheUser) useCache(c *cache) { u.cache = c }

// cached returns the description, and calls describe only if there is none yet.
func (u *cacheUser) cached(diags *diag.Diagnostics, describe func(*diag.Diagnostics) described) described {
	c := u.cache
	if c == nil {
		return describe(diags)
	}
	c.once.Do(func() { c.described = describe(&c.diags) })
	diags.Append(c.diags...)
	return c.described
}

// Cached wraps the constructor of a resource or of a data source, so that all its instances share one description.
func Cached[T any](build func() T) func() T {
	shared := &cache{}
	return func() T {
		instance := build()
		if user, is := any(instance).(interface{ useCache(*cache) }); is {
			user.useCache(shared)
		}
		return instance
	}
}

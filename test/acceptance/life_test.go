package acceptance_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

type values = acctest.Values

var with = acctest.With

// caller is the provider as one user runs it.
type caller struct {
	*acctest.Provider
	rancher *acctest.Rancher
	t       *testing.T
}

func as(t *testing.T, r *acctest.Rancher) caller {
	t.Helper()
	p := r.Provider()
	p.Context = func() context.Context { return outliving(t) }
	return caller{p, r, t}
}

// outliving is for what a clean-up may call: by then, the test's own context has ended.
func outliving(t *testing.T) context.Context {
	t.Helper()
	return context.WithoutCancel(t.Context())
}

// create makes a resource whose next plan is empty. It is destroyed after the test, if it is still there.
func (c caller) create(typeName string, config values) *acctest.Resource {
	c.t.Helper()
	resource := c.Resource(typeName)
	c.t.Cleanup(func() {
		if errors := resource.TryDestroy().Errors(); errors != "" {
			c.t.Errorf("cleaning up: %s", errors)
		}
	})
	c.apply(resource, config)
	return resource
}

// apply must raise no warning, and leave an empty plan in the next run.
func (c caller) apply(resource *acctest.Resource, config values) {
	c.t.Helper()
	acctest.Equal(c.t, "the warnings of "+resource.Type, resource.Apply(config).Warnings(), "")
	c.Forget()
	resource.Converged(config)
}

// destroy checks with the state from before that the object is gone. Only an admin can tell that from a hidden one.
func (c caller) destroy(resource *acctest.Resource, admin *acctest.Rancher) {
	c.t.Helper()
	former := *resource
	resource.Destroy()
	former.Provider = admin.Provider()
	if former.Refresh(); former.State != nil {
		c.t.Errorf("%s %q can still be read after its destroy", resource.Type, former.ID())
	}
}

// life describes one resource from its create to its destroy.
type life struct {
	config values
	// change is what an update adds to the configuration, as dotted path and value in turn.
	change []any
	// lookup and list are the arguments of the type's data source and list resource, if it has them.
	lookup, list values
	// shown names the attributes that the data source, the list and an import must give as the state has them.
	shown []string
}

// live creates a resource, updates it, finds it in every way, and destroys it.
func (c caller) live(admin *acctest.Rancher, typeName string, l life) {
	c.t.Helper()
	resource := c.create(typeName, with(l.config, "labels", values{"stage": "first", "dropped": "soon"}))
	c.apply(resource, with(l.config, append([]any{"labels", values{"stage": "second"}}, l.change...)...))
	labels := resource.State.Object("labels")
	acctest.Equal(c.t, "the labels of "+typeName, []any{labels["stage"], labels["dropped"]}, []any{"second", nil})

	compare := func(source string, found values) {
		c.t.Helper()
		for _, name := range append([]string{"id"}, l.shown...) {
			acctest.Equal(c.t, fmt.Sprintf("%s of %s, from %s", name, typeName, source), found.Get(name), resource.State.Get(name))
		}
	}
	if l.lookup != nil {
		compare("the data source", c.Data(typeName, l.lookup))
	}
	if l.list != nil {
		listed := c.awaitListed(typeName, l.list, resource.ID())
		compare("the list", listed.State)
		imported := c.Resource(typeName)
		acctest.Equal(c.t, "the errors of the import of "+typeName, imported.TryImportIdentity(listed.Identity).Errors(), "")
		compare("an import", imported.State)
	}
	c.destroy(resource, admin)
}

// awaitListed waits, since Rancher answers some lists from a cache.
func (c caller) awaitListed(typeName string, config values, id string) (found acctest.Listed) {
	c.t.Helper()
	c.rancher.Eventually(fmt.Sprintf("the list of %s to hold %q", typeName, id), func() bool {
		c.Forget()
		results := c.List(typeName, config)
		i := slices.IndexFunc(results, func(result acctest.Listed) bool { return result.State.String("id") == id })
		if i >= 0 {
			found = results[i]
		}
		return i >= 0
	})
	return found
}

// inEachCluster runs a test in Rancher's own cluster and in a downstream one.
func inEachCluster(t *testing.T, test func(t *testing.T, admin *acctest.Rancher, cluster string)) {
	t.Helper()
	for _, where := range []string{"local", "downstream"} {
		t.Run(where, func(t *testing.T) {
			t.Parallel()
			admin, cluster := acctest.Any(t), "local"
			if where == "downstream" {
				cluster = admin.Downstream()
			}
			test(t, admin, cluster)
		})
	}
}

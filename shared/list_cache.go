package shared

import (
	"context"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-rancher2/shared/wire"
)

// Terraform has no batch read. So once a plan has read a few objects of a kind, the rest are answered from lists that
// its calls share. A list only ever says "here it is". For anything else, the caller asks Rancher as it would have.

// listPatience is how long calls wait for a page or a review. After that they go on singly, and it serves later ones.
const listPatience = time.Second

// shelves holds what each credential has listed since this process last wrote anything.
type shelves struct {
	mu      sync.Mutex
	byToken map[string]*shelf
	// planning is set by a refresh, which Terraform never asks of a process that applies.
	planning bool
}

// shelf is one credential's lists, and the reads that pay for them.
type shelf struct {
	mu sync.Mutex
	tally
	kinds map[Resource]*tally
	// lists are by path, and rights by cluster and namespace.
	lists  map[string]*listing
	rights map[[2]string]*rights
	// refreshed holds the objects that have been refreshed. Whoever asks again wants a second opinion.
	refreshed map[refreshedKey]bool
}

type refreshedKey struct {
	resource Resource
	path, id string
}

func (s *shelves) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byToken, s.planning = nil, false
}

type waitingKey struct{}

// shelf is nil unless the call may be answered from a list that is older than itself. A data source may be read
// during an apply, just after another provider has changed its object, so that needs proof of a plan.
func (c *Clients) shelf(ctx context.Context) *shelf {
	why := PurposeOf(ctx)
	server, err := c.authorized()
	if err != nil || why != Refreshing && why != LookingUp || ctx.Value(waitingKey{}) != nil {
		return nil
	}
	s, token := &server.shelves, c.Credential().Token
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.planning = s.planning || why == Refreshing; !s.planning {
		return nil
	}
	if s.byToken == nil {
		s.byToken = map[string]*shelf{}
	}
	return entry(s.byToken, token, func() *shelf {
		return &shelf{kinds: map[Resource]*tally{}, lists: map[string]*listing{}, rights: map[[2]string]*rights{}, refreshed: map[refreshedKey]bool{}}
	})
}

// entry returns a map's value, which it makes if there is none.
func entry[K comparable, V any](m map[K]*V, key K, fresh func() *V) *V {
	if m[key] == nil {
		m[key] = fresh()
	}
	return m[key]
}

func zero[V any]() *V { return new(V) }

// count notes a read, and returns the lists that might answer it.
func (s *shelf) count(col Collection, k Resource, namespace string) (lists []*listing) {
	of := entry(s.kinds, k, zero)
	s.reads++
	of.reads++
	for _, path := range k.listPaths(col, namespace) {
		l := entry(s.lists, path, func() *listing { return newListing(s, of, col.Clients, k, path) })
		l.reads++
		lists = append(lists, l)
	}
	return lists
}

// listed returns an object from a list, in the shape of a single read, or nil.
func (col Collection) listed(ctx context.Context, id string) wire.Object {
	object := col.fromList(ctx, strings.TrimPrefix(id, col.IDPrefix))
	if object != nil && col.ListedAs.isNative() {
		return col.ListedAs.asV1(object)
	}
	return object
}

// fromList returns an object as its list shows it, or nil.
func (col Collection) fromList(ctx context.Context, id string) wire.Object {
	s, k := col.Clients.shelf(ctx), col.ListedAs
	if s == nil || k == (Resource{}) {
		return nil
	}
	namespace, name := SplitID(id)
	if k.isNative() {
		// The names of some Kubernetes types, such as roles, may hold a colon.
		namespace, name = path.Split(id)
		namespace = strings.TrimSuffix(namespace, "/")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if PurposeOf(ctx) == Refreshing {
		key := refreshedKey{k, col.Path, id}
		if s.refreshed[key] {
			return nil
		}
		s.refreshed[key] = true
	}
	lists := s.count(col, k, namespace)
	entry(s.rights, [2]string{k.Cluster, namespace}, zero).reads++
	mayGet := func() bool { return s.mayGet(ctx, col.Clients, k, namespace, name) }
	holds := func(l *listing) bool { return l.objects[id] != nil }

	found := slices.IndexFunc(lists, holds)
	for i := 0; found < 0 && i < len(lists); i++ {
		// A namespace's list is of no use without the right, and is not asked for.
		if i > 0 && (lists[0].cursor.Done || !lists[i].due() || !mayGet()) {
			break
		}
		if lists[i].readUntil(ctx, holds) {
			found = i
		}
	}
	if found < 0 || !mayGet() {
		return nil
	}
	s.hits++
	s.kinds[k].hits++
	return lists[found].object(id)
}

// listedWith returns the objects that match a filter from a whole v3 list, or none.
func (col Collection) listedWith(ctx context.Context, filter url.Values) (objects []wire.Object) {
	s := col.Clients.shelf(ctx)
	k := col.ListedAs
	if s == nil || k == (Resource{}) || col.IsV1 || len(filter) == 0 {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.count(col, k, "")[0]
	if !l.readUntil(ctx, func(l *listing) bool { return l.cursor.Done }) {
		return nil
	}
	field := slices.Max(slices.Collect(maps.Keys(filter)))
	for _, id := range l.indexBy(field)[filter.Get(field)] {
		if object := l.object(id); MatchesFilter(object, filter) {
			objects = append(objects, object)
		}
	}
	if objects != nil {
		s.kinds[k].hits++
	}
	return objects
}

// errand is a request that calls share. It outlives the call that began it.
type errand struct {
	began time.Time
	done  chan struct{}
}

// begin runs work without the shelf's lock, and then what work returns with it.
func (s *shelf) begin(ctx context.Context, work func(context.Context) (store func())) *errand {
	e := &errand{time.Now(), make(chan struct{})}
	go func() {
		store := work(context.WithoutCancel(ctx))
		s.mu.Lock()
		defer s.mu.Unlock()
		store()
		close(e.done)
	}()
	return e
}

// await gives up the shelf's lock until an errand is done, and reports whether that was in time.
func (s *shelf) await(ctx context.Context, e *errand) bool {
	s.mu.Unlock()
	defer s.mu.Lock()
	select {
	case <-e.done:
		return true
	case <-ctx.Done():
	case <-time.After(listPatience - time.Since(e.began)):
	}
	return false
}

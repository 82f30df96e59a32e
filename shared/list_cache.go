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

// Terraform has no batch read. So once a plan has read a few objects of a type, the other reads are answered from
// lists that the plan's calls share. A list can only confirm an object. If a list lacks the object, the caller asks
// Rancher as it would have without the cache. docs/maintainers/performance.md has the rules and their reasons.

// sharedRequestTimeout is how long calls wait for a request that they share. After that each call asks by itself.
const sharedRequestTimeout = time.Second

// listCaches holds what each credential has listed since this process last wrote anything.
type listCaches struct {
	mu      sync.Mutex
	byToken map[string]*listCache
	// planning is set by a refresh or a query, which Terraform never asks of a process that applies.
	planning bool
}

// listCache holds one credential's lists, and the counts that their budgets come from.
type listCache struct {
	mu sync.Mutex
	usage
	byResource map[Resource]*usage
	// lists are by URL path.
	lists  map[string]*cachedList
	rights map[rightsScope]*rights
	// refreshed holds the objects that have been refreshed. A second refresh of one always asks Rancher.
	refreshed map[objectKey]bool
}

type objectKey struct {
	resource Resource
	path, id string
}

func newListCache() *listCache {
	return &listCache{
		byResource: map[Resource]*usage{},
		lists:      map[string]*cachedList{},
		rights:     map[rightsScope]*rights{},
		refreshed:  map[objectKey]bool{},
	}
}

func (all *listCaches) clear() {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.byToken, all.planning = nil, false
}

// waitingKey marks the context of a wait, which must never see a cached object.
type waitingKey struct{}

// listCache returns nil unless the call may be answered from a list that is older than the call. A data source may
// be read during an apply, just after another provider has changed its object, so it needs proof that this is a plan.
func (c *Clients) listCache(ctx context.Context) *listCache {
	purpose, inQuery := PurposeOf(ctx), ctx.Value(queryKey{}) != nil
	if purpose != Refreshing && purpose != LookingUp && !inQuery || ctx.Value(waitingKey{}) != nil {
		return nil
	}
	server, err := c.authorized()
	if err != nil {
		return nil
	}
	all := &server.listCaches
	all.mu.Lock()
	defer all.mu.Unlock()
	all.planning = all.planning || purpose == Refreshing || inQuery
	if !all.planning {
		return nil
	}
	if all.byToken == nil {
		all.byToken = map[string]*listCache{}
	}
	return getOrAdd(all.byToken, c.Credential().Token, newListCache)
}

// getOrAdd returns a map's value, and creates the value if the key is missing.
func getOrAdd[K comparable, V any](m map[K]*V, key K, create func() *V) *V {
	if m[key] == nil {
		m[key] = create()
	}
	return m[key]
}

func zero[V any]() *V { return new(V) }

// countRead adds a read to the budgets, and returns the lists that might answer it, the widest first.
func (cache *listCache) countRead(col Collection, namespace string) (lists []*cachedList) {
	ofResource := getOrAdd(cache.byResource, col.ListedAs, zero)
	cache.reads++
	ofResource.reads++
	for _, path := range col.ListedAs.listPaths(col, namespace) {
		list := getOrAdd(cache.lists, path, func() *cachedList { return newCachedList(cache, ofResource, col, path) })
		list.reads++
		lists = append(lists, list)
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
	cache, resource := col.Clients.listCache(ctx), col.ListedAs
	if cache == nil || resource == (Resource{}) {
		return nil
	}
	namespace, name := SplitID(id)
	if resource.isNative() {
		// The names of some Kubernetes types, such as roles, may hold a colon.
		namespace, name = path.Split(id)
		namespace = strings.TrimSuffix(namespace, "/")
	}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if PurposeOf(ctx) == Refreshing {
		key := objectKey{resource, col.Path, id}
		if cache.refreshed[key] {
			return nil
		}
		cache.refreshed[key] = true
	}
	lists := cache.countRead(col, namespace)
	getOrAdd(cache.rights, rightsScope{resource.Cluster, namespace}, zero).reads++
	// A query is about what the caller may list, so it needs no right to get.
	needsNoRight := resource.OwnOnly || ctx.Value(queryKey{}) != nil
	mayGet := func() bool { return needsNoRight || cache.mayGet(ctx, col.Clients, resource, namespace, name) }
	holds := func(list *cachedList) bool { return list.objects[id] != nil }

	found := slices.IndexFunc(lists, holds)
	for i := 0; found < 0 && i < len(lists); i++ {
		// A namespace's list adds nothing to a complete list of the cluster, and is of no use without the right to get.
		if i > 0 && (lists[0].cursor.Done || !lists[i].canGrow() || !mayGet()) {
			break
		}
		if lists[i].readUntil(ctx, holds) {
			found = i
		}
	}
	if found < 0 || !mayGet() {
		return nil
	}
	cache.hits++
	cache.byResource[resource].hits++
	return lists[found].object(id)
}

// listedWith returns the objects that match a filter, from a complete v3 list. It returns nil if it has no such list.
func (col Collection) listedWith(ctx context.Context, filter url.Values) (objects []wire.Object) {
	cache := col.Clients.listCache(ctx)
	if cache == nil || col.ListedAs == (Resource{}) || col.IsV1 || len(filter) == 0 {
		return nil
	}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	list := cache.countRead(col, "")[0]
	if !list.readUntil(ctx, func(list *cachedList) bool { return list.cursor.Done }) {
		return nil
	}
	field := slices.Max(slices.Collect(maps.Keys(filter)))
	for _, id := range list.indexBy(field)[filter.Get(field)] {
		if object := list.object(id); MatchesFilter(object, filter) {
			objects = append(objects, object)
		}
	}
	if objects != nil {
		cache.byResource[col.ListedAs].hits++
	}
	return objects
}

// sharedRequest is a request that runs in the background. It outlives the call that began it, so that later calls
// can use its result.
type sharedRequest struct {
	began time.Time
	done  chan struct{}
}

// begin runs work without the cache's lock, and then runs the function that work returns with the lock.
func (cache *listCache) begin(ctx context.Context, work func(context.Context) (store func())) *sharedRequest {
	request := &sharedRequest{time.Now(), make(chan struct{})}
	go func() {
		store := work(context.WithoutCancel(ctx))
		cache.mu.Lock()
		defer cache.mu.Unlock()
		store()
		close(request.done)
	}()
	return request
}

// await releases the cache's lock until a request is done, and reports whether it was done in time.
func (cache *listCache) await(ctx context.Context, request *sharedRequest) bool {
	cache.mu.Unlock()
	defer cache.mu.Lock()
	select {
	case <-request.done:
		return true
	case <-ctx.Done():
	case <-time.After(sharedRequestTimeout - time.Since(request.began)):
	}
	return false
}

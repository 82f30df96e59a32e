package shared

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Listing has a budget, so that a small plan never downloads a large collection.
// The budget is counted in objects of an ordinary size, and each read adds to it.
const (
	// singleReads is how many objects of a type are read singly before the type is listed.
	singleReads = 3
	// singleReadsOfOwn replaces singleReads for a list that cannot be fetched in pages.
	singleReadsOfOwn = 10
	// objectsPerRead is what each read adds to the run's budget.
	// Compressed, that many listed objects weigh about as much as one request.
	objectsPerRead = 25
	// objectsPerReadOfType is what each read adds to its own type's budget.
	// It keeps the reads of other types from buying the list of a type of which few objects are managed.
	objectsPerReadOfType = 100
	// freeSecrets is how many secrets may be listed before the lists must prove useful.
	// Past it, each read that a list has answered allows secretsPerHit more.
	freeSecrets, secretsPerHit = 900, 10
	// ordinarySize is in bytes. A larger object counts as several.
	ordinarySize = 4 << 10

	// The list's length is unknown before the first page, so that page's size follows the number of reads so far.
	smallestPage, largestFirstPage = 12, 100
	// heaviestPage keeps a page of large objects well below the limit on a reply.
	heaviestPage = 4 * rest.PageSize
	// slowPage is the time past which a page counts as a failure.
	// Rancher loads the whole collection for each page of a v3 list.
	slowPage = 5 * time.Second
)

// usage holds the counts of one type, or of all types.
type usage struct {
	// hits counts the reads that a list answered, and cost the objects that have been listed.
	reads, hits, cost int
	// failures counts the pages that failed or were slow, and reviews the questions about the caller's rights.
	failures, reviews int
}

// cachedList is as much of one list as has been read. Its methods need the cache's lock.
type cachedList struct {
	cache      *listCache
	ofResource *usage
	clients    *Clients
	resource   Resource
	path       string

	reads, cost int
	cursor      rest.Cursor
	// objects are by id. They are kept as JSON, which takes a fraction of the memory.
	objects map[string][]byte
	// indexes give ids by a field and its value.
	indexes map[string]map[string][]string
	pending *sharedRequest
	failed  bool
}

func newCachedList(cache *listCache, ofResource *usage, col Collection, path string) *cachedList {
	return &cachedList{
		cache:      cache,
		ofResource: ofResource,
		clients:    col.Clients,
		resource:   col.ListedAs,
		path:       path,
		cursor:     rest.Cursor{Paging: col.ListedAs.paging()},
		objects:    map[string][]byte{},
		indexes:    map[string]map[string][]string{},
	}
}

// readUntil fetches pages until enough is satisfied. It gives up when the budget is spent or a page is slow.
func (l *cachedList) readUntil(ctx context.Context, enough func(*cachedList) bool) bool {
	for !enough(l) {
		if !l.canGrow() {
			return false
		}
		if l.pending == nil {
			l.fetch(ctx, l.nextSize())
		}
		if !l.cache.await(ctx, l.pending) {
			return false
		}
	}
	return true
}

// canGrow reports whether a page is on its way, or may be asked for.
func (l *cachedList) canGrow() bool { return l.pending != nil || l.nextSize() > 0 }

// nextSize returns the size of the next page, or 0 if no page may be fetched at present.
func (l *cachedList) nextSize() int {
	if l.failed || l.cursor.Done {
		return 0
	}
	run, own := l.cache.usage, l.ofResource
	budget := min(objectsPerRead*run.reads-run.cost, objectsPerReadOfType*own.reads-own.cost)
	pageBudget := budget
	if l.resource.holdsSecrets() {
		pageBudget = min(budget, freeSecrets+secretsPerHit*own.hits-own.cost)
	}
	if l.cursor.Seen == 0 {
		size := min(max(run.reads, smallestPage), largestFirstPage)
		tooFew := own.reads <= singleReads || l.resource.OwnOnly && own.reads <= singleReadsOfOwn
		if tooFew || l.reads < 2 || own.failures > 1+own.hits || pageBudget < size {
			return 0
		}
		return size
	}
	// A part of a long list holds too few of the run's objects, so the rest is begun only if all of it is in budget.
	left := max(l.cursor.Total-l.cursor.Seen, 1)
	costOfEach := (l.cost + l.cursor.Seen/2) / l.cursor.Seen
	size := min(rest.PageSize, heaviestPage/costOfEach, pageBudget/costOfEach)
	if left*costOfEach > budget || size < min(left, largestFirstPage, heaviestPage/costOfEach) {
		return 0
	}
	return size
}

// fetch makes one attempt at a page. Whatever went wrong shows again in the single reads, which report it.
func (l *cachedList) fetch(ctx context.Context, size int) {
	at, began := l.cursor, time.Now()
	at.Size = size
	request := rest.Request{Path: l.path, Query: l.resource.selector()}
	if l.resource.OwnOnly {
		// The whole list will come, so the reply is cut off once it is over budget.
		request.MaxBytes = objectsPerRead * l.ofResource.reads * ordinarySize
	}
	l.charge(size)
	l.pending = l.cache.begin(ctx, func(ctx context.Context) func() {
		objects, cost, err := l.page(ctx, request, &at)
		return func() {
			l.charge(cost - size)
			maps.Copy(l.objects, objects)
			// A list whose length is unknown, or that this page did not advance, is not continued either.
			l.failed = err != nil || !at.Done && (at.Total == 0 || at.Seen == l.cursor.Seen)
			if l.failed || time.Since(began) > slowPage {
				l.ofResource.failures++
			}
			l.cursor, l.pending = at, nil
		}
	})
}

func (l *cachedList) charge(cost int) {
	l.cost += cost
	l.ofResource.cost += cost
	l.cache.cost += cost
}

// page reads the cursor's page, and moves the cursor on. It runs without the cache's lock.
func (l *cachedList) page(
	ctx context.Context, list rest.Request, at *rest.Cursor,
) (objects map[string][]byte, cost int, err error) {
	got, err := l.clients.Send(ctx, at.Request(list))
	if err != nil {
		return nil, 0, err
	}
	objects = map[string][]byte{}
	for _, object := range at.Advance(got.Object) {
		if l.resource.isNative() {
			l.resource.addTypeFields(object)
		}
		encoded, _ := json.Marshal(object) //nolint:errchkjson // It came as JSON.
		cost += 1 + len(encoded)/ordinarySize
		if id := l.resource.idOf(object); id != "" {
			objects[id] = encoded
		}
	}
	if !at.Done && at.Total == 0 && l.resource.selector() != nil {
		// Kubernetes tells a list's length only if the list has no selector.
		whole := rest.Cursor{Paging: at.Paging, Size: 1}
		got, err = l.clients.Send(ctx, whole.Request(rest.Request{Path: l.path}))
		if err == nil {
			whole.Advance(got.Object)
			at.Total = whole.Total
		}
	}
	return objects, cost, err
}

// object returns a copy that the caller may change.
func (l *cachedList) object(id string) (object wire.Object) {
	_ = object.UnmarshalJSON(l.objects[id]) // It was encoded here.
	return object
}

// indexBy returns the sorted ids for each value of a field. The list must be complete.
func (l *cachedList) indexBy(field string) map[string][]string {
	if l.indexes[field] == nil {
		l.indexes[field] = map[string][]string{}
		for _, id := range slices.Sorted(maps.Keys(l.objects)) {
			value := l.object(id).String(field)
			l.indexes[field][value] = append(l.indexes[field][value], id)
		}
	}
	return l.indexes[field]
}

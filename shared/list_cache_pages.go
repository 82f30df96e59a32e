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

// Pages are paid for by reads, in objects of an ordinary size.
const (
	// singleReads is how many objects of a kind are read before any is listed.
	singleReads = 3
	// objectsPerRead is what any read pays. Compressed, that many listed objects weigh about as much as one request.
	objectsPerRead = 25
	// objectsPerReadOfKind keeps the reads of other kinds from paying for one of which few are managed.
	objectsPerReadOfKind = 100
	// Past secretsOnTrust, secrets are listed only as they turn out to be the run's own.
	secretsOnTrust, secretsPerHit = 900, 10
	// ordinarySize is in bytes. A larger object counts as several.
	ordinarySize = 4 << 10

	// The first page is asked for blindly, so its size follows that of the run.
	smallestPage, largestFirstPage = 12, 100
	// heaviestPage keeps a page of large objects well below the limit on a reply.
	heaviestPage = 4 * rest.PageSize
	// slowPage counts as a failure. For each page of a v3 list, Rancher loads the whole collection.
	slowPage = 5 * time.Second
)

// tally is the account of a kind, or of all kinds.
type tally struct {
	// hits are the reads that a list answered, and cost is what has been listed.
	reads, hits, cost int
	// failures counts a kind's lists that failed or were slow, and reviews the questions about rights.
	failures, reviews int
}

// listing is as much of one list as has been read. Its methods need the shelf's lock.
type listing struct {
	shelf   *shelf
	account *tally
	clients *Clients
	kind    Resource
	path    string

	reads, cost int
	cursor      rest.Cursor
	// objects are by id, and encoded, which takes a fraction of the memory.
	objects map[string][]byte
	// indexes give ids by a field and its value.
	indexes map[string]map[string][]string
	pending *errand
	failed  bool
}

func newListing(s *shelf, account *tally, c *Clients, k Resource, path string) *listing {
	return &listing{
		shelf: s, account: account, clients: c, kind: k, path: path, cursor: rest.Cursor{Paging: k.paging()},
		objects: map[string][]byte{}, indexes: map[string]map[string][]string{},
	}
}

// readUntil fetches pages until enough has come, for as long as they are paid for and prompt.
func (l *listing) readUntil(ctx context.Context, enough func(*listing) bool) bool {
	for !enough(l) {
		if !l.due() {
			return false
		}
		if l.pending == nil {
			l.fetch(ctx, l.nextSize())
		}
		if !l.shelf.await(ctx, l.pending) {
			return false
		}
	}
	return true
}

// due reports whether a page is on its way, or may be asked for.
func (l *listing) due() bool { return l.pending != nil || l.nextSize() > 0 }

// nextSize is the size of the next page, or 0 if there is to be none just now.
func (l *listing) nextSize() int {
	run, own := l.shelf.tally, l.account
	credit := min(objectsPerRead*run.reads-run.cost, objectsPerReadOfKind*own.reads-own.cost)
	allowance := credit
	if l.kind.holdsSecrets() {
		allowance = min(credit, secretsOnTrust+secretsPerHit*own.hits-own.cost)
	}
	switch first := min(max(run.reads, smallestPage), largestFirstPage); {
	case l.failed, l.cursor.Done:
		return 0
	case l.cursor.Seen > 0:
	case own.reads <= singleReads, l.reads < 2, own.failures > 1+own.hits, allowance < first:
		return 0
	default:
		return first
	}
	// A part of a long list holds too few of the run's objects, so the rest is begun only once all of it is paid for.
	left, each := max(l.cursor.Total-l.cursor.Seen, 1), (l.cost+l.cursor.Seen/2)/l.cursor.Seen
	size := min(rest.PageSize, heaviestPage/each, allowance/each)
	if left*each > credit || size < min(left, largestFirstPage, heaviestPage/each) {
		return 0
	}
	return size
}

// fetch asks for a page once. Whatever is wrong will show in the single reads, which know what to make of it.
func (l *listing) fetch(ctx context.Context, size int) {
	at, began := l.cursor, time.Now()
	at.Size = size
	l.charge(size)
	l.pending = l.shelf.begin(ctx, func(ctx context.Context) func() {
		objects, cost, err := l.page(ctx, &at)
		return func() {
			l.charge(cost - size)
			maps.Copy(l.objects, objects)
			// A page that tells nothing of the list's length, or that brings it no further, ends it too.
			l.failed = err != nil || !at.Done && (at.Total == 0 || at.Seen == l.cursor.Seen)
			if l.failed || time.Since(began) > slowPage {
				l.account.failures++
			}
			l.cursor, l.pending = at, nil
		}
	})
}

func (l *listing) charge(cost int) {
	l.cost += cost
	l.account.cost += cost
	l.shelf.cost += cost
}

// page runs without the lock.
func (l *listing) page(ctx context.Context, at *rest.Cursor) (objects map[string][]byte, cost int, err error) {
	got, err := l.clients.Send(ctx, at.Request(rest.Request{Path: l.path, Query: l.kind.selector()}))
	if err != nil {
		return nil, 0, err
	}
	objects = map[string][]byte{}
	for _, object := range at.Advance(got.Object) {
		if l.kind.isNative() {
			// The items of a list lack these two.
			object["apiVersion"], object["kind"] = l.kind.apiVersion(), l.kind.Kind
		}
		encoded, _ := json.Marshal(object) //nolint:errchkjson // It came as JSON.
		cost += 1 + len(encoded)/ordinarySize
		if id := l.kind.idOf(object); id != "" {
			objects[id] = encoded
		}
	}
	if !at.Done && at.Total == 0 && l.kind.selector() != nil {
		// Kubernetes counts a list only where nothing is left out of it.
		whole := rest.Cursor{Paging: at.Paging, Size: 1}
		if got, err = l.clients.Send(ctx, whole.Request(rest.Request{Path: l.path})); err == nil {
			whole.Advance(got.Object)
			at.Total = whole.Total
		}
	}
	return objects, cost, err
}

// object returns a copy of the caller's own.
func (l *listing) object(id string) (object wire.Object) {
	_ = object.UnmarshalJSON(l.objects[id]) // It was encoded here.
	return object
}

// indexBy is for a list that is whole. The ids are in order.
func (l *listing) indexBy(field string) map[string][]string {
	if l.indexes[field] == nil {
		l.indexes[field] = map[string][]string{}
		for _, id := range slices.Sorted(maps.Keys(l.objects)) {
			value := l.object(id).String(field)
			l.indexes[field][value] = append(l.indexes[field][value], id)
		}
	}
	return l.indexes[field]
}

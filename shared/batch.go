package shared

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Parallel calls often ask the same question about different objects. They then share one v3 list, filtered down to
// those objects. The list is sent after the last call has joined, so it is as fresh as a request of the call's own.

const (
	// A lookup that comes within parallelGap of another waits gatherPause for more to join it.
	parallelGap, gatherPause = 250 * time.Millisecond, 40 * time.Millisecond
	// pollGap is the least time between two shared polls, however many waits begin.
	pollGap = 400 * time.Millisecond
	// slowBatchPause is how long calls ask by themselves after a slow list, as on a server that is busy for a moment.
	slowBatchPause = 5 * time.Second
	// largestBatch keeps the URL short.
	largestBatch = 100
)

// batchers has one batcher for each credential, collection and set of filter fields.
type batchers struct {
	mu    sync.Mutex
	byKey map[string]*batcher
}

// batcher gathers calls into one batch after another.
type batcher struct {
	open *batch
	// joined is when a call last came, and sent when a batch was last sent.
	joined, sent time.Time
	// failed is set by a list that was refused or long, and ends the batching. A slow list only pauses it, until
	// resumes. Rancher loads the whole collection for each list, so neither kind is repeated at once.
	failed  bool
	resumes time.Time
}

// batch is one list request, and the calls that wait for it.
type batch struct {
	// wanted has the values of each field that any member asks for.
	wanted  url.Values
	members int
	due     time.Time
	timer   *time.Timer
	done    chan struct{}
	// objects is the answer, if answered is set.
	objects  []wire.Object
	answered bool
}

// query uses the modifier "in" only for several values, since Rancher ignores it on a boolean field.
func (b *batch) query() url.Values {
	query := url.Values{}
	for field, values := range b.wanted {
		if len(values) > 1 {
			field += "_in"
		}
		query[field] = values
	}
	return query
}

// A deadline returns the latest time at which a call wants its batch to be sent.
type deadline func(*batcher) time.Time

// askInBatch joins the open batch, and returns the objects that match the filter.
// If the caller was alone or the list failed, answered is false, and the caller must ask by itself.
func (col Collection) askInBatch(
	ctx context.Context, filter url.Values, due deadline,
) (objects []wire.Object, answered bool) {
	server, err := col.Clients.authorized()
	batchable := col.ListedAs != (Resource{}) && !col.IsV1 && !col.ListedAs.holdsSecrets() && !col.ListedAs.OwnOnly
	if err != nil || !batchable || len(filter) == 0 {
		return nil, false
	}
	all := &server.batchers
	b := all.join(ctx, col, filter, due)
	if b == nil {
		return nil, false
	}
	select {
	case <-b.done:
	case <-ctx.Done():
		all.mu.Lock()
		defer all.mu.Unlock()
		b.members--
		return nil, false
	}
	for _, object := range b.objects {
		if MatchesFilter(object, filter) {
			objects = append(objects, object.Clone())
		}
	}
	return objects, b.answered
}

// join adds a filter to the open batch, or opens a batch. It returns nil if the caller should ask at once by itself.
func (all *batchers) join(ctx context.Context, col Collection, filter url.Values, due deadline) *batch {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byKey == nil {
		all.byKey = map[string]*batcher{}
	}
	fields := slices.Sorted(maps.Keys(filter))
	key := strings.Join(append(fields, col.Path, col.Clients.Credential().Token), " ")
	owner := getOrAdd(all.byKey, key, zero)
	at := due(owner)
	owner.joined = time.Now()
	if owner.failed || owner.joined.Before(owner.resumes) || owner.open == nil && !at.After(owner.joined) {
		return nil
	}
	b := owner.open
	switch {
	case b == nil || b.members == largestBatch:
		b = &batch{wanted: url.Values{}, due: at, done: make(chan struct{})}
		b.timer = time.AfterFunc(time.Until(at), func() { all.send(context.WithoutCancel(ctx), col, owner, b) })
		owner.open = b
	case at.Before(b.due) && b.timer.Stop():
		b.due = at
		b.timer.Reset(time.Until(at))
	}
	b.members++
	for field := range filter {
		if !slices.Contains(b.wanted[field], filter.Get(field)) {
			b.wanted.Add(field, filter.Get(field))
		}
	}
	return b
}

func (all *batchers) send(ctx context.Context, col Collection, owner *batcher, b *batch) {
	defer close(b.done)
	all.mu.Lock()
	if owner.open == b {
		owner.open = nil
	}
	alone := b.members < 2
	if !alone {
		owner.sent = time.Now()
	}
	all.mu.Unlock()
	if alone {
		return
	}
	at := rest.Cursor{Paging: rest.ByMarker, Size: rest.PageSize}
	got, err := col.Clients.Send(ctx,
		at.Request(rest.Request{Path: col.Path, Query: b.query(), Within: sharedRequestTimeout}))
	if err == nil {
		if objects := at.Advance(got.Object); at.Done {
			b.objects, b.answered = objects, true
			return
		}
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if rest.Unanswered(err) {
		owner.resumes = time.Now().Add(slowBatchPause)
	} else {
		owner.failed = true
	}
}

// lookupDeadline sends a lookup at once, unless other lookups have just been made.
func lookupDeadline(b *batcher) time.Time {
	if time.Since(b.joined) > parallelGap {
		return time.Now()
	}
	return time.Now().Add(gatherPause)
}

// ListBatched is ReadList, in a request that parallel calls share.
func (col Collection) ListBatched(ctx context.Context, filter url.Values) ([]wire.Object, error) {
	if objects, answered := col.askInBatch(ctx, filter, lookupDeadline); answered {
		return inOrder(objects), nil
	}
	return col.ReadList(ctx, filter)
}

// GetBatched is Get, in a request that parallel calls share.
func (col Collection) GetBatched(ctx context.Context, id string) (wire.Object, error) {
	if object := col.findInBatch(ctx, id); object != nil {
		return col.WithoutMarker(object), nil
	}
	return col.Get(ctx, id)
}

// findInBatch returns the object with an id from a request that parallel calls share, or nil.
func (col Collection) findInBatch(ctx context.Context, id string) wire.Object {
	_, name := SplitID(id)
	filter := url.Values{"name": {name}}
	if col.HasDisplayName {
		filter = url.Values{"id": {id}}
	}
	objects, _ := col.askInBatch(ctx, filter, lookupDeadline)
	for _, object := range objects {
		if object.String("id") == id {
			return object
		}
	}
	return nil
}

// lookUpInBatch returns an object for a data source from a request that parallel calls share, or nil.
// A list also shows what the caller may only list, so the caller's right to get the object is checked.
func (col Collection) lookUpInBatch(ctx context.Context, id string) wire.Object {
	if PurposeOf(ctx) != LookingUp || ctx.Value(waitingKey{}) != nil {
		return nil
	}
	object := col.findInBatch(ctx, id)
	if object == nil {
		return nil
	}
	resource := col.ListedAs
	granted, err := Once(ctx, col.Clients, "rights in "+resource.Cluster, func() (*rights, error) {
		return &rights{gets: col.Clients.reviewGets(ctx, resource.Cluster, noNamespace)}, nil
	})
	if _, name := SplitID(id); err != nil || !granted.allow(resource, name) {
		return nil
	}
	return object
}

// pollResult is what a shared poll saw of one object. If neither field is set, the wait must read the object itself.
type pollResult struct {
	object wire.Object
	// missing says that the object is gone, or hidden from this user.
	missing bool
}

// A pollJudge is the look function of a Wait, which is also given the result of the shared poll.
type pollJudge func(context.Context, pollResult) (done bool, status string, err error)

// poll is Wait for one object, whose latest copy last returns. The waits on one collection share their requests.
func (col Collection) poll(ctx context.Context, what string, last func() wire.Object, look pollJudge) error {
	var result pollResult
	started, polled := time.Now(), cmp.Or(col.PolledAs, &col)
	pause := func(ctx context.Context, _ time.Duration) error {
		// The pause grows with the wait's age and not with its polls, since other waits cause polls too.
		own := time.Now().Add(min(rest.FirstPause+time.Since(started)/2, rest.LongestPause))
		due := func(b *batcher) time.Time {
			if spaced := b.sent.Add(pollGap); spaced.After(own) {
				return spaced
			}
			return own
		}
		result = pollResult{}
		if uuid := cmp.Or(last().String("uuid"), last().String("metadata.uid")); uuid != "" {
			if objects, answered := polled.askInBatch(ctx, url.Values{"uuid": {uuid}}, due); answered {
				result.missing = len(objects) == 0
				if !result.missing {
					result.object = objects[0]
				}
				return nil
			}
		}
		return cmp.Or(context.Cause(ctx), rest.Sleep(ctx, time.Until(own)))
	}
	return col.Clients.wait(ctx, what, pause, func(ctx context.Context) (bool, string, error) {
		return look(ctx, result)
	})
}

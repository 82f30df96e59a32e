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

// Parallel calls often have the same question about different objects. They then share one v3 list, filtered down to
// those objects. It is sent after the last of them has joined, so it is as fresh as a request of their own.

const (
	// A question that comes within companyGap of another waits gatherPause for more.
	companyGap, gatherPause = 250 * time.Millisecond, 40 * time.Millisecond
	// pollGap is the least time between two shared polls, however many waits begin.
	pollGap = 400 * time.Millisecond
	// largestBatch keeps the URL short.
	largestBatch = 100
)

// meetings are by credential, collection and question.
type meetings struct {
	mu    sync.Mutex
	byKey map[string]*meeting
}

type meeting struct {
	open *batch
	// joined is when a call last came, and sent when a batch last went.
	joined, sent time.Time
	// failed is set by a list that was refused, slow or long. Rancher loads the whole collection for each.
	failed bool
}

type batch struct {
	query   url.Values
	members int
	due     time.Time
	timer   *time.Timer
	done    chan struct{}
	// objects is the answer, if answered is set.
	objects  []wire.Object
	answered bool
}

// askTogether joins the batch that is gathering, which goes no later than the time that due gives. It returns the objects
// that match the filter, unless the caller is alone or the list failed, and must ask by itself.
func (col Collection) askTogether(ctx context.Context, filter url.Values, due func(*meeting) time.Time) (objects []wire.Object, answered bool) {
	server, err := col.Clients.authorized()
	if k := col.ListedAs; err != nil || k == (Resource{}) || col.IsV1 || k.holdsSecrets() || len(filter) == 0 {
		return nil, false
	}
	all := &server.meetings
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

func (all *meetings) join(ctx context.Context, col Collection, filter url.Values, due func(*meeting) time.Time) *batch {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byKey == nil {
		all.byKey = map[string]*meeting{}
	}
	m := entry(all.byKey, strings.Join(append(slices.Sorted(maps.Keys(filter)), col.Path, col.Clients.Credential().Token), " "), zero)
	at := due(m)
	if m.joined = time.Now(); m.failed || m.open == nil && !at.After(m.joined) {
		return nil
	}
	b := m.open
	switch {
	case b == nil || b.members == largestBatch:
		b = &batch{query: url.Values{}, due: at, done: make(chan struct{})}
		b.timer = time.AfterFunc(time.Until(at), func() { all.send(context.WithoutCancel(ctx), col, m, b) })
		m.open = b
	case at.Before(b.due) && b.timer.Stop():
		b.due = at
		b.timer.Reset(time.Until(at))
	}
	b.members++
	for field := range filter {
		if !slices.Contains(b.query[field+"_in"], filter.Get(field)) {
			b.query.Add(field+"_in", filter.Get(field))
		}
	}
	return b
}

func (all *meetings) send(ctx context.Context, col Collection, m *meeting, b *batch) {
	defer close(b.done)
	all.mu.Lock()
	if m.open == b {
		m.open = nil
	}
	alone := b.members < 2
	if !alone {
		m.sent = time.Now()
	}
	all.mu.Unlock()
	if alone {
		return
	}
	at := rest.Cursor{Paging: rest.ByMarker, Size: rest.PageSize}
	got, err := col.Clients.Send(ctx, at.Request(rest.Request{Path: col.Path, Query: b.query, Within: listPatience}))
	if err == nil {
		if objects := at.Advance(got.Object); at.Done {
			b.objects, b.answered = objects, true
			return
		}
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	m.failed = true
}

// soon is the time for a question: at once, unless others are being asked.
func soon(m *meeting) time.Time {
	if time.Since(m.joined) > companyGap {
		return time.Now()
	}
	return time.Now().Add(gatherPause)
}

// ListBatched is list, in a request that parallel calls share.
func (col Collection) ListBatched(ctx context.Context, filter url.Values) ([]wire.Object, error) {
	if objects, answered := col.askTogether(ctx, filter, soon); answered {
		return inOrder(objects), nil
	}
	return col.ReadList(ctx, filter)
}

// GetBatched is Get, in a request that parallel calls share.
func (col Collection) GetBatched(ctx context.Context, id string) (wire.Object, error) {
	if objects, _ := col.askTogether(ctx, url.Values{"id": {id}}, soon); len(objects) == 1 {
		return col.WithoutMarker(objects[0]), nil
	}
	return col.Get(ctx, id)
}

// sighting is what a shared poll saw of an object. With neither field set, there was no such poll.
type sighting struct {
	object wire.Object
	// missing says that the object is gone, or hidden from this user.
	missing bool
}

// poll is Wait for an object, of which last gives the copy in hand. Waits on one collection share their looks.
func (col Collection) poll(ctx context.Context, what string, last func() wire.Object, look func(context.Context, sighting) (bool, string, error)) error {
	var seen sighting
	started, polled := time.Now(), cmp.Or(col.PolledAs, &col)
	pause := func(ctx context.Context, _ time.Duration) error {
		// It goes by age, since the others' polls make a wait look more often than it would.
		own := time.Now().Add(min(rest.FirstPause+time.Since(started)/2, rest.LongestPause))
		seen = sighting{}
		if uuid := cmp.Or(last().String("uuid"), last().String("metadata.uid")); uuid != "" {
			objects, answered := polled.askTogether(ctx, url.Values{"uuid": {uuid}}, func(m *meeting) time.Time {
				if spaced := m.sent.Add(pollGap); spaced.After(own) {
					return spaced
				}
				return own
			})
			if answered {
				seen = sighting{append(objects, nil)[0], len(objects) == 0}
				return nil
			}
		}
		return cmp.Or(context.Cause(ctx), rest.Sleep(ctx, time.Until(own)))
	}
	return col.Clients.wait(ctx, what, pause, func(ctx context.Context) (bool, string, error) { return look(ctx, seen) })
}

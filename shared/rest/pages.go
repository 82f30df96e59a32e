package rest

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	"terraform-provider-rancher2/shared/wire"
)

const (
	// PageSize is the most objects that are asked for at once.
	PageSize = 1000
	// maxPages stops a list whose server keeps offering a next page.
	maxPages = 1000
)

// Paging is how an API divides a list.
type Paging int

// ByMarker is the paging of v3, ByNumber of v1, and ByContinuation of Kubernetes' own API.
const (
	ByMarker Paging = iota
	ByNumber
	ByContinuation
)

// A Cursor is a place in a list. It starts at the first page.
type Cursor struct {
	Paging Paging
	// Size is how many objects a page is to hold.
	Size int
	// Seen counts the objects so far. Total is the length of the whole list, once a page has told it.
	Seen, Total int
	// Done is set by the last page.
	Done bool

	pages int
	next  string
}

// List returns the objects of all pages of the list at the request's path. A v3 list starts
// over when its marker has been deleted, so an object may come twice.
func (c Client) List(ctx context.Context, r Request, paging Paging, rules Rules) (objects []wire.Object, err error) {
	for at := (Cursor{Paging: paging, Size: PageSize}); !at.Done; {
		if at.pages == maxPages {
			return nil, fmt.Errorf("the list at %s has more than the limit of %d pages of %d objects. "+
				"Check that no proxy in front of Rancher repeats a page, or delete objects that are no longer needed",
				r.Path, maxPages, PageSize)
		}
		got, err := c.Call(ctx, at.Request(r), rules)
		if err != nil {
			return nil, err
		}
		objects = append(objects, at.Advance(got.Object)...)
	}
	return objects, nil
}

// Request turns a request for a list into the one for the cursor's page.
func (at *Cursor) Request(r Request) Request {
	query, size := url.Values{}, strconv.Itoa(at.Size)
	maps.Copy(query, r.Query)
	r.Method, r.Query, r.Expect = http.MethodGet, query, IsCollection
	sizeKey, nextKey := "limit", "marker"
	switch at.Paging {
	case ByNumber:
		sizeKey, nextKey = "pagesize", "page"
	case ByContinuation:
		nextKey, r.Expect = "continue", hasItems
	}
	query.Set(sizeKey, size)
	if at.next != "" {
		query.Set(nextKey, at.next)
	}
	return r
}

// Advance returns a page's objects, and moves the cursor to the next page. It never follows the reply's own link,
// because v1's link loops, and a link could name another host.
func (at *Cursor) Advance(page wire.Object) []wire.Object {
	objects := page.Objects("data")
	at.pages, at.next = at.pages+1, ""
	switch at.Paging {
	case ByMarker:
		at.Total = page.Int("pagination.total")
		if link, err := url.Parse(page.String("pagination.next")); err == nil {
			at.next = link.Query().Get("marker")
		}
	case ByNumber:
		at.Total = page.Int("count")
		// A server that ignores pagesize sends everything at once.
		if len(objects) == at.Size && (at.Total == 0 || at.Total > at.pages*at.Size) {
			at.next = strconv.Itoa(at.pages + 1)
		}
	case ByContinuation:
		objects, at.next = page.Objects("items"), page.String("metadata.continue")
		if left := page.Int("metadata.remainingItemCount"); left > 0 {
			at.Total = at.Seen + len(objects) + left
		}
	}
	at.Seen += len(objects)
	at.Done = at.next == ""
	return objects
}

// IsCollection recognises a list of the v3 or the v1 API.
func IsCollection(o wire.Object) bool { return o.String("type") == "collection" }

func hasItems(o wire.Object) bool {
	_, has := o["items"]
	return has
}

package rest

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"terraform-provider-rancher2/shared/wire"
)

// Request is one call to Rancher.
type Request struct {
	Method string
	// Path is already escaped: see Path.
	Path  string
	Query url.Values
	Body  wire.Object
	// Expect recognises the answer. Without it any JSON object, or no body, will do.
	Expect func(wire.Object) bool
	// Text accepts a body that is not JSON.
	Text bool
	// Stream accepts the part of a text that has come when the time is up.
	Stream bool
	// Within shortens each attempt's deadline, for a caller with little time.
	Within time.Duration
	// Principal lets the path end in a principal's id, whose slashes Rancher takes escaped.
	Principal bool
	// ServerSideApply makes a PATCH that, and not a merge patch.
	ServerSideApply bool
	// Inquiry marks a POST that changes nothing.
	Inquiry bool
	// Precondition is for something that must hold while Rancher carries the request out, and that never holds again once
	// it has stopped. It is asked before each attempt at a write, and after each read that Rancher has answered.
	Precondition func(context.Context) error
}

// Writes reports whether the request may change something.
func (r Request) Writes() bool { return r.Method != http.MethodGet && !r.Inquiry }

// Reply is what came back.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
	Object wire.Object
}

// Path joins segments into a URL path in which each stays one segment,
// whatever characters it holds.
func Path(segments ...string) string {
	var path strings.Builder
	for _, segment := range segments {
		path.WriteString("/" + url.PathEscape(segment))
	}
	return path.String()
}

// CheckPath refuses what a server would resolve to another object: it decodes
// a path before it routes, so escaping alone does not keep these as text.
func CheckPath(path string) error {
	for escaped := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		segment, err := url.PathUnescape(escaped)
		if err != nil || segment == "" || segment == "." || segment == ".." || strings.Contains(segment, "/") {
			return fmt.Errorf("%q cannot be a name or an id in Rancher: it must not be empty, \".\" or \"..\", or hold a \"/\"", segment)
		}
	}
	return nil
}

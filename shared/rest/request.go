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
	// Expect checks that the reply is the object that was asked for. Without it, any JSON object or no body passes.
	Expect func(wire.Object) bool
	// Text accepts a body that is not JSON.
	Text bool
	// Stream accepts as much of a text as has arrived when the time is up.
	Stream bool
	// Within shortens each attempt's deadline, for a caller with little time.
	Within time.Duration
	// MaxBytes lowers the limit on the size of the reply, unless it is zero.
	MaxBytes int
	// Principal lets the path end in a principal's id, whose slashes Rancher takes escaped.
	Principal bool
	// ServerSideApply sends a PATCH as a server-side apply. Otherwise a PATCH is a merge patch.
	ServerSideApply bool
	// Inquiry marks a POST that changes nothing.
	Inquiry bool
	// Precondition checks something that must hold while Rancher handles the request, and that never holds again once
	// it has failed. It runs before each attempt at a write, and after each read that Rancher has answered.
	// After a successful read it is given the reply's object, and otherwise nil.
	Precondition func(context.Context, wire.Object) error
}

// Writes reports whether the request may change something.
func (r Request) Writes() bool { return r.Method != http.MethodGet && !r.Inquiry }

// Reply is an HTTP response, with its body read and, if it is JSON, decoded.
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

// CheckPath refuses a path that a server would resolve to another object. A server decodes the path before it routes,
// so escaping does not protect these segments.
func CheckPath(path string) error {
	for escaped := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		segment, err := url.PathUnescape(escaped)
		if err != nil || segment == "" || segment == "." || segment == ".." || strings.Contains(segment, "/") {
			return fmt.Errorf("%q cannot be a name or an id in Rancher: "+
				"it must not be empty, \".\" or \"..\", or hold a \"/\"", segment)
		}
	}
	return nil
}

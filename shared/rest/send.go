package rest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/rancher/norman/clientbase"

	"terraform-provider-rancher2/shared/wire"
)

const (
	// maxReplyBytes is the most that one reply may hold, once decompressed.
	maxReplyBytes = 64 << 20
	maxRedirects  = 3
)

var (
	errReplyTooLarge = fmt.Errorf("the reply is larger than the limit of %d MiB", maxReplyBytes>>20)
	errNoAnswer      = errors.New("no answer within")
)

// RANCHER_CLIENT_DEBUG makes norman print whole bodies, secrets included.
func init() { clientbase.Debug = false }

// Send makes one attempt at a request.
func (c Client) Send(ctx context.Context, r Request) (*Reply, error) {
	if err := CheckPath(r.Path); err != nil && !r.Principal {
		return nil, err
	}
	if r.Precondition != nil && r.Method != http.MethodGet {
		if err := r.Precondition(ctx, nil); err != nil {
			return nil, err
		}
	}
	got, err := c.exchangeOnceStarted(ctx, r)
	e := AsError(err)
	answered := err == nil || e.NotFound() || e.Refused(http.StatusForbidden)
	if r.Precondition != nil && r.Method == http.MethodGet && answered {
		var object wire.Object
		if got != nil {
			object = got.Object
		}
		if err := r.Precondition(ctx, object); err != nil {
			return nil, err
		}
	}
	return got, err
}

// exchange sends the request through norman, and turns an unexpected reply into an Error.
func (c Client) exchange(ctx context.Context, r Request) (*Reply, error) {
	s := c.Server
	_, secret, _ := strings.Cut(c.Token, ":")
	ctx = WithSecrets(ctx, secret)
	target := s.URL + r.Path
	if len(r.Query) > 0 {
		target += "?" + r.Query.Encode()
	}
	name := r.Method + " " + withoutUserinfo(target)

	deadline, sent := min(cmp.Or(r.Within, s.Timeout), s.Timeout), time.Now()
	attempt, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	trip := &roundTrip{ctx: attempt, server: s, stream: r.Stream, applies: r.ServerSideApply}
	trip.maxBytes = min(cmp.Or(r.MaxBytes, maxReplyBytes), maxReplyBytes)
	ops := clientbase.APIOperations{
		Opts:   &clientbase.ClientOpts{TokenKey: c.Token},
		Client: &http.Client{Transport: trip, CheckRedirect: sameServerOnly},
	}
	var object wire.Object
	var err error
	switch r.Method {
	case http.MethodGet:
		err = ops.DoGet(target, nil, &object)
	case http.MethodDelete:
		err = ops.DoDelete(target)
		if err == nil && len(trip.reply.Body) > 0 {
			err = object.UnmarshalJSON(trip.reply.Body)
		}
	default:
		// norman would escape the body for HTML, so the round trip sends it instead.
		trip.body, err = encodeJSON(r.Body.Clone())
		if err != nil {
			return nil, fmt.Errorf("%s: encoding the body: %w", name, err)
		}
		err = ops.DoModify(r.Method, target, nil, &object)
	}

	// norman's own errors quote whole bodies, so none of them is passed on.
	got := trip.reply
	switch {
	case got == nil && ctx.Err() != nil:
		return nil, fmt.Errorf("%s: %w", name, context.Cause(ctx))
	case got == nil && attempt.Err() != nil:
		return nil, &brokenError{fmt.Errorf("%s: %w %s", name, errNoAnswer, deadline)}
	case got == nil:
		return nil, transportError(name, s, err)
	case got.Status == http.StatusOK && r.Text,
		err == nil && (r.Expect == nil || r.Expect(object)):
		got.Object = object
		return got, nil
	}
	e := newError(ctx, name, got)
	e.sent = sent
	e.tooLarge = e.refusesSize(len(trip.body))
	if e.tooLarge {
		e.hint = sizeHint(len(trip.body))
	} else {
		e.hint = c.hintFor(ctx, e, r, got)
	}
	return nil, e
}

// hintFor returns advice on a reply whose own message does not show the cause, or "".
func (c Client) hintFor(ctx context.Context, e *Error, r Request, got *Reply) string {
	forbidden := e.Status == http.StatusForbidden
	// The proxy to a downstream cluster treats a token that it does not accept as no token at all.
	anonymous := forbidden && bytes.Contains(got.Body, []byte(`User \"system:unauthenticated\"`))
	switch {
	case c.Token != "" && (e.Refused(http.StatusUnauthorized) || anonymous):
		return unauthorizedHint(c.Source)
	case forbidden && e.Stamped && e.Message == "" && strings.Contains(r.Path, "/apis/management.cattle.io/"):
		return `Rancher serves this type there only to users who have a role in the cluster "local"`
	case got.Header.Get("Location") != "":
		// A sign-in page's query may repeat what was sent.
		location, _, _ := strings.Cut(withoutUserinfo(got.Header.Get("Location")), "?")
		return "It redirects to " + Redact(ctx, location) + ", which is not followed: point api_url at Rancher itself"
	}
	return ""
}

func withoutUserinfo(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return "an invalid URL"
	}
	u.User = nil
	return u.String()
}

// sameServerOnly keeps credentials and bodies from following a redirect elsewhere.
func sameServerOnly(next *http.Request, via []*http.Request) error {
	first := via[0]
	if len(via) > maxRedirects || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme ||
		next.URL.Host != first.URL.Host {
		return http.ErrUseLastResponse
	}
	return nil
}

// brokenError is a request that got no whole answer, and may have been carried out.
type brokenError struct{ error }

func (e *brokenError) Unwrap() error { return e.error }

// transportError explains a request that got no reply. It returns a brokenError if another attempt may succeed.
func transportError(name string, s *Server, err error) error {
	if wrapped := new(url.Error); errors.As(err, &wrapped) {
		err = wrapped.Err
	}
	var untrusted *tls.CertificateVerificationError
	var notTLS tls.RecordHeaderError
	switch {
	case errors.As(err, &untrusted) && s.Roots != nil:
		return fmt.Errorf("%s: the server's certificate is not valid under ca_certs, which holds the only trusted "+
			"roots: %w. Give the authority that signed it, and an api_url whose host it names", name, untrusted.Err)
	case errors.As(err, &untrusted):
		return fmt.Errorf("%s: the server's certificate is not trusted: %w. "+
			"Set ca_certs (or RANCHER_CA_CERTS) to the PEM of the authority that signed it", name, untrusted.Err)
	case errors.As(err, &notTLS), errors.Is(err, http.ErrSchemeMismatch):
		return fmt.Errorf("%s: the server does not speak TLS on that port: check api_url", name)
	case errors.Is(err, errReplyTooLarge):
		return fmt.Errorf("%s: %w", name, err)
	}
	return &brokenError{fmt.Errorf("%s: %w", name, err)}
}

// roundTrip gives one of norman's calls what norman lacks: a context, a limit
// on the reply, a log line, and the reply itself for our own errors.
type roundTrip struct {
	ctx             context.Context //nolint:containedctx // norman's calls take none.
	server          *Server
	stream, applies bool
	maxBytes        int
	// body replaces norman's, unless it is nil.
	body  []byte
	reply *Reply
}

func (t *roundTrip) RoundTrip(req *http.Request) (*http.Response, error) {
	t.reply = nil
	req = req.Clone(t.ctx)
	if t.body != nil {
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(t.body)), nil }
		req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(t.body)), int64(len(t.body))
	}
	req.Header.Set("Accept", "application/json")
	req.Header.Set("User-Agent", t.server.UserAgent)
	if t.applies {
		req.Header.Set("Content-Type", "application/apply-patch+yaml")
	} else if req.Method == http.MethodPatch {
		req.Header.Set("Content-Type", "application/merge-patch+json")
	}
	if req.Header.Get("Authorization") == "" {
		req.Header.Del("Authorization")
	}
	started := time.Now()
	entry := map[string]any{"method": req.Method, "path": req.URL.RequestURI()}
	defer func() {
		entry["milliseconds"] = time.Since(started).Milliseconds()
		tflog.Debug(t.ctx, "Rancher request", entry)
	}()

	resp, err := t.server.transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, int64(t.maxBytes)+1))
	entry["status"], entry["bytes"] = resp.StatusCode, len(body)
	if err != nil && !t.stream {
		return nil, fmt.Errorf("the reply was cut off: %w", err)
	}
	if len(body) > t.maxBytes {
		return nil, errReplyTooLarge
	}
	// The Date header has whole seconds, so a difference of under two seconds does not count as skew.
	if date, err := http.ParseTime(resp.Header.Get("Date")); err == nil {
		t.server.skew.Store(int64(time.Until(date).Truncate(2 * time.Second)))
	}
	t.reply = &Reply{Status: resp.StatusCode, Header: resp.Header, Body: body}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

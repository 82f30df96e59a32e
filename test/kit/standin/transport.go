package standin

import (
	"bytes"
	"compress/gzip"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Request is a request that the server received.
type Request struct {
	Method, Path string
	Query        string // as sent
	// UserID and TokenID are empty unless the credential is a live token.
	UserID, TokenID string
	UserAgent       string
	Status          int // 0 until it is answered, and for ever after a reset or a hang
	Body            []byte
	ReplyBytes      int // as sent, so after compression
	// IgnoredFilters names the filters of a v3 list that its type does not have.
	IgnoredFilters []string
}

// Fault makes matching requests fail.
type Fault struct {
	// Match picks the requests; nil picks all. It sees no Status or ReplyBytes.
	Match func(Request) bool
	// Times is how many requests fail; 0 is all, until the fault is lifted.
	Times int
	// Status, Body and Header are a canned reply. With Body empty it is Rancher's own error for that status;
	// otherwise it bears none of Rancher's headers, like a proxy's.
	Status int
	Body   string
	Header http.Header
	// Echo makes the request, with its headers and its body, the message of Rancher's error for Status.
	Echo bool
	// After carries the request out first.
	After bool
	// Reset drops the connection, CutOff drops it halfway through the body, and Hang answers nothing until the
	// client gives up or the fault is lifted.
	Reset, CutOff, Hang bool
}

type activeFault struct {
	Fault
	hits   int
	lifted chan struct{}
}

// Inject adds a fault and returns the function that lifts it. The earliest fault that matches a request applies.
func (s *Server) Inject(fault Fault) (lift func()) {
	active := &activeFault{Fault: fault, lifted: make(chan struct{})}
	s.locked(func(*world) { s.faults = append(s.faults, active) })
	return sync.OnceFunc(func() {
		s.locked(func(*world) { s.faults = slices.DeleteFunc(s.faults, func(f *activeFault) bool { return f == active }) })
		close(active.lifted)
	})
}

func (s *Server) faultFor(request Request) *activeFault {
	var faults []*activeFault
	s.locked(func(*world) { faults = slices.Clone(s.faults) })
	for _, fault := range faults {
		// Match is the test's code and may call the server, so it runs outside the lock.
		if fault.Match != nil && !fault.Match(request) {
			continue
		}
		var applies bool
		s.locked(func(*world) {
			fault.hits++
			applies = fault.Times == 0 || fault.hits <= fault.Times
		})
		if applies {
			return fault
		}
	}
	return nil
}

func (s *Server) serveHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	time.Sleep(s.latency)

	c := newCall(s.world, r, body)
	s.hashPassword(c)
	request := Request{Method: r.Method, Path: r.URL.Path, Query: r.URL.RawQuery, UserAgent: r.UserAgent(), Body: body}
	var position int
	s.locked(func(*world) {
		if c.authenticate(); c.token != nil {
			request.UserID, request.TokenID = c.user, c.token.id
		}
		position = len(s.requests)
		s.requests = append(s.requests, request)
	})

	fault := s.faultFor(request)
	answer := respond(http.StatusOK, object{"type": "collection", "data": []any{}})
	if fault == nil || fault.After {
		answer = s.carryOut(c)
	}
	if s.slow && answer.hold > 0 {
		select {
		case <-time.After(answer.hold):
		case <-r.Context().Done():
			panic(http.ErrAbortHandler)
		}
	}
	switch {
	case fault == nil && answer.nextEvent != nil:
		s.locked(func(*world) { s.requests[position].Status = answer.status })
		s.stream(w, r, answer.nextEvent)
		return
	case fault == nil:
	case fault.Hang:
		select {
		case <-fault.lifted:
		case <-r.Context().Done():
		}
		panic(http.ErrAbortHandler)
	case fault.Reset:
		reset(w)
		return
	case fault.Echo:
		answer = failure(fault.Status, "Echo", "%s %s %v %s", r.Method, r.URL, r.Header, body)
	case fault.Body != "":
		answer = respond(max(fault.Status, http.StatusOK), []byte(fault.Body))
	case fault.Status != 0:
		answer = typicalFailure(fault.Status, c.style)
	}

	header := w.Header()
	s.locked(func(now *world) { header.Set("Date", now.now().UTC().Format(http.TimeFormat)) })
	payload := encode(answer.payload(c.style), header)
	if fault == nil || fault.Body == "" {
		header.Set("X-Api-Cattle-Auth", strconv.FormatBool(c.token != nil))
		header.Set("Cache-Control", "no-cache, no-store, must-revalidate")
		if c.schemasURL != "" {
			header.Set("X-Api-Schemas", c.schemasURL)
		}
	}
	maps.Copy(header, answer.header)
	if fault != nil {
		for name, values := range fault.Header {
			header[http.CanonicalHeaderKey(name)] = values
		}
	} else if len(payload) > 0 && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		payload = s.compress(payload)
	}
	cutOff := fault != nil && fault.CutOff
	if cutOff && len(payload) == 0 {
		// With no body to cut, it is the head that does not arrive.
		reset(w)
		return
	}
	header.Set("Content-Length", strconv.Itoa(len(payload)))
	if cutOff {
		payload = payload[:len(payload)/2]
	}
	s.locked(func(*world) {
		s.requests[position].Status, s.requests[position].ReplyBytes = answer.status, len(payload)
		s.requests[position].IgnoredFilters = c.ignoredFilters
	})
	w.WriteHeader(answer.status)
	_, _ = w.Write(payload)
}

func (s *Server) carryOut(c *call) (answer *reply) {
	// net/http would turn a bug in a rule into a dropped connection, which clients retry in silence.
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(os.Stderr, "standin: %s %s: %v\n%s", c.method, c.path, cause, debug.Stack())
			answer = failure(http.StatusNotImplemented, "StandInBug", "the stand-in panicked: %v", cause)
		}
	}()
	s.locked(func(*world) { answer = c.dispatch() })
	return answer
}

func encode(body any, header http.Header) []byte {
	switch b := body.(type) {
	case nil:
		return nil
	case string:
		header.Set("Content-Type", "text/plain; charset=utf-8")
		return []byte(b)
	case []byte:
		if json.Valid(b) {
			header.Set("Content-Type", "application/json")
		}
		return b
	}
	header.Set("Content-Type", "application/json")
	encoded, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return encoded
}

func (s *Server) compress(payload []byte) []byte {
	var out bytes.Buffer
	zipper, ok := s.zippers.Get().(*gzip.Writer)
	if !ok {
		zipper, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed)
	}
	defer s.zippers.Put(zipper)
	zipper.Reset(&out)
	_, _ = zipper.Write(payload)
	_ = zipper.Close()
	return out.Bytes()
}

// reset closes the connection with a TCP reset.
func reset(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = conn.Close()
}

package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"terraform-provider-rancher2/shared/wire"
)

// excerptLength is how much of a foreign reply an error quotes.
const excerptLength = 200

// Error is a reply that was not the one asked for.
type Error struct {
	// Status is the HTTP status.
	Status int
	// Code and Message are Rancher's; a reply in plain text gives only a Message.
	Code, Message string

	// Structured says that the body was Rancher's or Kubernetes' own error object, and Stamped that the reply carried Rancher's own header.
	Structured, Stamped bool

	// shown is Message without even the secrets that are as short as words.
	shown      string
	request    string
	field      string
	retryAfter time.Duration
	sent       time.Time
	hint       string
}

func (e *Error) Error() string {
	who := "Rancher answered"
	switch {
	case e.FromWebhook():
		who = "Rancher's admission webhook refused the request with"
	case !e.Structured && !e.Stamped:
		who = "the reply is not from Rancher's API (a proxy or an ingress in front of it?):"
	}
	text := fmt.Sprintf("%s: %s %d", e.request, who, e.Status)
	if e.Code != "" {
		text += " " + e.Code
	} else {
		text += " " + http.StatusText(e.Status)
	}
	if e.field != "" {
		text += " on field " + e.field
	}
	if e.Message != "" {
		text += ": " + cmp.Or(e.shown, e.Message)
	}
	if e.hint != "" {
		text += ". " + e.hint
	}
	return text
}

// newError reads a failed reply.
func newError(ctx context.Context, request string, r *Reply) *Error {
	e := &Error{
		Status: r.Status, request: request,
		Stamped:    r.Header.Get("X-Api-Cattle-Auth") != "",
		retryAfter: retryAfter(r.Header),
	}
	var body wire.Object
	text := strings.TrimSpace(string(r.Body))
	switch parsed := json.Unmarshal(r.Body, &body) == nil; {
	case parsed && body.String("type") == "error":
		e.Structured, e.Code, e.field = true, body.String("code"), body.String("fieldName")
		e.Message = redactLong(ctx, body.String("message"))
	case parsed && body.String("kind") == "Status":
		e.Structured, e.Code = true, body.String("reason")
		e.Message = redactLong(ctx, body.String("message"))
	case r.Status < http.StatusMultipleChoices && strings.HasPrefix(text, "{"):
		// Somebody's object, whole or cut short: it may hold secrets that we cannot name.
		e.Message = "the body is not the JSON object that was asked for"
	default:
		e.Message = Excerpt(redactLong(ctx, text))
	}
	e.shown = Redact(ctx, e.Message)
	return e
}

// Excerpt is the start of a text, on one line.
func Excerpt(text string) string {
	runes := []rune(strings.Join(strings.Fields(text[:min(len(text), 16*excerptLength)]), " "))
	if len(runes) > excerptLength {
		return string(runes[:excerptLength]) + "..."
	}
	return string(runes)
}

// AsError returns the reply behind err. When there is none it returns an
// empty Error, so that callers can test its fields in one expression.
func AsError(err error) *Error {
	var e *Error
	if errors.As(err, &e) {
		return e
	}
	return &Error{}
}

// Refused reports whether Rancher's API itself, and neither its webhook nor a
// proxy, answered with this status.
func (e *Error) Refused(status int) bool {
	return e.Status == status && e.Structured && !e.FromWebhook()
}

// UnknownType reports whether the server has no such type, at least for this
// user: v3 says so, and v1 answers an empty 404.
func (e *Error) UnknownType() bool {
	return e.Status == http.StatusNotFound &&
		(e.Structured && strings.HasPrefix(e.Message, "failed to find schema") || e.Stamped && !e.Structured && e.Message == "")
}

// NotFound reports whether Rancher says that there is no such object.
func (e *Error) NotFound() bool { return e.Refused(http.StatusNotFound) && !e.UnknownType() }

// FromWebhook reports whether the refusal is that of Rancher's admission webhook.
func (e *Error) FromWebhook() bool {
	return strings.Contains(e.Message, "admission webhook") && strings.Contains(e.Message, "denied the request")
}

// StaleVersion tells a lost race from the webhook's 409 and from a name that is taken.
func (e *Error) StaleVersion() bool {
	return e.Refused(http.StatusConflict) && strings.Contains(e.Message, "the object has been modified")
}

// ClusterAway reports whether Rancher cannot reach a downstream cluster.
func (e *Error) ClusterAway() bool {
	return e.Code == "ClusterUnavailable" ||
		e.Status >= http.StatusInternalServerError &&
			(strings.Contains(e.Message, "lost connection to cluster") || strings.Contains(e.Message, "cluster agent disconnected"))
}

// LateRights reports whether a refusal may be a right or a reference that
// Rancher's caches have not yet caught up with.
func (e *Error) LateRights() bool {
	if e.FromWebhook() {
		return strings.Contains(e.Message, "not found")
	}
	return e.Refused(http.StatusForbidden) && !strings.Contains(e.Message, "being terminated")
}

// unauthorizedHint explains a 401, whose body is the same whatever the cause.
func unauthorizedHint(source string) string {
	return "The token from " + source + " was not accepted. It may have expired, been revoked or disabled, belong to a disabled user, " +
		"come from an authentication provider that has been turned off, be mistyped, or be scoped to one cluster, which makes it valid only under that cluster's own paths"
}

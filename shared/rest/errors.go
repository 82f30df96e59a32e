package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"terraform-provider-rancher2/shared/wire"
)

// excerptLength is how many characters an error quotes of a reply that is not Rancher's own.
const excerptLength = 200

// Error is a failed or unexpected HTTP reply.
type Error struct {
	// Status is the HTTP status.
	Status int
	// Code and Message are Rancher's; a reply in plain text gives only a Message.
	Code, Message string

	// Structured says that the body was an error object of Rancher or Kubernetes.
	// Stamped says that the reply had the header that Rancher's API adds.
	Structured, Stamped bool

	// shown is Message with the short secrets blanked too. Message keeps those, so that callers can match its words.
	shown      string
	request    string
	field      string
	retryAfter time.Duration
	sent       time.Time
	hint       string
	// starting marks an empty 404 from a v1 API that has no types yet. tooLarge marks the refusal of a body's size.
	starting, tooLarge bool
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

func newError(ctx context.Context, request string, r *Reply) *Error {
	e := &Error{
		Status: r.Status, request: request,
		Stamped:    r.Header.Get("X-Api-Cattle-Auth") != "",
		retryAfter: retryAfter(r.Header),
	}
	var body wire.Object
	text := strings.TrimSpace(string(r.Body))
	parsed := json.Unmarshal(r.Body, &body) == nil
	switch {
	case parsed && body.String("type") == "error":
		e.Structured, e.Code, e.field = true, body.String("code"), body.String("fieldName")
		e.Message = redactLong(ctx, body.String("message"))
	case parsed && body.String("kind") == "Status":
		e.Structured, e.Code = true, body.String("reason")
		e.Message = redactLong(ctx, body.String("message"))
	case r.Status < http.StatusMultipleChoices && strings.HasPrefix(text, "{"):
		// The body is an object, or the start of one, and may hold secrets that Redact does not know.
		e.Message = "the body is not the JSON object that was asked for"
	default:
		e.Message = Excerpt(redactLong(ctx, text))
	}
	e.shown = Redact(ctx, e.Message)
	return e
}

// Excerpt returns the start of a text, on one line.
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

// UnknownType reports whether the server has no such type, at least for this user.
// The v3 API says so in words, and the v1 API answers with an empty 404.
func (e *Error) UnknownType() bool {
	noSchema := e.Status == http.StatusNotFound && e.Structured && strings.HasPrefix(e.Message, "failed to find schema")
	return noSchema || e.emptyNotFound() && !e.starting
}

func (e *Error) emptyNotFound() bool {
	return e.Status == http.StatusNotFound && e.Stamped && !e.Structured && e.Message == ""
}

// NotFound reports whether Rancher says that there is no such object.
func (e *Error) NotFound() bool { return e.Refused(http.StatusNotFound) && !e.UnknownType() }

// FromWebhook reports whether the refusal is that of Rancher's admission webhook.
func (e *Error) FromWebhook() bool {
	return strings.Contains(e.Message, "admission webhook") && strings.Contains(e.Message, "denied the request")
}

// StaleVersion reports whether a write lost a race with another write. A webhook or a taken name also gives a 409.
func (e *Error) StaleVersion() bool {
	return e.Refused(http.StatusConflict) && strings.Contains(e.Message, "the object has been modified")
}

var (
	// networkFailure matches Go's words for a server that cannot be reached, or that stopped answering.
	networkFailure = regexp.MustCompile(
		`TLS handshake timeout|connection refused|connection reset|no route to host|i/o timeout|` +
			`context deadline exceeded|client connection lost|tunnel disconnect|broken pipe|\bEOF\b`)
	// kubernetesRequest matches how Rancher and its agent quote their own failed request to a Kubernetes API server.
	kubernetesRequest = regexp.MustCompile(
		`(?:Get|Post|Put|Patch|Delete) "https://[^/"]+/(?:k8s/clusters/[^/"]+/)?(?:api/v1|apis)/`)
	// webhookCall and webhookNotServing together match the error for a webhook whose pod or certificate is not ready.
	webhookCall       = regexp.MustCompile(`failed calling webhook|conversion webhook for`)
	webhookNotServing = regexp.MustCompile(`no endpoints available|service "[^"]*" not found|x509: |code 50[23]`)
)

// ClusterAway reports whether Rancher cannot reach a cluster's Kubernetes API:
// the cluster's agent is disconnected or still starting, or its API server does not answer.
func (e *Error) ClusterAway() bool { return e.neverReachedCluster() || e.apiServerSilent() }

// neverReachedCluster is ClusterAway for a request that certainly was not carried out.
func (e *Error) neverReachedCluster() bool {
	disconnected := strings.Contains(e.Message, "lost connection to cluster") ||
		strings.Contains(e.Message, "cluster agent disconnected")
	return e.starting || e.Code == "ClusterUnavailable" || e.Status >= http.StatusInternalServerError && disconnected
}

func (e *Error) apiServerSilent() bool {
	if e.Status < http.StatusInternalServerError || !networkFailure.MatchString(e.Message) ||
		webhookCall.MatchString(e.Message) {
		return false
	}
	// Rancher's proxy passes the failure on as plain text. An error object may be about another server, such as a chart
	// repository.
	return e.Stamped && !e.Structured || e.Structured && kubernetesRequest.MatchString(e.Message)
}

// WebhookDown reports whether Kubernetes refused a request because it could not reach a webhook, as happens just after
// one is installed.
func (e *Error) WebhookDown() bool {
	return e.Status >= http.StatusInternalServerError && webhookCall.MatchString(e.Message) &&
		(networkFailure.MatchString(e.Message) || webhookNotServing.MatchString(e.Message))
}

// malformedApply reports whether server-side apply found that the body does not fit the kind's schema, which Kubernetes
// answers with a 500.
func (e *Error) malformedApply() bool {
	return e.Structured && strings.Contains(e.Message, "failed to create typed patch object")
}

// LateRights reports whether a refusal may be a right or a reference that
// Rancher's caches have not yet caught up with.
func (e *Error) LateRights() bool {
	if e.FromWebhook() {
		return strings.Contains(e.Message, "not found")
	}
	return e.Refused(http.StatusForbidden) && !strings.Contains(e.Message, "being terminated")
}

// unauthorizedHint explains a 401, for which Rancher sends the same body whatever the cause.
func unauthorizedHint(source string) string {
	return "The token from " + source + " was not accepted. It may have expired, been revoked or disabled, belong to " +
		"a disabled user, come from an authentication provider that has been turned off, be mistyped, or be scoped " +
		"to one cluster, which makes it valid only under that cluster's own paths. " +
		"Check it under Account & API Keys, or create a new one"
}

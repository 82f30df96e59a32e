package standin

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// reply is an answer. One with a code is an error, which is written in the style of the API that was called.
type reply struct {
	status int
	// body is encoded as JSON, except that a string is plain text, []byte is sent as it is, and nil is empty.
	body   any
	header http.Header
	// hold is how long Rancher takes over it: see Options.SlowRefusals.
	hold time.Duration
	// nextEvent makes the reply a watch. It runs under the server's lock, and returns nil while there is no new event.
	nextEvent func() object

	code, message, fieldName string
}

type style int

const (
	styleV3 style = iota
	styleV1
	styleKubernetes
)

func respond(status int, body any) *reply { return &reply{status: status, body: body} }

func failure(status int, code, format string, args ...any) *reply {
	return &reply{status: status, code: code, message: fmt.Sprintf(format, args...)}
}

// invalidField is a refusal by Rancher's own v3 validation.
func invalidField(code, field, message string) *reply {
	return &reply{status: http.StatusUnprocessableEntity, code: code, fieldName: field, message: message}
}

func invalidBody(format string, args ...any) *reply {
	return failure(http.StatusUnprocessableEntity, "InvalidBodyContent", format, args...)
}

// denied is the webhook's usual refusal. resource is such as "projects.management.cattle.io".
func denied(resource, format string, args ...any) *reply {
	return deniedAs(http.StatusBadRequest, "BadRequest", resource, format, args...)
}

// deniedAs is a refusal by the webhook with a status of its own.
func deniedAs(status int, code, resource, format string, args ...any) *reply {
	return failure(status, code, "admission webhook %q denied the request: %s", "rancher.cattle.io."+resource, fmt.Sprintf(format, args...))
}

// webhookFailed is what Kubernetes answers when the webhook itself ends in an error.
func webhookFailed(resource, format string, args ...any) *reply {
	return failure(http.StatusInternalServerError, "InternalError", "Internal error occurred: failed calling webhook %q: %s",
		"rancher.cattle.io."+resource, fmt.Sprintf(format, args...))
}

// notFound is Kubernetes' 404. resource is such as "namespaces" or "users.management.cattle.io".
func notFound(resource, name string) *reply {
	return failure(http.StatusNotFound, "NotFound", "%s %q not found", resource, name)
}

func unauthenticated(s style) *reply {
	if s == styleKubernetes {
		return failure(http.StatusUnauthorized, "Unauthorized", "Unauthorized")
	}
	return respond(http.StatusUnauthorized, object{"type": "error", "status": "401", "message": "Unauthorized 401: must authenticate"})
}

// typicalFailure is the error that Rancher most often sends with a status.
func typicalFailure(status int, s style) *reply {
	codes := map[int]string{405: "MethodNotAllow", 422: "InvalidBodyContent", 500: "ServerError", 503: "ClusterUnavailable"}
	switch {
	case status < http.StatusBadRequest:
		return respond(status, nil)
	case status == http.StatusUnauthorized:
		return unauthenticated(s)
	case status == http.StatusConflict:
		return failure(status, "Conflict", "Operation cannot be fulfilled: %s", modified)
	case codes[status] != "":
		return failure(status, codes[status], "%s", strings.ToLower(http.StatusText(status)))
	}
	return failure(status, strings.ReplaceAll(http.StatusText(status), " ", ""), "%s", strings.ToLower(http.StatusText(status)))
}

const modified = "the object has been modified; please apply your changes to the latest version and try again"

func (r *reply) payload(s style) any {
	if r.code == "" && r.message == "" {
		return r.body
	}
	switch s {
	case styleV1:
		return object{"type": "error", "links": object{}, "status": r.status, "code": r.code, "message": r.message}
	case styleKubernetes:
		return object{
			"kind": "Status", "apiVersion": "v1", "metadata": object{}, "status": "Failure",
			"message": r.message, "reason": r.code, "code": r.status,
		}
	}
	out := object{"type": "error", "baseType": "error", "status": r.status, "code": r.code, "message": r.message}
	if r.fieldName != "" {
		out["fieldName"] = r.fieldName
	}
	return out
}

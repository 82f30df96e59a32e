package rest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// defaultBodyLimit is the default of Rancher's setting public-api-body-limit, and of an nginx ingress.
const defaultBodyLimit = 1 << 20

// encodeJSON is json.Marshal without its escapes for HTML, which make each <, > and & six bytes long.
func encodeJSON(value any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(encoded.Bytes(), []byte("\n")), err
}

// refusesSize reports whether a reply refuses a body of this many bytes as too large.
// Rancher's proxy to Kubernetes says so only with a bare 500.
func (e *Error) refusesSize(size int) bool {
	if e.Status == http.StatusRequestEntityTooLarge || strings.Contains(e.Message, "request body too large") {
		return true
	}
	return size > defaultBodyLimit && e.Status == http.StatusInternalServerError && e.Message == ""
}

// sizeHint says how to get a body of this many bytes accepted.
func sizeHint(size int) string {
	return fmt.Sprintf("The request has %d bytes. By default Rancher accepts 1 MiB (%d bytes), and an ingress in "+
		"front of it may have a limit of its own. Make the object smaller, or raise Rancher's setting "+
		"public-api-body-limit and restart Rancher", size, defaultBodyLimit)
}

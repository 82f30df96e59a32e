package rest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-rancher2/shared/wire"
)

const (
	// watchWindow is how long one watch lasts. Load balancers often close a connection that is idle for 30 seconds.
	watchWindow = 25 * time.Second
	// firstEventTimeout gives up on a proxy that buffers replies. Kubernetes sends the first event at once.
	firstEventTimeout = 2 * time.Second
)

// Watch follows the objects that a Kubernetes list request selects, of which at least one must exist. It passes each
// state of an object to done, and returns nil when done accepts a state or the watch's window ends.
//
// Watch makes one attempt. A watch only saves polls, so after any error the caller goes back to ordinary reads,
// which retry and explain their failures.
func (c Client) Watch(ctx context.Context, r Request, done func(wire.Object) bool) error {
	if err := CheckPath(r.Path); err != nil {
		return err
	}
	query := url.Values{"watch": {"true"}, "timeoutSeconds": {strconv.Itoa(int(watchWindow.Seconds()))}}
	maps.Copy(query, r.Query)
	ctx, cancel := context.WithTimeout(ctx, watchWindow+firstEventTimeout)
	defer cancel()
	silence := time.AfterFunc(firstEventTimeout, cancel)
	defer silence.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.Server.URL+r.Path+"?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", c.Server.UserAgent)
	// The transport follows no redirect, so the token goes to no other host.
	response, err := c.Server.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	tflog.Debug(ctx, "Rancher request", map[string]any{
		"method": request.Method, "path": request.URL.RequestURI(), "status": response.StatusCode,
	})
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the watch was answered with status %d", response.StatusCode)
	}

	events := json.NewDecoder(io.LimitReader(response.Body, maxReplyBytes))
	for started := time.Now(); ; silence.Stop() {
		var event wire.Object
		err := events.Decode(&event)
		switch kind := event.String("type"); {
		case errors.Is(err, io.EOF) && time.Since(started) > watchWindow/2:
			return nil
		case err != nil:
			return fmt.Errorf("the watch broke off: %w", err)
		case kind != "ADDED" && kind != "MODIFIED":
			return errors.New("the watch reported a deletion or an error")
		case done(event.Object("object")):
			return nil
		}
	}
}

package shared

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-rancher2/shared/rest"
)

// progressInterval is how often a wait whose status has not changed says so.
const progressInterval = 30 * time.Second

// Wait calls look at once, and then with growing pauses, until look is done or fails. The status that look returns is
// logged, and reported on a timeout. Each wait has the whole of the context's timeout: see rest.WithWaitTimeout.
func (c *Clients) Wait(
	ctx context.Context, what string, look func(context.Context) (done bool, status string, err error),
) error {
	return c.wait(ctx, what, rest.Sleep, look)
}

func (c *Clients) wait(
	ctx context.Context, what string, pause func(context.Context, time.Duration) error,
	look func(context.Context) (bool, string, error),
) error {
	timeout := c.WaitTimeout(ctx)
	waiting, cancel := context.WithTimeout(context.WithValue(ctx, waitingKey{}, true), timeout)
	defer cancel()
	started, pauses := time.Now(), rest.NewBackOff()
	var last string
	var logged time.Time
	for {
		done, status, err := look(waiting)
		switch {
		case err == nil && done:
			return nil
		case err != nil && waiting.Err() == nil:
			return err
		case err != nil && last == "":
			last = err.Error()
		case err == nil && (status != last || time.Since(logged) > progressInterval):
			last, logged = status, time.Now()
			ReportProgress(ctx, "Waiting for %s: %s", what, status)
			tflog.Info(ctx, "Waiting for "+what, map[string]any{
				"status": rest.Redact(ctx, status), "elapsed": time.Since(started).Round(time.Second).String(),
			})
		}
		if pause(waiting, pauses.NextBackOff()) == nil {
			continue
		}
		if ctx.Err() != nil {
			return fmt.Errorf("stopped waiting for %s (last seen: %s): %w", what, last, context.Cause(ctx))
		}
		return fmt.Errorf("%w after %s waiting for %s (last seen: %s)", ErrTimeout, timeout, what, last)
	}
}

// ErrTimeout marks a wait that used all its time.
var ErrTimeout = errors.New("timed out")

// WaitBriefly waits for something that may never happen. Reaching the limit is no error, and does not cut off a request
// that is being retried.
func (c *Clients) WaitBriefly(
	ctx context.Context, what string, limit time.Duration, look func(context.Context) (done bool, err error),
) error {
	started := time.Now()
	return c.Wait(ctx, what, func(ctx context.Context) (bool, string, error) {
		done, err := look(ctx)
		return done || time.Since(started) >= limit, "not there yet", err
	})
}

package shared

import (
	"context"
	"time"
)

// waitBriefly waits for something that may never happen. Reaching the limit is no error, and does not cut off a request that is being retried.
func (c *Clients) waitBriefly(ctx context.Context, what string, limit time.Duration, look func(context.Context) (done bool, err error)) error {
	started := time.Now()
	return c.Wait(ctx, what, func(ctx context.Context) (bool, string, error) {
		done, err := look(ctx)
		return done || time.Since(started) >= limit, "not there yet", err
	})
}

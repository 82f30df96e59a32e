package shared

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const (
	firstPause   = 100 * time.Millisecond
	longestPause = 3 * time.Second
	// serverErrorTries is few because a 500 is often Rancher's word for bad input.
	serverErrorTries = 4
	// cacheLag bounds the retries of a refusal that may only be a cache trailing a write.
	cacheLag = 10 * time.Second
	// secondOpinion is the pause before a 403 is asked again, where believing it would lose something.
	secondOpinion = 250 * time.Millisecond
)

func newBackOff() *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{InitialInterval: firstPause, MaxInterval: longestPause, Multiplier: 1.5, RandomizationFactor: 0.2}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return 0
}

// transient reports whether the same request may well succeed in a moment.
func transient(err error) bool {
	var broken *brokenError
	e := AsError(err)
	switch e.Status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return !e.fromWebhook()
	}
	return errors.As(err, &broken) || e.clusterAway()
}

// notSent reports whether no connection could be made.
func notSent(err error) bool {
	var dial *net.OpError
	return errors.As(err, &dial) && (dial.Op == "dial" || dial.Op == "proxyconnect")
}

// inDoubt reports whether a write that failed may have been carried out all the same.
func inDoubt(err error) bool {
	var broken *brokenError
	e := AsError(err)
	switch {
	case notSent(err), e.fromWebhook(), e.clusterAway():
		return false
	case e.Status != 0:
		return e.Status >= http.StatusInternalServerError || e.Status < http.StatusMultipleChoices
	}
	return errors.As(err, &broken) || errors.Is(err, errReplyTooLarge) ||
		errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// retryRules name the refusals that one call retries besides the transient failures.
type retryRules struct {
	// lagging is retried for cacheLag.
	lagging func(*Error) bool
	// pending is retried for the caller's patience.
	pending func(*Error) bool
	// review sees each failure first, and may replace it.
	review func(error) error
}

// finalError ends a retry loop whatever it wraps.
type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// retry runs attempt until it succeeds, fails for good, or has used its time.
func (c *Clients) retry(ctx context.Context, rules retryRules, attempt func() error) error {
	started, pauses, serverErrors := time.Now(), newBackOff(), 0
	timeout, hung := c.config().Timeout, false
	for {
		err := attempt()
		if err != nil && rules.review != nil {
			err = rules.review(err)
		}
		var final finalError
		if err == nil || errors.As(err, &final) || ctx.Err() != nil {
			return err
		}
		if errors.Is(err, errNoAnswer) && !hung {
			// One request may take the whole timeout, and the first that does leaves the retries theirs.
			started, hung = time.Now(), true
		}
		var budget time.Duration
		switch e := AsError(err); {
		case e.clusterAway(), rules.pending != nil && rules.pending(e):
			budget = c.patience(ctx)
		case transient(err), e.staleVersion():
			budget = timeout
		case rules.lagging != nil && rules.lagging(e):
			budget = min(cacheLag, timeout)
		case e.Status == http.StatusInternalServerError && !e.fromWebhook() && serverErrors < serverErrorTries-1:
			serverErrors++
			budget = timeout
		default:
			return err
		}
		pause := max(pauses.NextBackOff(), AsError(err).retryAfter)
		if time.Since(started)+pause > budget {
			return finalError{fmt.Errorf("%w (gave up after %s)", err, time.Since(started).Round(firstPause))}
		}
		tflog.Debug(ctx, "Retrying", map[string]any{"error": err.Error(), "pause": pause.String()})
		if interrupted := sleep(ctx, pause); interrupted != nil {
			return finalError{fmt.Errorf("%w while retrying: %w", interrupted, err)}
		}
	}
}

// call sends a request that is safe to repeat, with retries.
func (c *Clients) call(ctx context.Context, r request, rules retryRules) (*reply, error) {
	var got *reply
	err := c.retry(ctx, rules, func() (err error) {
		got, err = c.send(ctx, r)
		return err
	})
	return got, err
}

// fetch is call for a caller that wants only the object.
func (c *Clients) fetch(ctx context.Context, r request) (Object, error) {
	got, err := c.call(ctx, r, retryRules{})
	if err != nil {
		return nil, err
	}
	return got.object, nil
}

// callOnce sends a request that is not safe to repeat. When an attempt may
// have been carried out, find looks for its result: only if there is none
// (nil, nil) is the request sent again.
func (c *Clients) callOnce(ctx context.Context, r request, rules retryRules, find func(context.Context) (Object, error)) (Object, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	// After Ctrl-C the answer, or the search for it, gets a moment more.
	sending, stopSending := outliving(ctx, interruptGrace/2)
	defer stopSending()
	finding, stopFinding := outliving(ctx, interruptGrace)
	defer stopFinding()

	var made Object
	doubt := false
	err := c.retry(ctx, rules, func() error {
		got, err := c.send(sending, r)
		if err == nil {
			made = got.object
			return nil
		}
		// An earlier attempt may land late, and then shows as a name that is taken.
		if doubt = doubt || inDoubt(err); !doubt {
			return err
		}
		var findErr error
		switch made, findErr = find(finding); {
		case findErr != nil:
			return finalError{fmt.Errorf("%w. Rancher may have carried the request out, so something may be left over: %s", err, findErr.Error())}
		case made != nil:
			return nil
		}
		return err
	})
	return made, err
}

package rest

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
	// FirstPause is the shortest pause between two attempts, and between two polls.
	FirstPause = 100 * time.Millisecond
	// LongestPause is the limit to which the pauses grow.
	LongestPause = 3 * time.Second
	// ServerErrorTries is small because Rancher often answers bad input with a 500.
	ServerErrorTries = 4
	// CacheLag bounds the retries of a refusal that may only mean that one of Rancher's caches is behind.
	CacheLag = 10 * time.Second
)

// Rules name the refusals that one call retries besides the transient failures.
type Rules struct {
	// Lagging is retried for CacheLag, or longer after Server.ExpectLateRights.
	Lagging func(*Error) bool
	// Pending is retried for the length of WaitTimeout.
	Pending func(*Error) bool
	// Review sees each failure first, and may replace it.
	Review func(context.Context, error) error
	// Downstream is set for a call into a cluster that may be away.
	Downstream *Downstream

	// lag replaces CacheLag unless it is nil.
	lag func() time.Duration
}

func (r Rules) lagBudget() time.Duration {
	if r.lag == nil {
		return CacheLag
	}
	return r.lag()
}

// Final wraps an error that must not be retried.
type Final struct{ Err error }

func (e Final) Error() string { return e.Err.Error() }

func (e Final) Unwrap() error { return e.Err }

// Retry runs attempt until it succeeds, fails for good, or has used its time.
func Retry(ctx context.Context, timeout time.Duration, rules Rules, attempt func() error) error {
	started, pauses, serverErrors := time.Now(), NewBackOff(), 0
	hung := false
	for {
		err := attempt()
		if err != nil && rules.Review != nil {
			err = rules.Review(ctx, err)
		}
		var final Final
		if err == nil || errors.As(err, &final) || ctx.Err() != nil {
			return err
		}
		if Unanswered(err) && !hung {
			// One request may hang for the whole timeout. The first that does so restarts the clock, so it is retried.
			started, hung = time.Now(), true
		}
		var budget time.Duration
		e := AsError(err)
		switch {
		case e.tooLarge, e.malformedApply():
			return err
		case e.ClusterAway(), e.WebhookDown(), rules.Pending != nil && rules.Pending(e):
			budget = WaitTimeout(ctx, timeout)
		case Transient(err), e.StaleVersion():
			budget = timeout
		case rules.Lagging != nil && rules.Lagging(e):
			budget = min(rules.lagBudget(), timeout)
		case e.Status == http.StatusInternalServerError && !e.FromWebhook() && serverErrors < ServerErrorTries-1:
			serverErrors++
			budget = timeout
		default:
			return err
		}
		pause := max(pauses.NextBackOff(), e.retryAfter)
		if time.Since(started)+pause > budget {
			return Final{Err: fmt.Errorf("%w (gave up after %s)", err, time.Since(started).Round(FirstPause))}
		}
		tflog.Debug(ctx, "Retrying", map[string]any{"error": err.Error(), "pause": pause.String()})
		if interrupted := Sleep(ctx, pause); interrupted != nil {
			return Final{Err: fmt.Errorf("%w while retrying: %w", interrupted, err)}
		}
	}
}

// NewBackOff returns pauses that grow from FirstPause to LongestPause.
func NewBackOff() *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{
		InitialInterval: FirstPause, MaxInterval: LongestPause, Multiplier: 1.5, RandomizationFactor: 0.2,
	}
}

// Sleep pauses, unless ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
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

// Transient reports whether the same request may well succeed in a moment.
func Transient(err error) bool {
	var broken *brokenError
	e := AsError(err)
	switch e.Status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return !e.FromWebhook()
	}
	return errors.As(err, &broken) || e.ClusterAway()
}

// Unanswered reports whether a request ran out of time without an answer.
func Unanswered(err error) bool { return errors.Is(err, errNoAnswer) }

// NotSent reports whether no connection could be made.
func NotSent(err error) bool {
	var dial *net.OpError
	return errors.As(err, &dial) && (dial.Op == "dial" || dial.Op == "proxyconnect")
}

// InDoubt reports whether a write that failed may have been carried out all the same.
func InDoubt(err error) bool {
	var broken *brokenError
	e := AsError(err)
	switch {
	case NotSent(err), e.FromWebhook(), e.WebhookDown(), e.neverReachedCluster(), e.tooLarge, e.malformedApply():
		return false
	case e.Status != 0:
		return e.Status >= http.StatusInternalServerError || e.Status < http.StatusMultipleChoices
	}
	return errors.As(err, &broken) || errors.Is(err, errReplyTooLarge) ||
		errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

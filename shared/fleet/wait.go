package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	// fleetRetry is how long a failure must last to be believed. It may be that of the spec before,
	// or of a secret that the same apply is about to make, and Fleet polls every 15 seconds.
	fleetRetry = 20 * time.Second
	// fleetLag is how long a step that Fleet takes at once may need, before it counts as lost.
	fleetLag = 5 * time.Second
	// atOnce is the nudgeAfter of a step that Fleet would only take at its next poll.
	atOnce = time.Nanosecond
)

// sourceWait follows a GitRepo or a HelmOp from a write until Fleet has acted on it.
type sourceWait struct {
	store Store
	// before is the source as the write found it, and nil for a new one.
	before, source wire.Object
	// bundles are those of the last look, less any that are being deleted.
	bundles []wire.Object
	// needsPoll says that the commit from before the write does not count.
	needsPoll bool
	// jobSeen says that the Git job for this spec is known to have begun. Without that, it must have looked finished since idle.
	jobSeen bool
	idle    time.Time
	// allReady is when every cluster that a target names was first seen to be ready.
	allReady time.Time
	// failing and stalled are when the present failure, and the present lack of progress, were first seen.
	failing, stalled time.Time
	nudges           int
}

// finding is one look's outcome. With no text there is nothing to wait for.
type finding struct {
	text   string
	failed bool
	// nudgeAfter, unless zero, is how long this may last before Fleet is made to look at the source again.
	nudgeAfter time.Duration
}

func (s Store) newWait(before, written wire.Object) *sourceWait {
	// A write that left the spec alone starts no job.
	w := &sourceWait{store: s, before: before, source: written, jobSeen: observed(written)}
	w.needsPoll = w.changed("repo", "branch", "revision", "forceSyncGeneration") ||
		before.Condition("GitPolling").String("status") == "False" && !observed(written)
	return w
}

func (w *sourceWait) run(ctx context.Context) error { return w.until(ctx, w.look) }

// until reads the source again and again, until look finds nothing to wait for or a failure has lasted.
func (w *sourceWait) until(ctx context.Context, look func(context.Context) (finding, error)) error {
	s, id, inHand := w.store, w.store.ID(w.source), true
	return s.Clients.Wait(ctx, fmt.Sprintf("Fleet's %s %q", s.name, id), func(ctx context.Context) (bool, string, error) {
		if !inHand {
			fresh, err := s.Read(ctx, id, rest.Rules{Lagging: (*rest.Error).LateRights})
			if err != nil {
				return false, "", err
			}
			w.source = fresh
		}
		inHand = false
		found, err := look(ctx)
		if err != nil {
			return false, "", err
		}
		if lasted(&w.failing, found.failed) > min(w.doubt(), s.Clients.Config().Timeout) {
			return false, "", errors.New(found.text)
		}
		// Each nudge gets more time than the one before it, since Fleet may only be busy.
		if stall := lasted(&w.stalled, found.nudgeAfter > 0); stall >= found.nudgeAfter+time.Duration(w.nudges)*fleetLag && stall > 0 {
			w.stalled, w.nudges = time.Time{}, w.nudges+1
			err = s.nudge(ctx, w.source)
		}
		return found.text == "", found.text, err
	})
}

// doubt is how long a failure must last. A cluster that had failed before a change goes on saying so until its agent has tried again.
func (w *sourceWait) doubt() time.Duration {
	if w.before.Int("status.summary.errApplied") > 0 && w.changed("helm", "targets", "dependsOn", "paths", "bundles", "repo", "branch", "revision") {
		return 3 * fleetRetry
	}
	return fleetRetry
}

// lasted returns for how long something has held without a break. It keeps the start in since.
func lasted(since *time.Time, holds bool) time.Duration {
	if !holds {
		*since = time.Time{}
		return 0
	}
	if since.IsZero() {
		*since = time.Now()
	}
	return time.Since(*since)
}

func (w *sourceWait) look(ctx context.Context) (finding, error) {
	lookAtSource := w.lookAtChart
	if w.store.isGitRepo() {
		lookAtSource = w.lookAtRepository
	}
	if found, err := lookAtSource(ctx); err != nil || found.text != "" || !w.wantsReady() {
		return found, err
	}
	return w.lookAtClusters(ctx)
}

// wantsReady is false while the source is paused, since nothing then reaches the clusters.
func (w *sourceWait) wantsReady() bool { return w.store.WaitForReady && !w.source.Bool("spec.paused") }

// readBundles fills in w.bundles. A user who may not list them can still wait for the source's own status.
func (w *sourceWait) readBundles(ctx context.Context) (hidden bool, err error) {
	bundles, err := w.store.bundles(ctx, w.source)
	if rest.AsError(err).Refused(http.StatusForbidden) && !w.wantsReady() {
		return true, nil
	}
	w.bundles = slices.DeleteFunc(bundles, shared.BeingDeleted)
	return false, err
}

// stamped reports whether a bundle was made from the spec that was last written.
func (w *sourceWait) stamped(bundle wire.Object) bool {
	return bundle.StringMap("metadata.labels")[specStamp] == w.source.StringMap(w.store.stampPath())[specStamp]
}

func (w *sourceWait) changed(fields ...string) bool {
	return specDiffers(w.before, w.source, fields...)
}

func observed(o wire.Object) bool {
	return o.Int("status.observedGeneration") >= o.Int("metadata.generation")
}

// Failure says why Fleet has not accepted or cannot fetch a GitRepo or a HelmOp, or is "".
func Failure(source wire.Object) string {
	return cmp.Or(helmOpFailure(source), pollFailure(source), jobFailure(source))
}

// conditionFailure is the summary with the message of a condition that is False, or else "".
func conditionFailure(source wire.Object, kind, summary string) string {
	if source.Condition(kind).String("status") != "False" {
		return ""
	}
	return summary + ": " + conditionMessage(source, kind)
}

func conditionMessage(source wire.Object, kind string) string {
	return strings.TrimRight(source.Condition(kind).String("message"), ". \n")
}

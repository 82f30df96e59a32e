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
	// retryPeriod is how long a failure must last before it ends a wait. The failure may belong to the previous spec,
	// or be about a secret that the same apply is creating, and Fleet tries again only every 15 seconds.
	retryPeriod = 20 * time.Second
	// stepTimeout is how long Fleet may take for an immediate step, before the step counts as lost.
	stepTimeout = 5 * time.Second
	// atOnce is the retriggerAfter of a step that Fleet would only take at its next poll.
	atOnce = time.Nanosecond
)

// sourceWait follows a GitRepo or a HelmOp from a write until Fleet has acted on it.
type sourceWait struct {
	store Store
	// before is the source from before the write, and nil in a create. source is the copy that was last read.
	before, source wire.Object
	// bundles are the source's bundles at the last poll, without any that are being deleted.
	bundles []wire.Object
	// needsPoll is true if Fleet must look up the commit again, so that the commit from before the write does not
	// count.
	needsPoll bool
	// jobSeen is true once the Git job for this spec has been seen to run.
	// idle is when the job first looked finished, which counts only after a while if the job was never seen to run.
	jobSeen bool
	idle    time.Time
	// allReady is when every cluster that a target names was first seen to be ready.
	allReady time.Time
	// failing and stalled are when the present failure, and the present lack of progress, were first seen.
	failing, stalled time.Time
	retriggers       int
}

// finding is the outcome of one poll. An empty text means that there is nothing left to wait for.
type finding struct {
	text   string
	failed bool
	// retriggerAfter, unless zero, is how long this outcome may last before the provider makes Fleet reconcile the
	// source.
	retriggerAfter time.Duration
}

func (s Store) newWait(before, written wire.Object) *sourceWait {
	// A write that left the spec alone starts no job.
	w := &sourceWait{store: s, before: before, source: written, jobSeen: observed(written)}
	w.needsPoll = w.changed("repo", "branch", "revision", "forceSyncGeneration") ||
		before.Condition("GitPolling").String("status") == "False" && !observed(written)
	return w
}

func (w *sourceWait) run(ctx context.Context) error { return w.until(ctx, w.look) }

// until polls the source until look finds nothing to wait for, or until a failure has lasted too long.
func (w *sourceWait) until(ctx context.Context, look func(context.Context) (finding, error)) error {
	s, id, inHand := w.store, w.store.ID(w.source), true
	return s.Clients.Wait(ctx, fmt.Sprintf("Fleet's %s %q", s.name, id),
		func(ctx context.Context) (bool, string, error) {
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
			if heldFor(&w.failing, found.failed) > min(w.failureTolerance(), s.Clients.Config().Timeout) {
				return false, "", errors.New(found.text)
			}
			// Each further attempt waits longer than the last, since Fleet may only be busy.
			stall, allowed := heldFor(&w.stalled, found.retriggerAfter > 0), found.retriggerAfter+
				time.Duration(w.retriggers)*stepTimeout
			if stall > 0 && stall >= allowed {
				w.stalled, w.retriggers = time.Time{}, w.retriggers+1
				err = s.retrigger(ctx, w.source)
			}
			return found.text == "", found.text, err
		})
}

// failureTolerance is how long a failure must last to end the wait. A cluster that had failed before the change goes on
// reporting that failure until its agent has tried again.
func (w *sourceWait) failureTolerance() time.Duration {
	if w.before.Int("status.summary.errApplied") > 0 &&
		w.changed("helm", "targets", "dependsOn", "paths", "bundles", "repo", "branch", "revision") {
		return 3 * retryPeriod
	}
	return retryPeriod
}

// heldFor returns how long a condition has held without a break. It keeps the start time in since.
func heldFor(since *time.Time, holds bool) time.Duration {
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
	lookAtSource := w.checkChart
	if w.store.isGitRepo() {
		lookAtSource = w.checkRepository
	}
	if found, err := lookAtSource(ctx); err != nil || found.text != "" || !w.wantsReady() {
		return found, err
	}
	return w.checkClusters(ctx)
}

// wantsReady is false while the source is paused, since nothing then reaches the clusters.
func (w *sourceWait) wantsReady() bool { return w.store.WaitForReady && !w.source.Bool("spec.paused") }

// readBundles fills in w.bundles. It reports hidden for a user who may not list bundles, and who can still wait for
// the source's own status.
func (w *sourceWait) readBundles(ctx context.Context) (hidden bool, err error) {
	bundles, err := w.store.bundles(ctx, w.source)
	if rest.AsError(err).Refused(http.StatusForbidden) && !w.wantsReady() {
		return true, nil
	}
	w.bundles = slices.DeleteFunc(bundles, shared.BeingDeleted)
	return false, err
}

// hasPresentSpec reports whether a bundle was made from the spec that was last written.
func (w *sourceWait) hasPresentSpec(bundle wire.Object) bool {
	want := w.source.StringMap(w.store.bundleLabelsPath())[generationLabel]
	return bundle.StringMap("metadata.labels")[generationLabel] == want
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

// conditionFailure returns the summary followed by a condition's message if the condition is False, and otherwise "".
func conditionFailure(source wire.Object, kind, summary string) string {
	if source.Condition(kind).String("status") != "False" {
		return ""
	}
	return summary + ": " + conditionMessage(source, kind)
}

func conditionMessage(source wire.Object, kind string) string {
	return strings.TrimRight(source.Condition(kind).String("message"), ". \n")
}

package fleet

import (
	"cmp"
	"context"
	"slices"
	"time"

	"terraform-provider-rancher2/shared/wire"
)

const (
	// jobStart covers the moment in which Fleet, having just made a Git job, reports it as finished.
	jobStart = 2 * time.Second
	// commitLabel is the commit that a bundle was made for.
	commitLabel = "fleet.cattle.io/commit"
)

// checkRepository reports what is missing before a GitRepo has the bundles of its present spec and commit.
func (w *sourceWait) checkRepository(ctx context.Context) (finding, error) {
	if found := w.checkCommit(); found.text != "" {
		w.jobSeen, w.idle = false, time.Time{}
		return found, nil
	}
	if failure := jobFailure(w.source); failure != "" {
		w.idle = time.Time{}
		return finding{text: failure, failed: true}, nil
	}
	fetching := finding{text: "Fleet is fetching the repository"}
	if job := w.source.String("status.gitJobStatus"); job != "Current" {
		w.jobSeen, w.idle = job == "InProgress", time.Time{}
		return fetching, nil
	}
	// Fleet also reports "Current" for a job that it has not seen yet. Only the bundles show that the job has run.
	hidden, err := w.readBundles(ctx)
	if err != nil {
		return finding{}, err
	}
	stale := slices.ContainsFunc(w.bundles, func(bundle wire.Object) bool {
		return !w.hasPresentSpec(bundle) ||
			bundle.StringMap("metadata.labels")[commitLabel] != w.source.String("status.commit")
	})
	if !hidden && (stale || len(w.bundles) == 0) {
		w.jobSeen, w.idle = false, time.Time{}
		return finding{
			text:           "Fleet has not made the bundles of commit " + w.source.String("status.commit") + " yet",
			retriggerAfter: retryPeriod,
		}, nil
	}
	// A job that was never seen to run may have stored only some of its bundles so far.
	if heldFor(&w.idle, true) < jobStart && !w.jobSeen {
		return fetching, nil
	}
	return finding{}, nil
}

// checkCommit reports what is missing before a GitRepo's status has the commit that its spec asks for.
func (w *sourceWait) checkCommit() finding {
	if failure := conditionFailure(w.source, "Accepted", "Fleet does not accept the source"); failure != "" {
		return finding{text: failure, failed: true}
	}
	commit, polls := w.source.String("status.commit"), !w.source.Bool("spec.disablePolling")
	hasPolledSince := w.before == nil || lastPoll(w.source) != lastPoll(w.before) ||
		commit != w.before.String("status.commit")
	unpolled := polls && w.needsPoll && !hasPolledSince
	if failure := pollFailure(w.source); failure != "" && !unpolled {
		return finding{text: failure, failed: true}
	}
	found := finding{text: "Fleet has not looked up the commit yet"}
	switch {
	case !observed(w.source):
		return finding{text: "Fleet has not seen the change yet"}
	case !unpolled && commit != "" && (!polls || cmp.Or(w.source.String("status.pollingCommit"), commit) == commit):
		return finding{}
	case unpolled && !w.changed("repo", "branch", "pollingInterval"):
		// Only a change to those fields makes Fleet poll before the interval is over.
		found.retriggerAfter = atOnce
	case polls && pollingInterval(w.source) <= retryPeriod:
		// The next poll is near.
	default:
		// Fleet's reconciler can overwrite the result of a poll with the status that it read before.
		found.retriggerAfter = stepTimeout
	}
	return found
}

func lastPoll(source wire.Object) string { return source.String("status.lastPollingTriggered") }

func pollFailure(repo wire.Object) string {
	failure := conditionFailure(repo, "GitPolling", "Fleet cannot read the repository")
	if failure == "" {
		return ""
	}
	return failure + ". Check repo, branch or revision, client_secret_name and ca_bundle"
}

func jobFailure(repo wire.Object) string {
	if repo.String("status.gitJobStatus") != "Failed" {
		return ""
	}
	return "Fleet cannot make bundles of commit " + repo.String("status.commit") + ": " +
		conditionMessage(repo, "Stalled")
}

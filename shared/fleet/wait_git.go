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

// lookAtRepository reports what keeps a GitRepo's bundles from being those of its spec and its commit.
func (w *sourceWait) lookAtRepository(ctx context.Context) (finding, error) {
	if found := w.lookAtCommit(); found.text != "" {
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
	// Fleet also says "Current" of a job that it has not seen yet, so only the bundles show that this one has run.
	hidden, err := w.readBundles(ctx)
	if err != nil {
		return finding{}, err
	}
	stale := slices.ContainsFunc(w.bundles, func(bundle wire.Object) bool {
		return !w.stamped(bundle) || bundle.StringMap("metadata.labels")[commitLabel] != w.source.String("status.commit")
	})
	if !hidden && (stale || len(w.bundles) == 0) {
		w.jobSeen, w.idle = false, time.Time{}
		return finding{text: "Fleet has not made the bundles of commit " + w.source.String("status.commit") + " yet", nudgeAfter: fleetRetry}, nil
	}
	// A job that was never seen to run may be between two of its bundles.
	if lasted(&w.idle, true) < jobStart && !w.jobSeen {
		return fetching, nil
	}
	return finding{}, nil
}

// lookAtCommit reports what keeps a GitRepo's status from having the commit of its spec.
func (w *sourceWait) lookAtCommit() finding {
	if failure := conditionFailure(w.source, "Accepted", "Fleet does not accept it"); failure != "" {
		return finding{text: failure, failed: true}
	}
	commit, polls := w.source.String("status.commit"), !w.source.Bool("spec.disablePolling")
	unpolled := polls && w.needsPoll && w.before != nil && lastPoll(w.source) == lastPoll(w.before) && commit == w.before.String("status.commit")
	if failure := pollFailure(w.source); failure != "" && !unpolled {
		return finding{text: failure, failed: true}
	}
	found := finding{text: "Fleet has not looked up the commit yet"}
	switch {
	case !observed(w.source):
		return finding{text: "Fleet has not looked at it yet"}
	case !unpolled && commit != "" && (!polls || cmp.Or(w.source.String("status.pollingCommit"), commit) == commit):
		return finding{}
	case unpolled && !w.changed("repo", "branch", "pollingInterval"):
		// No other change has Fleet poll before its time.
		found.nudgeAfter = atOnce
	case polls && pollingInterval(w.source) <= fleetRetry:
		// The next poll is near.
	default:
		// Fleet's reconciler can overwrite the result of a poll with the status that it read before.
		found.nudgeAfter = fleetLag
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
	return "Fleet cannot make bundles of commit " + repo.String("status.commit") + ": " + conditionMessage(repo, "Stalled")
}

package shared

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"terraform-provider-rancher2/shared/rest"
)

const (
	// fleetRetry is how long a failure must last to be believed. It may be that of the spec before,
	// or of a secret that the same apply is about to make, and Fleet polls every 15 seconds.
	fleetRetry = 20 * time.Second
	// jobStart covers the moment in which Fleet, having just made a Git job, reports it as finished.
	jobStart = 2 * time.Second
	// shownClusters bounds a message.
	shownClusters = 10
)

// sourceWait follows a GitRepo or a HelmOp from a write until Fleet has acted on it.
type sourceWait struct {
	store FleetObjects
	// before is the source as the write found it, and nil for a new one.
	before, source Object
	started        time.Time
	// jobSeen says that the Git job for this spec is known to have begun. Without that, it must have looked finished since idle.
	jobSeen bool
	idle    time.Time
	// allReady is when every cluster that a target names was first seen to be ready.
	allReady time.Time
}

// finding is one look's outcome. With no text there is nothing to wait for.
type finding struct {
	text   string
	failed bool
}

func (s FleetObjects) awaitSource(ctx context.Context, before, source Object) (Object, error) {
	if s.name == "ClusterGroup" {
		return s.withoutMarker(source), nil
	}
	// A write that left the spec alone starts no job.
	w, id := &sourceWait{store: s, before: before, source: source, started: time.Now(), jobSeen: observed(source)}, s.ID(source)
	var failing time.Time
	inHand := true
	err := s.clients.Wait(ctx, fmt.Sprintf("Fleet's %s %q", s.name, id), func(ctx context.Context) (bool, string, error) {
		if !inHand {
			fresh, err := s.get(ctx, id, rest.Rules{Lagging: (*Error).LateRights})
			if err != nil {
				return false, "", err
			}
			w.source = fresh
		}
		inHand = false
		found, err := w.look(ctx)
		switch {
		case err != nil:
			return false, "", err
		case !found.failed:
			failing = time.Time{}
		case failing.IsZero():
			failing = time.Now()
		case time.Since(failing) > min(fleetRetry, s.clients.config().Timeout):
			return false, "", errors.New(found.text)
		}
		return found.text == "", found.text, nil
	})
	if err == nil && w.awaitsRevision() {
		Warn(ctx, "The commit is that of the revision before", "Fleet has fetched the new revision of %q, and reports its commit at its next poll.", id)
	}
	return s.withoutMarker(w.source), err
}

func observed(o Object) bool {
	return o.Int("status.observedGeneration") >= o.Int("metadata.generation")
}

// FleetFailure says why Fleet has not accepted or cannot fetch a GitRepo or a HelmOp, or is "".
func FleetFailure(source Object) string { return fleetFailure(source, true) }

func fleetFailure(source Object, pollCounts bool) string {
	message := func(kind string) string { return strings.TrimRight(source.Condition(kind).String("message"), ". \n") }
	switch is := func(kind, status string) bool { return source.Condition(kind).String("status") == status }; {
	case is("Accepted", "False"):
		return "Fleet does not accept it: " + message("Accepted")
	case is("GitPolling", "False") && pollCounts:
		return "Fleet cannot read the repository: " + message("GitPolling") + ". Check repo, branch or revision, client_secret_name and ca_bundle"
	case is("Polled", "False") && source.String("spec.pollingInterval") != "":
		return "Fleet cannot read the chart's repository: " + message("Polled")
	case source.String("status.gitJobStatus") == "Failed":
		return "Fleet cannot make bundles of commit " + source.String("status.commit") + ": " + message("Stalled")
	}
	return ""
}

func (w *sourceWait) changed(fields ...string) bool {
	return slices.ContainsFunc(fields, func(field string) bool { return !SameJSON(w.before.Get("spec."+field), w.source.Get("spec."+field)) })
}

// unpolled reports whether a GitRepo's last poll is older than its spec. Only a new repository, branch or interval has Fleet
// poll at once. For any other change it runs the Git job, which clones by the new spec, and so says whether that is sound.
func (w *sourceWait) unpolled() bool {
	poll := func(o Object) []any {
		return []any{o.Get("status.lastPollingTriggered"), o.Get("status.commit"), o.Condition("GitPolling")}
	}
	return w.before.String("status.commit") != "" && !w.source.Bool("spec.disablePolling") && !w.changed("repo", "branch", "pollingInterval") &&
		w.source.Int("metadata.generation") > w.before.Int("metadata.generation") && SameJSON(poll(w.before), poll(w.source))
}

func (w *sourceWait) look(ctx context.Context) (finding, error) {
	if failure := fleetFailure(w.source, !w.unpolled()); failure != "" {
		w.idle = time.Time{}
		return finding{failure, true}, nil
	}
	if !w.source.Holds("Accepted") {
		return finding{text: "Fleet has not looked at it yet"}, nil
	}
	helm, label := w.store.name == "HelmOp", helmOpLabel
	// Nothing reaches the clusters while it is paused.
	ready := w.store.WaitForReady && !w.source.Bool("spec.paused")
	if !helm {
		if w.awaitsRevision() && time.Since(w.started) < fleetRetry {
			return finding{text: "Fleet has not looked the revision up yet"}, nil
		}
		if label = gitRepoLabel; !w.fetched() {
			return finding{text: "Fleet is fetching the repository"}, nil
		} else if !ready {
			return finding{}, nil
		}
	}
	bundles, err := w.store.clients.kubernetesAPI("local").list(ctx, kubernetesType{fleetVersion, "Bundle", "bundles", true},
		w.source.String("metadata.namespace"), url.Values{"labelSelector": {label + "=" + w.source.String("metadata.name")}})
	switch {
	case AsError(err).Refused(http.StatusForbidden) && !ready:
		return finding{}, nil
	case err != nil:
		return finding{}, fmt.Errorf("reading its bundles: %w", err)
	case helm && (len(bundles) == 0 || !madeFrom(bundles[0], w.source)):
		return finding{text: "Fleet is looking the chart up"}, nil
	case helm && unresolved(bundles[0], w.source):
		if found, deploys := w.betweenPolls(ctx, ready); !deploys {
			return found, nil
		}
	case helm && w.source.String("status.version") != bundles[0].String("spec.helm.version"):
		w.source.Set("status.version", bundles[0].String("spec.helm.version"))
	}
	if !ready {
		return finding{}, nil
	}
	bundles = slices.DeleteFunc(bundles, beingDeleted)
	if found := w.deployed(ctx, bundles); found.text != "" {
		return found, nil
	}
	return w.comingCluster(ctx, bundles)
}

func (w *sourceWait) awaitsRevision() bool { return w.changed("revision") && w.unpolled() }

// unresolved reports whether a bundle has a range in place of a version. Fleet puts that back at each change of a HelmOp that it polls for.
func unresolved(bundle, helmOp Object) bool {
	wanted := helmOp.String("spec.helm.version")
	interval, _ := time.ParseDuration(helmOp.String("spec.pollingInterval")) // Most often there is none.
	_, inexact := semver.StrictNewVersion(strings.TrimPrefix(wanted, "v"))
	return interval > 0 && inexact != nil && helmOp.String("spec.helm.repo") != "" && bundle.String("spec.helm.version") == wanted
}

// betweenPolls judges a bundle that is unresolved. Fleet polls at once only for a new chart, and deploys no range, though it does "any version".
func (w *sourceWait) betweenPolls(ctx context.Context, ready bool) (_ finding, deploys bool) {
	wanted, held := w.source.String("spec.helm.version"), "Fleet deploys the change at its next poll, which comes every "+w.source.String("spec.pollingInterval")
	switch {
	case !versionFits(w.source.String("status.version"), wanted),
		w.changed("helm.repo", "helm.chart", "helm.version", "pollingInterval") && time.Since(w.started) < fleetRetry:
		return finding{text: "Fleet is looking the chart up"}, false
	case wanted == "":
		return finding{}, true
	case ready:
		return finding{text: held}, false
	}
	Warn(ctx, "The change is not deployed yet", "Of %q: %s.", w.store.ID(w.source), held)
	return finding{}, false
}

// fetched reports whether the Git job for the present spec and commit has finished.
func (w *sourceWait) fetched() bool {
	status := w.source.Object("status")
	commit := status.String("commit")
	current := observed(w.source) && commit != "" && cmp.Or(status.String("pollingCommit"), commit) == commit
	if !current || status.String("gitJobStatus") != "Current" {
		w.jobSeen, w.idle = current && status.String("gitJobStatus") == "InProgress", time.Time{}
		return false
	}
	if w.idle.IsZero() {
		w.idle = time.Now()
	}
	return w.jobSeen || time.Since(w.idle) >= jobStart
}

// madeFrom reports whether a bundle is that of a HelmOp's present spec, of which the HelmOp's status says nothing.
func madeFrom(bundle, helmOp Object) bool {
	have, want := bundle.Object("spec").Clone(), helmOp.Object("spec").Clone()
	// An archive has no repository, and so no version. A policy may give an account or a secret to a HelmOp that names none.
	if want.String("helm.repo") != "" && !unresolved(bundle, helmOp) && !versionFits(have.String("helm.version"), want.String("helm.version")) ||
		want.String("serviceAccount") != "" && have.String("serviceAccount") != want.String("serviceAccount") ||
		want.String("helmSecretName") != "" && have.String("helmOpOptions.helmOpSecretName") != want.String("helmSecretName") {
		return false
	}
	if len(want.Objects("targets")) == 0 {
		want.Set("targets", []Object{{"clusterGroup": "default"}})
	}
	for _, spec := range []Object{have, want} {
		spec.Delete("helm.version")
		// Fleet fills these in.
		for _, target := range spec.Objects("targets") {
			for _, path := range []string{"name", "helm.repo", "helm.chart", "helm.version"} {
				target.Delete(path)
			}
		}
	}
	return !slices.ContainsFunc(strings.Fields("helm targets namespace defaultNamespace paused keepResources deleteNamespace correctDrift forceSyncGeneration"), func(field string) bool {
		return !SameJSON(pruned(Object{field: have[field]}), pruned(Object{field: want[field]}))
	})
}

// versionFits reports whether Fleet may have resolved a version or a range to this one. A tag that is no version fits only itself.
func versionFits(resolved, wanted string) bool {
	// An OCI tag has "_" for "+".
	version, _ := semver.NewVersion(strings.ReplaceAll(resolved, "_", "+"))
	switch constraint, _ := semver.NewConstraint(wanted); {
	case wanted == "":
		return resolved != ""
	case constraint == nil:
		return resolved == wanted
	default:
		return version != nil && constraint.Check(version)
	}
}

// deployed goes by the bundles, since the source's own summary trails them and names no cluster.
func (w *sourceWait) deployed(ctx context.Context, bundles []Object) finding {
	var failures, pending []string
	targets := 0
	for _, bundle := range bundles {
		name, summary, ready := bundle.String("metadata.name"), bundle.Object("status.summary"), bundle.Condition("Ready")
		targets += summary.Int("desiredReady")
		switch clusters := summary.Objects("nonReadyResources"); {
		case len(clusters) == 0 && ready.String("status") == "False":
			failures = append(failures, fmt.Sprintf("bundle %q: %s", name, ready.String("message")))
		case !observed(bundle), len(clusters) == 0 && summary.Int("ready") < summary.Int("desiredReady"):
			pending = append(pending, fmt.Sprintf("bundle %q is being handed to its clusters", name))
		default:
			for _, cluster := range clusters {
				text := fmt.Sprintf("bundle %q is %s in cluster %q", name, cluster.String("bundleState"), cluster.String("name")) + whyNotReady(cluster)
				// Fleet reports the wait for another bundle as an error too.
				if cluster.String("bundleState") == "ErrApplied" && !strings.Contains(cluster.String("message"), "dependent bundle") {
					failures = append(failures, text)
				} else {
					pending = append(pending, text)
				}
			}
		}
	}
	all := slices.Concat(failures, pending)
	if len(all) > shownClusters {
		all = append(all[:shownClusters], fmt.Sprintf("and %d more", len(all)-shownClusters))
	}
	if len(all) == 0 && targets == 0 {
		if names := plainTargets(w.source); len(bundles) > 0 && len(names) > 0 {
			return finding{text: fmt.Sprintf("Fleet does not have the cluster %q yet", names[0])}
		}
		Warn(ctx, "Fleet deploys it to no cluster", "No cluster of its workspace matches the targets of the %s %q, so there was nothing to wait for.", w.store.name, w.store.ID(w.source))
	}
	return finding{strings.Join(all, "; "), len(failures) > 0}
}

// whyNotReady leaves out the patch of a modified object, which may hold a secret.
func whyNotReady(cluster Object) string {
	reasons := []string{cluster.String("message")}
	for _, o := range cluster.Objects("nonReadyStatus") {
		reasons = append(reasons, fmt.Sprintf("%s %s is %s %s", o.String("kind"), o.String("name"), o.String("summary.state"), strings.Join(o.Strings("summary.message"), ", ")))
	}
	for _, o := range cluster.Objects("modifiedStatus") {
		reasons = append(reasons, fmt.Sprintf("%s %s differs from the source", o.String("kind"), o.String("name")))
	}
	return strings.TrimSuffix(": "+strings.TrimSpace(strings.Join(slices.DeleteFunc(reasons, func(s string) bool { return s == "" }), ", ")), ": ")
}

package standin

import (
	"cmp"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The stand-in fetches nothing. A host that ends in ".invalid" cannot be reached, a branch, a revision or a path
// called "missing" is not there, the branch "bare" has no folders, and a chart repository holds what charts gives.
// A test pushes a commit by changing a GitRepo's status._pushes.
//
// A busy Fleet loses races between its controllers. Here a source with "raced" in its name loses them all: a GitRepo its first
// poll and every sign that its job is running, and a HelmOp its polls and the status of its first reconcile.

func raced(source *record) bool { return strings.Contains(source.name(), "raced") }

// pollTime has fractions of a second, since the stand-in's controllers are that much quicker than Fleet's.
func (w *world) pollTime() string { return w.now().UTC().Format(time.RFC3339Nano) }

// pollers has what each source's polling job was scheduled for. The job runs at once only when that changes: see managePollingJob.
type pollers map[*record]string

// due reports whether Fleet polls now. If not, and there is news to find, it has the next poll reconcile the source again.
func (p pollers) due(w *world, r *record, news bool, reconcile func(*world, *record), scheduledFor ...any) bool {
	interval, _ := time.ParseDuration(cmp.Or(text(r.obj, "spec", "pollingInterval"), "15s"))
	if job := fmt.Sprint(interval, scheduledFor); p[r] != job {
		p[r] = job
		return true
	} else if !news {
		return false
	}
	w.after(interval, func() {
		w.later(r, func() {
			delete(p, r)
			reconcile(w, r)
		})
	})
	return false
}

// reconcileGitRepo follows internal/cmd/controller/gitops/reconciler. Until it has passed, the status is that of the spec before.
func (p pollers) reconcileGitRepo(w *world, r *record) {
	metadata, spec, status := child(r.obj, "metadata"), child(r.obj, "spec"), ensure(r.obj, "status")
	if problem := w.restrict(r); problem != "" {
		w.setError(status, "Accepted", problem)
		return
	}
	// The reconcile that follows a respelling can overwrite the first poll's result.
	losesPoll := addFinalizer(r) || raced(r) && p[r] == "" && !flag(spec, "disablePolling")
	problem := w.pollProblem(r)
	commit := fmt.Sprintf("%x", sha1.Sum([]byte(text(spec, "repo")+cmp.Or(text(spec, "revision"), text(spec, "branch"), "master")+text(status, "_pushes"))))
	news := commit != status["commit"] || (problem == "") != (statusOf(status, "GitPolling") == "True")
	// A new revision, or a new authority, waits for the next poll. The job clones by the spec all the same.
	polled := !w.atLeast("2.13") || flag(spec, "disablePolling") ||
		p.due(w, r, news, p.reconcileGitRepo, spec["repo"], spec["branch"], spec["clientSecretName"], w.lacksSecret(r, text(spec, "clientSecretName")))
	if polled && losesPoll && w.atLeast("2.13") {
		polled = p.due(w, r, true, p.reconcileGitRepo, spec["repo"], spec["branch"], spec["clientSecretName"], w.lacksSecret(r, text(spec, "clientSecretName")))
	}
	oldCommit := status["commit"]
	if polled {
		status["lastPollingTriggered"] = w.pollTime()
		if w.setError(status, "GitPolling", problem); problem == "" {
			if status["commit"] = commit; w.atLeast("2.13") {
				status["pollingCommit"] = commit
			}
		}
	}
	if name := cmp.Or(text(spec, "helmSecretNameForPaths"), text(spec, "helmSecretName")); w.lacksSecret(r, name) {
		w.setError(status, "Accepted", fmt.Sprintf("error validating external secrets: failed to look up helmSecretName, error: Secret %q not found", name))
		return
	}
	// The status is worked out from the job as it was read before it was made, and one that does not exist is Current.
	generation := number(metadata, "generation")
	if status["commit"] == oldCommit && number(status, "observedGeneration") == generation && status["gitJobStatus"] != "Failed" {
		return
	}
	status["observedGeneration"], status["updateGeneration"], status["gitJobStatus"] = generation, number(spec, "forceSyncGeneration"), "Current"
	w.mark(status, "True", "Accepted")
	w.mark(status, "False", "Stalled", "Reconciling")
	if polled && problem != "" || status["commit"] == nil {
		return
	}
	step := func(work func(status object)) func() {
		return func() {
			if number(r.obj, "metadata", "generation") == generation {
				work(child(r.obj, "status"))
			}
		}
	}
	running := step(func(status object) { status["gitJobStatus"] = "InProgress" })
	if raced(r) {
		running = func() {}
	}
	w.inTurn(r, running, running, running, running, step(func(status object) { w.finishGitJob(r, status) }))
}

// restrict is restrictions.go, which writes a restriction's defaults into the spec.
func (w *world) restrict(r *record) (problem string) {
	metadata, spec := child(r.obj, "metadata"), child(r.obj, "spec")
	for _, restriction := range w.find("local", restrictionKind, "metadata.namespace", text(metadata, "namespace")) {
		patterns := texts(restriction.obj, "allowedRepoPatterns")
		if len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(text(spec, "repo")) }) {
			return fmt.Sprintf("disallowed repo %s: %[1]s not in allowed set %v", spec["repo"], patterns)
		}
		for field, from := range map[string]string{"serviceAccount": "defaultServiceAccount", "clientSecretName": "defaultClientSecretName"} {
			if text(spec, field) == "" && text(restriction.obj, from) != "" {
				spec[field], metadata["generation"] = restriction.obj[from], number(metadata, "generation")+1
			}
		}
	}
	return ""
}

func (w *world) lacksSecret(r *record, name string) bool {
	return name != "" && w.get("local", "v1:secret", text(r.obj, "metadata", "namespace")+"/"+name) == nil
}

var unreachable = regexp.MustCompile(`[\w.-]+\.invalid\b`)

func (w *world) pollProblem(r *record) string {
	spec := child(r.obj, "spec")
	authority, _ := base64.StdEncoding.DecodeString(text(spec, "caBundle"))
	switch host := unreachable.FindString(text(spec, "repo")); {
	case w.lacksSecret(r, text(spec, "clientSecretName")):
		return "authentication required"
	case host != "":
		return "dial tcp: lookup " + host + ": no such host"
	case spec["caBundle"] != nil && !strings.HasPrefix(string(authority), "-----BEGIN CERTIFICATE-----"):
		return "x509: certificate signed by unknown authority"
	case spec["branch"] == "missing", spec["revision"] == "missing":
		return "commit not found for branch: missing"
	}
	return ""
}

var notInAName = regexp.MustCompile(`[^a-z0-9]+`)

// finishGitJob is `fleet apply`. It deletes the bundles that it no longer finds, even if it then fails, and stores the others.
func (w *world) finishGitJob(r *record, status object) {
	fail := func(problem string) {
		status["gitJobStatus"] = "Failed"
		setCondition(status, "Stalled", "True", w.timestamp())["message"] = problem
	}
	spec := child(r.obj, "spec")
	if problem := w.pollProblem(r); problem != "" {
		fail(problem)
		return
	}
	paths := scannedPaths(spec)
	found := map[string]string{}
	for _, path := range paths {
		switch path = strings.TrimPrefix(path, "./"); {
		case path == "missing", spec["branch"] == "bare":
		case path == "named":
			found["plat-named"] = path
		default:
			found[strings.Trim(notInAName.ReplaceAllString(strings.ToLower(r.name()+"-"+path), "-"), "-")] = path
		}
	}
	w.dropAll(slices.DeleteFunc(w.bundlesOf(r), func(bundle *record) bool { return found[bundle.name()] != "" }))
	if len(found) == 0 {
		fail(fmt.Sprintf("no resource found at the following paths to deploy: %v", paths))
		return
	}
	// The setting stands for the variable OCI_STORAGE=false of Fleet's controller.
	if secret := text(spec, "ociRegistrySecret"); w.lacksSecret(r, secret) && w.get("", "setting", "fleet-no-oci-storage") == nil {
		fail(fmt.Sprintf("secrets %q not found", secret))
		return
	}
	status["gitJobStatus"] = "Current"
	for name, path := range found {
		labels := object{"fleet.cattle.io/commit": status["commit"]}
		maps.Copy(labels, child(r.obj, "metadata", "labels"))
		w.putBundle(r, name, labels, object{
			"targets": spec["targets"], "paused": spec["paused"], "namespace": spec["targetNamespace"], "forceSyncGeneration": spec["forceSyncGeneration"],
			"keepResources": spec["keepResources"], "deleteNamespace": spec["deleteNamespace"],
			"resources": []any{object{"name": path + "/manifest.yaml", "content": status["commit"]}},
		})
	}
}

// scannedPaths prefers a GitRepo's bundles to its paths.
func scannedPaths(spec object) (paths []string) {
	for _, bundle := range children(spec, "bundles") {
		paths = append(paths, text(bundle, "base"))
	}
	if len(paths) == 0 {
		paths = texts(spec, "paths")
	}
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}

package standin

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// reconcileHelmOp follows internal/cmd/controller/helmops/reconciler. A HelmOp has no observedGeneration.
func (p pollers) reconcileHelmOp(w *world, r *record) {
	if raced(r) && len(r.finalizers()) == 0 {
		defer func() { delete(r.obj, "status") }()
	}
	addFinalizer(r)
	spec, status := clone(child(r.obj, "spec")), ensure(r.obj, "status")
	helm := child(spec, "helm")
	recorded, wanted := text(status, "version"), text(helm, "version")
	version, problem := w.chartVersion(r)
	// handleVersion looks the chart up only when helmChartSpecChanged says so. Otherwise it trusts the status.
	looksUp := true
	if bundle := w.get("local", bundleKind, r.id); bundle != nil {
		old := child(bundle.obj, "spec", "helm")
		looksUp = old["repo"] != helm["repo"] || old["chart"] != helm["chart"] || text(old, "version") != wanted && text(old, "version") == recorded
	}
	if !looksUp && !strings.HasPrefix(problem, "helm options") {
		problem = ""
	}
	if w.setError(status, "Accepted", problem); problem != "" {
		return
	}
	// Where it polls for a range, that stays in the bundle for a poll to resolve.
	polls := spec["pollingInterval"] != nil && spec["pollingInterval"] != "0s" && !exactVersion.MatchString(wanted) && helm["repo"] != nil
	if !polls {
		delete(p, r)
	}
	switch {
	case polls && p.due(w, r, false, nil, helm["repo"], helm["chart"], wanted) && !raced(r) && version != "":
		status["version"], helm["version"], status["lastPollingTriggered"] = version, version, w.pollTime()
	case !looksUp:
		helm["version"] = recorded
	case !polls && version != "":
		status["version"], helm["version"] = version, version
	}
	for i, target := range children(spec, "targets") {
		target["name"] = cmp.Or(text(target, "name"), fmt.Sprintf("target%03d", i))
	}
	spec["helmOpOptions"] = object{"helmOpSecretName": spec["helmSecretName"], "helmOpInsecureSkipTLSVerify": spec["insecureSkipTLSVerify"]}
	labels := ensure(spec, "labels")
	for _, own := range []string{"labels", "pollingInterval", "helmSecretName", "insecureSkipTLSVerify"} {
		delete(spec, own)
	}
	w.putBundle(r, r.name(), labels, spec)
}

var helmOpStatusPath = regexp.MustCompile(`/apis/fleet\.cattle\.io/v1alpha1/namespaces/([^/]+)/helmops/([^/]+)/status`)

// patchHelmOpStatus is a merge patch of the subresource, on which only an admin has rights here.
func patchHelmOpStatus(c *call, match []string) *reply {
	c.kind, c.id = c.world.kind(helmOpKind), match[1]+"/"+match[2]
	if c.method != http.MethodPatch {
		return nil
	} else if !c.isAdmin() {
		return c.forbidden("patch", c.id)
	}
	r, refusal := c.lookUp("patch")
	if refusal = cmp.Or(refusal, c.parseBody()); refusal != nil {
		return refusal
	}
	mergePatch(r.obj, object{"status": c.body["status"]})
	c.save(r)
	return respond(http.StatusOK, clone(r.obj))
}

func (w *world) chartVersion(r *record) (version, problem string) {
	helm := child(r.obj, "spec", "helm")
	repo, chart, wanted := text(helm, "repo"), text(helm, "chart"), text(helm, "version")
	tarball, oci := strings.HasSuffix(strings.ToLower(chart), ".tgz"), strings.HasPrefix(strings.ToLower(repo), "oci://")
	switch secret, host := text(r.obj, "spec", "helmSecretName"), unreachable.FindString(repo); {
	case helm == nil:
		return "", "helm options are empty in the HelmOp's spec"
	case tarball && repo+wanted != "":
		return "", "helm options invalid: tarball chart with a non-empty repo field"
	case tarball:
		return "", ""
	case oci && chart != "":
		return "", "helm options invalid: OCI repository with a non-empty chart field"
	case !oci && (chart == "" || repo == ""):
		return "", "helm options invalid: non-OCI repository with an empty chart field"
	case w.lacksSecret(r, secret):
		return "", fmt.Sprintf("could not read Helm auth from secret: Secret %q not found", secret)
	case host != "":
		return "", "could not get a chart version: dial tcp: lookup " + host + ": no such host"
	case oci:
		chart = repo[strings.LastIndex(repo, "/")+1:]
	}
	found, refusal := findChart(&record{obj: object{"status": object{"indexConfigMapName": "any"}}}, chart, wanted)
	if refusal != nil {
		return "", "could not get a chart version: " + refusal.message
	}
	return text(found, "version"), ""
}

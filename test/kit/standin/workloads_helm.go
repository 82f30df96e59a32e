package standin

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Helm does not run. A chart's values decide how its operation ends: `failInstall: true` fails an install or an
// upgrade, `failUninstall: true` the uninstall, and with `neverEnds: true` it runs for ever. An image with "missing" in its name
// is never ready, so Helm waits for its timeout. The charts of testdata/fixtures fail as they do with Helm. An app keeps its
// release's values in status._values and Helm's way of applying in status._applyMethod, which the API does not show.

const (
	appKind       = "v1:catalog.cattle.io.app"
	operationKind = "v1:catalog.cattle.io.operation"
)

var operationLogPath = regexp.MustCompile(`/v1/catalog\.cattle\.io\.operations?/([^/]+/[^/]+)/logs`)

func registerHelm(w *world) {
	w.add(repoKind, rules{actions: map[string]handler{"install": serveChartAction, "upgrade": serveChartAction}})
	w.add(appKind, rules{
		actions: map[string]handler{"uninstall": serveUninstall},
		view: func(_ *call, _ *record, out object) {
			delete(child(out, "status"), "_values")
			delete(child(out, "status"), "_applyMethod")
			summary := child(out, "status", "summary")
			ensure(out, "metadata")["state"] = object{"name": summary["state"], "error": flag(summary, "error"), "message": "", "transitioning": false}
		},
	})
	w.add("v1:secret", rules{serve: serveHelmRecord})
	w.add(operationKind, rules{view: showOperation})
	w.registerWatch(operationKind)
	w.route(operationLogPath, func(c *call, match []string) *reply {
		c.kind, c.id = c.world.kind(operationKind), match[1]
		r, refusal := c.lookUp("get")
		switch {
		case refusal != nil:
			return refusal
		case text(r.obj, "status", "_log") == "":
			return respond(http.StatusNoContent, nil)
		}
		return respond(http.StatusOK, text(r.obj, "status", "_log"))
	})
}

func showOperation(_ *call, _ *record, out object) {
	status, state := child(out, "status"), child(out, "metadata", "state")
	delete(status, "_log")
	showProgress(out)
	if flag(status, "podCreated") {
		ensure(out, "links")["logs"] = text(out, "links", "self") + "/logs"
	}
	for _, condition := range children(status, "conditions") {
		switch {
		case condition["status"] != "True":
		case condition["type"] == "Reconciling":
			state["name"], state["transitioning"], state["message"] = "reconciling", true, "running operation"
		default:
			state["name"], state["error"], state["message"] = "error", true, "exit code: 1"
		}
	}
}

func serveChartAction(c *call, repo *record) *reply {
	action, input := c.query.Get("action"), clone(c.body)
	namespace, entries := cmp.Or(text(input, "namespace"), "default"), children(input, "charts")
	if len(entries) == 0 {
		return failure(http.StatusInternalServerError, "ServerError", "no charts given")
	}
	if !c.atLeast("2.15") {
		delete(input, "skipSchemaValidation")
		delete(input, "serverSide")
	}
	var command []string
	for _, entry := range entries {
		chart, refusal := findChart(repo, text(entry, "chartName"), text(entry, "version"))
		if refusal != nil {
			return refusal
		}
		entry["chart"] = chart
		addPullSecrets(repo, entry)
		command = append(append(command, ";"), helmCommand(action, repo.id, namespace, input, entry)...)
	}
	project := strings.ReplaceAll(text(input, "projectId"), "/", ":")
	if refusal := c.enterNamespace(namespace, project); refusal != nil {
		return refusal
	}
	status := object{"action": action, "command": command[1:], "releaseName": entries[len(entries)-1]["releaseName"]}
	if project != "" {
		status["projectId"] = project
	}
	copyTolerations(status, input)
	takes := c.options.Lag
	if slices.ContainsFunc(entries, func(entry object) bool { return flag(entry, "values", "neverEnds") }) {
		takes = forever
	} else if slices.ContainsFunc(entries, func(entry object) bool { return neverReady(input, entry) }) {
		takes, _ = time.ParseDuration(cmp.Or(text(input, "timeout"), "5m"))
	}
	return c.startOperation(namespace, status, takes, func() (problem string) {
		for _, entry := range entries {
			if problem := c.runHelm(command[2], repo.id, namespace, input, entry); problem != "" {
				return strings.ToUpper(action) + " FAILED: " + problem
			}
		}
		return ""
	})
}

// copyTolerations records in an operation's status the tolerations that its pod was asked to have.
func copyTolerations(status, input object) {
	if tolerations := input["operationTolerations"]; tolerations != nil {
		status["tolerations"] = tolerations
	}
	if flag(input, "automaticCPTolerations") {
		status["automaticCPTolerations"] = true
	}
}

// forever is the running time of an operation that never ends.
const forever = time.Duration(math.MaxInt64)

func neverReady(input, entry object) bool {
	return flag(input, "wait") && strings.Contains(text(entry, "values", "image"), "missing")
}

// addPullSecrets is injectPullSecrets in pkg/catalogv2/helmop/pull_secrets.go, for a chart that declares global.cattle.imagePullSecrets.
func addPullSecrets(repo *record, entry object) {
	cattle := child(entry, "values", "global", "cattle")
	if repo.id != builtInRepo || text(cattle, "systemDefaultRegistry") == "" || len(items(cattle, "imagePullSecrets")) > 0 {
		return
	}
	for _, secret := range children(repo.obj, "spec", "defaultImagePullSecrets") {
		cattle["imagePullSecrets"] = append(items(cattle, "imagePullSecrets"), object{"name": text(entry, "releaseName") + "-" + text(secret, "name")})
	}
}

// enterNamespace makes the release's namespace if need be, and checks that the caller may work in it.
func (c *call) enterNamespace(name, project string) *reply {
	existing := c.get(c.cluster, "namespace", name)
	if existing != nil {
		project = text(existing.obj, "projectId")
	}
	if !c.can("create", "", "secrets", "", scope{cluster: c.cluster, project: project, inside: true}) {
		return failure(http.StatusForbidden, "Forbidden", "secrets is forbidden: User %q cannot create resource \"secrets\" in the namespace %q", c.user, name)
	}
	if existing != nil {
		return c.checkNamespace(name, "helm-operation")
	}
	namespace := object{"name": name}
	if project != "" {
		namespace["projectId"] = project
	}
	_, refusal := c.create(c.cluster, "namespace", namespace)
	return refusal
}

func helmCommand(action, repo, namespace string, input, entry object) []string {
	file := text(entry, "chart", "name") + "-" + text(entry, "chart", "version")
	flags := []string{
		"--labels=catalog.cattle.io/cluster-repo-name=" + repo, "--namespace=" + namespace, "--timeout=" + cmp.Or(text(input, "timeout"), "5m0s"),
		"--values=/home/shell/helm/values-" + file + ".yaml", "--version=" + text(entry, "chart", "version"),
	}
	options := map[string]string{"wait": "wait", "noHooks": "no-hooks", "disableOpenAPIValidation": "disable-openapi-validation", "skipSchemaValidation": "skip-schema-validation"}
	if action == "upgrade" {
		flags = append(flags, fmt.Sprint("--history-max=", cmp.Or(number(input, "historyMax"), 5)))
		options["force"], options["cleanupOnFail"] = "force-replace", "cleanup-on-fail"
		options["takeOwnership"] = "take-ownership"
	}
	for field, option := range options {
		if flag(input, field) {
			flags = append(flags, "--"+option+"=true")
		}
	}
	if serverSide, given := input["serverSide"]; given {
		flags = append(flags, fmt.Sprint("--server-side=", serverSide))
	}
	if action == "upgrade" || len(items(input, "charts")) > 1 {
		action, flags = "upgrade", append(flags, "--install=true")
	}
	slices.Sort(flags)
	return slices.Concat([]string{"helm", action}, flags, []string{text(entry, "releaseName"), "/home/shell/helm/" + file + ".tgz"})
}

// startOperation stores an operation, whose pod starts after one lag and then takes some time.
func (c *call) startOperation(namespace string, status object, takes time.Duration, run func() (problem string)) *reply {
	name := c.generateName("helm-operation-", 5)
	maps.Copy(status, object{"namespace": namespace, "observedGeneration": 0, "podName": name, "podNamespace": "cattle-system", "token": randomText(54)})
	r := c.put(c.cluster, operationKind, namespace+"/"+name, object{"status": status})
	set := func(condition, value string) object {
		o := setCondition(child(r.obj, "status"), condition, value, c.timestamp())
		o["error"], o["transitioning"] = false, false
		delete(o, "message")
		delete(o, "reason")
		return o
	}
	finish := func() {
		set("Reconciling", "False")
		if problem := run(); problem != "" {
			maps.Copy(set("Stalled", "True"), object{"error": true, "message": " exit code: 1", "reason": "Stalled"})
			child(r.obj, "status")["_log"] = text(r.obj, "status", "_log") + "Error: " + problem + "\n"
		}
	}
	c.later(r, func() {
		maps.Copy(child(r.obj, "status"), object{"observedGeneration": 1, "podCreated": true, "_log": strings.Join(texts(r.obj, "status", "command"), " ") + "\n"})
		maps.Copy(set("Reconciling", "True"), object{"transitioning": true, "message": "running operation", "reason": "Reconciling"})
		set("Stalled", "False")
		if takes != forever {
			c.after(takes-c.options.Lag, func() { c.later(r, finish) })
		}
	})
	return respond(http.StatusCreated, object{"type": "chartActionOutput", "links": object{}, "operationName": name, "operationNamespace": namespace})
}

func serveUninstall(c *call, app *record) *reply {
	namespace := text(app.obj, "metadata", "namespace")
	if refusal := c.enterNamespace(namespace, ""); refusal != nil {
		return refusal
	}
	status := object{"action": "uninstall", "releaseName": app.name(), "command": []string{"helm", "uninstall", "--namespace=" + namespace, app.name()}}
	copyTolerations(status, clone(c.body))
	return c.startOperation(namespace, status, c.options.Lag, func() (problem string) {
		if flag(app.obj, "status", "_values", "failUninstall") {
			return fmt.Sprint("uninstallation failed: pre-delete hook failed: failUninstall is set in ", at(app.obj, "status", "_values"))
		}
		c.after(c.options.Lag, func() { c.drop(app) })
		return ""
	})
}

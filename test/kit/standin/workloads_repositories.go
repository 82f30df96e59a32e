package standin

import (
	"cmp"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	repoKind    = "v1:catalog.cattle.io.clusterrepo"
	builtInRepo = "rancher-charts"
)

// charts is what every repository holds, newest first: the stand-in fetches nothing.
// Only an address whose host ends in ".invalid" cannot be downloaded.
func charts() []object {
	chart := func(name, version string) object {
		return object{"apiVersion": "v2", "appVersion": version, "description": "Tiny test chart", "name": name, "type": "application", "version": version}
	}
	certified := func(name, version, namespace string) object {
		o := chart(name, version)
		o["annotations"] = object{
			"catalog.cattle.io/auto-install": name + "-crd=match", "catalog.cattle.io/certified": "rancher",
			"catalog.cattle.io/namespace": namespace, "catalog.cattle.io/release-name": name,
		}
		return o
	}
	return []object{
		chart("scn-web", "0.2.0"), chart("scn-web", "0.1.0"), chart("podinfo", "6.9.0"),
		// This one was published after every repository's first download, so only a later download finds it.
		chart("late-web", "1.0.0"),
		// Those of testdata/fixtures/charts.
		chart("plat-web", "1.0.0"), chart("plat-job", "1.0.0"), chart("rep-web", "1.0.0"),
		certified("scn-suite", "1.0.0", "scn-suite-system"), chart("scn-suite-crd", "1.0.0"),
		certified("rancher-monitoring", "108.0.0", "cattle-monitoring-system"), chart("rancher-monitoring-crd", "108.0.0"),
	}
}

func registerRepositories(w *world) {
	w.add(repoKind, rules{
		// Every cluster has Rancher's own repository, which is stored when it is first asked for.
		serve: func(c *call) *reply {
			if c.id == builtInRepo && c.get(c.cluster, repoKind, c.id) == nil {
				r := c.put(c.cluster, repoKind, c.id, object{"spec": object{"gitRepo": "https://git.rancher.io/charts", "gitBranch": "release-v" + c.options.Version}})
				c.download(r)
				c.save(r)
			}
			return nil
		},
		validate: func(c *call, _, next object) *reply {
			keepFields(next, "spec", "status")
			pruneUnknown(repositorySpec(), "", ensure(next, "spec"))
			if _, err := base64.StdEncoding.DecodeString(text(next, "spec", "caBundle")); err != nil {
				return c.invalid(text(next, "metadata", "name"), "spec.caBundle: Invalid value: spec.caBundle in body must be of type byte")
			}
			return nil
		},
		created: func(c *call, r *record) { c.later(r, func() { c.download(r) }) },
		updated: func(c *call, r *record, old object) {
			if number(r.obj, "metadata", "generation") != number(old, "metadata", "generation") {
				c.later(r, func() { c.download(r) })
			}
		},
		view:  func(_ *call, _ *record, out object) { showProgress(out) },
		since: map[string]string{"spec.defaultImagePullSecrets": "2.15"},
		links: map[string]handler{"info": func(c *call, r *record) *reply {
			chart, refusal := findChart(r, c.query.Get("chartName"), c.query.Get("version"))
			if refusal != nil {
				return refusal
			}
			return respond(http.StatusOK, object{"readme": "# " + text(chart, "name") + "\n", "values": object{"greeting": "hello", "replicas": 1}, "chart": chart})
		}},
	})
}

// showProgress says, as v1 does, that a controller has yet to see the object's spec.
func showProgress(out object) {
	if state := child(out, "metadata", "state"); state["name"] == "in-progress" {
		state["message"] = fmt.Sprintf("%s generation is %d, but latest observed generation is %d",
			text(out, "kind"), number(out, "metadata", "generation"), number(out, "status", "observedGeneration"))
	}
}

// download is the controller's fetch of the index. A condition for the scheme before stays as it was.
func (w *world) download(r *record) {
	spec, status := child(r.obj, "spec"), ensure(r.obj, "status")
	if number(status, "observedGeneration") == number(r.obj, "metadata", "generation") {
		return
	}
	status["observedGeneration"] = number(r.obj, "metadata", "generation")
	name := "Downloaded"
	if strings.HasPrefix(text(spec, "url"), "oci://") {
		name = "OCIDownloaded"
	}
	condition := setCondition(status, name, "True", w.timestamp())
	condition["error"], condition["transitioning"] = false, false
	delete(condition, "reason")
	delete(condition, "message")
	if spec["enabled"] == false {
		return
	}
	if problem := w.downloadProblem(r.cluster, spec); problem != "" {
		condition["status"], condition["reason"], condition["error"], condition["message"] = "False", "Error", true, problem+". Will retry after 5m0s"
		return
	}
	status["url"], status["downloadTime"] = cmp.Or(text(spec, "url"), text(spec, "gitRepo")), w.timestamp()
	status["indexConfigMapName"], status["indexConfigMapNamespace"] = r.id+"-0-"+text(r.obj, "metadata", "uid"), "cattle-system"
}

func (w *world) downloadProblem(cluster string, spec object) string {
	address := cmp.Or(text(spec, "url"), text(spec, "gitRepo"))
	if u, err := url.Parse(address); address == "" || err == nil && strings.HasSuffix(u.Hostname(), ".invalid") {
		return "failed to parse response from " + address + "/index.yaml"
	}
	if secret := child(spec, "clientSecret"); secret != nil && w.get(cluster, "v1:secret", text(secret, "namespace")+"/"+text(secret, "name")) == nil {
		return fmt.Sprintf("secrets %q not found", text(secret, "name"))
	}
	if der, _ := base64.StdEncoding.DecodeString(text(spec, "caBundle")); len(der) > 0 {
		if _, err := x509.ParseCertificate(der); err != nil {
			return err.Error()
		}
	}
	least := number(spec, "exponentialBackOffValues", "minWait")
	if least == 0 && !strings.HasPrefix(address, "oci://") {
		least = 300
	}
	if most := number(spec, "exponentialBackOffValues", "maxWait"); most > 0 && most < least {
		return "maxWait must be greater than or equal to minWait"
	}
	return ""
}

// findChart resolves a version: none, an exact one, or a range of the form "~1.2", "^1" or "1.2.x".
func findChart(repo *record, name, version string) (object, *reply) {
	if text(repo.obj, "status", "indexConfigMapName") == "" {
		return nil, notFound("configmaps", "")
	}
	versions := slices.DeleteFunc(charts(), func(chart object) bool { return chart["name"] != name })
	if len(versions) == 0 || name == "late-web" && number(repo.obj, "status", "observedGeneration") == 1 {
		return nil, failure(http.StatusInternalServerError, "ServerError", "no chart name found")
	}
	prefix := strings.TrimRight(strings.TrimLeft(version, "v~^"), ".x*")
	for _, chart := range versions {
		if prefix == "" || strings.HasPrefix(text(chart, "version")+".", prefix+".") {
			return chart, nil
		}
	}
	return nil, failure(http.StatusInternalServerError, "ServerError", "no chart version found for %s-%s", name, version)
}

// repositorySpec is pkg/apis/catalog.cattle.io/v1, in the notation of provisioningSpec.
func repositorySpec() map[string]string {
	return map[string]string{
		"": `url gitRepo gitBranch enabled caBundle insecureSkipTLSVerify insecurePlainHttp clientSecret serviceAccount serviceAccountNamespace
			refreshInterval exponentialBackOffValues basicAuthSecretName forceUpdate disableSameOriginCheck defaultImagePullSecrets`,
		"clientSecret": "name namespace", "defaultImagePullSecrets": "name namespace", "exponentialBackOffValues": "minWait maxWait maxRetries",
	}
}

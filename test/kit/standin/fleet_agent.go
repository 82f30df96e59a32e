package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"reflect"
	"regexp"
	"strings"
)

// The agents know the folders and charts of testdata/fixtures, and make their config maps. A folder called "broken" is like
// "badobj". Any other folder or chart is installed with no objects.

// install is Deploy in Fleet's internal/cmd/agent/deployer. The Helm release is kept under the deployment's "release".
func (w *world) install(cluster, bundle string, deployment object) {
	if deployment["applied"] == deployment["id"] {
		return
	}
	options, last := child(deployment, "options"), child(deployment, "release")
	values := child(options, "helm", "values")
	// Helm's upgrade reuses the last values when it is given none.
	if len(values) == 0 && len(items(options, "helm", "valuesFrom")) == 0 {
		values = child(last, "values")
	}
	release := object{
		"namespace": cmp.Or(text(options, "namespace"), text(options, "defaultNamespace"), "default"),
		"keep":      flag(options, "keepResources"), "values": values,
	}
	for _, field := range []string{"error", "notInstalled", "nonReady"} {
		delete(deployment, field)
	}
	content := text(options, "helm", "chart")
	for _, resource := range children(options, "resources") {
		content = path.Base(path.Dir(text(resource, "name")))
	}
	data := object{"v": "1"}
	switch content {
	case "badobj", "broken":
		deployment["error"] = `unable to build kubernetes objects from release manifest: no matches for kind "Nope" in version "nope/v1"`
		return
	case "badyaml":
		deployment["error"] = "error while running post render on files: yaml: line 3: did not find expected ',' or '}'"
		return
	case "badchart":
		deployment["applied"], deployment["notInstalled"] = deployment["id"], "YAML parse error on cm.yaml: did not find expected ',' or '}'"
		return
	case "notready":
		deployment["nonReady"] = []any{object{"kind": "Deployment", "name": "nr", "summary": object{"state": "updating", "message": []any{"Available: 0/1"}}}}
	case "plat-job":
		if problem := jobChange(child(last, "values"), values); last != nil && problem != "" {
			deployment["error"] = problem
			return
		}
	case "good", "second", "named":
		release["configMap"] = "plat-" + content
	case "rep-web", "plat-web":
		shown := object{}
		maps.Copy(shown, values)
		delete(shown, "global")
		encoded, _ := json.Marshal(shown) //nolint:errchkjson // A stored object always encodes.
		release["configMap"], data = cmp.Or(text(options, "helm", "releaseName"), bundle), object{"values": string(encoded)}
	}
	if namespace := text(release, "namespace"); release["configMap"] != nil {
		if w.get(cluster, "namespace", namespace) == nil {
			_, _ = w.create(cluster, "namespace", object{"name": namespace})
		}
		w.put(cluster, "v1:configmap", namespace+"/"+text(release, "configMap"), object{"metadata": object{}, "data": data})
	}
	deployment["applied"], deployment["release"] = deployment["id"], release
}

// jobChange is Kubernetes' refusal of an upgrade of the chart plat-job. It quotes the Job's template, with the password.
func jobChange(before, after object) string {
	template := func(values object) object { return object{"image": values["image"], "password": values["password"]} }
	if reflect.DeepEqual(template(before), template(after)) {
		return ""
	}
	return fmt.Sprintf(`Job.batch is invalid: spec.template: Invalid value: {"Image":%q,"Env":[{"Name":"DB_PASSWORD","Value":%q}]}: field is immutable`,
		scalarText(after["image"]), scalarText(after["password"]))
}

// uninstall goes by the flag that the release was installed with, whatever the bundle says by now.
// An agent that is away does the same when it is back.
func (w *world) uninstall(cluster string, deployment object) {
	if release := child(deployment, "release"); !flag(release, "keep") {
		w.drop(w.get(cluster, "v1:configmap", text(release, "namespace")+"/"+text(release, "configMap")))
	}
}

// purgeNamespace is PurgeNamespace in internal/cmd/controller/finalize. It acts in Rancher's own cluster, whatever the targets are.
func (w *world) purgeNamespace(spec object, name string) {
	if flag(spec, "deleteNamespace") && !flag(spec, "keepResources") && name != "default" {
		w.remove(w.get("local", "namespace", name))
	}
}

var (
	fleetClustersPath     = regexp.MustCompile(`/apis/fleet\.cattle\.io/v1alpha1/namespaces/([^/]+)/clusters`)
	bundleDeploymentsPath = regexp.MustCompile(`/apis/fleet\.cattle\.io/v1alpha1/bundledeployments`)
)

func fleetList(kind string, found []any) *reply {
	return respond(http.StatusOK, object{"apiVersion": fleetGroup + "/v1alpha1", "kind": kind + "List", "metadata": object{}, "items": found})
}

// listFleetClusters shows Rancher's clusters as Fleet has them.
func listFleetClusters(c *call, match []string) *reply {
	if c.kind, c.namespace = c.world.kind("v1:fleet.cattle.io.cluster"), match[1]; !c.permitted("list", c.namespace+"/", nil) {
		return c.forbidden("list", c.namespace+"/")
	}
	found := []any{}
	for _, cluster := range c.fleetClusters(c.namespace) {
		name, labels := fleetCluster(cluster)
		metadata := object{"name": name, "namespace": c.namespace, "labels": labels}
		if cluster.removing {
			metadata["deletionTimestamp"] = cluster.obj["removed"]
		}
		found = append(found, object{"metadata": metadata})
	}
	return fleetList("Cluster", found)
}

// listBundleDeployments takes a selector of labels with values. None of Rancher's roles for a workspace allows it.
func listBundleDeployments(c *call, _ []string) *reply {
	if !c.isAdmin() {
		return failure(http.StatusForbidden, "Forbidden",
			`bundledeployments.fleet.cattle.io is forbidden: User %q cannot list resource "bundledeployments" in API group "fleet.cattle.io" at the cluster scope`, c.user)
	}
	selector := object{}
	for term := range strings.SplitSeq(c.query.Get("labelSelector"), ",") {
		if key, value, has := strings.Cut(term, "="); has {
			selector[key] = value
		}
	}
	found := []any{}
	for _, bundle := range c.all("local", bundleKind) {
		workspace := text(bundle.obj, "metadata", "namespace")
		for cluster := range child(bundle.obj, "status", "_deployments") {
			deployment := child(bundle.obj, "status", "_deployments", cluster)
			labels := object{"fleet.cattle.io/bundle-namespace": workspace, "fleet.cattle.io/cluster-namespace": workspace, "fleet.cattle.io/cluster": deployment["cluster"]}
			maps.Copy(labels, child(bundle.obj, "metadata", "labels"))
			status := object{"appliedDeploymentID": deployment["applied"]}
			if c.setError(status, "Installed", text(deployment, "notInstalled")); selects(object{"matchLabels": selector}, labels) {
				found = append(found, object{
					"metadata": object{"name": bundle.name(), "namespace": "cluster-" + workspace + "-" + cluster, "labels": labels},
					"spec":     object{"deploymentID": deployment["id"], "options": deployment["options"]}, "status": status,
				})
			}
		}
	}
	return fleetList("BundleDeployment", found)
}

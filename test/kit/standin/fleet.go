package standin

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Fleet v0.16.0, which comes with Rancher 2.15. The types are those of its pkg/apis/fleet.cattle.io/v1alpha1.
const (
	fleetGroup       = "fleet.cattle.io"
	gitRepoKind      = "v1:fleet.cattle.io.gitrepo"
	restrictionKind  = "v1:fleet.cattle.io.gitreporestriction"
	helmOpKind       = "v1:fleet.cattle.io.helmop"
	bundleKind       = "v1:fleet.cattle.io.bundle"
	clusterGroupKind = "v1:fleet.cattle.io.clustergroup"
)

func registerFleet(w *world) {
	for _, kind := range []string{"GitRepo", "GitRepoRestriction"} {
		w.defineV1(attributes{Group: fleetGroup, Version: "v1alpha1", Kind: kind, Resource: strings.ToLower(kind) + "s", Namespaced: true, CRD: true})
	}
	registerWorkspaces(w)
	polls := pollers{}
	for name, reconcile := range map[string]func(*world, *record){gitRepoKind: polls.reconcileGitRepo, helmOpKind: polls.reconcileHelmOp} {
		soon := func(w *world, r *record) { w.later(r, func() { reconcile(w, r) }) }
		w.add(name, rules{
			validate: validateFleetSpec,
			created:  func(c *call, r *record) { soon(c.world, r) },
			updated: func(c *call, r *record, old object) {
				if !reflect.DeepEqual(old["spec"], r.obj["spec"]) || !reflect.DeepEqual(at(old, "metadata", "annotations"), at(r.obj, "metadata", "annotations")) {
					soon(c.world, r)
				}
			},
			finalizer: "fleet.cattle.io/" + strings.TrimPrefix(name, "v1:fleet.cattle.io.") + "-finalizer",
			removing:  removeSource,
		})
		// What lacks its secret is tried again.
		w.add("v1:secret", rules{created: func(c *call, secret *record) {
			for _, r := range c.find(c.cluster, name, "metadata.namespace", text(secret.obj, "metadata", "namespace")) {
				if spec := child(r.obj, "spec"); spec["clientSecretName"] == secret.name() || spec["helmSecretName"] == secret.name() {
					soon(c.world, r)
				}
			}
		}})
	}
	// Rancher 2.11 comes with Fleet 0.12, which has none. No Options.Version is that old, so a test edits the setting.
	w.add(helmOpKind, rules{present: func(w *world) bool { return !strings.HasPrefix(w.setting("server-version"), "v2.11.") }})
	w.add(helmOpKind, rules{since: map[string]string{"spec.dependsOn.acceptedStates": "2.14", "spec.rolloutStrategy.autoPartitionThreshold": "2.14"}})
	retarget := func(w *world, _ *record) {
		for _, bundle := range w.all("local", bundleKind) {
			w.later(bundle, func() { w.reconcileBundle(bundle, true) })
		}
	}
	w.add(clusterGroupKind, rules{validate: validateFleetSpec, watch: retarget, removed: retarget})
	w.add("cluster", rules{watch: retarget})
	w.add(bundleKind, rules{
		updated: func(c *call, bundle *record, _ object) { c.rollOutBundle(bundle) },
		removed: func(w *world, bundle *record) {
			for cluster := range child(bundle.obj, "status", "_deployments") {
				w.uninstall(cluster, child(bundle.obj, "status", "_deployments", cluster))
			}
		},
	})
	w.route(helmOpStatusPath, patchHelmOpStatus)
	w.route(fleetClustersPath, listFleetClusters)
	w.route(bundleDeploymentsPath, listBundleDeployments)
}

// removeSource reads deleteNamespace from a GitRepo itself, and from a HelmOp's bundle.
func removeSource(w *world, source *record) {
	bundles := w.bundlesOf(source)
	if source.kind.name == gitRepoKind {
		w.purgeNamespace(child(source.obj, "spec"), text(source.obj, "spec", "targetNamespace"))
	} else if len(bundles) > 0 {
		w.purgeNamespace(child(bundles[0].obj, "spec"), text(bundles[0].obj, "spec", "namespace"))
	}
	w.dropAll(bundles)
}

// registerWorkspaces follows Rancher's pkg/controllers/provisioningv2/fleetworkspace. A workspace takes over
// a namespace of its name, and deletes it with all that it holds.
func registerWorkspaces(w *world) {
	w.add("fleetWorkspace", rules{
		creatorOwns: true,
		created: func(c *call, r *record) {
			c.later(r, func() { _, _ = c.create("local", "namespace", object{"name": r.id}) })
		},
		removed: func(w *world, r *record) {
			if at(r.obj, "annotations", "provisioning.cattle.io/managed") != "false" {
				w.after(w.options.Lag, func() { w.remove(w.get("local", "namespace", r.id)) })
			}
		},
	})
	// The creator gets the role fleetworkspace-admin of pkg/data/dashboard/fleet.go, which has no HelmOps.
	for _, name := range []string{gitRepoKind, restrictionKind, bundleKind, clusterGroupKind, "v1:fleet.cattle.io.cluster"} {
		w.add(name, rules{allow: func(c *call, _ string, r *record) bool {
			namespace, _ := c.kind.split(cmp.Or(r, &record{id: c.id}).id)
			if namespace = cmp.Or(namespace, c.namespace, text(c.body, "metadata", "namespace")); namespace == "" {
				// A list of all workspaces shows what is in the caller's own.
				return slices.ContainsFunc(c.all("", "fleetWorkspace"), c.owns)
			}
			workspace := c.get("", "fleetWorkspace", namespace)
			return workspace != nil && c.owns(workspace)
		}})
	}
	w.seed(func() {
		for _, name := range []string{"fleet-default", "fleet-local"} {
			w.put("", "fleetWorkspace", name, object{"name": name})
		}
		// pkg/controllers/provisioningv2/fleetcluster/fleetcluster.go
		w.put("local", clusterGroupKind, "fleet-local/default", object{
			"metadata": object{"labels": object{"objectset.rio.cattle.io/hash": "1"}}, "spec": object{"selector": object{"matchLabels": object{"name": "local"}}},
		})
	})
}

// fleetSpec is the fields of a custom resource, as provisioningSpec gives them.
func fleetSpec(kindName string) map[string]string {
	const target = "name clusterName clusterSelector clusterGroup clusterGroupSelector"
	const options = ` defaultNamespace namespace helm serviceAccount forceSyncGeneration diff keepResources deleteNamespace ignore correctDrift
		namespaceLabels namespaceAnnotations deleteCRDResources downstreamResources yaml kustomize`
	fields := map[string]map[string]string{
		clusterGroupKind: {"": "selector"},
		gitRepoKind: {
			"": `repo branch revision targetNamespace clientSecretName helmSecretName helmSecretNameForPaths helmRepoURLRegex caBundle insecureSkipTLSVerify
				paths paused serviceAccount targets pollingInterval forceSyncGeneration imageScanInterval imageScanCommit keepResources deleteNamespace
				correctDrift disablePolling ociRegistrySecret webhookSecret bundles`,
			"targets": target, "bundles": "base options",
		},
		helmOpKind: {
			"":        "labels pollingInterval helmSecretName insecureSkipTLSVerify paused rolloutStrategy targets targetRestrictions dependsOn" + options,
			"targets": target + " doNotDeploy" + options,
			"helm": `chart repo releaseName version timeoutSeconds values templateValues valuesFrom force takeOwnership maxHistory waitForJobs atomic
				disablePreProcess disableDNS skipSchemaValidation disableDependencyUpdate valuesFiles`,
			"targets.helm": "values valuesFrom", "dependsOn": "name selector acceptedStates",
			"rolloutStrategy":            "maxUnavailable maxUnavailablePartitions autoPartitionSize autoPartitionThreshold maxNew partitions",
			"rolloutStrategy.partitions": target + " maxUnavailable",
			"helm.valuesFrom":            "configMapKeyRef secretKeyRef", "helm.valuesFrom.configMapKeyRef": "name namespace key", "helm.valuesFrom.secretKeyRef": "name namespace key",
		},
	}[kindName]
	fields["correctDrift"] = "enabled force keepFailHistory"
	for _, selector := range []string{
		"selector", "targets.clusterSelector", "targets.clusterGroupSelector", "dependsOn.selector",
		"rolloutStrategy.partitions.clusterSelector", "rolloutStrategy.partitions.clusterGroupSelector",
	} {
		fields[selector], fields[selector+".matchExpressions"] = "matchLabels matchExpressions", "key operator values"
	}
	return fields
}

var goDuration = regexp.MustCompile(`^(0|([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+)$`)

func validateFleetSpec(c *call, _, next object) *reply {
	keepFields(next, "spec", "status")
	name, spec := text(next, "metadata", "name"), ensure(next, "spec")
	pruneUnknown(fleetSpec(c.kind.name), "", spec)
	switch release := text(spec, "helm", "releaseName"); {
	case c.kind.name == gitRepoKind && text(spec, "repo") == "":
		return c.invalid(name, "spec.repo: Required value")
	case spec["pollingInterval"] != nil && !goDuration.MatchString(text(spec, "pollingInterval")):
		return c.invalid(name, "spec.pollingInterval: Invalid value: must be a valid Go duration using units ns, us, µs, ms, s, m, h")
	case release != "" && (len(release) > 53 || !dnsSubdomain.MatchString(release)):
		return c.invalid(name, "spec.helm.releaseName: Invalid value: %q", release)
	}
	return nil
}

// addFinalizer is a controller's first write. It goes through Fleet's Go types, which respell a duration and drop what is false.
// It reports whether that has changed the spec.
func addFinalizer(r *record) (respelled bool) {
	metadata, spec := child(r.obj, "metadata"), child(r.obj, "spec")
	if slices.Contains(r.finalizers(), r.kind.finalizer()) {
		return false
	}
	metadata["finalizers"] = append(items(metadata, "finalizers"), r.kind.finalizer())
	before := clone(spec)
	if d, err := time.ParseDuration(text(spec, "pollingInterval")); err == nil {
		spec["pollingInterval"] = d.String()
	}
	maps.DeleteFunc(spec, func(_ string, value any) bool { return value == false || value == "" })
	if respelled = !reflect.DeepEqual(before, spec); respelled {
		metadata["generation"] = number(metadata, "generation") + 1
	}
	return respelled
}

// setError is wrangler's SetError, for which an empty problem is none.
func (w *world) setError(status object, name, problem string) {
	if w.mark(status, "True", name); problem != "" {
		condition := setCondition(status, name, "False", w.timestamp())
		condition["reason"], condition["message"] = "Error", problem
	}
}

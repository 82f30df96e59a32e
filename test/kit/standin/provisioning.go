package standin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	provisioningKind     = "v1:provisioning.cattle.io.cluster"
	provisioningResource = "clusters.provisioning.cattle.io"
)

// registerProvisioning adds the rules of provisioning clusters, machine configs and cloud credentials.
func registerProvisioning(w *world) {
	registerImportedOperations(w)
	w.add(provisioningKind, rules{
		validate:  validateProvisioning,
		admit:     admitProvisioning,
		created:   func(c *call, r *record) { c.reconcileProvisioning(r) },
		updated:   func(c *call, r *record, _ object) { c.reconcileProvisioning(r) },
		finalizer: "wrangler.cattle.io/provisioning-cluster-remove",
		removing: func(_ *world, r *record) {
			metadata := ensure(r.obj, "metadata")
			metadata["generation"] = number(metadata, "generation") + 1
			metadata["finalizers"] = slices.DeleteFunc(r.finalizers(), func(name string) bool { return slices.Contains(provisioningFinalizers()[1:3], name) })
		},
		removed: provisioningRemoved,
		since: map[string]string{
			"spec.rkeConfig.machinePools.autoscalingMinSize": "2.13", "spec.rkeConfig.machinePools.autoscalingMaxSize": "2.13",
			"spec.rkeConfig.etcd.s3.retention": "2.14", "spec.rkeConfig.machinePools.userdata": "2.14", "spec.webhookDeploymentCustomization": "2.15",
		},
	})
	registerRollouts(w)
	registerSnapshots(w)
	registerAgents(w)
	registerMachineConfigs(w)
	registerCloudCredentials(w)
}

func provisioningFinalizers() []string {
	return []string{
		"wrangler.cattle.io/provisioning-cluster-remove", "wrangler.cattle.io/rke-cluster-remove",
		"wrangler.cattle.io/cloud-config-secret-remover", cleanupFinalizer,
	}
}

func poolsOf(cluster object) []object { return children(cluster, "spec", "rkeConfig", "machinePools") }

// provisioningSpec is the fields that the custom resource has, by the path of their parent. A * is any key of a map.
func provisioningSpec() map[string]string {
	const drain = "enabled force ignoreDaemonSets ignoreErrors deleteEmptyDirData disableEviction gracePeriod timeout skipWaitForDeleteTimeoutSeconds preDrainHooks postDrainHooks"
	fields := map[string]string{
		"": `kubernetesVersion cloudCredentialSecretName clusterAPIConfig rkeConfig localClusterAuthEndpoint agentEnvVars enableNetworkPolicy
			clusterAgentDeploymentCustomization fleetAgentDeploymentCustomization webhookDeploymentCustomization redeploySystemAgentGeneration
			defaultPodSecurityAdmissionConfigurationTemplateName defaultClusterRoleForProjectMembers`,
		"localClusterAuthEndpoint": "enabled fqdn caCerts",
		"agentEnvVars":             "name value",
		"rkeConfig": `upgradeStrategy chartValues machineGlobalConfig machineSelectorConfig machineSelectorFiles additionalManifest registries etcd networking
			dataDirectories provisionGeneration etcdSnapshotCreate etcdSnapshotRestore rotateCertificates rotateEncryptionKeys machinePools machinePoolDefaults infrastructureRef`,
		"rkeConfig.upgradeStrategy":                          "controlPlaneConcurrency controlPlaneDrainOptions workerConcurrency workerDrainOptions",
		"rkeConfig.upgradeStrategy.controlPlaneDrainOptions": drain,
		"rkeConfig.upgradeStrategy.workerDrainOptions":       drain,
		"rkeConfig.machineSelectorConfig":                    "machineLabelSelector config",
		"rkeConfig.machineSelectorFiles":                     "machineLabelSelector fileSources",
		"rkeConfig.machineSelectorFiles.fileSources":         "secret configMap",
		"rkeConfig.registries":                               "mirrors configs",
		"rkeConfig.registries.mirrors.*":                     "endpoint rewrite",
		"rkeConfig.registries.configs.*":                     "authConfigSecretName tlsSecretName caBundle insecureSkipVerify",
		"rkeConfig.etcd":                                     "disableSnapshots snapshotScheduleCron snapshotRetention s3",
		"rkeConfig.etcd.s3":                                  "endpoint endpointCA skipSSLVerify bucket region cloudCredentialName folder retention",
		"rkeConfig.networking":                               "stackPreference",
		"rkeConfig.dataDirectories":                          "systemAgent provisioning k8sDistro",
		"rkeConfig.etcdSnapshotCreate":                       "generation",
		"rkeConfig.etcdSnapshotRestore":                      "name generation restoreRKEConfig",
		"rkeConfig.rotateCertificates":                       "generation services",
		"rkeConfig.rotateEncryptionKeys":                     "generation",
		"rkeConfig.machinePools.userdata":                    "inlineUserdata",
		"rkeConfig.machinePoolDefaults":                      "hostnameLengthLimit",
		"rkeConfig.machinePools": `labels taints cloudCredentialSecretName paused etcdRole controlPlaneRole workerRole drainBeforeDelete drainBeforeDeleteTimeout
			machineConfigRef name displayName quantity rollingUpdate machineDeploymentLabels machineDeploymentAnnotations nodeStartupTimeout unhealthyNodeTimeout
			maxUnhealthy unhealthyRange machineOS dynamicSchemaSpec hostnameLengthLimit autoscalingMinSize autoscalingMaxSize userdata`,
		"rkeConfig.machinePools.machineConfigRef": "apiVersion kind name namespace",
		"rkeConfig.machinePools.rollingUpdate":    "maxUnavailable maxSurge",
		"rkeConfig.machinePools.taints":           "key value effect timeAdded",
	}
	for _, parent := range []string{"rkeConfig.machineSelectorConfig", "rkeConfig.machineSelectorFiles"} {
		fields[parent+".machineLabelSelector"], fields[parent+".machineLabelSelector.matchExpressions"] = "matchLabels matchExpressions", "key operator values"
	}
	for _, source := range []string{"secret", "configMap"} {
		source = "rkeConfig.machineSelectorFiles.fileSources." + source
		fields[source], fields[source+".items"] = "name items defaultPermissions", "key path dynamic permissions hash"
	}
	for _, options := range []string{"controlPlaneDrainOptions", "workerDrainOptions"} {
		options = "rkeConfig.upgradeStrategy." + options
		fields[options+".preDrainHooks"], fields[options+".postDrainHooks"] = "annotation", "annotation"
	}
	fields[webhookKey] = "replicaCount appendTolerations overrideAffinity overrideResourceRequirements podDisruptionBudget"
	fields[webhookKey+".podDisruptionBudget"] = "minAvailable maxUnavailable"
	for _, deployment := range append(agentKeys(), webhookKey) {
		fields[deployment+".appendTolerations"] = "key operator value effect tolerationSeconds"
		fields[deployment+".overrideResourceRequirements"] = "limits requests claims"
	}
	for _, agent := range agentKeys() {
		fields[agent] = "appendTolerations overrideAffinity overrideResourceRequirements schedulingCustomization"
		fields[agent+".schedulingCustomization"] = "priorityClass podDisruptionBudget"
		fields[agent+".schedulingCustomization.priorityClass"] = "value preemptionPolicy"
		fields[agent+".schedulingCustomization.podDisruptionBudget"] = "minAvailable maxUnavailable"
	}
	return fields
}

// pruneUnknown drops the fields that a custom resource's schema lacks, as Kubernetes does.
func pruneUnknown(fields map[string]string, path string, value any) {
	list, _ := value.([]any)
	for _, item := range list {
		pruneUnknown(fields, path, item)
	}
	o, _ := value.(object)
	known, listed := fields[path]
	_, isMap := fields[path+".*"]
	for name, member := range o {
		switch {
		case isMap:
			pruneUnknown(fields, path+".*", member)
		case listed && !slices.Contains(strings.Fields(known), name):
			delete(o, name)
		case listed:
			pruneUnknown(fields, strings.TrimPrefix(path+"."+name, "."), member)
		}
	}
}

var countOrPercentage = regexp.MustCompile(`^(\d*|([1-9]\d?|100)%)$`)

func validateProvisioning(c *call, _, next object) *reply {
	keepFields(next, "spec", "status")
	pruneUnknown(provisioningSpec(), "", next["spec"])
	name, spec := text(next, "metadata", "name"), child(next, "spec")
	counts := []object{child(spec, "rkeConfig", "upgradeStrategy")}
	for _, agent := range agentKeys() {
		counts = append(counts, child(spec, agent, "schedulingCustomization", "podDisruptionBudget"))
	}
	for _, o := range counts {
		for field := range o {
			if !countOrPercentage.MatchString(text(o, field)) {
				return c.invalid(name, "%s: Invalid value: %q: should be a number or a percentage", field, text(o, field))
			}
		}
	}
	for _, pool := range poolsOf(next) {
		if limit := number(pool, "hostnameLengthLimit"); text(pool, "name") == "" || number(pool, "quantity") < 0 || pool["hostnameLengthLimit"] != nil && (limit < 10 || limit > 63) {
			return c.invalid(name, "spec.rkeConfig.machinePools: Invalid value: the name, quantity or hostnameLengthLimit of pool %q", text(pool, "name"))
		}
		// The rules on RKEMachinePool in pkg/apis/provisioning.cattle.io/v1/cluster_types.go.
		switch least, most := pool["autoscalingMinSize"], pool["autoscalingMaxSize"]; {
		case (least == nil) != (most == nil):
			return c.invalid(name, "spec.rkeConfig.machinePools: Invalid value: AutoscalingMinSize and AutoscalingMaxSize must both be set if enabling cluster-autoscaling")
		case number(pool, "autoscalingMinSize") > number(pool, "autoscalingMaxSize"):
			return c.invalid(name, "spec.rkeConfig.machinePools: Invalid value: AutoscalingMinSize must be less than or equal to AutoscalingMaxSize when both are non-nil")
		case least != nil && number(pool, "autoscalingMinSize") <= 0 && (flag(pool, "etcdRole") || flag(pool, "controlPlaneRole")):
			return c.invalid(name, "spec.rkeConfig.machinePools: Invalid value: AutoscalingMinSize must be greater than 0 when EtcdRole or ControlPlaneRole is true")
		}
	}
	return nil
}

// reconcileProvisioning sees a write only after a lag, so the conditions from before it stand until then.
func (w *world) reconcileProvisioning(r *record) {
	w.later(r, func() {
		metadata, status := child(r.obj, "metadata"), ensure(r.obj, "status")
		finalizers := r.finalizers()
		for _, name := range provisioningFinalizers() {
			if !slices.Contains(finalizers, name) {
				finalizers = append(finalizers, name)
			}
		}
		metadata["finalizers"] = finalizers
		ensure(metadata, "annotations")["provisioning.cattle.io/management-cluster-display-name"] = r.name()
		if w.adoptMachineConfigs(r) {
			metadata["generation"] = number(metadata, "generation") + 1
		}
		cluster := w.backingCluster(r)
		if number(status, "observedGeneration") != number(metadata, "generation") {
			status["observedGeneration"], status["clusterName"], status["fleetWorkspaceName"] = number(metadata, "generation"), cluster.id, metadata["namespace"]
			w.mark(status, "True", "Created")
		}
		w.handOver(r, cluster)
		w.reconcileCluster(cluster)
	})
}

// backingCluster makes a provisioning cluster's v3 cluster, or brings it up to date.
func (w *world) backingCluster(r *record) *record {
	cluster := w.get("", "cluster", text(r.obj, "status", "clusterName"))
	if cluster == nil {
		cluster, _ = w.create("", "cluster", object{
			"id": w.generateName("c-m-", 8), "name": r.name(), "_owner": r.id, "dockerRootDir": "/var/lib/docker",
			"creatorId": at(r.obj, "metadata", "annotations", creatorAnnotation), "fleetWorkspaceName": at(r.obj, "metadata", "namespace"),
		})
	}
	for _, name := range append(agentKeys(), webhookKey, "agentEnvVars", "defaultClusterRoleForProjectMembers", podSecurityTemplateKey) {
		if cluster.obj[name] = normal(at(r.obj, "spec", name)); cluster.obj[name] == nil {
			delete(cluster.obj, name)
		}
	}
	if directory := text(r.obj, "spec", "rkeConfig", "dataDirectories", "systemAgent"); directory != "" {
		cluster.obj["agentEnvVars"] = append(items(cluster.obj, "agentEnvVars"), object{"name": "CATTLE_AGENT_VAR_DIR", "value": directory})
	}
	for _, name := range []string{"labels", "annotations"} {
		cluster.obj[name] = mergeMetadata(child(cluster.obj, name), child(r.obj, "metadata", name))
	}
	cluster.obj["enableNetworkPolicy"] = flag(r.obj, "spec", "enableNetworkPolicy")
	cluster.obj["localClusterAuthEndpoint"] = clone(child(r.obj, "spec", "localClusterAuthEndpoint"))
	ensure(cluster.obj, "localClusterAuthEndpoint")["enabled"] = flag(r.obj, "spec", "localClusterAuthEndpoint", "enabled")
	w.save(cluster)
	return cluster
}

func (w *world) machineConfigOf(r *record, pool object) *record {
	kindName := machineKind(text(pool, "machineConfigRef", "kind"))
	if w.kinds[kindName] == nil {
		return nil
	}
	return w.get("local", kindName, text(r.obj, "metadata", "namespace")+"/"+text(pool, "machineConfigRef", "name"))
}

// adoptMachineConfigs makes the cluster the owner of each pool's machine config, and reports whether the spec changed.
func (w *world) adoptMachineConfigs(r *record) (changed bool) {
	for _, pool := range poolsOf(r.obj) {
		config := w.machineConfigOf(r, pool)
		if config == nil {
			continue
		}
		metadata := child(config.obj, "metadata")
		if !slices.ContainsFunc(children(metadata, "ownerReferences"), func(owner object) bool { return owner["kind"] == "Cluster" }) {
			metadata["ownerReferences"] = append(items(metadata, "ownerReferences"), object{
				"apiVersion": r.obj["apiVersion"], "kind": "Cluster", "name": r.name(), "uid": at(r.obj, "metadata", "uid"), "controller": true, "blockOwnerDeletion": true,
			})
			w.save(config)
		}
		changed = changed || pool["dynamicSchemaSpec"] == nil
		pool["dynamicSchemaSpec"] = cmp.Or(text(pool, "dynamicSchemaSpec"), `{"resourceFields":{}}`)
	}
	return changed
}

func provisioningRemoved(w *world, r *record) {
	delete(w.rollouts, r)
	w.remove(w.get("", "cluster", text(r.obj, "status", "clusterName")))
	// Kubernetes' garbage collector deletes an object whose last owner has gone, and otherwise only the reference.
	for _, other := range w.records {
		owners := children(other.obj, "metadata", "ownerReferences")
		left := slices.DeleteFunc(slices.Clone(owners), func(owner object) bool { return owner["uid"] == at(r.obj, "metadata", "uid") })
		switch {
		case other.kind.group != machineGroup || len(left) == len(owners):
		case len(left) == 0:
			w.drop(other)
		default:
			child(other.obj, "metadata")["ownerReferences"] = left
			w.save(other)
		}
	}
}

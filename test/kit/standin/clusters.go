package standin

import (
	"net/http"
	"reflect"
)

const (
	clustersResource       = "clusters.management.cattle.io"
	podSecurityTemplateKey = "defaultPodSecurityAdmissionConfigurationTemplateName"
	versionManagement      = "rancher.io/imported-cluster-version-management"
)

// hostedDrivers gives the driver that each cloud's configuration stands for.
func hostedDrivers() map[string]string {
	return map[string]string{"eksConfig": "EKS", "aksConfig": "AKS", "gkeConfig": "GKE", "okeEngineConfig": "oraclecontainerengine"}
}

// hostedKey returns the key of a cluster's configuration in a cloud, or "".
func hostedKey(cluster object) string {
	for key := range hostedDrivers() {
		if child(cluster, key) != nil {
			return key
		}
	}
	return ""
}

// distributionOf returns "k3s" or "rke2" for a cluster with that configuration, or "".
func distributionOf(cluster object) string {
	for _, name := range []string{"k3s", "rke2"} {
		if child(cluster, name+"Config") != nil {
			return name
		}
	}
	return ""
}

// registerClusters adds the rules of v3 clusters and their drivers.
func registerClusters(w *world) {
	registerClouds(w)
	w.defineFields("okeEngineConfig", driverFields(`clusterType compartmentId controlPlaneSubnetName customBootVolumeSize#
		description displayName driverName enableKubernetesDashboard? enablePrivateControlPlane? enablePrivateNodes? evictionGraceDuration fingerprint
		flexMemoryInGbs# flexOcpus# forceDeleteAfterGraceDuration? imageVerificationKmsKeyId kmsKeyId kubernetesVersion limitNodeCount#
		loadBalancerSubnetName1 loadBalancerSubnetName2 name nodeImage nodePoolDnsDomainName nodePoolSubnetName nodePublicKeyContents nodeShape
		nodeUserDataContents podCidr podNetwork podSubnetName privateKeyContents* privateKeyPassphrase* quantityOfNodeSubnets# quantityPerSubnet#
		region serviceCidr serviceDnsDomainName skipVcnDelete? tenancyId userOcid vcnCompartmentId vcnName workerNodeIngressCidr`))
	w.defineFields("cluster", map[string]field{"okeEngineConfig": writable("okeEngineConfig")})
	w.add("cluster", rules{
		input:    checkClusterBody,
		validate: validateCluster,
		id:       func(c *call, _ object) string { return c.generateName("c-", 5) },
		admit:    admitCluster,
		admitDelete: func(_ *call, r *record) *reply {
			if r.id == "local" {
				return denied(clustersResource, "local cluster may not be deleted")
			}
			return nil
		},
		created:   clusterCreated,
		updated:   func(c *call, r *record, _ object) { c.reconcileCluster(r) },
		finalizer: "mgmt-cluster-rbac-remove",
		view:      showClusterState,
		actions:   map[string]handler{"generateKubeconfig": generateKubeconfig},
		since:     map[string]string{"eksConfig.ipFamily": "2.14", "importedConfig.privateRegistryPullSecrets": "2.15", "webhookDeploymentCustomization": "2.15"},
	})
	w.add(repoKind, rules{serve: func(c *call) *reply {
		if cluster := c.get("", "cluster", c.cluster); cluster != nil && flag(cluster.obj, "_catalogsPending") {
			return respond(http.StatusNotFound, nil)
		}
		return nil
	}})
	registerRegistrationTokens(w)
	registerProxyConfigs(w)
	registerNodePools(w)
	registerDrivers(w)
}

// checkClusterBody is what Rancher checks on the request alone.
func checkClusterBody(c *call, body object) *reply {
	if !c.driverActive("kontainerDriver", "oraclecontainerengine") {
		delete(body, "okeEngineConfig")
	}
	if text(body, "name") == "" {
		return invalidField("MissingRequired", "Cluster name", "")
	}
	if c.id == "" && flag(body, "localClusterAuthEndpoint", "enabled") {
		return invalidField("InvalidState", "LocalClusterAuthEndpoint.Enabled", "Can only enable LocalClusterAuthEndpoint with RKE, RKE2, or K3s")
	}
	if text(body, "localClusterAuthEndpoint", "caCerts") != "" && text(body, "localClusterAuthEndpoint", "fqdn") == "" {
		return invalidField("MissingRequired", "LocalClusterAuthEndpoint.FQDN", "CACerts defined but FQDN is not defined")
	}
	if name := distributionOf(body); name != "" && c.id != "" {
		if flag(body, "enableNetworkPolicy") {
			return invalidField("InvalidOption", "enableNetworkPolicy", "enableNetworkPolicy should be false for k3s or rke2 clusters")
		}
		if stored := c.get("", "cluster", c.id); stored != nil && (at(stored.obj, "version") == nil || text(body, name+"Config", "kubernetesVersion") == "") {
			return failure(http.StatusConflict, "Conflict", "k3s version upgrade is not ready, try again later")
		}
	} else if name != "" {
		body["enableNetworkPolicy"] = false
	}
	return c.checkHostedBody(hostedKey(body), child(body, hostedKey(body)))
}

func (c *call) checkHostedBody(key string, config object) *reply {
	credential := text(config, "amazonCredentialSecret") + text(config, "azureCredentialSecret") + text(config, "googleCredentialSecret")
	pools, hasPools := at(config, poolsKey(key)).([]any)
	switch {
	case credential != "" && c.get("", "cloudCredential", credential) == nil:
		return failure(http.StatusNotFound, "NotFound", "error accessing cloud credential")
	case config["kubernetesVersion"] == "":
		return invalidBody("cluster kubernetes version cannot be empty string")
	case config["privateAccess"] == false && config["publicAccess"] == false:
		return invalidBody("public access, private access, or both must be enabled")
	case hasPools && len(pools) == 0 && key == "gkeConfig":
		return invalidBody("must have at least one node pool")
	case hasPools && len(pools) == 0 && !flag(config, "imported"):
		return invalidBody("must have at least one node group or pool")
	case len(items(config, "securityGroups")) > 0 && len(items(config, "subnets")) == 0:
		return invalidBody("subnets must be provided if security groups are provided")
	case key == "gkeConfig" && c.id == "" && text(config, "region")+text(config, "zone") == "":
		return invalidBody("must provide region or zone")
	case flag(config, "privateClusterConfig", "enablePrivateEndpoint") && !flag(config, "privateClusterConfig", "enablePrivateNodes"):
		return invalidBody("private endpoint requires private nodes")
	}
	return nil
}

func validateCluster(c *call, old, next object) *reply {
	for _, other := range c.find("", "cluster", "name", text(next, "name")) {
		if !c.system && other.id != text(old, "id") {
			return invalidField("NotUnique", "Cluster name", "")
		}
	}
	if hostedKey(next) != "" && flag(next, "localClusterAuthEndpoint", "enabled") {
		return invalidField("InvalidState", "LocalClusterAuthEndpoint.Enabled", "Can only enable LocalClusterAuthEndpoint with RKE, RKE2, or K3s")
	}
	for _, agent := range agentKeys() {
		for _, amounts := range []string{"limits", "requests"} {
			if _, refusal := amountsOf(child(next, agent, "overrideResourceRequirements", amounts)); refusal != nil {
				return refusal
			}
			for name, amount := range child(next, agent, "overrideResourceRequirements", amounts) {
				if amount == "" || amount == nil {
					return failure(http.StatusBadRequest, "BadRequest", "%s.%s: quantities must match the regular expression", amounts, name)
				}
			}
		}
	}
	if next["localClusterAuthEndpoint"] == nil && old != nil {
		next["localClusterAuthEndpoint"] = object{}
	}
	if endpoint := child(next, "localClusterAuthEndpoint"); endpoint != nil {
		endpoint["enabled"] = flag(endpoint, "enabled")
	}
	return nil
}

func agentKeys() []string {
	return []string{"clusterAgentDeploymentCustomization", "fleetAgentDeploymentCustomization"}
}

func admitCluster(c *call, old, next object) *reply {
	if text(old, "fleetWorkspaceName") != "" && text(next, "fleetWorkspaceName") == "" {
		return deniedAs(http.StatusBadRequest, "Invalid", clustersResource, "once set, field FleetWorkspaceName cannot be made empty")
	}
	if driver := text(next, "driver"); driver == "rke2" || driver == "k3s" {
		switch text(next, "annotations", versionManagement) {
		case "":
			ensure(next, "annotations")[versionManagement] = "system-default"
		case "true", "false", "system-default":
		default:
			return denied(clustersResource, "the value of the %s annotation must be one of the following: true, false, system-default", versionManagement)
		}
	}
	return c.admitScheduling(clustersResource, old, next)
}

// admitScheduling checks the agents of either kind of cluster, given what holds their customizations.
func (c *call) admitScheduling(resource string, old, next object) *reply {
	for _, agent := range agentKeys() {
		scheduling := child(next, agent, "schedulingCustomization")
		for _, part := range []string{"priorityClass", "podDisruptionBudget"} {
			if scheduling[part] != nil && !c.feature("cluster-agent-scheduling-customization") &&
				!reflect.DeepEqual(scheduling[part], at(old, agent, "schedulingCustomization", part)) {
				return denied(resource, "the 'cluster-agent-scheduling-customization' feature must be enabled in order to configure a %s", part)
			}
		}
		if policy := at(scheduling, "priorityClass", "preemptionPolicy"); policy != nil && policy != "Never" && policy != "PreemptLowerPriority" {
			return denied(resource, "Priority Class Preemption value must be 'Never', 'PreemptLowerPriority', or empty")
		}
		if refusal := admitBudget(resource, child(scheduling, "podDisruptionBudget")); refusal != nil {
			return refusal
		}
	}
	// The webhook's pkg/resources/common/deployment_customization.go.
	if at(next, webhookKey, "replicaCount") != nil && number(next, webhookKey, "replicaCount") < 1 {
		return denied(resource, "spec.webhookDeploymentCustomization.replicaCount: Invalid value: must be at least 1")
	}
	return admitBudget(resource, child(next, webhookKey, "podDisruptionBudget"))
}

const webhookKey = "webhookDeploymentCustomization"

func admitBudget(resource string, budget object) *reply {
	set := func(name string) bool { return text(budget, name) != "" && text(budget, name) != "0" }
	both := text(budget, "minAvailable") + "," + text(budget, "maxUnavailable")
	if budget != nil && (set("minAvailable") && set("maxUnavailable") || both == "," || both == "0,0") {
		return denied(resource, "both minAvailable and maxUnavailable cannot be set to a non zero value, at least one must be set to a non zero value")
	}
	return nil
}

func registerProxyConfigs(w *world) {
	const kindName = "v1:management.cattle.io.clusterproxyconfig"
	w.add(kindName, rules{
		validate: func(_ *call, _, next object) *reply {
			keepFields(next, "enabled")
			return nil
		},
		admit: func(c *call, old, next object) *reply {
			if namespace := text(next, "metadata", "namespace"); old == nil && len(c.find(c.cluster, kindName, "metadata.namespace", namespace)) > 0 {
				return deniedAs(http.StatusConflict, "Conflict", "clusterproxyconfigs.management.cattle.io", "there may only be one clusterproxyconfig object defined per cluster")
			}
			return nil
		},
	})
	w.add("cluster", rules{removed: func(w *world, r *record) { w.dropAll(w.find("local", kindName, "metadata.namespace", r.id)) }})
}

// registerNodePools adds the type that RKE1 left behind up to 2.14.
func registerNodePools(w *world) {
	fields := driverFields("name namespaceId clusterId hostnamePrefix nodeTemplateId quantity# controlPlane? etcd? worker? drainBeforeDelete? deleteNotReadyAfterSecs#")
	fields["labels"], fields["annotations"], fields["nodeTaints"] = writable("map[string]"), writable("map[string]"), writable("array[taint]")
	w.define(rootManagement, &schema{
		ID: "nodePool", PluralName: "nodePools", Fields: fields,
		CollectionMethods: []string{"GET", "POST"}, ResourceMethods: []string{"GET", "PUT", "DELETE"},
	})
	w.add("nodePool", rules{until: map[string]string{"": "2.14"}})
}

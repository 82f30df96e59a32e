package standin

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"
	"strings"
)

// A cluster has no cloud, machines or agent here, so the stand-in plays their part. One that is hosted, provisioned,
// or has an RKE2 or K3s configuration comes up by itself. Any other import stays pending until ConnectCluster.

// HoldClusters stops clusters from coming up, and updates of running ones from finishing, until release is called.
func (s *Server) HoldClusters() (release func()) {
	s.locked(func(w *world) { w.clustersHeld = true })
	return func() {
		s.locked(func(w *world) {
			w.clustersHeld = false
			for _, r := range w.all("", "cluster") {
				w.reconcileCluster(r)
			}
		})
	}
}

// ConnectCluster connects the agent of a v3 cluster that has its projects, held or not. Rancher detects the driver, such as "k3s".
func (s *Server) ConnectCluster(id, driver string) {
	s.locked(func(w *world) { w.bringUp(w.mustCluster(id), driver) })
}

// KillCluster disconnects a v3 cluster's agent, until ConnectCluster.
func (s *Server) KillCluster(id string) {
	s.locked(func(w *world) {
		r := w.mustCluster(id)
		r.obj["_killed"] = true
		setCondition(r.obj, "Connected", "False", w.timestamp())
		w.markUnavailable(r)
		w.connect(r, false)
	})
}

func (w *world) mustCluster(id string) *record {
	r := w.get("", "cluster", id)
	if r == nil {
		panic(fmt.Sprintf("standin: no cluster %q", id))
	}
	return r
}

// conditionOf returns a condition of an object that has a "conditions" list, or nil.
func conditionOf(o object, name string) object {
	for _, condition := range children(o, "conditions") {
		if condition["type"] == name {
			return condition
		}
	}
	return nil
}

func statusOf(o object, name string) string { return text(conditionOf(o, name), "status") }

// mark sets conditions, and drops the messages that they had.
func (w *world) mark(o object, status string, names ...string) {
	for _, name := range names {
		condition := setCondition(o, name, status, w.timestamp())
		delete(condition, "message")
		delete(condition, "reason")
	}
}

// showClusterState works the state out of the conditions, so a cluster that has none yet is active.
func showClusterState(_ *call, r *record, out object) {
	if r.removing {
		return
	}
	for _, stage := range [][2]string{
		{"Pending", "pending"}, {"Provisioned", "provisioning"}, {"Waiting", "waiting"}, {"Updated", "updating"}, {"Upgraded", "upgrading"}, {"Ready", "unavailable"},
	} {
		condition := conditionOf(out, stage[0])
		if condition == nil || condition["status"] == "True" {
			continue
		}
		out["state"], out["transitioning"], out["transitioningMessage"] = stage[1], "yes", text(condition, "message")
		if condition["status"] == "False" && stage[0] != "Ready" {
			out["transitioning"] = "error"
		}
		return
	}
}

func clusterCreated(c *call, r *record) {
	if !c.atLeast("2.15") && hostedKey(r.obj)+distributionOf(r.obj) != "" {
		c.mark(r.obj, "True", "Pending")
		c.mark(r.obj, "Unknown", "Provisioned", "Waiting")
	}
	c.reconcileCluster(r)
}

// reconcileCluster takes a cluster one step further after each lag, for as long as it can.
func (w *world) reconcileCluster(r *record) {
	if r.id == "local" {
		return
	}
	w.later(r, func() {
		if w.stepCluster(r) {
			rewriteSpec(r.obj)
			w.reconcileCluster(r)
		} else {
			w.reconcileOwner(r)
		}
	})
}

func (w *world) stepCluster(r *record) (stepped bool) {
	o, key := r.obj, hostedKey(r.obj)
	selfStarting := key != "" || distributionOf(o) != "" || o["_owner"] != nil
	switch {
	case conditionOf(o, "CreatorMadeOwner") == nil:
		o["fleetWorkspaceName"] = cmp.Or(text(o, "fleetWorkspaceName"), "fleet-default")
		ensure(o, "localClusterAuthEndpoint")["enabled"] = flag(o, "localClusterAuthEndpoint", "enabled")
		w.mark(o, "True", "CreatorMadeOwner", "InitialRolesPopulated")
	case conditionOf(o, "DefaultProjectCreated") == nil:
		w.furnishCluster(r)
	case conditionOf(o, "Connected") == nil:
		w.awaitAgent(r)
	case w.connected(r.id):
		return w.stepUpdate(r)
	case selfStarting && !w.clustersHeld && !flag(o, "_killed") && statusOf(o, "Provisioned") != "False":
		if missing := missingForOperator(key, child(o, key)); missing != "" {
			setCondition(o, "Provisioned", "False", w.timestamp())["message"] = "field [" + missing + "] cannot be nil for non-import cluster"
			return false
		}
		w.bringUp(r, cmp.Or(hostedDrivers()[key], distributionOf(o), "imported"))
	case statusOf(o, "Provisioned") == "True" && conditionOf(o, "Ready") == nil:
		w.markUnavailable(r)
	default:
		return false
	}
	return true
}

func (w *world) markUnavailable(r *record) {
	ready := setCondition(r.obj, "Ready", "False", w.timestamp())
	ready["reason"], ready["message"] = "Disconnected", "Cluster agent is not connected"
}

// furnishCluster gives a new cluster its two projects.
func (w *world) furnishCluster(r *record) {
	for _, name := range []string{"Default", "System"} {
		project, _ := w.create("", "project", object{
			"name": name, "clusterId": r.id, "description": name + " project created for the cluster", "creatorId": r.obj["creatorId"],
			"labels": object{"authz.management.cattle.io/" + strings.ToLower(name) + "-project": "true"},
		})
		if w.webhook() {
			project.obj["backingNamespace"] = strings.Replace(project.id, ":", "-", 1)
			w.save(project)
		}
		r.obj["_project"+name] = project.id
	}
	o := r.obj
	annotations := ensure(o, "annotations")
	annotations[creatorBindings], annotations["authz.management.cattle.io/initial-sync"] = `{"created":["cluster-owner"],"required":["cluster-owner"]}`, "true"
	for _, controller := range []string{"cluster-agent-controller-cleanup", "cluster-scoped-gc", "mgmt-cluster-rbac-remove"} {
		annotations["lifecycle.cattle.io/create."+controller] = "true"
	}
	w.mark(o, "True", "BackingNamespaceCreated", "DefaultProjectCreated", "SystemProjectCreated")
}

// rewriteSpec is what a controller's write does: Rancher's Go types add some empty strings, and leave out others.
func rewriteSpec(cluster object) {
	fill := func(o object, names ...string) {
		for _, name := range names {
			o[name] = text(o, name)
		}
	}
	omit := func(objects ...object) {
		for _, o := range objects {
			maps.DeleteFunc(o, func(_ string, value any) bool { return value == "" || reflect.DeepEqual(value, []any{}) })
		}
	}
	fill(cluster, "driver", "description", "desiredAgentImage", "desiredAuthImage", "agentImageOverride")
	if cluster[podSecurityTemplateKey] == "" {
		delete(cluster, podSecurityTemplateKey)
	}
	gke := child(cluster, "gkeConfig")
	if gke == nil {
		return
	}
	fill(gke, "description", "region", "zone")
	omit(child(gke, "ipAllocationPolicy"), child(gke, "masterAuthorizedNetworks"), child(gke, "privateClusterConfig"))
	omit(children(gke, "masterAuthorizedNetworks", "cidrBlocks")...)
	for _, pool := range children(gke, "nodePools") {
		omit(child(pool, "config"))
	}
}

// awaitAgent ends the moment in which a new cluster is active.
func (w *world) awaitAgent(r *record) {
	o, key := r.obj, hostedKey(r.obj)
	w.mark(o, "False", "Connected")
	switch {
	case o["_owner"] != nil, conditionOf(o, "Provisioned") != nil:
	case key != "":
		setCondition(o, "Provisioned", "Unknown", "")["message"] = "Waiting on " + strings.TrimSuffix(key, "Config") + " crd to be initialized"
	default:
		w.mark(o, "Unknown", "Pending", "Provisioned", "Waiting")
	}
	if key != "" && key != "eksConfig" {
		o["driver"] = hostedDrivers()[key]
	}
	// It is refused if a client was quicker.
	_, _ = w.create("", "clusterRegistrationToken", object{"name": "default-token", "clusterId": r.id})
}

// missingForOperator names a key without which Rancher's operator for that cloud builds nothing.
func missingForOperator(key string, config object) string {
	needs := map[string][3]string{
		"eksConfig": {
			"privateAccess publicAccess secretsEncryption tags subnets securityGroups loggingTypes publicAccessSources",
			"nodeGroups", "ec2SshKey minSize maxSize desiredSize gpu subnets tags labels requestSpotInstances",
		},
		"gkeConfig": {
			"enableKubernetesAlpha clusterIpv4Cidr clusterAddons ipAllocationPolicy loggingService monitoringService network subnetwork " +
				"networkPolicyEnabled privateClusterConfig masterAuthorizedNetworks locations maintenanceWindow labels",
			"nodePools", "name version autoscaling initialNodeCount maxPodsConstraint config management",
		},
	}[key]
	lacking := func(o object, names string) string {
		for name := range strings.FieldsSeq(names) {
			if o[name] == nil && !flag(config, "imported") {
				return name
			}
		}
		return ""
	}
	missing := lacking(config, needs[0])
	for _, pool := range children(config, needs[1]) {
		missing = cmp.Or(missing, lacking(pool, needs[2]))
	}
	return missing
}

// bringUp is the agent's connection, with all that Rancher then finds in the cluster.
func (w *world) bringUp(r *record, driver string) {
	o := r.obj
	delete(o, "_killed")
	o["driver"] = driver
	w.mark(o, "True", "Pending", "Provisioned", "Waiting", "Connected", "Ready", "Updated")
	if o["caCert"] == nil {
		o["caCert"], o["_catalogsPending"] = base64.StdEncoding.EncodeToString([]byte(w.caCerts)), true
		w.later(r, func() { delete(r.obj, "_catalogsPending") })
		for name, project := range map[string]string{"default": "_projectDefault", "kube-system": "_projectSystem", "cattle-system": "_projectSystem"} {
			w.put(r.id, "namespace", name, object{"name": name, "projectId": o[project], "labels": object{"kubernetes.io/metadata.name": name}})
		}
		w.put("", "node", r.id+":"+w.generateName("m-", 5), object{
			"clusterId": r.id, "nodeName": "node-1", "hostname": "node-1", "ipAddress": "192.0.2.1", "controlPlane": true, "etcd": true, "worker": true,
			"capacity": object{"cpu": "2", "pods": "110"}, "info": object{"kubernetes": object{"kubeletVersion": wantedVersion(o)}},
		})
	}
	w.applySpec(o)
	w.connect(r, true)
	w.reconcileCluster(r)
}

func wantedVersion(cluster object) string {
	return cmp.Or(text(cluster, distributionOf(cluster)+"Config", "kubernetesVersion"), text(cluster, "version", "gitVersion"), "v1.34.3")
}

func (w *world) applySpec(cluster object) {
	cluster["version"] = object{"gitVersion": wantedVersion(cluster)}
	if key := hostedKey(cluster); key != "" && key != "okeEngineConfig" {
		ensure(cluster, "appliedSpec")[key] = clone(child(cluster, key))
		w.operate(cluster, key)
	}
}

// stepUpdate notices a change only after a lag, in which the cluster is still active, and finishes it after another.
func (w *world) stepUpdate(r *record) (stepped bool) {
	o, key := r.obj, hostedKey(r.obj)
	condition := "Updated"
	switch {
	case wantedVersion(o) != cmp.Or(text(o, "version", "gitVersion"), wantedVersion(o)) && text(o, "annotations", versionManagement) != "false":
		condition = "Upgraded"
	case at(o, "appliedSpec", key) == nil || reflect.DeepEqual(o[key], at(o, "appliedSpec", key)):
		return false
	}
	switch {
	case statusOf(o, condition) != "Unknown":
		w.mark(o, "Unknown", condition)
	case w.clustersHeld:
		return false
	default:
		w.mark(o, "True", condition)
		w.applySpec(o)
	}
	return true
}

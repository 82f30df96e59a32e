package shared

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/rest"
)

const (
	okeConfig = "okeEngineConfig"
	okeDriver = "oraclecontainerengine"
	// versionManagement names both an annotation, under rancher.io/, and the setting that it overrides.
	versionManagement = "imported-cluster-version-management"
)

var errOKEInactive = errors.New("an OKE cluster needs the cluster driver " + okeDriver + ", which is not active: " +
	"activate it under Cluster Management, or import it as a rancher2_cluster_driver with active = true")

// ClusterStore is the clusters of the v3 API.
type ClusterStore struct {
	Collection
	// HeldPools names the pools of an imported EKS, AKS or GKE cluster that an update may remove,
	// and WantedPools those that its configuration in Rancher must list afterwards.
	HeldPools, WantedPools []string
}

// Clusters returns the store of v3 clusters.
func (c *Clients) Clusters() ClusterStore {
	return ClusterStore{Collection: c.ClusterRecords()}
}

// hostedConfig returns the key of a cluster's configuration in a cloud, or "".
func hostedConfig(cluster Object) string {
	for _, key := range []string{"eksConfig", "aksConfig", "gkeConfig", okeConfig} {
		if cluster.Object(key) != nil {
			return key
		}
	}
	return ""
}

// Create implements Store. It waits until a hosted cluster is built, or an imported one can be registered.
func (s ClusterStore) Create(ctx context.Context, body Object) (Object, error) {
	if body[okeConfig] != nil {
		// Someone who may not read the driver learns of it from the answer.
		if driver, err := s.Clients.Management("kontainerDrivers").Read(ctx, okeDriver, rest.Rules{}); err == nil && !driver.Bool("active") {
			return nil, errOKEInactive
		}
	}
	if err := s.requireWorkspace(ctx, nil, body); err != nil {
		return nil, err
	}
	cluster, err := s.Post(ctx, body)
	if err != nil {
		return nil, err
	}
	if body[okeConfig] != nil && cluster[okeConfig] == nil {
		return s.WithoutMarker(cluster), errOKEInactive
	}
	return s.AwaitVerdict(ctx, s.ID(cluster), cluster, func(cluster Object) Verdict { return Verdict{Done: clusterCreated(cluster)} })
}

// requireWorkspace exists because Rancher takes any name, and the cluster is then in no workspace. A namespace will do, since Rancher makes it one.
func (s ClusterStore) requireWorkspace(ctx context.Context, before, wanted Object) error {
	name := wanted.String("fleetWorkspaceName")
	if slices.Contains([]string{"", "fleet-default", before.String("fleetWorkspaceName")}, name) {
		return nil
	}
	// The same apply may be making it.
	_, err := s.Clients.Namespaces("local").Read(ctx, name, rest.Rules{Lagging: (*Error).NotFound})
	switch {
	case AsError(err).NotFound():
		return fmt.Errorf("fleet_workspace_name is %q, and there is no such workspace: check the name, or make it with rancher2_fleet_workspace", name)
	case IsMissingOrHidden(err):
		return nil
	}
	return err
}

func HasProjects(cluster Object) bool {
	return cluster.Holds("DefaultProjectCreated", "SystemProjectCreated")
}

// clusterCreated does not take `active` at its word: a cluster with no conditions yet reports it too.
func clusterCreated(cluster Object) bool {
	state, hosted := cluster.State(), hostedConfig(cluster)
	switch {
	case !HasProjects(cluster):
		return false
	case state == "active":
		return cluster.Holds("Provisioned") || cluster.Holds("Ready")
	case hosted == "":
		return slices.Contains([]string{"pending", "provisioning", "waiting", "unavailable"}, state)
	}
	// A private EKS cluster stays pending until its agent is installed by hand.
	return state == "pending" && cluster.Bool("eksConfig.imported")
}

// Update implements Store. It waits until a cluster that was running has taken the change.
func (s ClusterStore) Update(ctx context.Context, id string, change func(Object) error) (Object, error) {
	var before Object
	wrote, wantsOKE := false, false
	guard := &poolGuard{clusters: s, id: id}
	cluster, err := guard.put(ctx, func(current Object) error {
		before = current.Clone()
		if err := guard.keepingPools(current, change); err != nil {
			return err
		}
		spellRemovals(before, current)
		wrote, wantsOKE = !SameJSON(before, current), current[okeConfig] != nil
		return s.requireWorkspace(ctx, before, current)
	})
	switch {
	case err != nil || !wrote:
		return s.WithoutMarker(cluster), err
	case wantsOKE && cluster[okeConfig] == nil:
		return s.WithoutMarker(cluster), errOKEInactive
	}
	taken := s.changeTaken(ctx, before, cluster)
	return s.AwaitVerdict(ctx, id, cluster, func(cluster Object) Verdict {
		state := cluster.State()
		switch {
		case state == "pending", state == "provisioning", state == "waiting":
			return Verdict{Done: true}
		case state == "unavailable", hostedConfig(cluster) == "" && cluster.Condition("Connected").String("status") == "False":
			Warn(ctx, "The cluster is not connected", "Rancher has stored the change to cluster %q, and applies it once the cluster's agent connects.", id)
			return Verdict{Done: true}
		}
		return StateVerdict(cluster, state == "active" && taken(cluster))
	})
}

// changeTaken returns the test that tells a finished update from the `active` that was there before it.
func (s ClusterStore) changeTaken(ctx context.Context, before, after Object) func(Object) bool {
	if key := hostedConfig(after); key != "" && !SameJSON(before[key], after[key]) && before.Object("appliedSpec."+key) != nil {
		applied := "appliedSpec." + key
		return func(cluster Object) bool {
			return SameJSON(cluster.Get(applied), cluster[key]) || !SameJSON(cluster.Get(applied), before.Get(applied))
		}
	}
	for _, path := range []string{"k3sConfig.kubernetesVersion", "rke2Config.kubernetesVersion"} {
		if version := after.String(path); version != "" && version != before.String(path) && s.managesVersion(ctx, after) {
			return func(cluster Object) bool { return cluster.String("version.gitVersion") == version }
		}
	}
	return func(Object) bool { return true }
}

// managesVersion reports whether Rancher upgrades an imported RKE2 or K3s cluster.
func (s ClusterStore) managesVersion(ctx context.Context, cluster Object) bool {
	if choice := cluster.StringMap("annotations")["rancher.io/"+versionManagement]; choice == "true" || choice == "false" {
		return choice == "true"
	}
	setting, err := s.Clients.Settings().Read(ctx, versionManagement, rest.Rules{})
	return err == nil && (setting.Bool("value") || setting.String("value") == "" && setting.Bool("default"))
}

// spellRemovals writes what has left an agent's customization as v3 wants it:
// an object merges, so a removed key needs a null, while a map of amounts is
// replaced, and an empty amount is refused.
func spellRemovals(before, wanted Object) {
	for _, agent := range []string{"clusterAgentDeploymentCustomization", "fleetAgentDeploymentCustomization"} {
		nullRemovedKeys(before.Object(agent+".overrideAffinity"), wanted.Object(agent+".overrideAffinity"))
		for _, amounts := range []string{"limits", "requests"} {
			maps.DeleteFunc(wanted.Object(agent+".overrideResourceRequirements."+amounts), func(_ string, amount any) bool { return amount == "" })
		}
	}
}

func nullRemovedKeys(before, wanted Object) {
	if wanted == nil {
		return
	}
	for key, old := range before {
		if _, kept := wanted[key]; kept {
			nullRemovedKeys(AsObject(old), AsObject(wanted[key]))
		} else if key != "type" {
			wanted[key] = nil
		}
	}
}

// Projects returns the ids of the two projects that Rancher makes in a cluster.
func (s ClusterStore) Projects(ctx context.Context, id string) (defaultID, systemID string, err error) {
	projects, err := s.Clients.Projects().List(ctx, url.Values{"clusterId": {id}})
	if err != nil {
		return "", "", fmt.Errorf("listing the projects of cluster %q: %w", id, err)
	}
	for _, project := range projects {
		labels := project.StringMap("labels")
		if strings.EqualFold(labels["authz.management.cattle.io/default-project"], "true") {
			defaultID = project.String("id")
		}
		if strings.EqualFold(labels["authz.management.cattle.io/system-project"], "true") {
			systemID = project.String("id")
		}
	}
	return defaultID, systemID, nil
}

// VisibleCluster reads a v3 cluster, of which Rancher tells a non-admin only that it is forbidden.
func (c *Clients) VisibleCluster(ctx context.Context, id string) (Object, error) {
	cluster, err := c.Clusters().Read(ctx, id, rest.Rules{})
	if err == nil || !IsMissingOrHidden(err) {
		return cluster, err
	}
	return nil, fmt.Errorf("this user can see no cluster %q: %w", id, err)
}

// PodSecurityTemplates returns the store of the pod security admission templates that a cluster can name.
func (c *Clients) PodSecurityTemplates() Collection {
	const plural = "podsecurityadmissionconfigurationtemplates"
	col := c.Management(plural)
	col.ListedAs = ManagementResource(plural)
	col.Patchable = true
	return col
}

package clusters

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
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
	shared.Collection
	// HeldPools names the pools of an imported EKS, AKS or GKE cluster that an update may remove,
	// and WantedPools those that its configuration in Rancher must list afterwards.
	HeldPools, WantedPools []string
}

// Clusters returns the store of v3 clusters.
func Clusters(c *shared.Clients) ClusterStore {
	return ClusterStore{Collection: c.ClusterRecords()}
}

// hostedConfig returns the key of a cluster's configuration in a cloud, or "".
func hostedConfig(cluster wire.Object) string {
	for _, key := range []string{"eksConfig", "aksConfig", "gkeConfig", okeConfig} {
		if cluster.Object(key) != nil {
			return key
		}
	}
	return ""
}

// Create implements Store. It waits until a hosted cluster is built, or an imported one can be registered.
func (s ClusterStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	if body[okeConfig] != nil {
		// A user who may not read the driver finds out from the created cluster, which then lacks the configuration.
		driver, err := s.Clients.Management("kontainerDrivers").Read(ctx, okeDriver, rest.Rules{})
		if err == nil && !driver.Bool("active") {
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
	return s.AwaitVerdict(ctx, s.ID(cluster), cluster, func(cluster wire.Object) shared.Verdict {
		return shared.Verdict{Done: clusterCreated(cluster)}
	})
}

// requireWorkspace refuses a Fleet workspace that does not exist. Rancher accepts any name, and the cluster is then in
// no workspace. A namespace of that name is enough, since Rancher turns it into a workspace.
func (s ClusterStore) requireWorkspace(ctx context.Context, before, wanted wire.Object) error {
	name := wanted.String("fleetWorkspaceName")
	if slices.Contains([]string{"", "fleet-default", before.String("fleetWorkspaceName")}, name) {
		return nil
	}
	// The same apply may be creating the workspace.
	_, err := projects.Namespaces(s.Clients, "local").Read(ctx, name, rest.Rules{Lagging: (*rest.Error).NotFound})
	switch {
	case rest.AsError(err).NotFound():
		return fmt.Errorf("fleet_workspace_name is %q, and there is no such workspace: "+
			"check the name, or make it with rancher2_fleet_workspace", name)
	case shared.IsMissingOrHidden(err):
		return nil
	}
	return err
}

// HasProjects reports whether Rancher has created a cluster's Default and System projects.
func HasProjects(cluster wire.Object) bool {
	return cluster.Holds("DefaultProjectCreated", "SystemProjectCreated")
}

// clusterCreated reports whether a create is done. The state `active` is not enough, since a cluster that has no
// conditions yet reports it too.
func clusterCreated(cluster wire.Object) bool {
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
func (s ClusterStore) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	var before wire.Object
	wrote, wantsOKE := false, false
	guard := &poolGuard{clusters: s, id: id}
	cluster, err := guard.put(ctx, func(current wire.Object) error {
		before = current.Clone()
		if err := guard.keepingPools(current, change); err != nil {
			return err
		}
		spellRemovals(before, current)
		wrote, wantsOKE = !wire.SameJSON(before, current), current[okeConfig] != nil
		return s.requireWorkspace(ctx, before, current)
	})
	switch {
	case err != nil || !wrote:
		return s.WithoutMarker(cluster), err
	case wantsOKE && cluster[okeConfig] == nil:
		return s.WithoutMarker(cluster), errOKEInactive
	}
	taken := s.changeTaken(ctx, before, cluster)
	return s.AwaitVerdict(ctx, id, cluster, func(cluster wire.Object) shared.Verdict {
		state := cluster.State()
		switch {
		case state == "pending", state == "provisioning", state == "waiting":
			return shared.Verdict{Done: true}
		case state == "unavailable",
			hostedConfig(cluster) == "" && cluster.Condition("Connected").String("status") == "False":
			shared.Warn(ctx, "The cluster is not connected",
				"Rancher has stored the change to cluster %q, and applies it once the cluster's agent connects.", id)
			return shared.Verdict{Done: true}
		}
		return shared.StateVerdict(cluster, state == "active" && taken(cluster))
	})
}

// changeTaken returns a test for whether an update has taken effect. The cluster was `active` before the update too.
func (s ClusterStore) changeTaken(ctx context.Context, before, after wire.Object) func(wire.Object) bool {
	key := hostedConfig(after)
	if key != "" && !wire.SameJSON(before[key], after[key]) && before.Object("appliedSpec."+key) != nil {
		applied := "appliedSpec." + key
		return func(cluster wire.Object) bool {
			return wire.SameJSON(cluster.Get(applied), cluster[key]) ||
				!wire.SameJSON(cluster.Get(applied), before.Get(applied))
		}
	}
	for _, path := range []string{"k3sConfig.kubernetesVersion", "rke2Config.kubernetesVersion"} {
		version := after.String(path)
		if version != "" && version != before.String(path) && s.managesVersion(ctx, after) {
			return func(cluster wire.Object) bool { return cluster.String("version.gitVersion") == version }
		}
	}
	return func(wire.Object) bool { return true }
}

// managesVersion reports whether Rancher upgrades an imported RKE2 or K3s cluster.
func (s ClusterStore) managesVersion(ctx context.Context, cluster wire.Object) bool {
	choice := cluster.StringMap("annotations")["rancher.io/"+versionManagement]
	if choice == "true" || choice == "false" {
		return choice == "true"
	}
	setting, err := identity.Settings(s.Clients).Read(ctx, versionManagement, rest.Rules{})
	return err == nil && (setting.Bool("value") || setting.String("value") == "" && setting.Bool("default"))
}

// spellRemovals writes what was removed from an agent's customization as v3 needs it. An object is merged, so a removed
// key needs a null. A map of amounts is replaced, and an empty amount in it is refused.
func spellRemovals(before, wanted wire.Object) {
	for _, agent := range []string{"clusterAgentDeploymentCustomization", "fleetAgentDeploymentCustomization"} {
		nullRemovedKeys(before.Object(agent+".overrideAffinity"), wanted.Object(agent+".overrideAffinity"))
		for _, amounts := range []string{"limits", "requests"} {
			maps.DeleteFunc(wanted.Object(agent+".overrideResourceRequirements."+amounts),
				func(_ string, amount any) bool { return amount == "" })
		}
	}
}

func nullRemovedKeys(before, wanted wire.Object) {
	if wanted == nil {
		return
	}
	for key, old := range before {
		if _, kept := wanted[key]; kept {
			nullRemovedKeys(wire.AsObject(old), wire.AsObject(wanted[key]))
		} else if key != "type" {
			wanted[key] = nil
		}
	}
}

// Projects returns the ids of the two projects that Rancher makes in a cluster.
func (s ClusterStore) Projects(ctx context.Context, id string) (defaultID, systemID string, err error) {
	projects, err := projects.Projects(s.Clients).List(ctx, url.Values{"clusterId": {id}})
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

// VisibleCluster reads a v3 cluster. Its error covers a missing cluster and a hidden one, which a non-admin cannot
// tell apart.
func VisibleCluster(ctx context.Context, c *shared.Clients, id string) (wire.Object, error) {
	cluster, err := Clusters(c).Read(ctx, id, rest.Rules{})
	if err == nil || !shared.IsMissingOrHidden(err) {
		return cluster, err
	}
	return nil, fmt.Errorf("this user can see no cluster %q. Check the id, and the user's role in the cluster: %w",
		id, err)
}

// PodSecurityTemplates returns the store of the pod security admission templates that a cluster can name.
func PodSecurityTemplates(c *shared.Clients) shared.Collection {
	const plural = "podsecurityadmissionconfigurationtemplates"
	col := c.Management(plural)
	col.ListedAs = shared.ManagementResource(plural)
	col.Patchable = true
	return col
}

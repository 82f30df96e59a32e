package inventory

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
)

func neverBuiltIn(wire.Object) bool { return false }

// ListUnprovisionedClusters lists the local, imported and hosted clusters.
func ListUnprovisionedClusters(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	built, err := ListProvisioningClusters(ctx, c, Query{})
	if err != nil && !shared.IsMissingOrHidden(err) {
		return nil, err
	}
	entries, err := ListClusters(ctx, c, query)
	return slices.DeleteFunc(entries, func(e Entry) bool {
		return e.StringMap("annotations")["provisioning.cattle.io/administrated"] == "true" ||
			slices.ContainsFunc(built, func(other Entry) bool {
				return other.String("status.clusterName") == e.ImportID
			})
	}), err
}

// namespaced lists a v1 type in a cluster, and names each entry "<namespace>/<name>".
func namespaced(
	ctx context.Context, col shared.Collection, query Query, builtIn func(wire.Object) bool,
) ([]Entry, error) {
	entries, err := listEntries(ctx, col, query, url.Values{"metadata.namespace": {query.Namespace}}, builtIn)
	for i, e := range entries {
		entries[i].Name = e.String("id")
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, err
}

// ListApps lists a cluster's Helm releases.
func ListApps(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return namespaced(ctx, workloads.Apps(c, query.ClusterID).Collection, query, func(app wire.Object) bool {
		// Rancher's own charts, such as its monitoring, are in its namespaces too, and have a repository if a user
		// installed them.
		fromRepository := app.StringMap("metadata.labels")["catalog.cattle.io/cluster-repo-name"] != ""
		hidden := app.StringMap("spec.chart.metadata.annotations")["catalog.cattle.io/hidden"] == "true"
		inSystemNamespace := projects.InRanchersNamespace(app.String("metadata.namespace"))
		return inSystemNamespace && !fromRepository || hidden || isFleetsRelease(app)
	})
}

// ListSecrets lists a cluster's secrets, less Helm's records of its releases.
func ListSecrets(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	entries, err := namespaced(ctx, workloads.Secrets(c, query.ClusterID).Collection, query,
		func(secret wire.Object) bool {
			labels := secret.StringMap("metadata.labels")
			namespace := secret.String("metadata.namespace")
			return projects.InRanchersNamespace(namespace) ||
				query.ClusterID == "local" && backingNamespaceName.MatchString(namespace) ||
				secret.String("_type") == "kubernetes.io/service-account-token" ||
				len(secret.Objects("metadata.ownerReferences")) > 0 || labels["objectset.rio.cattle.io/hash"] != "" ||
				labels[workloads.ProjectWideLabel] != ""
		})
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.String("_type") == "helm.sh/release.v1" }), err
}

// ListProjectSecrets returns the Lister for one v3 type of a project's secrets: "secret", "dockerCredential" or
// "certificate". It lists the project-wide ones and those of single namespaces.
func ListProjectSecrets(wireType string) Lister {
	return func(ctx context.Context, c *shared.Clients, query Query) (all []Entry, err error) {
		// Rancher answers a list of a project that does not exist with an error of its own.
		if err := checkScope(ctx, c, query); err != nil {
			return nil, err
		}
		for _, kind := range []string{wireType, "namespaced" + strings.ToUpper(wireType[:1]) + wireType[1:]} {
			col := c.InProject(query.ProjectID, strings.ToLower(kind)+"s")
			entries, err := listEntries(ctx, col, query, url.Values{}, func(secret wire.Object) bool {
				return projects.InRanchersNamespace(secret.String("namespaceId")) ||
					len(secret.Objects("ownerReferences")) > 0
			})
			if err != nil {
				return nil, err
			}
			for _, e := range entries {
				namespace := e.String("namespaceId")
				// A list of secrets has every type of them.
				otherType := e.String("type") != kind ||
					e.String("kind") != "" && e.String("kind") != "Opaque" && wireType == "secret"
				isCopy := namespace != "" && wire.HasLabel(e.Object, workloads.ProjectWideLabel)
				if otherType || isCopy || query.Namespace != "" && query.Namespace != namespace {
					continue
				}
				e.ImportID = namespace + "." + query.ProjectID + "." + e.ImportID
				e.Name = strings.TrimPrefix(namespace+"/"+e.Name, "/")
				all = append(all, e)
			}
		}
		slices.SortStableFunc(all, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
		return all, nil
	}
}

// ListCloudCredentials lists cloud credentials.
func ListCloudCredentials(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	return listEntries(ctx, c.Management("cloudCredentials"), query, url.Values{}, neverBuiltIn)
}

// ListMachineConfigs lists the machine configs of every active node driver.
func ListMachineConfigs(ctx context.Context, c *shared.Clients, query Query) (all []Entry, err error) {
	drivers, err := provisioning.NodeDrivers(c).ReadList(ctx, url.Values{"active": {"true"}})
	if rest.AsError(err).Refused(http.StatusForbidden) {
		return nil, errors.New("this user may not list node drivers, which define the kinds of machine configs. " +
			"Grant `list` on nodedrivers.management.cattle.io")
	}
	if err != nil {
		return nil, fmt.Errorf("listing the node drivers: %w", err)
	}
	for _, driver := range drivers {
		configs := provisioning.MachineConfigs(c, provisioning.MachineKind(driver.String("name")))
		filter := url.Values{"metadata.namespace": {query.Workspace}}
		entries, err := listEntries(ctx, configs.Collection, query, filter, neverBuiltIn)
		// The driver is still being installed, or this user has no config of it.
		if err != nil && !rest.AsError(err).UnknownType() {
			return nil, err
		}
		all = append(all, entries...)
	}
	slices.SortStableFunc(all, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

// ListAuthConfig returns the Lister for one authentication provider, which lists nothing while the provider is off.
func ListAuthConfig(id string) Lister {
	return func(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
		entries, err := listEntries(ctx, c.Management("authConfigs"), query, url.Values{"id": {id}}, neverBuiltIn)
		return slices.DeleteFunc(entries, func(e Entry) bool { return e.ImportID != id || !e.Bool("enabled") }), err
	}
}

// ListAuditPolicies lists audit policies.
func ListAuditPolicies(ctx context.Context, c *shared.Clients, query Query) ([]Entry, error) {
	entries, err := listEntries(ctx, access.AuditPolicies(c).Collection, query, url.Values{}, neverBuiltIn)
	return entries, access.ExplainMissingAuditPolicies(err)
}

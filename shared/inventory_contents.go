package shared

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

func neverBuiltIn(Object) bool { return false }

// ListUnprovisionedClusters is the Inventory of the local, imported and hosted clusters.
func (c *Clients) ListUnprovisionedClusters(ctx context.Context, query Query) ([]Entry, error) {
	built, err := c.ListProvisioningClusters(ctx, Query{})
	if err != nil && !IsMissingOrHidden(err) {
		return nil, err
	}
	entries, err := c.ListClusters(ctx, query)
	return slices.DeleteFunc(entries, func(e Entry) bool {
		return e.StringMap("annotations")["provisioning.cattle.io/administrated"] == "true" ||
			slices.ContainsFunc(built, func(other Entry) bool { return other.String("status.clusterName") == e.ImportID })
	}), err
}

// namespaced is the inventory of a v1 type in a cluster, whose entries are named "<namespace>/<name>".
func (col Collection) namespaced(ctx context.Context, query Query, builtIn func(Object) bool) ([]Entry, error) {
	entries, err := col.inventory(ctx, query, url.Values{"metadata.namespace": {query.Namespace}}, builtIn)
	for i, e := range entries {
		entries[i].Name = e.String("id")
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, err
}

// ListApps is the Inventory of a cluster's Helm releases.
func (c *Clients) ListApps(ctx context.Context, query Query) ([]Entry, error) {
	return c.Apps(query.ClusterID).Collection.namespaced(ctx, query, func(app Object) bool {
		// Rancher's own charts, such as its monitoring, are in its namespaces too, and have a repository if a user installed them.
		return InRanchersNamespace(app.String("metadata.namespace")) && app.StringMap("metadata.labels")["catalog.cattle.io/cluster-repo-name"] == "" ||
			app.StringMap("spec.chart.metadata.annotations")["catalog.cattle.io/hidden"] == "true" || isFleetsRelease(app)
	})
}

// ListSecrets is the Inventory of a cluster's secrets, less Helm's records of its releases.
func (c *Clients) ListSecrets(ctx context.Context, query Query) ([]Entry, error) {
	entries, err := c.Secrets(query.ClusterID).namespaced(ctx, query, func(secret Object) bool {
		labels := secret.StringMap("metadata.labels")
		namespace := secret.String("metadata.namespace")
		return InRanchersNamespace(namespace) || query.ClusterID == "local" && backingNamespaceName.MatchString(namespace) ||
			secret.String("_type") == "kubernetes.io/service-account-token" ||
			len(secret.Objects("metadata.ownerReferences")) > 0 || labels["objectset.rio.cattle.io/hash"] != "" || labels[projectSecretLabel] != ""
	})
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.String("_type") == "helm.sh/release.v1" }), err
}

// projectSecretLabel is on a project-wide secret, and on its copies in the project's namespaces.
const projectSecretLabel = "management.cattle.io/project-scoped-secret"

// ListProjectSecrets returns the Inventory of one v3 type of a project's secrets: "secret", "dockerCredential" or "certificate".
// It has the project-wide ones and those of single namespaces.
func ListProjectSecrets(wireType string) Inventory {
	return func(c *Clients, ctx context.Context, query Query) (all []Entry, err error) {
		// Rancher answers a list of a project that does not exist with an error of its own.
		if err := c.checkScope(ctx, query); err != nil {
			return nil, err
		}
		for _, kind := range []string{wireType, "namespaced" + strings.ToUpper(wireType[:1]) + wireType[1:]} {
			entries, err := c.InProject(query.ProjectID, strings.ToLower(kind)+"s").inventory(ctx, query, url.Values{}, func(secret Object) bool {
				return InRanchersNamespace(secret.String("namespaceId")) || len(secret.Objects("ownerReferences")) > 0
			})
			if err != nil {
				return nil, err
			}
			for _, e := range entries {
				namespace := e.String("namespaceId")
				// A list of secrets has every type of them.
				otherType := e.String("type") != kind || e.String("kind") != "" && e.String("kind") != "Opaque" && wireType == "secret"
				if otherType || namespace != "" && HasLabel(e.Object, projectSecretLabel) || query.Namespace != "" && query.Namespace != namespace {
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

// ListCloudCredentials is the Inventory of cloud credentials.
func (c *Clients) ListCloudCredentials(ctx context.Context, query Query) ([]Entry, error) {
	return c.Management("cloudCredentials").inventory(ctx, query, url.Values{}, neverBuiltIn)
}

// ListMachineConfigs is the Inventory of the machine configs of every active node driver.
func (c *Clients) ListMachineConfigs(ctx context.Context, query Query) (all []Entry, err error) {
	drivers, err := c.NodeDrivers().ReadList(ctx, url.Values{"active": {"true"}})
	if AsError(err).Refused(http.StatusForbidden) {
		err = errors.New("this user may not, and a machine config's type comes with its driver")
	}
	if err != nil {
		return nil, fmt.Errorf("listing the node drivers: %w", err)
	}
	for _, driver := range drivers {
		entries, err := c.MachineConfigs(MachineKind(driver.String("name"))).inventory(ctx, query, url.Values{"metadata.namespace": {query.Workspace}}, neverBuiltIn)
		// The driver is still being installed, or this user has no config of it.
		if err != nil && !AsError(err).UnknownType() {
			return nil, err
		}
		all = append(all, entries...)
	}
	slices.SortStableFunc(all, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

// ListAuthConfig returns the Inventory of one authentication provider, which is empty while it is off.
func ListAuthConfig(id string) Inventory {
	return func(c *Clients, ctx context.Context, query Query) ([]Entry, error) {
		entries, err := c.Management("authConfigs").inventory(ctx, query, url.Values{"id": {id}}, neverBuiltIn)
		return slices.DeleteFunc(entries, func(e Entry) bool { return e.ImportID != id || !e.Bool("enabled") }), err
	}
}

// ListAuditPolicies is the Inventory of audit policies.
func (c *Clients) ListAuditPolicies(ctx context.Context, query Query) ([]Entry, error) {
	entries, err := c.AuditPolicies().inventory(ctx, query, url.Values{}, func(Object) bool { return false })
	return entries, ExplainMissingAuditPolicies(err)
}

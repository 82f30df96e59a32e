package workloads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Release describes the Helm release that an install or an upgrade is to produce.
type Release struct {
	Namespace, Name string
	// Version may be a range, or empty for the newest.
	Repo, Chart, Version string
	// SecretValues are merged over Values.
	Values, SecretValues wire.Object
	// Annotations go into the chart's metadata.
	Annotations map[string]string
	// ProjectID is the project of a namespace that the install has to make.
	ProjectID string
	// ClusterName and Registry are handed to the chart. When empty, they are looked up.
	ClusterName, Registry string
	// Revision is filled in with the number that an install or an upgrade is expected to give the release.
	Revision int

	Wait, NoHooks, DisableOpenAPIValidation, SkipSchemaValidation bool
	// CleanupOnFail, Force and TakeOwnership count only in an upgrade.
	CleanupOnFail, Force, TakeOwnership bool
	// MaxHistory is how many revisions an upgrade keeps. With 0, Rancher keeps five.
	MaxHistory int
	Pod        HelmPod
}

// HelmPod holds the settings of the pod in which Rancher runs Helm.
type HelmPod struct {
	// Tolerations are in Kubernetes' form.
	Tolerations []any
	// TolerateControlPlane has Rancher add a toleration for each taint of the cluster's control plane nodes.
	TolerateControlPlane bool
}

// actionFields returns the fields that the install, upgrade and uninstall actions have for the pod.
func (pod HelmPod) actionFields() wire.Object {
	return wire.WithoutZeros(wire.Object{
		"operationTolerations": pod.Tolerations, "automaticCPTolerations": pod.TolerateControlPlane,
	})
}

// AppStore holds the Helm releases of one cluster. Rancher mirrors each release in an object that it calls an app.
type AppStore struct {
	Collection shared.Collection
	// UnknownSecrets is true if a release may hold secret values that cannot be redacted. Errors then do not quote
	// Helm.
	UnknownSecrets bool
}

// Apps returns the Helm releases of a cluster.
func Apps(c *shared.Clients, clusterID string) AppStore {
	apps := workloads(c, clusterID, "catalog.cattle.io.apps")
	apps.ListedAs = shared.Resource{
		Cluster: clusterID, Group: "catalog.cattle.io", Version: "v1", Kind: "App", Plural: "apps",
	}
	return AppStore{Collection: apps}
}

// Get returns the app that mirrors a release, or ErrGone or ErrHidden. See also FindInstall.
func (a AppStore) Get(ctx context.Context, id string) (wire.Object, error) {
	return a.Collection.Get(ctx, id)
}

// Install installs a release. It fills in the fields of release that it has looked up, or that the chart dictates.
// An id together with an error means that a release may have been left behind.
func (a AppStore) Install(ctx context.Context, release *Release) (id string, app wire.Object, err error) {
	cluster, err := clusters.AwaitActiveCluster(ctx, a.Collection.Clients, a.Collection.ClusterID)
	if err != nil {
		return "", nil, err
	}
	release.ClusterName = cluster.String("name")
	input, err := a.prepare(ctx, release, false)
	if err != nil {
		return "", nil, err
	}
	id = WorkloadID(a.Collection.ClusterID, release.Namespace, release.Name)
	existing, err := a.current(ctx, id)
	switch {
	case err != nil:
		return "", nil, err
	case existing != nil && len(input.Objects("charts")) == 1:
		// With a companion chart, Rancher has Helm upgrade a release that exists.
		return "", nil, fmt.Errorf("the release already exists: import it with the id %q, or choose another name", id)
	}
	app, started, err := a.deploy(ctx, release, "install", input, existing)
	if err != nil && (!started || existing != nil) {
		return "", nil, err
	}
	return id, app, err
}

// Upgrade brings an installed release to another chart or other values.
func (a AppStore) Upgrade(ctx context.Context, release *Release) (wire.Object, error) {
	id := WorkloadID(a.Collection.ClusterID, release.Namespace, release.Name)
	input, err := a.prepare(ctx, release, true)
	if err != nil {
		return nil, err
	}
	if forced := WorkloadID(a.Collection.ClusterID, release.Namespace, release.Name); forced != id {
		return nil, fmt.Errorf("chart %q can be installed only as the release %q, so it cannot upgrade this release. "+
			"Replace the resource, with `terraform apply -replace`", release.Chart, forced)
	}
	existing, err := a.awaitIdle(ctx, id)
	if err != nil {
		return nil, err
	}
	app, _, err := a.deploy(ctx, release, "upgrade", input, existing)
	return app, err
}

// current returns the app, or nil if this user can see none. That includes a namespace that does not exist yet.
func (a AppStore) current(ctx context.Context, id string) (wire.Object, error) {
	app, err := a.Collection.Get(ctx, id)
	if errors.Is(err, shared.ErrGone) || errors.Is(err, shared.ErrHidden) {
		return nil, nil
	}
	return app, err
}

// Describe fills in the cluster's name and the default registry, where the release lacks them.
func (a AppStore) Describe(ctx context.Context, release *Release) error {
	c := a.Collection.Clients
	if release.ClusterName == "" {
		cluster, err := c.ClusterRecords().Read(ctx, a.Collection.ClusterID, rest.Rules{})
		if err != nil {
			return err
		}
		release.ClusterName = cluster.String("name")
	}
	if release.Registry != "" {
		return nil
	}
	setting, err := c.Kubernetes("local", "management.cattle.io.settings").
		Read(ctx, "system-default-registry", rest.Rules{})
	status := rest.AsError(err).Status
	if status == http.StatusUnauthorized || status == http.StatusForbidden || rest.AsError(err).UnknownType() {
		if RegistryIn(release.Values) == "" && RegistryIn(release.SecretValues) == "" {
			shared.Warn(ctx, "Rancher's default registry is not known",
				"The provider's token may not read the setting system-default-registry, as happens when it is scoped "+
					"to a cluster. The chart is therefore given no registry. "+
					"If Rancher has a default registry, set system_default_registry to it.")
		}
		return nil
	}
	release.Registry = cmp.Or(setting.String("value"), setting.String("default"))
	return err
}

// PinsRelease returns the namespace and the name that a chart's metadata dictates for its release, or empty strings.
func PinsRelease(chart wire.Object) (namespace, name string) {
	if annotations := chart.StringMap("annotations"); annotations["catalog.cattle.io/certified"] == "rancher" {
		return annotations["catalog.cattle.io/namespace"], annotations["catalog.cattle.io/release-name"]
	}
	return "", ""
}

// prepare resolves the chart and returns the body of the action.
func (a AppStore) prepare(ctx context.Context, r *Release, upgrade bool) (wire.Object, error) {
	c := a.Collection.Clients
	if err := a.Describe(ctx, r); err != nil {
		return nil, err
	}
	chart, err := findChart(ctx, c, a.Collection.ClusterID, r)
	if err != nil {
		return nil, err
	}
	namespace, name := PinsRelease(chart)
	namespace, name = cmp.Or(namespace, r.Namespace), cmp.Or(name, r.Name)
	if namespace != r.Namespace || name != r.Name {
		shared.Warn(ctx, "The chart dictates its release's name and namespace",
			"Chart %q is installed as %q in %q, and not as %q in %q. Set name and namespace to the chart's values.",
			r.Chart, name, namespace, r.Name, r.Namespace)
	}
	r.Namespace, r.Name, r.Version = namespace, name, chart.String("version")

	if named := RegistryIn(r.Values); named != "" && r.Registry != "" && named != r.Registry {
		shared.Warn(ctx, "The registry in values is not used",
			"The chart is given the registry %q, from system_default_registry, in place of %q from values. "+
				"To use the second, set system_default_registry to it.", r.Registry, named)
	}
	values := mergeValues(r.Values.Clone(), r.SecretValues.Clone())
	for path, value := range addedValues(r, a.Collection.ClusterID) {
		// If Rancher has no default registry, a registry in the user's values stays.
		if value != "" || values.Get(path) == nil {
			values.Set(path, value)
		}
	}
	force := upgrade && r.Force
	charts := []any{wire.WithoutZeros(wire.Object{
		"chartName": chart.String("name"), "version": r.Version, "releaseName": r.Name,
		"values": values, "annotations": r.Annotations, "force": force,
	}.Clone())}
	if wanted := chart.StringMap("annotations")["catalog.cattle.io/auto-install"]; wanted != "" {
		companion, version, ok := strings.Cut(wanted, "=")
		if !ok || companion == "" {
			return nil, fmt.Errorf("chart %q has the annotation catalog.cattle.io/auto-install: "+
				"%q, which is not <chart>=<version>. Choose another chart_version, or have the chart's author "+
				"correct the annotation", r.Chart, wanted)
		}
		if version == "" || version == "match" {
			version = r.Version
		}
		charts = []any{wire.WithoutZeros(wire.Object{
			"chartName": companion, "version": version, "releaseName": companion,
			"values": wire.Object{"global": values["global"]}, "force": force,
		}), charts[0]}
	}
	input := wire.Object{
		"namespace": r.Namespace, "charts": charts, "timeout": c.WaitTimeout(ctx).String(),
		// The companion chart's CRDs must be in place before the chart that uses them is installed.
		"wait":    r.Wait || len(charts) > 1,
		"noHooks": r.NoHooks, "disableOpenAPIValidation": r.DisableOpenAPIValidation,
		"skipSchemaValidation": r.SkipSchemaValidation,
		"force":                force, "cleanupOnFail": upgrade && r.CleanupOnFail,
		// For takeOwnership Rancher turns on server-side apply, which Helm refuses together with force.
		"takeOwnership": upgrade && r.TakeOwnership && !force,
	}
	if upgrade {
		input["historyMax"] = r.MaxHistory
	} else {
		input["projectId"] = r.ProjectID
	}
	maps.Copy(input, r.Pod.actionFields())
	input = wire.WithoutZeros(input)
	if force {
		// Helm 4 refuses force together with server-side apply. A Rancher with Helm 3 ignores this field.
		input["serverSide"] = false
	}
	return input, nil
}

// mergeValues merges as Helm does with a second values file: mappings are merged, and any other value replaces.
func mergeValues(base, over wire.Object) wire.Object {
	for key, value := range over {
		if below, above := wire.AsObject(base[key]), wire.AsObject(value); below != nil && above != nil {
			value = map[string]any(mergeValues(below, above))
		}
		base[key] = value
	}
	return base
}

// Label changes the app's own labels and annotations, which Helm knows nothing of.
func (a AppStore) Label(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	app, err := a.Collection.Update(ctx, id, change)
	if rest.AsError(err).Refused(http.StatusForbidden) {
		return nil, fmt.Errorf("the app's labels were not set, because this user may install an app but not update "+
			"its object in Rancher. Remove labels, or give this user the right to update apps.catalog.cattle.io: %w",
			err)
	}
	return app, err
}

// MoveToProject moves a release's namespace from one project to another.
// It refuses a namespace that somebody else has put in a third project.
func (a AppStore) MoveToProject(ctx context.Context, name, from, to string) error {
	namespaces := projects.Namespaces(a.Collection.Clients, to)
	if namespaces.ClusterID != a.Collection.ClusterID {
		return fmt.Errorf("project_id %q is not a project of cluster %q, which holds the release. "+
			"Give a project of that cluster",
			to, a.Collection.ClusterID)
	}
	namespace, err := namespaces.Read(ctx, name, rest.Rules{})
	now := namespace.String("projectId")
	switch {
	case err != nil, now == namespaces.ProjectID:
		return err
	case now != "" && now != from:
		return fmt.Errorf("namespace %q is in project %q, and this app did not put it there, so it is not moved to "+
			"%q. Move the namespace first, or remove project_id", name, now, to)
	}
	return namespaces.MoveHere(ctx, namespace)
}

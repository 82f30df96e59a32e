package workloads

import (
	"context"
	"math"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
)

// These keys are for the notes that an app keeps in its private state, for later plans.
const (
	// pinnedNote lists which of the arguments name and namespace the chart dictates.
	pinnedNote = "pinned"
	// askedNote is the configured version or range, and gotNote is the version that it was resolved to.
	askedNote, gotNote = "version_asked", "version_got"
	// chartOnlyNote is set while only the chart's metadata has the annotations, because this user may not update the
	// app.
	chartOnlyNote = "annotations_on_chart"
)

func app() resource.Definition {
	option := func(description string) fields.Field { return fields.Bool(description).Default(false).Local() }
	return resource.Definition{
		Name: "rancher2_app_v2",
		Description: "A Helm release, installed from one of a cluster's repositories. " +
			"If the chart asks for a companion chart, as for its CRDs, the companion is installed first. " +
			"Destroying the app leaves the companion and the namespace in place. " +
			"A release that is not deployed, as after a failure, is planned for an upgrade. " +
			"Helm is given the resource's timeout, and the apply waits up to a minute longer for Helm's error.",
		NeedsTolerance: "a chart may dictate another name, namespace or version than was planned",
		Timeouts:       lifecycle.Minutes(10),
		Fields: fields.WithKubernetesMetadata(fields.Object{
			"cluster_id": clusterID("release"),
			"name": fields.String("Name of the release. A chart that Rancher certifies may dictate another.").
				Required().ForceNew().Wire("metadata.name"),
			"namespace": fields.String("Namespace of the release, which is created if need be. " +
				"A chart that Rancher certifies may dictate another.").
				Required().ForceNew().Check(check.DNSLabel).Wire("metadata.namespace"),
			"repo_name": fields.String("Repository that has the chart: the name of a `rancher2_catalog_v2`, or one " +
				"such as `rancher-charts`.").Required().Check(check.DNSSubdomain).Local(),
			"chart_name": fields.String("Chart to install. If the repository's index lacks the chart or its version, " +
				"the index is refreshed once.").Required().Wire("spec.chart.metadata.name"),
			"chart_version": fields.String("Version of the chart, or a range such as `~1.2`, which is resolved once. " +
				"When omitted, the newest is installed and then kept.").
				Computed().Wire("spec.chart.metadata.version"),
			"values": fields.String("Values for the chart, in YAML or JSON. " +
				"The cluster's id and name and the default registry are added under `global`. " +
				"An import reads them from the release. A refresh shows a value that was set elsewhere only as " +
				"`(set outside Terraform)`. When omitted for a release that was imported, or that an earlier " +
				"provider installed, its values are kept; `{}` removes them.").
				Check(check.YAML).As(mapping.YAML()).Local(),
			"project_id": fields.String("Project for the namespace, if the install creates the namespace. " +
				"A change moves the namespace, and fails if somebody has put the namespace in a third project. " +
				"Removing the argument moves nothing.").Local(),
			"system_default_registry": fields.String("Registry that the chart is told to pull its images from. When " +
				"omitted, the current registry is kept, and a release without one gets Rancher's " +
				"`system-default-registry`. It takes the place of a `systemDefaultRegistry` in `values`.").
				Computed().Local(),

			"wait": fields.Bool("Whether Helm waits until the release's workloads are ready. " +
				"With a companion chart, Helm always waits.").Default(true).Local(),
			"cleanup_on_fail": option("Whether a failed upgrade deletes the objects that it added."),
			"force_upgrade":   option("Whether an upgrade replaces objects instead of patching them."),
			"take_ownership": option("Whether an upgrade overwrites fields that others have changed, as " +
				"with `kubectl scale`, and adopts objects that exist already. It has no effect with `force_upgrade`."),
			"disable_hooks": option("Whether to skip the chart's hooks."),
			"disable_open_api_validation": option("Whether to skip checking the rendered objects against " +
				"Kubernetes' schema."),
			"skip_schema_validation": option("Whether to skip checking `values` against the chart's schema. " +
				"Needs Rancher 2.15 or later."),
			"max_history": fields.Int("Number of revisions that Helm keeps after an upgrade. "+
				"When omitted or 0, Helm keeps 5. A change starts no upgrade.").Between(0, math.MaxInt32).Local(),

			"cluster_name": fields.String("Name of the cluster, which the chart gets in its values.").ReadOnly().
				Local(),
			"status": fields.String("Helm's status of the release, such as `deployed` or `failed`.").
				ReadOnly().Wire("spec.info.status"),
			"deployment_values": fields.YAML("Values of the installed release, where Rancher shows them. " +
				"Rancher 2.12 and later do not. Empty while `values_wo` is set.").ReadOnly().Wire("spec.values"),
		}).With(helmPodFields()).WithWriteOnly(mapping.WriteOnly{
			For: "values", Beside: true, Rules: []check.Rule{check.YAML},
			Description: "Secret values for the chart, in YAML or JSON, which are merged over `values` as Helm " +
				"merges a second file. Every install and upgrade sends them, and a new `values_wo_version` starts an " +
				"upgrade. Where they cannot be blanked in Helm's messages, as in a refresh or a destroy, the " +
				"provider names " +
				"the command that shows the message.",
		}),
		Behaviour: lifecycle.Behaviour{
			Import: behaviour.NamespacedImport(),
			Create: installApp,
			Read:   readApp,
			Update: updateApp,
			Delete: uninstallApp,
			Decode: decodeApp,
			Plan:   planApp,
		},
	}
}

func planApp(_ context.Context, plan *lifecycle.Plan) error {
	plan.Keep(append(dictatedByChart(plan.Prior, plan.Config, plan.Notes), keptValues(plan.Config, plan.Notes)...)...)
	keepImportedVersion(plan)
	if plan.Changes("chart_name") && plan.Config["chart_version"] == nil {
		// The old chart's version must not be used for the new chart.
		plan.Set("chart_version", mapping.Unknown{})
	}
	if unsettled(plan.Prior["status"]) {
		// This plans an upgrade even if the configuration has not changed.
		plan.Set("status", "deployed")
	}
	return nil
}

// dictatedByChart names the arguments that differ from the configuration only because the chart dictates them,
// or because a version range was resolved.
func dictatedByChart(prior, config mapping.Values, notes wire.Object) []string {
	if config["chart_name"] != prior["chart_name"] {
		return nil
	}
	names := notes.Strings(pinnedNote)
	asked := notes.String(askedNote)
	if asked != "" && config["chart_version"] == asked && prior["chart_version"] == notes[gotNote] {
		names = append(names, "chart_version")
	}
	return names
}

// unsettled reports whether a status is that of a release whose last revision has failed or is unfinished.
func unsettled(status any) bool { return !wire.IsZero(status) && status != "deployed" }

func decodeApp(ctx context.Context, call *lifecycle.Call, app wire.Object, values mapping.Values) error {
	if values.String("repo_name") == "" {
		values["repo_name"] = app.StringMap("metadata.labels")["catalog.cattle.io/cluster-repo-name"]
	}
	if app.Get("spec.values") == nil && call.Prior.String("deployment_values") == "" {
		delete(values, "deployment_values")
	}
	if call.Values.UsesWriteOnly("values") {
		values["deployment_values"] = ""
	}
	var pinned []string
	namespace, name := workloads.PinsRelease(app.Object("spec.chart.metadata"))
	if namespace == values["namespace"] {
		pinned = append(pinned, "namespace")
	}
	if name == values["name"] {
		pinned = append(pinned, "name")
	}
	delete(call.Notes, pinnedNote)
	if pinned != nil {
		call.Notes.Set(pinnedNote, pinned)
	}
	if call.Notes.Bool(chartOnlyNote) {
		for key, value := range app.StringMap("spec.chart.metadata.annotations") {
			if call.Values.Object("annotations")[key] != nil {
				values.Object("annotations")[key] = value
			}
		}
	}
	if call.Op == lifecycle.OpRead && unsettled(values["status"]) {
		shared.Warn(ctx, "A Helm release is not deployed", "The release %q is %s, so an upgrade is planned. %s.",
			call.ID(), values.String("status"), workloads.WhereHelmSaysWhy(app))
		// The app shows the chart of the failed revision. With chart_version omitted, the next upgrade would keep that
		// chart.
		if call.Prior.String("chart_version") != "" {
			values["chart_name"], values["chart_version"] = call.Prior["chart_name"], call.Prior["chart_version"]
		}
	}
	return nil
}

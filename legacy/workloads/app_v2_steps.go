package workloads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
)

func apps(call *lifecycle.Call) workloads.AppStore {
	return workloads.Apps(call.Clients, call.Values.String("cluster_id"))
}

func releaseOf(call *lifecycle.Call) (*workloads.Release, error) {
	v := call.Values
	values, err := check.ParseYAML(v.String("values"))
	if err != nil {
		return nil, fmt.Errorf("values %w", err)
	}
	secret, err := check.ParseYAML(call.Planned.String("values_wo"))
	if err != nil {
		return nil, fmt.Errorf("values_wo %w", err)
	}
	pod, err := helmPodOf(v)
	if err != nil {
		return nil, err
	}
	version := v.String("chart_version")
	if call.Changed("chart_name") {
		version = call.Planned.String("chart_version")
	}
	annotations := v.StringMap("annotations")
	// Rancher keeps these annotations on the app, and they do not belong in the chart's metadata.
	maps.DeleteFunc(annotations, func(key, _ string) bool { return strings.HasPrefix(key, "objectset.rio.cattle.io/") })
	return &workloads.Release{
		Namespace: v.String("namespace"), Name: v.String("name"),
		Repo: v.String("repo_name"), Chart: v.String("chart_name"), Version: version,
		Values: values, SecretValues: secret, Annotations: annotations, ProjectID: projectOf(v),
		ClusterName: v.String("cluster_name"), Registry: v.String("system_default_registry"),
		Wait: v.Bool("wait"), NoHooks: v.Bool("disable_hooks"),
		DisableOpenAPIValidation: v.Bool("disable_open_api_validation"),
		SkipSchemaValidation:     v.Bool("skip_schema_validation"),
		CleanupOnFail:            v.Bool("cleanup_on_fail"), Force: v.Bool("force_upgrade"),
		TakeOwnership: v.Bool("take_ownership"),
		MaxHistory:    v.Int("max_history"), Pod: pod,
	}, nil
}

// projectOf returns project_id in the form of the v3 API. Rancher's charts API also takes "<cluster>/<project>".
func projectOf(values mapping.Values) string {
	return strings.Replace(strings.TrimSpace(values.String("project_id")), "/", ":", 1)
}

// remember stores the facts about a release that its app does not show.
func remember(call *lifecycle.Call, release *workloads.Release) {
	call.Values["cluster_name"], call.Values["system_default_registry"] = release.ClusterName, release.Registry
	if asked := call.Planned.String("chart_version"); asked != "" && asked != release.Version {
		call.Notes[askedNote], call.Notes[gotNote] = asked, release.Version
	}
}

func installApp(ctx context.Context, call *lifecycle.Call) error {
	release, err := releaseOf(call)
	if err != nil {
		return err
	}
	noteSecrets(call, release)
	call.Notes[valuesNote] = ownValues
	id, app, err := apps(call).Install(ctx, release)
	if id == "" {
		return err
	}
	remember(call, release)
	if err != nil {
		// The resource is saved as tainted, so that the next apply first uninstalls what Helm has left.
		call.Save(id, mapping.Values{
			"name": release.Name, "namespace": release.Namespace, "chart_version": release.Version,
			"cluster_name": release.ClusterName, "system_default_registry": release.Registry,
		})
		return err
	}
	noteOwnRevision(call, release, app)
	return labelAndSave(ctx, call, id, app)
}

// installUnfinished reports whether the state comes from an install that failed or was interrupted before its app was
// seen.
func installUnfinished(call *lifecycle.Call) bool { return call.Prior.String("status") == "" }

func uninstallApp(ctx context.Context, call *lifecycle.Call) error {
	releases := apps(call)
	// A destroy has no configuration, so the values of values_wo cannot be redacted.
	releases.UnknownSecrets = hasHadSecrets(call)
	if installUnfinished(call) {
		// Helm may be about to start, or have ended a moment ago. Uninstall deals with a release that is not there.
		_, _ = releases.FindInstall(ctx, call.ID())
	}
	pod, err := helmPodOf(call.Values)
	if err != nil {
		return err
	}
	return releases.Uninstall(ctx, call.ID(), pod)
}

func readApp(ctx context.Context, call *lifecycle.Call) error {
	imported := call.Values.String("cluster_name") == ""
	app, err := apps(call).Get(ctx, call.ID())
	if errors.Is(err, shared.ErrGone) && installUnfinished(call) && !imported {
		app, err = apps(call).FindInstall(ctx, call.ID())
		if app == nil && err == nil {
			shared.Warn(ctx, "A Helm release is still being installed",
				"Helm is still installing %q, so the resource stays in the state. Plan again once Helm has finished.",
				call.ID())
			return nil
		}
	}
	if err != nil {
		return err
	}
	values, err := refreshValues(ctx, call, app, imported)
	if err != nil {
		return err
	}
	if imported {
		release := &workloads.Release{
			Registry: cmp.Or(call.Values.String("system_default_registry"), workloads.RegistryIn(values)),
		}
		if err := apps(call).Describe(ctx, release); err != nil {
			return err
		}
		remember(call, release)
		call.Notes[importedNote] = true
	}
	return call.SaveObject(ctx, call.ID(), app)
}

func updateApp(ctx context.Context, call *lifecycle.Call) error {
	release, err := releaseOf(call)
	if err != nil {
		return err
	}
	if call.Changed("project_id") && strings.Contains(release.ProjectID, ":") {
		if err := apps(call).
			MoveToProject(ctx, release.Namespace, projectOf(call.Prior), release.ProjectID); err != nil {
			return err
		}
	}
	var app wire.Object
	whose := ownValues
	if valuesAreFound(call) && omitsValues(call.Config) {
		whose = foundValues
	}
	if needsUpgrade(call) {
		carried := whose == foundValues || workloads.IsMasked(release.Values)
		if carried {
			if err := carryValues(ctx, call, release, whose == foundValues); err != nil {
				return err
			}
		}
		releases := apps(call)
		releases.UnknownSecrets = hasHadSecrets(call) && !learnEarlierSecrets(ctx, call)
		noteSecrets(call, release)
		app, err = releases.Upgrade(ctx, release)
		if err != nil {
			return err
		}
		noteUpgraded(call)
		remember(call, release)
		if !carried {
			noteOwnRevision(call, release, app)
		}
	}
	call.Notes[valuesNote] = whose
	return labelAndSave(ctx, call, call.ID(), app)
}

// labelAndSave gives the app the planned labels and annotations, and saves the state. app may be nil.
func labelAndSave(ctx context.Context, call *lifecycle.Call, id string, app wire.Object) error {
	if app != nil && !call.Changed("labels") && !call.Changed("annotations") {
		return call.SaveObject(ctx, id, app)
	}
	labelled, err := apps(call).Label(ctx, id, func(app wire.Object) error {
		return fields.WithKubernetesMetadata(fields.Object{}).Mapping().Write(app, call.Prior, call.Planned, false)
	})
	switch {
	case labelled != nil:
		app = labelled
		delete(call.Notes, chartOnlyNote)
	case app != nil && rest.AsError(err).Refused(http.StatusForbidden) && !call.Changed("labels"):
		// Helm has just put the annotations in the chart's metadata.
		call.Notes[chartOnlyNote], err = true, nil
	}
	if app == nil {
		return err
	}
	return errors.Join(err, call.SaveObject(ctx, id, app))
}

package fleet

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/fleet"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
)

// alwaysKeptNote stands while a source has had keep_resources since its creation. Its destroy then need not wait for any cluster.
const alwaysKeptNote = "always_kept"

// sourceBehaviour is that of a Git repository or a HelmOp.
func sourceBehaviour(objects func(*shared.Clients) fleet.Store, validate func(mapping.Values) mapping.Problems) lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Import: importByPlace(),
		Store: func(call *lifecycle.Call) shared.Store {
			store := objects(call.Clients)
			store.WaitForReady, store.DeleteNamespace = call.Values.Bool("wait_for_ready"), call.Values.Bool("delete_namespace")
			store.AlwaysKept = call.Notes.Bool(alwaysKeptNote)
			// A create has the only secret values that there are. Later, a message may still quote earlier ones.
			store.HasSecretValues = call.Op != lifecycle.OpCreate && (call.Prior.UsesWriteOnly("values") || call.Values.UsesWriteOnly("values"))
			return store
		},
		Validate: func(config mapping.Values) mapping.Problems {
			return slices.Concat(validateTargets(config), validateDeleteNamespace(config), validate(config))
		},
		Plan: func(ctx context.Context, plan *lifecycle.Plan) error {
			if plan.Changes("name", "workspace") && plan.Config.Bool("keep_resources") && !plan.Prior.Bool("keep_resources") {
				return errors.New("a new name or workspace replaces the resource, and the old one has no keep_resources, so Fleet would delete its workloads. " +
					"Apply keep_resources = true on its own first")
			}
			warnOfRemovals(ctx, plan, objects(plan.Clients), "target", "paths", "bundle")
			return nil
		},
		Update: func(ctx context.Context, call *lifecycle.Call) error {
			if !call.Values.Bool("keep_resources") {
				delete(call.Notes, alwaysKeptNote)
			}
			err := call.UpdateObject(ctx)
			if err != nil && call.Saved() && call.Values.Bool("wait_for_ready") {
				// So that the next apply waits again, and does not pass in silence.
				call.Save(call.ID(), mapping.Values{"wait_for_ready": false})
			}
			return err
		},
		View: func(call *lifecycle.Call, source wire.Object) {
			configured, _ := check.ParseYAML(call.Values.String("values")) // The plan has checked them.
			fleet.HideAdditions(source, configured)
		},
		Decode: decodeSource,
	}
}

func decodeSource(ctx context.Context, call *lifecycle.Call, source wire.Object, values mapping.Values) error {
	if !source.Bool("spec.keepResources") {
		delete(call.Notes, alwaysKeptNote)
	} else if call.Op == lifecycle.OpCreate {
		call.Notes[alwaysKeptNote] = true
	}
	// The provider never sends this flag, but a source that it did not write last may have it.
	if source.Bool("spec.deleteNamespace") {
		values["delete_namespace"] = true
	}
	if call.Op != lifecycle.OpRead {
		return nil
	}
	// An import, which has no name yet, takes the values as they are.
	if live := source.Object("spec.helm.values"); live != nil && call.Prior.String("name") != "" {
		held, _ := check.ParseYAML(call.Prior.String("values")) // They have been checked or written by the provider.
		if !workloads.SameValues(held, live) {
			values["values"] = check.FormatYAML(workloads.MaskChanges(live, held))
		}
	}
	// Fleet may have left the version out of the status. The last apply took it from the bundle.
	if values["resolved_version"] == "" && source.String("spec.helm.repo") != "" {
		values["resolved_version"] = call.Prior.String("resolved_version")
	}
	if failure := fleet.Failure(source); failure != "" {
		shared.Warn(ctx, "Fleet reports a failure", "Of %q: %s.", call.ID(), failure)
	}
	return nil
}

// warnOfRemovals names the bundles that a change to these arguments takes out of clusters. Any other plan makes no request.
func warnOfRemovals(ctx context.Context, plan *lifecycle.Plan, store fleet.Store, names ...string) {
	fields := mapping.Object{}
	for _, name := range names {
		if field, declared := plan.Fields[name]; declared && plan.Changes(name) {
			fields[name] = field
		}
	}
	switch {
	case len(fields) == 0 || plan.Changes("name", "workspace"):
	case slices.ContainsFunc(fields.Names(), func(name string) bool { return !mapping.Known(plan.Config[name]) }):
		if _, onlyLabels := fields["labels"]; !onlyLabels || len(fields) > 1 {
			shared.Warn(ctx, "Fleet may remove workloads",
				"Where %q deploys is not known until the apply. Fleet uninstalls a bundle from each cluster that no longer gets it.", plan.ID)
		}
	default:
		store.WarnOfRemovals(ctx, plan.ID, func(object wire.Object) error { return fields.Write(object, plan.Prior, plan.Config, false) })
	}
}

package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/fleet"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
)

// alwaysKeptNote is set while a source has had keep_resources since its creation.
// The destroy of such a source need not wait for any cluster.
const alwaysKeptNote = "always_kept"

// sourceBehaviour returns the behaviour of a Git repository or a HelmOp.
func sourceBehaviour(
	objects func(*shared.Clients) fleet.Store, validate func(mapping.Values) mapping.Problems,
) lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Import: importByPlace(),
		Store: func(call *lifecycle.Call) shared.Store {
			store := objects(call.Clients)
			store.WaitForReady, store.DeleteNamespace = call.Values.Bool("wait_for_ready"),
				call.Values.Bool("delete_namespace")
			store.AlwaysKept = call.Notes.Bool(alwaysKeptNote)
			// In a create, the configuration has every secret value, so all can be redacted. Later, a message may quote
			// earlier values.
			store.HasSecretValues = call.Op != lifecycle.OpCreate &&
				(call.Prior.UsesWriteOnly("values") || call.Values.UsesWriteOnly("values"))
			return store
		},
		Validate: func(config mapping.Values) mapping.Problems {
			return slices.Concat(validateTargets(config), validateDeleteNamespace(config), validate(config))
		},
		Plan: func(ctx context.Context, plan *lifecycle.Plan) error {
			if plan.Changes("name", "workspace") && plan.Config.Bool("keep_resources") &&
				!plan.Prior.Bool("keep_resources") {
				return errors.New("a new name or workspace replaces the resource, and the old resource has no " +
					"keep_resources, so Fleet would delete its workloads. Apply keep_resources = true on its own first")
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
				// The next plan then shows a change, so that the next apply waits for the clusters again.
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
	imported, masked := call.Prior.String("name") == "", false
	if !imported {
		masked = maskValues(values, call.Prior)
		for i, target := range values.Objects("target") {
			masked = maskValues(target, call.Prior.Object(fmt.Sprint("target.", i))) || masked
		}
	}
	// Fleet may have left the version out of the status. The last apply took it from the bundle.
	if values["resolved_version"] == "" && source.String("spec.helm.repo") != "" {
		values["resolved_version"] = call.Prior.String("resolved_version")
	}
	if failure := fleet.Failure(source); failure != "" {
		shared.Warn(ctx, "Fleet reports a failure", "The source %q has failed. %s.", call.ID(), failure)
	}
	store, _ := call.Store().(fleet.Store) // sourceBehaviour makes no other kind.
	store.HasSecretValues = store.HasSecretValues || masked
	if failures := store.FailedDeployments(ctx, source); failures != "" {
		shared.Warn(ctx, "A deployment has failed",
			"Fleet could not deploy %q: %s. Correct the cause in the source or in the cluster.", call.ID(), failures)
	}
	return nil
}

// maskValues replaces each chart value that was read from Fleet and differs from the state's, since a value that was
// set elsewhere may be a secret. It reports whether it found a difference.
func maskValues(read, prior mapping.Values) (masked bool) {
	live, _ := check.ParseYAML(read.String("values")) // The provider has written or checked both texts.
	held, _ := check.ParseYAML(prior.String("values"))
	if len(live) == 0 || workloads.SameValues(held, live) {
		return false
	}
	read["values"] = check.FormatYAML(workloads.MaskChanges(live, held))
	return true
}

// withoutTargetValues returns a copy of a configuration in which a value that is still unknown cannot hide a removal.
func withoutTargetValues(config mapping.Values) mapping.Values {
	config = config.Clone()
	for _, target := range config.Objects("target") {
		delete(target, "values")
	}
	return config
}

// warnOfRemovals warns of the bundles that a change to the named arguments takes out of clusters.
// A plan that changes none of those arguments makes no request.
func warnOfRemovals(ctx context.Context, plan *lifecycle.Plan, store fleet.Store, names ...string) {
	fields, config := mapping.Object{}, withoutTargetValues(plan.Config)
	for _, name := range names {
		if field, declared := plan.Fields[name]; declared && plan.Changes(name) {
			fields[name] = field
		}
	}
	switch {
	case len(fields) == 0 || plan.Changes("name", "workspace"):
	case slices.ContainsFunc(fields.Names(), func(name string) bool { return !mapping.Known(config[name]) }):
		if _, onlyLabels := fields["labels"]; !onlyLabels || len(fields) > 1 {
			shared.Warn(ctx, "Fleet may remove workloads",
				"The clusters of %q are not known until the apply. Fleet uninstalls a bundle from each cluster that "+
					"no longer gets it. To see which clusters those are, first apply the resources that the targets "+
					"depend on, and plan again.", plan.ID)
		}
	default:
		store.WarnOfRemovals(ctx, plan.ID, func(object wire.Object) error {
			return fields.Write(object, plan.Prior, config, false)
		})
	}
}

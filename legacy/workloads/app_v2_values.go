package workloads

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/shared/workloads"
)

const (
	// valuesNote says where the state's values came from. A state that another provider wrote has no such note.
	valuesNote = "values"
	// ownValues came from the configuration, so omitting the argument removes them from the release.
	// foundValues were read from the release, and stay while the argument is omitted.
	ownValues, foundValues = "own", "found"
	// secretNote holds the path of every value that values_wo has ever set. A refresh must leave those out of the
	// state.
	secretNote = "secret_paths"
	// revisionNote says which revision the state's values describe. While the app shows that revision,
	// a refresh need not download Helm's record, which holds the whole chart.
	revisionNote = "values_revision"
)

func omitsValues(values mapping.Values) bool {
	return values["values"] != (mapping.Unknown{}) && strings.TrimSpace(values.String("values")) == ""
}

// valuesAreFound reports whether the release's values came from the release itself, and from no known configuration.
func valuesAreFound(call *lifecycle.Call) bool {
	whose := call.Notes.String(valuesNote)
	return whose == foundValues || whose == "" && omitsValues(call.Prior) && !call.Prior.UsesWriteOnly("values")
}

func keptValues(config mapping.Values, notes wire.Object) []string {
	if notes.String(valuesNote) == foundValues && omitsValues(config) {
		return []string{"values"}
	}
	return nil
}

func secretPaths(notes wire.Object) (paths [][]string) {
	for i := range wire.AsList(notes[secretNote]) {
		if path := notes.Strings(fmt.Sprint(secretNote, ".", i)); len(path) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// noteSecrets records the paths of the secret values. It runs before Helm does, since a failed revision holds them too.
func noteSecrets(call *lifecycle.Call, release *workloads.Release) {
	if !call.Values.UsesWriteOnly("values") {
		return
	}
	paths := append(secretPaths(call.Notes), workloads.LeafPaths(release.SecretValues)...)
	slices.SortFunc(paths, slices.Compare)
	noted := []any{}
	for _, path := range slices.CompactFunc(paths, slices.Equal) {
		noted = append(noted, path)
	}
	call.Notes.Set(secretNote, noted)
}

// refreshValues updates the state's values from the release. It returns all the release's values, or nil if it did not
// read them.
func refreshValues(ctx context.Context, call *lifecycle.Call, app wire.Object, imported bool) (wire.Object, error) {
	secretsUnknown := call.Values.UsesWriteOnly("values") && call.Notes[secretNote] == nil
	if secretsUnknown || unsettled(app.Get("spec.info.status")) && !imported {
		return nil, nil
	}
	if noted := call.Notes.String(revisionNote); noted != "" && noted == revisionMark(call, app) {
		return nil, nil
	}
	whole, err := apps(call).Values(ctx, app)
	switch {
	case errors.Is(err, shared.ErrGone):
		// Helm has pruned the revision that the app still shows.
		return nil, nil
	case errors.Is(err, shared.ErrHidden):
		shared.Warn(ctx, "The values of an app were not refreshed",
			"Helm keeps the values of %q in a secret, which this user may not read. "+
				"A change that was made elsewhere is therefore not shown. To see such changes, give this user the "+
				"right to read secrets in the release's namespace. Cause: %v.", call.ID(), err)
		return nil, nil
	case err != nil:
		return nil, err
	}
	secret := secretPaths(call.Notes)
	live, found := workloads.OwnValues(whole, secret), valuesAreFound(call)
	held, err := check.ParseYAML(call.Values.String("values"))
	if found {
		call.Notes[valuesNote] = foundValues
	} else {
		held = workloads.OwnValues(held, secret)
	}
	workloads.UndoPullSecrets(app, live, held)
	if !imported {
		live = workloads.MaskChanges(live, held)
	}
	if err != nil || !workloads.SameValues(held.Clone(), live) {
		call.Values["values"] = check.FormatYAML(live)
	}
	call.Notes[revisionNote] = revisionMark(call, app)
	return whole, nil
}

// revisionMark is the value of revisionNote for an app's revision and the state's values, or "" if the revision has
// no id. It covers the values so that a state which was edited, or saved after a failure, is refreshed in full.
func revisionMark(call *lifecycle.Call, app wire.Object) string {
	revision := workloads.RevisionID(app)
	if revision == "" {
		return ""
	}
	values, _ := check.ParseYAML(call.Values.String("values")) // Text that does not parse counts as no values.
	return fmt.Sprintf("%s %x", revision, sha256.Sum256([]byte(check.FormatYAML(values))))
}

// noteOwnRevision records that the app's revision has the configured values, unless another Helm run came in between.
func noteOwnRevision(call *lifecycle.Call, release *workloads.Release, app wire.Object) {
	if app.Int("spec.version") == release.Revision {
		call.Notes[revisionNote] = revisionMark(call, app)
	}
}

// carryValues copies the release's present values into an upgrade. With all, it copies every value, for a configuration
// that omits values. Otherwise it copies only those that the state masks: under ignore_changes, Terraform passes the
// state's values as the configuration's.
func carryValues(ctx context.Context, call *lifecycle.Call, release *workloads.Release, all bool) error {
	app, err := apps(call).Get(ctx, call.ID())
	if err != nil {
		return err
	}
	// A revision that failed may have been given other values than those that run.
	all = all && (!unsettled(app.Get("spec.info.status")) || omitsValues(call.Prior))
	masked := workloads.IsMasked(release.Values)
	if !all && !masked {
		return nil
	}
	whole, err := apps(call).Values(ctx, app)
	switch {
	case errors.Is(err, shared.ErrGone) && !masked:
		return nil
	case err != nil:
		return fmt.Errorf("the release's values cannot be read, and an upgrade would drop them. "+
			"Set the argument values, to \"{}\" if the release has none: %w", err)
	case all:
		release.Values = workloads.OwnValues(whole, secretPaths(call.Notes))
		release.Registry = cmp.Or(release.Registry, workloads.RegistryIn(whole))
	default:
		workloads.Unmask(release.Values, whole)
	}
	return nil
}

// hasHadSecrets reports whether an earlier apply has given the release values_wo.
func hasHadSecrets(call *lifecycle.Call) bool {
	return call.Prior.UsesWriteOnly("values") || call.Notes[secretNote] != nil
}

// learnEarlierSecrets has the installed revision's secret values redacted too, since an upgrade's errors can quote the
// live objects. It reports whether it could read those values.
func learnEarlierSecrets(ctx context.Context, call *lifecycle.Call) bool {
	app, err := apps(call).Get(ctx, call.ID())
	// After a revision that failed, the live objects are those of an earlier one.
	if err != nil || call.Notes[secretNote] == nil || unsettled(app.Get("spec.info.status")) {
		return false
	}
	whole, err := apps(call).Values(ctx, app)
	secrets := wire.Object{"secrets": workloads.SecretValuesAt(whole, secretPaths(call.Notes))}
	rest.LearnSecrets(ctx, mapping.InnerSecrets(check.FormatYAML(secrets))...)
	return err == nil
}

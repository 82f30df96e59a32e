package workloads

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Values returns the values of the app's revision. The app does not show them, so they come from Helm's record.
// That record is a secret, so the error may be ErrHidden. It is ErrGone if Helm has pruned the record.
func (a AppStore) Values(ctx context.Context, app wire.Object) (wire.Object, error) {
	secrets := a.Collection.Clients.Kubernetes(a.Collection.ClusterID, "secrets")
	id := fmt.Sprintf("%s/sh.helm.release.v1.%s.v%d",
		app.String("metadata.namespace"), app.String("metadata.name"), app.Int("spec.version"))
	got, err := secrets.Call(ctx, rest.Request{
		Method: http.MethodGet, Path: secrets.ObjectPath(id), Query: url.Values{"includeHelmData": {"true"}},
		Expect: secrets.HasID(id),
	}, rest.Rules{})
	switch {
	case err != nil:
		return nil, secrets.ClassifyFailure(ctx, id, err)
	case got.Object.Object("data.release") == nil:
		return nil, fmt.Errorf("%w: Rancher could not decode Helm's record %q", shared.ErrHidden, id)
	}
	return got.Object.Object("data.release.config").Clone(), nil
}

// RevisionID identifies the revision that an app shows, or is "". Helm never changes a revision's values.
// The number alone would not do, since a release that is installed again starts at 1.
func RevisionID(app wire.Object) string {
	record := wire.FindBy(app.Objects("metadata.ownerReferences"), "kind", "Secret")
	if record == nil {
		return ""
	}
	return fmt.Sprintf("%d %s", app.Int("spec.version"), record.String("uid"))
}

// addedValues returns, by path, the values that every install and upgrade sets over the user's own.
func addedValues(r *Release, cluster string) map[string]string {
	return map[string]string{
		"global.systemDefaultRegistry": r.Registry, "global.cattle.systemDefaultRegistry": r.Registry,
		"global.cattle.clusterId": cluster, "global.cattle.clusterName": r.ClusterName,
	}
}

// RegistryIn returns the default registry that a chart's values name, or "".
func RegistryIn(values wire.Object) string {
	return cmp.Or(values.String("global.cattle.systemDefaultRegistry"), values.String("global.systemDefaultRegistry"))
}

// LeafPaths returns the path to each value. A path is a list of keys, since a key may hold a dot.
func LeafPaths(values wire.Object) (paths [][]string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		below := LeafPaths(wire.AsObject(values[key]))
		if below == nil {
			below = [][]string{nil}
		}
		for _, path := range below {
			paths = append(paths, append([]string{key}, path...))
		}
	}
	return paths
}

// OwnValues returns a release's values without those that the provider adds, and without those at the secret paths.
func OwnValues(values wire.Object, secret [][]string) wire.Object {
	values = values.Clone()
	for path := range addedValues(&Release{}, "") {
		dropValue(values, strings.Split(path, "."))
	}
	for _, path := range secret {
		dropValue(values, path)
	}
	return values
}

// dropValue removes the value at a path, and the mappings that this leaves empty.
// It also removes a value on the way that is not a mapping, since a value at the path would replace that.
func dropValue(values wire.Object, path []string) {
	below := wire.AsObject(values[path[0]])
	if len(path) > 1 && below != nil {
		dropValue(below, path[1:])
	}
	if len(path) == 1 || len(below) == 0 {
		delete(values, path[0])
	}
}

// SecretValuesAt returns the values at some paths, as a list.
func SecretValuesAt(values wire.Object, paths [][]string) (found []any) {
	for _, path := range paths {
		var value any = values
		for _, key := range path {
			value = wire.AsObject(value)[key]
		}
		found = append(found, value)
	}
	return found
}

// UndoPullSecrets hides the pull secrets that Rancher 2.15 adds to the values of a chart from rancher-charts, by
// putting the given values back at those paths. The name of each secret that Rancher adds starts with the release's
// name.
func UndoPullSecrets(app, live, given wire.Object) {
	if app.StringMap("metadata.labels")["catalog.cattle.io/cluster-repo-name"] != "rancher-charts" {
		return
	}
	// Rancher also rewrites a plain name as an object.
	ownNames := func(list any) (names []string) {
		for _, entry := range wire.AsList(list) {
			name := cmp.Or(wire.AsObject(entry).String("name"), wire.AsString(entry))
			if !strings.HasPrefix(name, app.String("metadata.name")+"-") {
				names = append(names, name)
			}
		}
		return names
	}
	for _, path := range []string{"global.cattle.imagePullSecrets", "global.imagePullSecrets", "imagePullSecrets"} {
		switch {
		case live.Get(path) == nil || !slices.Equal(ownNames(live.Get(path)), ownNames(given.Get(path))):
		case given.Get(path) == nil:
			dropValue(live, strings.Split(path, "."))
		default:
			live.Set(path, given.Get(path))
		}
	}
}

// SetElsewhere stands in the state for a value that Terraform did not set. The value itself may be a secret, and a plan
// prints the state.
const SetElsewhere = "(set outside Terraform)"

// MaskChanges returns the live values, with SetElsewhere in place of each value that differs from the given values.
func MaskChanges(live, given wire.Object) wire.Object {
	masked := wire.Object{}
	for key, value := range live {
		old, had := given[key]
		switch {
		case had && SameValues(old, value):
			masked[key] = old
		case len(wire.AsObject(value)) > 0:
			masked[key] = map[string]any(MaskChanges(wire.AsObject(value), wire.AsObject(old)))
		default:
			masked[key] = SetElsewhere
		}
	}
	return masked
}

// IsMasked reports whether any of the values is SetElsewhere.
func IsMasked(values wire.Object) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(values)), func(value any) bool {
		return wire.AsString(value) == SetElsewhere || IsMasked(wire.AsObject(value))
	})
}

// Unmask replaces each SetElsewhere with the live value, or removes it if the release no longer has that value.
func Unmask(values, live wire.Object) {
	for key, value := range values {
		current, has := live[key]
		switch {
		case wire.AsString(value) != SetElsewhere:
			Unmask(wire.AsObject(value), wire.AsObject(current))
		case has:
			values[key] = current
		default:
			delete(values, key)
		}
	}
}

// SameValues compares values in the form in which Helm stores them, where every number is a float.
func SameValues(a, b any) bool {
	stored := func(values any) (floats any) {
		if encoded, err := json.Marshal(values); err != nil || json.Unmarshal(encoded, &floats) != nil {
			return values
		}
		return floats
	}
	return wire.SameJSON(stored(a), stored(b))
}

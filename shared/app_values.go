package shared

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/rest"
)

// Values returns what the app's revision was installed with. The app does not show that, and Helm's
// record of the revision does. It is a secret, so the error may be ErrHidden, or ErrGone.
func (a Apps) Values(ctx context.Context, app Object) (Object, error) {
	secrets := a.col.clients.Kubernetes(a.col.cluster, "secrets")
	id := fmt.Sprintf("%s/sh.helm.release.v1.%s.v%d", app.String("metadata.namespace"), app.String("metadata.name"), app.Int("spec.version"))
	got, err := secrets.call(ctx, rest.Request{
		Method: http.MethodGet, Path: secrets.objectPath(id), Query: url.Values{"includeHelmData": {"true"}}, Expect: secrets.is(id),
	}, rest.Rules{})
	switch {
	case err != nil:
		return nil, secrets.missing(ctx, id, err)
	case got.Object.Object("data.release") == nil:
		return nil, fmt.Errorf("%w: Rancher could not decode Helm's record %q", ErrHidden, id)
	}
	return got.Object.Object("data.release.config").Clone(), nil
}

// addedValues are the paths that every install and upgrade sets, over the user's values.
func addedValues(r *Release, cluster string) map[string]string {
	return map[string]string{
		"global.systemDefaultRegistry": r.Registry, "global.cattle.systemDefaultRegistry": r.Registry,
		"global.cattle.clusterId": cluster, "global.cattle.clusterName": r.ClusterName,
	}
}

// LeafPaths returns the keys that lead to each value. They are lists, since a key may hold a dot.
func LeafPaths(values Object) (paths [][]string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		below := LeafPaths(AsObject(values[key]))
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
func OwnValues(values Object, secret [][]string) Object {
	values = values.Clone()
	for path := range addedValues(&Release{}, "") {
		dropValue(values, strings.Split(path, "."))
	}
	for _, path := range secret {
		dropValue(values, path)
	}
	return values
}

// dropValue also drops what a value at the path replaces on its way, and the mappings that it leaves empty.
func dropValue(values Object, path []string) {
	below := AsObject(values[path[0]])
	if len(path) > 1 && below != nil {
		dropValue(below, path[1:])
	}
	if len(path) == 1 || len(below) == 0 {
		delete(values, path[0])
	}
}

// SameValues compares as Helm stores, with every number a float.
func SameValues(a, b Object) bool {
	stored := func(values Object) (floats any) {
		if encoded, err := json.Marshal(values); err != nil || json.Unmarshal(encoded, &floats) != nil {
			return values
		}
		return floats
	}
	return SameJSON(stored(a), stored(b))
}

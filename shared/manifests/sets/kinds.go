package sets

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// deletableTypes returns every kind of the cluster whose objects can be listed and deleted, each in one version.
func (s Set) deletableTypes(ctx context.Context) ([]shared.KubernetesType, error) {
	groups, err := s.Clients.KubernetesAPI(s.Cluster).Groups(ctx)
	if err != nil {
		return nil, err
	}
	unavailable := s.unavailableVersions(ctx)
	var byKind guarded[shared.KubernetesType]
	err = inParallel(keysOf(groups), func(group string) error {
		// The preferred version comes first, and is stored last.
		for _, apiVersion := range slices.Backward(groups[group]) {
			if unavailable[apiVersion] {
				continue
			}
			types, err := s.deletableTypesOf(ctx, apiVersion)
			if err != nil {
				return err
			}
			for _, t := range types {
				byKind.set(t.Kind+"."+group, t)
			}
		}
		return nil
	})
	var types []shared.KubernetesType
	for _, key := range keysOf(byKind.values) {
		types = append(types, byKind.values[key])
	}
	return types, err
}

func (s Set) deletableTypesOf(ctx context.Context, apiVersion string) (types []shared.KubernetesType, err error) {
	api := s.Clients.KubernetesAPI(s.Cluster)
	got, err := api.Collection.Call(ctx, rest.Request{
		Method: http.MethodGet,
		Path:   strings.TrimSuffix(api.Path(shared.KubernetesType{APIVersion: apiVersion}, ""), "/"),
		Expect: func(o wire.Object) bool { return o.String("kind") == "APIResourceList" },
	}, rest.Rules{})
	if e := rest.AsError(err); e.Status == http.StatusNotFound && (e.Structured || e.Stamped) && !e.UnknownType() {
		// The group's last definition has just been deleted.
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for _, resource := range got.Object.Objects("resources") {
		if verbs := resource.Strings("verbs"); slices.Contains(verbs, "list") && slices.Contains(verbs, "delete") {
			types = append(types, shared.KubernetesType{
				APIVersion: apiVersion, Kind: resource.String("kind"),
				Plural: resource.String("name"), Namespaced: resource.Bool("namespaced"),
			})
		}
	}
	return types, nil
}

// list returns the objects of a kind, and none if the kind's definition has just been deleted, as by another set.
func (s Set) list(ctx context.Context, t shared.KubernetesType, namespace string) (items []wire.Object, err error) {
	api, group := s.Clients.KubernetesAPI(s.Cluster), kindOf(t).Group
	const what = "the cluster's list of kinds"
	// Only that list can say that a kind is gone, and it loses the kind a moment after the kind's own path does.
	waitErr := s.Clients.WaitBriefly(ctx, what, rest.CacheLag, func(ctx context.Context) (bool, error) {
		items, err = api.List(ctx, t, namespace, nil)
		if e := rest.AsError(err); e.Status != http.StatusNotFound && !e.Refused(http.StatusMethodNotAllowed) {
			return true, nil
		}
		if _, findErr := api.Find(ctx, group, t.APIVersion, t.Kind); errors.Is(findErr, shared.ErrNoSuchKind) {
			err = nil
		}
		return err == nil, nil
	})
	for _, item := range items {
		manifests.WithType(item, t)
	}
	return items, cmp.Or(err, waitErr)
}

// unavailableVersions returns the API versions whose server is down, as that of a broken metrics adapter is.
// Asking those would only time out.
func (s Set) unavailableVersions(ctx context.Context) map[string]bool {
	t := shared.KubernetesType{APIVersion: "apiregistration.k8s.io/v1", Kind: "APIService", Plural: "apiservices"}
	services, _ := s.Clients.KubernetesAPI(s.Cluster).List(ctx, t, "", nil) // Without them, every version is asked.
	unavailable := map[string]bool{}
	for _, service := range services {
		if service.Object("spec.service") != nil && !service.Holds("Available") {
			unavailable[service.String("spec.group")+"/"+service.String("spec.version")] = true
		}
	}
	return unavailable
}

// kindOf returns an id that has only a type's group and kind.
func kindOf(t shared.KubernetesType) manifests.ID {
	return manifests.IDOf("", wire.Object{"apiVersion": t.APIVersion, "kind": t.Kind})
}

package sets

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/wire"
)

// refuseCollateral fails if one of the objects is a namespace or a definition whose deletion would take other objects
// with it. It also fails if it cannot be sure of the opposite.
func (s Set) refuseCollateral(ctx context.Context, leaving map[string]*found) error {
	if s.ForceDestroy {
		return nil
	}
	uids := map[string]bool{}
	for _, f := range leaving {
		uids[f.live.String("metadata.uid")] = true
	}
	var types []shared.KubernetesType
	var refusals []error
	for _, key := range keysOf(leaving) {
		var contents []wire.Object
		var err error
		switch f := leaving[key]; {
		case shared.BeingDeleted(f.live):
		case f.ID.Is(manifests.DefinitionKind):
			contents, err = s.objectsOfDefinition(ctx, f.live)
		case f.ID.Is(manifests.NamespaceKind):
			if types == nil {
				types, err = s.deletableTypes(ctx)
			}
			if err == nil {
				contents, err = s.objectsOfNamespace(ctx, f.ID.Name, types)
			}
		}
		if err != nil {
			return fmt.Errorf("nothing was deleted, because it cannot be checked whether %s holds other objects. "+
				"To delete it with whatever it holds, apply force_destroy = true first. Cause: %w", key, err)
		}
		if others := othersAmong(contents, uids); len(others) > 0 {
			refusals = append(refusals, fmt.Errorf("%s still holds %s", key, abridged(others, ", ")))
		}
	}
	if len(refusals) == 0 {
		return nil
	}
	return fmt.Errorf("nothing was deleted, because objects that are not being removed from the set would be lost.\n\n"+
		"%w.\n\nDelete or move those objects. To have them deleted too, apply force_destroy = true first",
		joined(refusals))
}

func (s Set) objectsOfDefinition(ctx context.Context, definition wire.Object) ([]wire.Object, error) {
	if !definition.Holds("Established") {
		return nil, nil
	}
	// The stored version needs no conversion webhook, which may be down.
	var version string
	for _, v := range definition.Objects("spec.versions") {
		if v.Get("served") != false && (version == "" || v.Bool("storage")) {
			version = v.String("name")
		}
	}
	if version == "" {
		return nil, errors.New("the definition serves no version")
	}
	return s.list(ctx, shared.KubernetesType{
		APIVersion: definition.String("spec.group") + "/" + version,
		Kind:       definition.String("spec.names.kind"), Plural: definition.String("spec.names.plural"),
	}, "")
}

func (s Set) objectsOfNamespace(
	ctx context.Context, name string, types []shared.KubernetesType,
) ([]wire.Object, error) {
	var byType guarded[[]wire.Object]
	err := inParallel(types, func(t shared.KubernetesType) error {
		if !t.Namespaced || isBookkeeping(kindOf(t)) {
			return nil
		}
		items, err := s.list(ctx, t, name)
		byType.set(t.APIVersion+" "+t.Kind, items)
		return err
	})
	var all []wire.Object
	for _, items := range byType.values {
		all = append(all, items...)
	}
	return all, err
}

// othersAmong returns the keys of the objects that are neither being removed, nor follow from another object.
func othersAmong(contents []wire.Object, leaving map[string]bool) (keys []string) {
	listed := map[string]bool{}
	for _, object := range contents {
		listed[object.String("metadata.uid")] = true
	}
	// An owner that is listed is judged by itself, and named in place of all that it owns.
	isAccountedFor := func(owner wire.Object) bool {
		return leaving[owner.String("uid")] || listed[owner.String("uid")]
	}
	for _, object := range contents {
		owners := object.Objects("metadata.ownerReferences")
		switch {
		case leaving[object.String("metadata.uid")], shared.BeingDeleted(object), comesWithANamespace(object):
		case slices.ContainsFunc(owners, isAccountedFor):
		case len(owners) > 0 && manifests.IDOf("", object).Is("Pod", "ReplicaSet.apps", "ControllerRevision.apps"):
			// Its workload has just been deleted, and the garbage collector has not reached it yet.
		default:
			keys = append(keys, KeyOf(object))
		}
	}
	slices.Sort(keys)
	return keys
}

// isBookkeeping recognises the kinds in which controllers only record what is going on.
func isBookkeeping(id manifests.ID) bool {
	return id.Is("Event", "Event.events.k8s.io", "Endpoints",
		"EndpointSlice.discovery.k8s.io", "Lease.coordination.k8s.io")
}

// ranchersMark matches the labels and annotations of what Rancher copies into each namespace of a project.
var ranchersMark = regexp.MustCompile(`^(authz\.cluster\.cattle\.io/.*|secret\.user\.cattle\.io/secret|` +
	`management\.cattle\.io/project-scoped-secret(-copy)?|` +
	`resourcequota\.management\.cattle\.io/default-resource-quota)$`)

// comesWithANamespace recognises what Kubernetes, Rancher or a service mesh puts in every namespace.
func comesWithANamespace(object wire.Object) bool {
	marks := slices.Concat(keysOf(object.Object("metadata.labels")), keysOf(object.Object("metadata.annotations")))
	switch id := manifests.IDOf("", object); {
	case slices.ContainsFunc(marks, ranchersMark.MatchString):
		return true
	case id.Is("ServiceAccount"):
		return id.Name == "default"
	case id.Is("ConfigMap"):
		return id.Name == "kube-root-ca.crt" || strings.HasPrefix(id.Name, "istio-ca-")
	case id.Is("NetworkPolicy.networking.k8s.io"):
		return id.Name == "np-default" || id.Name == "hn-nodes"
	}
	return false
}

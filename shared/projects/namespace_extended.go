package projects

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// The v3 API knows no extended quota on a namespace. It neither shows nor takes one, and so it refuses every quota in a
// project that has an extended one. Such a namespace is written through its annotations.

const extendedLimit = ownQuota + ".limit.extended"

// WithExtended returns a store that also reads and writes a namespace's extended quota. That costs one more request.
func (n NamespaceStore) WithExtended(extended bool) NamespaceStore {
	n.extended = extended
	return n
}

// lacksFields recognises v3's refusal of a quota that does not limit the same resources as the project does.
func lacksFields(err error) bool {
	e := rest.AsError(err)
	return e.Code == "MissingRequired" && strings.Contains(e.Message, "defined on a project quota")
}

// annotatedLimit returns the whole limit of a namespace that was read through the v1 API.
func annotatedLimit(namespace wire.Object) wire.Object {
	var quota wire.Object
	// Rancher also treats an annotation that is no JSON as no quota.
	_ = quota.UnmarshalJSON([]byte(namespace.StringMap("metadata.annotations")[quotaKey]))
	return quota.Object("limit")
}

func (n NamespaceStore) addExtended(ctx context.Context, namespace wire.Object) error {
	if namespace[ownQuota] == nil {
		return nil
	}
	stored, err := n.ThroughV1().Read(ctx, n.ID(namespace), rest.Rules{})
	if extended := annotatedLimit(stored).Object("extended"); len(extended) > 0 {
		namespace.Set(extendedLimit, extended)
	}
	return err
}

// createExtended creates the namespace with its project's default quota, and then sets the configured quota.
func (n NamespaceStore) createExtended(ctx context.Context, body wire.Object, refusal error) (wire.Object, error) {
	quota := withoutBlanks(body.Object(ownQuota))
	if err := n.checkShare(ctx, body.String("name"), wire.AsObject(quota).Object("limit"), refusal); err != nil {
		return nil, err
	}
	body = body.Clone()
	delete(body, ownQuota)
	// The configured quota may fit where the default does not, so a failed validation does not end the create.
	judged := n.Ready
	n.Ready = func(namespace wire.Object) (bool, error) {
		done, failure := judged(namespace)
		return done || failure != nil && namespace.State() == "active", nil
	}
	namespace, err := n.Collection.Create(ctx, body)
	if err != nil {
		return namespace, err
	}
	wanted := namespace.Clone()
	wanted[ownQuota] = quota
	updated, err := n.annotate(ctx, namespace, wanted)
	if updated == nil {
		updated = namespace
	}
	return updated, err
}

// updateExtended updates a namespace through its annotations. refusal is v3's error, if v3 was tried first.
func (n NamespaceStore) updateExtended(
	ctx context.Context, id string, edit func(wire.Object) error, refusal error,
) (wire.Object, error) {
	current, err := n.Read(ctx, id, rest.Rules{})
	if err == nil {
		err = n.addExtended(ctx, current)
	}
	if err != nil {
		return nil, err
	}
	wanted := current.Clone()
	if err := edit(wanted); err != nil {
		return nil, err
	}
	if !wire.SameJSON(current[ownQuota], wanted[ownQuota]) {
		if err := n.checkShare(ctx, id, wanted.Object(ownQuota+".limit"), refusal); err != nil {
			return nil, err
		}
	}
	return n.annotate(ctx, current, wanted)
}

// checkShare makes the check that v3 would make of a namespace's limit.
// If the project has no extended quota, v3 was right to refuse, and its refusal is returned.
func (n NamespaceStore) checkShare(ctx context.Context, name string, limit wire.Object, refusal error) error {
	if n.ProjectID == "" {
		return refusal
	}
	project, err := Projects(n.Clients).Read(ctx, n.ProjectID, rest.Rules{Lagging: (*rest.Error).LateRights})
	switch {
	case rest.AsError(err).Refused(http.StatusUnauthorized):
		// A token that is scoped to the cluster may read no project, so only Rancher's controller checks the quota.
		return refusal
	case err != nil:
		return err
	case refusal != nil && len(project.Object(projectQuota+".limit.extended")) == 0:
		return refusal
	case len(withoutBlanks(project.Object(projectQuota+".limit"))) == 0:
		return nil
	}
	share, err := n.WithQuota(limit).shareOf(nil, project)
	if err != nil {
		return err
	}
	return n.requireRoom(ctx, name, share, project)
}

// annotate writes the difference between two v3 namespaces to the labels and annotations in which Kubernetes holds it.
// The mapping is that of Rancher's pkg/schemas/cluster.cattle.io/v3.
func (n NamespaceStore) annotate(ctx context.Context, current, wanted wire.Object) (wire.Object, error) {
	id := n.ID(current)
	_, err := n.ThroughV1().Put(ctx, id, func(stored wire.Object) error {
		for _, field := range []string{"labels", "annotations"} {
			stored.ChangeKeys("metadata."+field, current.StringMap(field), wanted.StringMap(field))
		}
		for _, field := range []string{"description", ownQuota, containerLimit} {
			if wire.SameJSON(current[field], wanted[field]) {
				continue
			}
			text, key := wanted.String(field), "field.cattle.io/"+field
			if object := wanted.Object(field); len(object) > 0 {
				encoded, err := json.Marshal(object)
				if err != nil {
					return err
				}
				text = string(encoded)
			}
			stored.ChangeKeys("metadata.annotations", nil, map[string]string{key: text})
			if text == "" {
				delete(stored.Object("metadata.annotations"), key)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	namespace, err := n.Read(ctx, id, rest.Rules{})
	if err == nil && QuotaFailure(namespace) != nil && !wire.SameJSON(current[ownQuota], wanted[ownQuota]) {
		namespace, err = n.awaitValidQuota(ctx, namespace)
	}
	if n.extended && namespace != nil {
		err = errors.Join(err, n.addExtended(ctx, namespace))
	}
	return n.WithoutMarker(namespace), err
}

// requireSameResources refuses a limit that does not name the same resources as the project's.
// The extended resources may be left out as a whole.
func requireSameResources(given, project wire.Object) error {
	names := func(limit wire.Object) []string {
		all := slices.DeleteFunc(slices.Sorted(maps.Keys(limit)), func(resource string) bool {
			return resource == "extended"
		})
		if given["extended"] != nil {
			all = append(all, slices.Sorted(maps.Keys(limit.Object("extended")))...)
		}
		return all
	}
	if !slices.Equal(names(given), names(project)) {
		return fmt.Errorf("resource_quota limits %s, and must limit the same resources as the project: %s. "+
			"Set exactly those in resource_quota",
			strings.Join(names(given), ", "), strings.Join(names(project), ", "))
	}
	return nil
}

// limitsOfOthers returns the limits of the project's other namespaces, with extended resources if the share has any.
func (n NamespaceStore) limitsOfOthers(
	ctx context.Context, name string, share wire.Object,
) (limits []wire.Object, err error) {
	if share["extended"] == nil {
		others, err := n.ReadList(ctx, url.Values{"projectId": {n.ProjectID}})
		for _, other := range others {
			if other.String("id") != name {
				limits = append(limits, other.Object(ownQuota+".limit"))
			}
		}
		return limits, err
	}
	all, err := n.ThroughV1().ReadList(ctx, nil)
	for _, other := range all {
		if other.String("id") != name && other.StringMap("metadata.annotations")[projectKey] == n.ProjectID {
			limits = append(limits, annotatedLimit(other))
		}
	}
	return limits, err
}

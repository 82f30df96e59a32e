package manifests

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// awaitKind waits until the cluster serves the kind in the manifest's own API version, since the same apply may be
// about to create its definition. It fails at once where no definition could help.
func (m *Manifest) awaitKind(ctx context.Context) error {
	c, wanted := m.clients, *m
	custom := IsCustomResource(wire.Object{"apiVersion": m.apiVersion})
	look := func(ctx context.Context) (bool, string, error) {
		*m = wanted
		switch err := m.resolve(ctx); {
		case errors.Is(err, shared.ErrNoSuchKind) && custom:
			return false, err.Error() + ". Check apiVersion and kind, or create the kind's definition first", nil
		case errors.Is(err, shared.ErrNoSuchKind):
			return false, "", m.adviseOnGroup(ctx, err)
		case err != nil:
			return false, "", err
		case m.apiVersion == wanted.apiVersion:
			return true, "", nil
		case custom && compareVersions(wanted.apiVersion, m.apiVersion) > 0:
			return false, "the cluster serves it as " + m.apiVersion, nil
		}
		return false, "", m.notServed(wanted.apiVersion, m.apiVersion)
	}
	// The first look has the whole timeout, for a cluster that has yet to connect.
	if done, _, err := look(ctx); done || err != nil {
		return err
	}
	// A kind that is missing is more often misspelt than on its way, so this wait is shorter.
	briefly := rest.WithWaitTimeout(ctx, min(c.WaitTimeout(ctx), c.Config().Timeout))
	return c.Wait(briefly, fmt.Sprintf("the kind %s of %s", m.ID.Kind, wanted.apiVersion), look)
}

func (m *Manifest) notServed(wanted, served string) error {
	return fmt.Errorf("cluster %q does not serve the kind %s as %s. It serves it as %s. "+
		"Change apiVersion, and any fields that differ in that version", m.ID.Cluster, m.ID.Kind, wanted, served)
}

// adviseOnGroup looks in Kubernetes' other groups for a kind that has moved, as Ingress has from extensions/v1beta1.
func (m *Manifest) adviseOnGroup(ctx context.Context, missing error) error {
	groups, _ := m.api.Groups(ctx) // A failure here only makes the advice vaguer.
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		preferred := groups[group][0]
		if IsCustomResource(wire.Object{"apiVersion": preferred}) {
			continue
		}
		types, _ := m.api.Types(ctx, preferred)
		if m.ownTypeAmong(types).Kind != "" {
			return m.notServed(m.apiVersion, preferred)
		}
	}
	return fmt.Errorf("%w. Check apiVersion and kind: this version of Kubernetes may have removed the kind", missing)
}

var versionForm = regexp.MustCompile(`v(\d+)(?:(alpha|beta)(\d+))?$`)

// compareVersions orders two API versions of one group by age: v1alpha1, v1beta1, v1, v2alpha1.
func compareVersions(a, b string) int {
	rank := func(apiVersion string) []int {
		part := versionForm.FindStringSubmatch(apiVersion)
		if part == nil {
			return nil
		}
		maturity := slices.Index([]string{"alpha", "beta", "stable"}, cmp.Or(part[2], "stable"))
		return []int{wire.AsInt(part[1]), maturity, wire.AsInt(part[3])}
	}
	return slices.Compare(rank(a), rank(b))
}

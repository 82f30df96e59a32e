package manifests

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// discoveryWait is how long a call waits for the discovery that another call has begun.
const discoveryWait = 2 * time.Second

// discoveryCache holds the kinds that each API version of each cluster serves, so that a run asks once.
// It is believed only when it has a kind: a kind that it lacks may have been defined since.
type discoveryCache struct{ types sync.Map }

func (m *Manifest) discoveryKey() string { return "discovery " + m.ID.Cluster + " " + m.apiVersion }

// resolveOnce resolves the id, unless the plural is known. An object whose kind does not exist is gone.
func (m *Manifest) resolveOnce(ctx context.Context) error {
	if m.Plural != "" {
		return nil
	}
	err := m.resolve(ctx)
	if errors.Is(err, shared.ErrNoSuchKind) {
		return fmt.Errorf("%w: %w", shared.ErrGone, err)
	}
	return err
}

// resolve finds the kind in the manifest's API version or, failing that, in the version that the cluster prefers.
func (m *Manifest) resolve(ctx context.Context) error {
	t, err := m.findInOwnVersion(ctx)
	if t.Kind == "" && (err == nil || rest.AsError(err).Status == http.StatusNotFound) {
		t, err = m.api.Find(ctx, m.ID.Group, "", m.ID.Kind)
	}
	if err == nil {
		m.useType(t)
	}
	return err
}

func (m *Manifest) useType(t shared.KubernetesType) {
	m.apiVersion, m.Plural, m.ID.Kind = t.APIVersion, t.Plural, t.Kind
	m.ID.Namespace = cmp.Or(m.ID.Namespace, "default")
	if !t.Namespaced {
		m.ID.Namespace = ""
	}
}

// findInOwnVersion returns a zero type if the manifest's API version does not have the kind.
func (m *Manifest) findInOwnVersion(ctx context.Context) (shared.KubernetesType, error) {
	if m.apiVersion == "" {
		return shared.KubernetesType{}, nil
	}
	// Parallel calls wait for the first one's answer, but not for long. On a cluster that
	// does not answer, they would otherwise use up their timeouts one after another.
	waiting, cancel := context.WithTimeout(ctx, discoveryWait)
	defer cancel()
	if unlock, err := m.clients.Lock(waiting, m.discoveryKey()); err == nil {
		defer unlock()
	}
	cache := shared.RunState[discoveryCache](m.clients)
	stored, _ := cache.types.Load(m.discoveryKey())
	if cached, _ := stored.([]shared.KubernetesType); m.ownTypeAmong(cached).Kind != "" {
		return m.ownTypeAmong(cached), nil
	}
	types, err := m.api.Types(ctx, m.apiVersion)
	if err == nil {
		cache.types.Store(m.discoveryKey(), types)
	}
	return m.ownTypeAmong(types), err
}

// ownTypeAmong returns the type that has the manifest's kind in any letter case, or a zero type.
func (m *Manifest) ownTypeAmong(types []shared.KubernetesType) shared.KubernetesType {
	for _, t := range types {
		if strings.EqualFold(t.Kind, m.ID.Kind) {
			return t
		}
	}
	return shared.KubernetesType{}
}

// forgetKind has the next request ask the cluster for the kind again.
func (m *Manifest) forgetKind() {
	m.Plural = ""
	shared.RunState[discoveryCache](m.clients).types.Delete(m.discoveryKey())
}

// queried holds, by id, the objects that `terraform query` has listed and is about to import.
type queried struct{ objects sync.Map }

type queriedObject struct {
	of   shared.KubernetesType
	live wire.Object
}

// RememberQueried keeps an object that a query has listed, so that its import needs no request.
func RememberQueried(c *shared.Clients, id ID, t shared.KubernetesType, item wire.Object) {
	shared.RunState[queried](c).objects.Store(id, queriedObject{t, WithType(item, t)})
}

// takeQueried returns a listed object to the first import that asks for it, and nil to every other read.
func (m *Manifest) takeQueried(ctx context.Context) wire.Object {
	if shared.PurposeOf(ctx) != shared.Importing {
		return nil
	}
	stored, _ := shared.RunState[queried](m.clients).objects.LoadAndDelete(m.ID)
	found, listed := stored.(queriedObject)
	if listed {
		m.useType(found.of)
	}
	return found.live
}

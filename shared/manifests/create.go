package manifests

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// neverAVersion makes an apply create-only. Kubernetes ignores the resourceVersion of an object that it creates, and
// refuses any other write whose version is not the stored one. No object has the first version of a cluster's store.
const neverAVersion = "1"

// ExistsError is the failure of a create whose name is taken.
type ExistsError struct {
	ID   ID
	Live wire.Object
}

func (e ExistsError) Error() string {
	return fmt.Sprintf("the object already exists: import it with the id %q, or choose another name. "+
		"To set some fields of an object that is somebody else's, use rancher2_manifest_patch", e.ID)
}

// Create is Apply for an object that must not exist yet. It waits for an earlier object that is being deleted.
func (m *Manifest) Create(ctx context.Context, manifest wire.Object) (wire.Object, error) {
	return m.write(ctx, manifest, func(body wire.Object) (wire.Object, error) {
		live, err := m.createOnce(ctx, body)
		var taken ExistsError
		if !errors.As(err, &taken) || !shared.BeingDeleted(taken.Live) {
			return live, err
		}
		if err := m.awaitFreeName(ctx); err != nil {
			return nil, err
		}
		return m.createOnce(ctx, body)
	})
}

func (m *Manifest) createOnce(ctx context.Context, body wire.Object) (wire.Object, error) {
	// Every state applies as the same field manager, so only a marker proves which state created an object.
	marker := shared.RandomMarker()
	annotations := body.Object("metadata.annotations").Clone()
	annotations[shared.CreateMarker] = marker
	body.Set("metadata.annotations", annotations)
	body.Set("metadata.resourceVersion", neverAVersion)
	hasMarker := func(live wire.Object) bool {
		return live.Object("metadata.annotations")[shared.CreateMarker] == marker
	}

	started := time.Now()
	rules := m.api.Collection.Rules(ctx, rest.Rules{
		Lagging: (*rest.Error).LateRights,
		// The same apply may be about to create the namespace. More often it is misspelt, so this wait is short.
		Pending: func(e *rest.Error) bool {
			return shared.LacksNamespace(e) && time.Since(started) < m.clients.Config().Timeout
		},
	})
	rules.Review = func(ctx context.Context, err error) error {
		if !rest.AsError(err).StaleVersion() {
			return m.api.Collection.UnlessClusterGone(ctx, err)
		}
		live, readErr := m.readIfPresent(ctx)
		switch {
		case readErr != nil:
			return rest.Final{Err: fmt.Errorf("an object of this name already exists, and cannot be read: %w", readErr)}
		case live != nil && !hasMarker(live):
			return rest.Final{Err: ExistsError{m.ID, live}}
		}
		return err
	}
	findOwn := func(ctx context.Context) (wire.Object, error) {
		live, err := m.readIfPresent(ctx)
		if !hasMarker(live) {
			return nil, err
		}
		return live, nil
	}
	return m.clients.CallOnce(ctx, m.applyRequest(fieldManager, body), rules, findOwn)
}

// awaitFreeName waits for an earlier object of this name that is being deleted, and refuses any other.
func (m *Manifest) awaitFreeName(ctx context.Context) error {
	what := fmt.Sprintf("the deletion of the earlier %q", m.ID)
	return m.clients.Wait(ctx, what, func(ctx context.Context) (bool, string, error) {
		existing, err := m.readIfPresent(ctx)
		if existing != nil && !shared.BeingDeleted(existing) {
			return false, "", ExistsError{m.ID, existing}
		}
		return existing == nil, shared.DescribeFinalizers(existing), err
	})
}

package projects

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

var (
	// errMustMove stops an edit that changes the project. The namespace is moved, and the edit is tried again.
	errMustMove = errors.New("the namespace must move first")
	// errSameLimits stops a v3 write that changes neither the quota nor the limits. The annotations are written
	// instead.
	errSameLimits = errors.New("the update changes neither the quota nor the container limits")
)

// namespaceUpdate is one call of NamespaceStore.Update.
type namespaceUpdate struct {
	store  NamespaceStore
	id     string
	change func(wire.Object) error
	// before is the namespace as the last edit found it.
	before wire.Object
	moved  bool
}

// Update implements Store. A changed projectId moves the namespace, which a PUT cannot do.
func (n NamespaceStore) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	u := &namespaceUpdate{store: n, id: id, change: change}
	return n.whenThereIsRoom(ctx, func() (wire.Object, error) {
		namespace, err := u.write(ctx)
		if errors.Is(err, errMustMove) {
			if err := n.move(ctx, u.before); err != nil {
				return nil, err
			}
			u.moved = true
			namespace, err = u.write(ctx)
		}
		askedForQuota := u.moved || len(n.quota) > 0
		if err != nil || !askedForQuota || QuotaFailure(namespace) == nil {
			return namespace, err
		}
		return n.awaitValidQuota(ctx, namespace)
	})
}

// write stores the change. The v3 API has no version check, and wants the quota and the limits with every write.
// So v3 gets only a change to those two, which it validates, and any other change goes to the annotations.
func (u *namespaceUpdate) write(ctx context.Context) (wire.Object, error) {
	n := u.store
	edit := func(namespace wire.Object) error { return u.edit(ctx, namespace) }
	if n.extended {
		return n.updateExtended(ctx, u.id, edit, nil)
	}
	var wanted wire.Object
	namespace, err := n.Collection.Update(ctx, u.id, func(namespace wire.Object) error {
		if err := edit(namespace); err != nil {
			return err
		}
		wanted = namespace
		if !wire.SameJSON(u.before, wanted) && sameFields(u.before, wanted, ownQuota, containerLimit) {
			return errSameLimits
		}
		return nil
	})
	switch {
	case errors.Is(err, errSameLimits):
		return n.annotate(ctx, u.before, wanted)
	case lacksFields(err):
		return n.updateExtended(ctx, u.id, edit, err)
	}
	return namespace, err
}

// edit applies the caller's change, and brings the result into the form that Rancher accepts.
func (u *namespaceUpdate) edit(ctx context.Context, namespace wire.Object) error {
	n, before := u.store, namespace.Clone()
	u.before = before
	if err := u.change(namespace); err != nil {
		return err
	}
	if ProjectOnWire(namespace.String("projectId")) != before.String("projectId") && !u.moved {
		if namespace[ownQuota] == nil {
			// The move must not take along a quota that the change removes.
			delete(before, ownQuota)
		}
		return errMustMove
	}
	if _, had := namespace["projectId"]; had {
		namespace["projectId"] = before["projectId"]
	}
	if before[ownQuota] != nil && namespace[ownQuota] == nil && n.ProjectID != "" {
		project, err := Projects(n.Clients).Read(ctx, n.ProjectID, rest.Rules{})
		if err != nil {
			return fmt.Errorf("without resource_quota the namespace gets its project's default, and the project "+
				"cannot be read. Keep resource_quota, or use a user who may read the project: %w", err)
		}
		namespace[ownQuota] = project[defaultQuota]
	}
	for _, key := range []string{containerLimit, ownQuota} {
		if !sameFields(before, namespace, key) {
			namespace[key] = withoutBlanks(namespace.Object(key))
		}
	}
	return nil
}

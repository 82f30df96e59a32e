package workloads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// An app appears only once Helm has stored a revision. Until then, an operation is the only sign of a release.

// running returns an operation that is working on a release, or nil.
func (a AppStore) running(ctx context.Context, id string) (wire.Object, error) {
	namespace, name, _ := strings.Cut(strings.TrimPrefix(id, a.Collection.IDPrefix), "/")
	operations, err := a.operations().
		ReadList(ctx, url.Values{"metadata.namespace": {namespace}, "status.releaseName": {name}})
	if shared.IsMissingOrHidden(err) {
		return nil, nil
	}
	for _, operation := range operations {
		if !operationEnded(operation) && !abandoned(operation) {
			return operation, nil
		}
	}
	return nil, err
}

// abandoned reports whether an operation is so far past its timeout that Helm cannot be running any more.
// That happens when the operation's pod is lost.
func abandoned(operation wire.Object) bool {
	// This is Helm's default.
	timeout := 5 * time.Minute
	for _, argument := range operation.Strings("status.command") {
		if text, is := strings.CutPrefix(argument, "--timeout="); is {
			timeout, _ = time.ParseDuration(text) // Rancher has written it.
		}
	}
	created, err := time.Parse(time.RFC3339, operation.String("metadata.creationTimestamp"))
	// Helm applies the timeout three times: to the hooks before, to the workloads, and to the hooks after.
	return err == nil && time.Since(created) > 3*timeout+helmGrace
}

// FindInstall is Get for a release whose install was not seen to end. No app and no error means that Helm still runs.
// FindInstall polls for a moment, since the operation appears after the request, and the app after Helm has ended.
func (a AppStore) FindInstall(ctx context.Context, id string) (app wire.Object, err error) {
	waitErr := a.Collection.Clients.WaitBriefly(ctx, fmt.Sprintf("app %q to show the release", id), appLag,
		func(context.Context) (bool, error) {
			app, err = a.Get(ctx, id)
			if !errors.Is(err, shared.ErrGone) {
				return true, nil
			}
			operation, listErr := a.running(ctx, id)
			if operation != nil && operation.String("status.action") != "uninstall" {
				err = nil
			}
			if errors.Is(listErr, shared.ErrGone) {
				return true, nil
			}
			return err == nil, listErr
		})
	return app, cmp.Or(waitErr, err)
}

// awaitOperations waits until no operation is working on a release.
// An uninstall would otherwise miss the objects that a running operation goes on to install.
func (a AppStore) awaitOperations(ctx context.Context, id string) error {
	waited := false
	err := a.Collection.Clients.Wait(ctx, fmt.Sprintf("Helm's earlier work on %q", id),
		func(ctx context.Context) (bool, string, error) {
			operation, err := a.running(ctx, id)
			waited = waited || operation != nil
			return operation == nil, fmt.Sprintf("the Helm operation %q is running", operation.String("id")), err
		})
	if err == nil && waited {
		_, err = a.FindInstall(ctx, id)
	}
	return err
}

package fleet

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// A dry run is a short-lived copy of a GitRepo, through which Fleet itself says whether some folders have anything to
// deploy.
//
// The copy must store no bundle, since a fleet.yaml can give its bundle the name of a bundle that is running. The copy
// therefore names an OCI storage secret that does not exist. Fleet's job clones and scans as usual, and then fails when
// it tries to store the first bundle.
const (
	absentSecret = "terraform-trial-stores-nothing"
	// dryRunsAtOnce is the most Git jobs that one resource starts together.
	dryRunsAtOnce = 4
)

// dryRunAll does a dry run of the wanted spec for each set of folders, and describes the folders in which Fleet finds
// nothing. running holds the source's bundles.
func (s Store) dryRunAll(
	ctx context.Context, source, wanted wire.Object, running []wire.Object, folderSets [][]gitFolder,
) (empty []string, err error) {
	for batch := range slices.Chunk(folderSets, dryRunsAtOnce) {
		found, errs := make([]bool, len(batch)), make([]error, len(batch))
		var group sync.WaitGroup
		for i, folders := range batch {
			group.Go(func() { found[i], errs[i] = s.dryRun(ctx, dryRunCopy(source, wanted, folders), running) })
		}
		group.Wait()
		for i, folders := range batch {
			if errs[i] != nil {
				return nil, errs[i]
			}
			for _, folder := range folders {
				if !found[i] {
					empty = append(empty, folder.String())
				}
			}
		}
	}
	return empty, nil
}

func dryRunCopy(source, wanted wire.Object, folders []gitFolder) wire.Object {
	spec := wanted.Object("spec").Clone()
	for _, field := range []string{
		"paths", "bundles", "targets", "pollingInterval", "forceSyncGeneration", "webhookSecret",
	} {
		delete(spec, field)
	}
	for _, folder := range folders {
		if folder.isBundle {
			spec["bundles"] = append(wire.AsList(spec["bundles"]),
				wire.WithoutZeros(wire.Object{"base": folder.path, "options": folder.options}))
		} else {
			spec["paths"] = append(wire.AsList(spec["paths"]), folder.path)
		}
	}
	// Without polling, Fleet looks up the commit and starts the job at once.
	spec["ociRegistrySecret"], spec["disablePolling"] = absentSecret, true
	// Where OCI storage is turned off, the job does store its bundles. They are paused, so that they deploy nothing.
	// They also keep the source's present targets, so that overwriting a running bundle uninstalls nothing.
	spec["paused"] = true
	if source.Get("spec.targets") != nil {
		spec["targets"] = source.Get("spec.targets")
	}
	name := source.String("metadata.name")
	// A dry run of the same folders always has the same name, so that a copy which was left behind is found again.
	hash := sha256.Sum256(fmt.Append(nil, name, folders))
	return wire.Object{"apiVersion": fleetVersion, "kind": "GitRepo", "spec": spec, "metadata": wire.Object{
		"name":      fmt.Sprintf("%s-trial-%x", strings.TrimRight(name[:min(len(name), 30)], ".-"), hash[:4]),
		"namespace": source.String("metadata.namespace"),
		// A label may assign the source to one of Fleet's shards.
		"labels": source.StringMap("metadata.labels"),
		"ownerReferences": []any{
			wire.Object{
				"apiVersion": fleetVersion, "kind": "GitRepo", "name": name, "uid": source.String("metadata.uid"),
			},
		},
	}}.Clone()
}

// dryRun reports whether a dry run finds anything to deploy. It deletes the copy afterwards, even after Ctrl-C.
func (s Store) dryRun(ctx context.Context, dryRunRepo wire.Object, running []wire.Object) (found bool, err error) {
	id := dryRunRepo.String("metadata.namespace") + "/" + dryRunRepo.String("metadata.name")
	defer func() {
		cleaning, stop := rest.Outliving(ctx, rest.InterruptGrace)
		defer stop()
		if cleanErr := s.deleteDryRun(cleaning, id, dryRunRepo, running); cleanErr != nil {
			err = errors.Join(err,
				fmt.Errorf("deleting the dry run's GitRepo %q, which you can delete by hand: %w", id, cleanErr))
		}
	}()
	made, err := s.Post(ctx, dryRunRepo)
	if rest.AsError(err).Code == "AlreadyExists" {
		err = s.deleteDryRun(ctx, id, dryRunRepo, running)
		if err == nil {
			err = s.AwaitGone(ctx, id, nil)
		}
		if err == nil {
			made, err = s.Post(ctx, dryRunRepo)
		}
	}
	if err != nil {
		return false, fmt.Errorf("creating the dry run's GitRepo %q: %w", id, err)
	}
	s.WaitForReady = false
	w := s.newWait(nil, made)
	err = w.until(ctx, func(ctx context.Context) (finding, error) {
		failed, message := w.source.String("status.gitJobStatus") == "Failed", conditionMessage(w.source, "Stalled")
		switch {
		case failed && message == "":
			// Another of Fleet's controllers has overwritten the condition.
			return finding{text: "Fleet has not said why its job failed", retriggerAfter: stepTimeout}, nil
		case failed && (strings.Contains(message, absentSecret) || strings.Contains(message, "no resource found")):
			found = strings.Contains(message, absentSecret)
			return finding{}, nil
		}
		found = true
		return w.checkRepository(ctx)
	})
	return found, err
}

// deleteDryRun first gives back to the source each bundle that the copy has overwritten.
// Fleet would otherwise delete those bundles with the copy.
func (s Store) deleteDryRun(ctx context.Context, id string, dryRunRepo wire.Object, running []wire.Object) error {
	stored, err := s.bundles(ctx, dryRunRepo)
	if err != nil && !shared.IsRefusedOrMissing(err) {
		return err
	}
	for _, bundle := range stored {
		if !slices.ContainsFunc(running, func(own wire.Object) bool {
			return own.String("metadata.name") == bundle.String("metadata.name")
		}) {
			continue
		}
		if err := s.editBundle(ctx, bundle, func(bundle wire.Object) {
			bundle.Object("metadata.labels")[wire.GitRepoLabel] = dryRunRepo.String("metadata.ownerReferences.0.name")
		}); err != nil {
			return err
		}
	}
	// Fleet finishes the deletion by itself.
	_, err = s.Call(ctx, rest.Request{Method: http.MethodDelete, Path: s.ObjectPath(id)}, rest.Rules{})
	if rest.AsError(err).NotFound() {
		return nil
	}
	return err
}

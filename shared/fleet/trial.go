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

// A trial is a short-lived copy of a GitRepo, by which Fleet itself says whether some folders have anything to deploy.
//
// It must store no bundle, since a fleet.yaml can give its bundle the name of one that runs. So it names an OCI storage
// secret that does not exist. Fleet's job then clones and scans as usual, and fails when it comes to store the first bundle.
const (
	absentSecret = "terraform-trial-stores-nothing"
	// trialsAtOnce bounds the Git jobs that one resource starts together.
	trialsAtOnce = 4
)

// runTrials describes the sets of folders in which the wanted spec finds nothing. Running are the bundles of the source.
func (s Store) runTrials(ctx context.Context, source, wanted wire.Object, running []wire.Object, trials [][]gitFolder) (empty []string, err error) {
	for batch := range slices.Chunk(trials, trialsAtOnce) {
		found, errs := make([]bool, len(batch)), make([]error, len(batch))
		var group sync.WaitGroup
		for i, folders := range batch {
			group.Go(func() { found[i], errs[i] = s.runTrial(ctx, trialOf(source, wanted, folders), running) })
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

func trialOf(source, wanted wire.Object, folders []gitFolder) wire.Object {
	spec := wanted.Object("spec").Clone()
	for _, field := range []string{"paths", "bundles", "targets", "pollingInterval", "forceSyncGeneration", "webhookSecret"} {
		delete(spec, field)
	}
	for _, folder := range folders {
		if folder.isBundle {
			spec["bundles"] = append(wire.AsList(spec["bundles"]), wire.WithoutZeros(wire.Object{"base": folder.path, "options": folder.options}))
		} else {
			spec["paths"] = append(wire.AsList(spec["paths"]), folder.path)
		}
	}
	// Without polling, Fleet looks up the commit and starts the job at once.
	spec["ociRegistrySecret"], spec["disablePolling"] = absentSecret, true
	// Where OCI storage is turned off, the job does store its bundles. They are paused, so that they deploy nothing,
	// and have the targets that run, so that overwriting a bundle removes nothing.
	if spec["paused"] = true; source.Get("spec.targets") != nil {
		spec["targets"] = source.Get("spec.targets")
	}
	name := source.String("metadata.name")
	// The same trial has the same name each time, so that one that was left over is found.
	hash := sha256.Sum256(fmt.Append(nil, name, folders))
	return wire.Object{"apiVersion": fleetVersion, "kind": "GitRepo", "spec": spec, "metadata": wire.Object{
		"name":      fmt.Sprintf("%s-trial-%x", strings.TrimRight(name[:min(len(name), 30)], ".-"), hash[:4]),
		"namespace": source.String("metadata.namespace"),
		// A label may assign the source to one of Fleet's shards.
		"labels":          source.StringMap("metadata.labels"),
		"ownerReferences": []any{wire.Object{"apiVersion": fleetVersion, "kind": "GitRepo", "name": name, "uid": source.String("metadata.uid")}},
	}}.Clone()
}

// runTrial reports whether a trial finds anything to deploy. It deletes the trial, also after Ctrl-C.
func (s Store) runTrial(ctx context.Context, trial wire.Object, running []wire.Object) (found bool, err error) {
	id := trial.String("metadata.namespace") + "/" + trial.String("metadata.name")
	defer func() {
		cleaning, stop := rest.Outliving(ctx, rest.InterruptGrace)
		defer stop()
		if cleanErr := s.deleteTrial(cleaning, id, trial, running); cleanErr != nil {
			err = errors.Join(err, fmt.Errorf("deleting the trial GitRepo %q: %w", id, cleanErr))
		}
	}()
	made, err := s.Post(ctx, trial)
	if rest.AsError(err).Code == "AlreadyExists" {
		if err = s.deleteTrial(ctx, id, trial, running); err == nil {
			err = s.AwaitGone(ctx, id, nil)
		}
		if err == nil {
			made, err = s.Post(ctx, trial)
		}
	}
	if err != nil {
		return false, fmt.Errorf("creating the trial GitRepo %q: %w", id, err)
	}
	s.WaitForReady = false
	w := s.newWait(nil, made)
	err = w.until(ctx, func(ctx context.Context) (finding, error) {
		failed, message := w.source.String("status.gitJobStatus") == "Failed", conditionMessage(w.source, "Stalled")
		switch {
		case failed && message == "":
			// Another of Fleet's controllers has overwritten the condition.
			return finding{text: "Fleet has not said why its job failed", nudgeAfter: fleetLag}, nil
		case failed && (strings.Contains(message, absentSecret) || strings.Contains(message, "no resource found")):
			found = strings.Contains(message, absentSecret)
			return finding{}, nil
		}
		found = true
		return w.lookAtRepository(ctx)
	})
	return found, err
}

// deleteTrial first gives back to the source any bundle that the trial has overwritten, since Fleet would delete it with the trial.
func (s Store) deleteTrial(ctx context.Context, id string, trial wire.Object, running []wire.Object) error {
	stored, err := s.bundles(ctx, trial)
	if err != nil && !shared.IsRefusedOrMissing(err) {
		return err
	}
	for _, bundle := range stored {
		if !slices.ContainsFunc(running, func(own wire.Object) bool { return own.String("metadata.name") == bundle.String("metadata.name") }) {
			continue
		}
		if err := s.editBundle(ctx, bundle, func(bundle wire.Object) {
			bundle.Object("metadata.labels")[shared.GitRepoLabel] = trial.String("metadata.ownerReferences.0.name")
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

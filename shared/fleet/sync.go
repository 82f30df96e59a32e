package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	// reconcileAnnotation is an annotation that counts how often the provider has made Fleet reconcile a source again.
	reconcileAnnotation = "terraform.cattle.io/reconcile"
	// defaultPollingInterval is Fleet's interval for a GitRepo that sets none.
	defaultPollingInterval = 15 * time.Second
)

// ForceSync has Fleet fetch a source and deploy it again, and waits as for any update.
func (s Store) ForceSync(ctx context.Context, id string) error {
	ctx = rest.WithSecrets(ctx)
	// An action cannot tell whether a HelmOp's values came from values_wo.
	s.HasSecretValues = !s.isGitRepo()
	generation := 0
	source, err := s.Update(ctx, id, func(source wire.Object) error {
		learnCredentials(ctx, source.String("spec.repo"), source.String("spec.helm.repo"),
			source.String("spec.helm.chart"))
		if source.Bool("spec.paused") && generation == 0 {
			return fmt.Errorf("the %s %q is paused, so Fleet would deploy nothing. Apply paused = false first",
				s.name, id)
		}
		// When the answer to a write is lost, the retry must not raise the generation again.
		generation = cmp.Or(generation, source.Int("spec.forceSyncGeneration")+1)
		source.Set("spec.forceSyncGeneration", generation)
		return nil
	})
	if err != nil {
		return s.ExplainUnknownType(ctx, err)
	}
	at := cmp.Or(source.String("status.commit"), source.String("status.version"), source.String("spec.helm.chart"))
	if s.WaitForReady {
		shared.ReportProgress(ctx, "Fleet has synced %q at %s", id, at)
	} else {
		shared.ReportProgress(ctx, "Fleet has fetched %q at %s, and is deploying it", id, at)
	}
	return nil
}

// learnCredentials keeps the passwords and tokens in addresses out of messages.
func learnCredentials(ctx context.Context, addresses ...string) {
	for _, address := range addresses {
		if parsed, err := url.Parse(address); err == nil && parsed.User != nil && parsed.Scheme != "ssh" {
			password, _ := parsed.User.Password()
			rest.LearnSecrets(ctx, parsed.User.String(), password)
		}
	}
}

// retrigger makes Fleet work on a source again, after Fleet has lost a step or has put a step off until its next poll.
func (s Store) retrigger(ctx context.Context, source wire.Object) error {
	if s.isGitRepo() {
		return s.pollNow(ctx, source)
	}
	return s.reconcileAgain(ctx, s.ID(source))
}

// reconcileAgain changes an annotation, which has Fleet reconcile a source and changes nothing else.
func (s Store) reconcileAgain(ctx context.Context, id string) error {
	_, err := s.Put(ctx, id, func(source wire.Object) error {
		annotations := source.StringMap("metadata.annotations")
		annotations[reconcileAnnotation] = strconv.Itoa(wire.AsInt(annotations[reconcileAnnotation]) + 1)
		source.Set("metadata.annotations", annotations)
		return nil
	})
	return err
}

// pollNow has Fleet poll a Git repository. Fleet has no request for a poll, but polls at once when the interval
// changes. pollNow therefore raises the interval by a second, and puts it back when Fleet has polled.
func (s Store) pollNow(ctx context.Context, source wire.Object) error {
	id, configured := s.ID(source), source.String("spec.pollingInterval")
	raised := (cmp.Or(pollingInterval(source), defaultPollingInterval) + time.Second).String()
	_, err := s.Put(ctx, id, func(current wire.Object) error {
		current.Set("spec.pollingInterval", raised)
		return nil
	})
	if err == nil {
		err = s.Clients.WaitBriefly(ctx, "Fleet's poll", stepTimeout, func(ctx context.Context) (bool, error) {
			current, err := s.Read(ctx, id, rest.Rules{})
			return lastPoll(current) != lastPoll(source), err
		})
	}
	restoring, stop := rest.Outliving(ctx, rest.InterruptGrace)
	defer stop()
	_, restoreErr := s.Put(restoring, id, func(current wire.Object) error {
		current.Delete("spec.pollingInterval")
		if configured != "" {
			current.Set("spec.pollingInterval", configured)
		}
		return nil
	})
	return errors.Join(err, restoreErr)
}

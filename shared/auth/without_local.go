package auth

import (
	"context"
	"fmt"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// The role "authn-manage" gives no access to the cluster "local", without which Rancher serves auth configs through v3
// alone. Such a user can change settings, but not the annotation that decides whether the provider's users are deleted.

// turnOffThroughV3 is turnOff for that user. It goes ahead only if Rancher will then do what the configuration asks.
func (s ConfigStore) turnOffThroughV3(ctx context.Context) error {
	config, err := s.Read(ctx, s.id, rest.Rules{})
	if err != nil {
		return err
	}
	const cure = `Nothing was changed. Give this user a role in the cluster "local", such as cluster-member, ` +
		`or run this as an admin`
	switch {
	case !s.deletesUsers:
		return fmt.Errorf("keeping the users of %q while it is off takes access to the cluster \"local\", which this "+
			"user lacks. %s. To have Rancher delete the users instead, set delete_users_on_disable = true", s.id, cure)
	case config.StringMap("annotations")[CleanupAnnotation] == userLocked:
		return fmt.Errorf("the users of %q are locked against deletion, and unlocking them takes access to the "+
			"cluster \"local\", which this user lacks. %s", s.id, cure)
	case !config.Bool("enabled"):
		return s.awaitCleanup(ctx)
	}
	// Rancher cleans up only after a provider that its controller has seen on.
	what := fmt.Sprintf("Rancher's controller to unlock the clean-up of %q", s.id)
	err = s.Clients.Wait(ctx, what, func(ctx context.Context) (bool, string, error) {
		config, err := s.Read(ctx, s.id, rest.Rules{})
		lock := config.StringMap("annotations")[CleanupAnnotation]
		return lock == unlocked, CleanupAnnotation + " is " + lock, err
	})
	if err != nil {
		return err
	}
	body := wire.Object{"name": s.id, "type": config["type"], "enabled": false}
	if err := s.sendFields(ctx, body); err != nil {
		return err
	}
	return s.awaitCleanup(ctx)
}

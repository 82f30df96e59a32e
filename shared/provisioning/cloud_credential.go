package provisioning

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// CloudCredentialStore holds the credentials with which Rancher reaches clouds.
type CloudCredentialStore struct {
	shared.Collection
	driver string
	// Notes is kept by the caller from call to call, and holds the id of a token that was minted for the credential.
	// It may be nil.
	Notes wire.Object
}

// CloudCredentials returns the store for the credentials of a driver, such as "amazonec2".
func CloudCredentials(c *shared.Clients, driver string) CloudCredentialStore {
	col := c.Management("cloudCredentials")
	col.ListedAs = shared.Resource{Cluster: "local", Plural: "secrets"}
	col.AlwaysSent = []string{"name", "annotations", driver + "credentialConfig"}
	col.Busy = func(e *rest.Error) bool {
		// A driver that was just activated is unknown for a moment, and a cluster that was just deleted still counts as
		// a user.
		return strings.Contains(e.Message, "a Config field must be set") || credentialInUse(e)
	}
	return CloudCredentialStore{Collection: col, driver: driver}
}

// Create implements Store. Rancher knows a kind of credential only while its
// node driver is active, so it activates that first.
func (s CloudCredentialStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	if s.driver != "s3" {
		if err := NodeDrivers(s.Clients).activate(ctx, s.driver); err != nil {
			return nil, err
		}
	}
	body, exchange := body.Clone(), &tokenExchange{clients: s.Clients}
	if err := exchange.apply(ctx, body); err != nil {
		return nil, err
	}
	credential, err := s.Collection.Create(ctx, body)
	s.finish(ctx, exchange, credential, err)
	if err != nil {
		return credential, err
	}
	if s.Clients.KnownToMay(ctx, "get", "", "secrets") {
		return credential, nil
	}
	// The creator's rights come a moment later, and until then a refresh would report the credential as hidden.
	// The credential exists whatever this read answers, so a failure is left for that refresh to report.
	_, _ = s.Read(ctx, s.ID(credential), rest.Rules{Lagging: (*rest.Error).LateRights})
	return credential, nil
}

// Update implements Store.
func (s CloudCredentialStore) Update(
	ctx context.Context, id string, change func(wire.Object) error,
) (wire.Object, error) {
	exchange := &tokenExchange{clients: s.Clients}
	credential, err := s.Collection.Update(ctx, id, func(current wire.Object) error {
		if err := change(current); err != nil {
			return err
		}
		return exchange.apply(ctx, current)
	})
	s.finish(ctx, exchange, credential, err)
	return credential, err
}

func credentialInUse(e *rest.Error) bool { return strings.Contains(e.Message, "currently referenced") }

// Delete implements Store.
func (s CloudCredentialStore) Delete(ctx context.Context, id string) error {
	err := s.Collection.Delete(ctx, id)
	if credentialInUse(rest.AsError(err)) {
		return fmt.Errorf("%w. Give the cluster another credential first. "+
			"To replace a credential that is in use, add lifecycle { create_before_destroy = true } to it", err)
	}
	if err == nil {
		s.revoke(ctx, s.Notes.String(ownTokenNote))
	}
	return err
}

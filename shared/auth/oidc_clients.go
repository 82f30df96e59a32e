package auth

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// The lifetimes, in seconds, that Rancher's custom resource gives an OIDC client's tokens by default.
const (
	DefaultOIDCTokenLifetime        = 3600
	DefaultOIDCRefreshTokenLifetime = 86400
)

// OIDCClientStore holds the clients of Rancher's own OIDC provider.
type OIDCClientStore struct{ shared.Collection }

// OIDCClients is the store of OIDC clients.
func OIDCClients(c *shared.Clients) OIDCClientStore {
	col := c.Management("oidcClients")
	col.ListedAs = shared.ManagementResource("oidcclients")
	col.Patchable = true
	return OIDCClientStore{col}
}

// requireFeature fails if the feature is off, since Rancher then stores a client and never gives it a secret.
// A user who may not read features passes.
func (s OIDCClientStore) requireFeature(ctx context.Context) error {
	if feature, err := access.Features(s.Clients).Get(ctx, "oidc-provider"); err == nil && !feature.Bool("value") {
		return errors.New(
			`the feature "oidc-provider" is off on this Rancher: ` +
				`turn it on with a rancher2_feature that this resource depends on. ` +
				"OIDC clients also need Rancher 2.15 or later")
	}
	return nil
}

// Create returns once the client has a secret.
func (s OIDCClientStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	if err := s.requireFeature(ctx); err != nil {
		return nil, err
	}
	// v3 would send an omitted lifetime on as 0, which Kubernetes refuses.
	body = body.Clone()
	body["tokenExpirationSeconds"] = cmp.Or(body.Int("tokenExpirationSeconds"), DefaultOIDCTokenLifetime)
	body["refreshTokenExpirationSeconds"] = cmp.Or(body.Int("refreshTokenExpirationSeconds"),
		DefaultOIDCRefreshTokenLifetime)
	s.Ready = func(client wire.Object) (bool, error) { return len(client.Object("status.clientSecrets")) > 0, nil }
	client, err := s.Collection.Create(ctx, body)
	if client == nil && rest.AsError(err).Refused(http.StatusNotFound) {
		return nil, fmt.Errorf("OIDC clients need Rancher 2.15 or later: %w", err)
	}
	return client, err
}

// Secret returns the first of a client's secrets, or "" when there is none or the caller may not read it.
func (s OIDCClientStore) Secret(ctx context.Context, client wire.Object) (string, error) {
	id := client.String("status.clientID")
	if id == "" {
		return "", nil
	}
	secrets := s.Clients.Kubernetes("local", "secrets")
	secrets.ListedAs = shared.NativeResource("local", "v1", "Secret")
	secret, err := secrets.Get(ctx, "cattle-oidc-client-secrets/"+id)
	if errors.Is(err, shared.ErrGone) || errors.Is(err, shared.ErrHidden) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	for _, key := range slices.Sorted(maps.Keys(client.Object("status.clientSecrets"))) {
		if encoded := secret.StringMap("data")[key]; encoded != "" {
			decoded, err := base64.StdEncoding.DecodeString(encoded)
			return string(decoded), err
		}
	}
	return "", nil
}

// regenerateKey is an annotation that names the secrets to replace. Rancher removes it once it has replaced them.
const regenerateKey = "cattle.io/oidc-client-secret-regenerate"

// RegenerateSecret replaces the secret that Secret returns.
func (s OIDCClientStore) RegenerateSecret(ctx context.Context, id string) error {
	if err := s.requireFeature(ctx); err != nil {
		return err
	}
	client, err := s.Read(ctx, id, rest.Rules{})
	if err != nil {
		return err
	}
	keys := slices.Sorted(maps.Keys(client.Object("status.clientSecrets")))
	if len(keys) == 0 {
		return errors.New("the OIDC client has no secret to replace. To get a new client with a secret, run " +
			"`terraform apply -replace` on the resource")
	}
	// v3 drops a change to a cattle.io/ key.
	patch, _ := s.PatchRequest(id, wire.Object{
		"metadata": wire.Object{"annotations": wire.Object{regenerateKey: keys[0]}},
	})
	if _, err := s.Clients.Fetch(ctx, patch); err != nil {
		return fmt.Errorf("asking for a new secret: %w", err)
	}
	what := fmt.Sprintf("a new secret of the OIDC client %q", id)
	return s.Clients.Wait(ctx, what, func(ctx context.Context) (bool, string, error) {
		client, err := s.Read(ctx, id, rest.Rules{})
		return client.Object("annotations")[regenerateKey] == nil, "Rancher has not made it yet", err
	})
}

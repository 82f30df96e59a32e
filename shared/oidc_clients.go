package shared

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
)

// OIDCClientStore holds the clients of Rancher's own OIDC provider.
type OIDCClientStore struct{ Collection }

// OIDCClients is the store of OIDC clients.
func (c *Clients) OIDCClients() OIDCClientStore { return OIDCClientStore{c.Management("oidcClients")} }

// Create returns once the client has a secret.
func (s OIDCClientStore) Create(ctx context.Context, body Object) (Object, error) {
	// With the feature off Rancher stores the client and never gives it a secret. Not everybody may read features.
	if feature, err := s.clients.Features().Get(ctx, "oidc-provider"); err == nil && !feature.Bool("value") {
		return nil, errors.New(`the feature "oidc-provider" is off on this Rancher: turn it on with a rancher2_feature that this resource depends on. ` +
			"OIDC clients also need Rancher 2.15 or later")
	}
	s.ready = func(client Object) (bool, error) { return len(client.Object("status.clientSecrets")) > 0, nil }
	client, err := s.Collection.Create(ctx, body)
	if client == nil && AsError(err).Refused(http.StatusNotFound) {
		return nil, fmt.Errorf("OIDC clients need Rancher 2.15 or later: %w", err)
	}
	return client, err
}

// Secret returns the first of a client's secrets, or "" when there is none or the caller may not read it.
func (s OIDCClientStore) Secret(ctx context.Context, client Object) (string, error) {
	id := client.String("status.clientID")
	if id == "" {
		return "", nil
	}
	secret, err := s.clients.Kubernetes("local", "secrets").Get(ctx, "cattle-oidc-client-secrets/"+id)
	if errors.Is(err, ErrGone) || errors.Is(err, ErrHidden) {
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

package provisioning

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// RegistrationTokenStore holds the tokens with which nodes and agents join clusters. An id is "<cluster_id>:<name>".
type RegistrationTokenStore struct{ shared.Collection }

// RegistrationTokens returns the store of registration tokens.
func RegistrationTokens(c *shared.Clients) RegistrationTokenStore {
	tokens := c.Management("clusterRegistrationTokens")
	tokens.UniqueFields = []string{"clusterId", "name"}
	tokens.ListedAs = shared.ManagementResource("clusterregistrationtokens")
	tokens.ClusterOf = shared.ClusterInID
	tokens.Ready = func(token wire.Object) (bool, error) { return token.String("command") != "", nil }
	return RegistrationTokenStore{tokens}
}

// Create implements Store. It does not leave behind a token that was meant to expire and never would.
func (s RegistrationTokenStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	token, err := s.Collection.Create(ctx, body)
	switch {
	case errors.Is(err, shared.ErrTimeout):
		return token, fmt.Errorf("%w. Rancher fills in a token's commands only when its setting server-url is set", err)
	case err != nil || body.Int("ttl") == 0 || token.String("expiresAt") != "":
		return token, err
	}
	neverExpires := errors.New("this Rancher ignores ttl_minutes, so the token would never expire. " +
		"Turn on the feature crt-token-ttl-rotation, or remove ttl_minutes")
	if err := s.Delete(ctx, s.ID(token)); err != nil {
		return token, fmt.Errorf("%w. Deleting the token failed: %w", neverExpires, err)
	}
	return nil, neverExpires
}

// IsRanchersToken reports whether Rancher makes a token of this name for every cluster. The agent depends on those.
func IsRanchersToken(name string) bool { return name == "default-token" || name == "system" }

// DisplacesAgentsToken reports whether Rancher's planner would put a token of this name in the agent's manifest.
// The planner sorts a cluster's tokens by name, and takes the first.
func DisplacesAgentsToken(name string) bool { return name < "default-token" }

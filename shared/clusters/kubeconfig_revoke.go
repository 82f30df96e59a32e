package clusters

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
)

// RevokeKubeconfig deletes the token of a kubeconfig that a state holds.
// If the provider's credential may not delete the token, it only warns, since no later try would do better.
func (s ClusterStore) RevokeKubeconfig(ctx context.Context, file string) error {
	parsed := ParseKubeconfig(file)
	if parsed.Token() == "" {
		return nil
	}
	err := s.RevokeKubeconfigToken(ctx, parsed.ClusterID(), parsed.Token())
	if errors.Is(err, errMayNotRevoke) {
		shared.Warn(ctx, "A kubeconfig's token could not be revoked",
			"The %v. The token works until it expires, unless its user deletes it under Account & API Keys.", err)
		return nil
	}
	return err
}

var errMayNotRevoke = errors.New("the provider's credential may not delete the token, which belongs to another user " +
	"or is scoped to the cluster like the provider's own")

// RevokeKubeconfigToken deletes a kubeconfig's token, whoever minted it, even after Ctrl-C.
func (s ClusterStore) RevokeKubeconfigToken(ctx context.Context, clusterID, token string) error {
	ctx, cancel := rest.Outliving(ctx, rest.InterruptGrace)
	defer cancel()
	return identity.StillLive(identity.TokenID(token), s.revoke(ctx, clusterID, token))
}

func (s ClusterStore) revoke(ctx context.Context, clusterID, token string) error {
	id := identity.TokenID(token)
	// Deleting another user's token through v3 would seem to succeed, so ownership is checked first.
	_, ownErr := identity.Tokens(s.Clients).Get(ctx, id)
	switch {
	case ownErr == nil:
		return identity.Tokens(s.Clients).Delete(ctx, id)
	case !errors.Is(ownErr, shared.ErrGone) && !errors.Is(ownErr, shared.ErrHidden) && !unauthorized(ownErr):
		return ownErr
	}
	// An unscoped token can delete itself, and an admin can delete any token.
	if err := identity.Tokens(s.Clients.As(token, "the kubeconfig")).Delete(ctx, id); !unauthorized(err) {
		return err
	}
	switch _, err := (&identity.UserToken{Clients: s.Clients, Token: token}).AdminRequest(ctx, http.MethodDelete); {
	case errors.Is(err, shared.ErrGone):
		return nil
	case !errors.Is(err, shared.ErrHidden):
		return err
	case s.tryToken(ctx, clusterID, token).Refused(http.StatusUnauthorized):
		return nil
	case unauthorized(ownErr):
		return s.revokeAsScoped(ctx, clusterID, id)
	}
	return errMayNotRevoke
}

// revokeAsScoped is for a provider whose own token is scoped to the cluster. As MintKubeconfig does, it gets an
// unscoped token from a generated kubeconfig, and deletes that token afterwards.
func (s ClusterStore) revokeAsScoped(ctx context.Context, clusterID, id string) error {
	cluster, err := s.Read(ctx, clusterID, rest.Rules{})
	if err != nil {
		return err
	}
	if cluster.Bool("localClusterAuthEndpoint.enabled") {
		return errMayNotRevoke
	}
	file, err := s.generateKubeconfig(ctx, clusterID)
	generated := ParseKubeconfig(file).Token()
	if generated == "" {
		return cmp.Or(err, errMayNotRevoke)
	}
	tokens := identity.Tokens(s.Clients.As(generated, "the kubeconfig"))
	_, err = tokens.Get(ctx, id)
	if err == nil {
		err = tokens.Delete(ctx, id)
	} else if errors.Is(err, shared.ErrGone) {
		err = errMayNotRevoke
	}
	generatedID := identity.TokenID(generated)
	return errors.Join(err, identity.StillLive(generatedID, tokens.Delete(ctx, generatedID)))
}

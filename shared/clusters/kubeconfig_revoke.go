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

// RevokeKubeconfig deletes the token of a kubeconfig that a state holds. One that this provider
// has no way to delete, being another user's, earns a warning: no later try would do better.
func (s ClusterStore) RevokeKubeconfig(ctx context.Context, file string) error {
	parsed := ParseKubeconfig(file)
	if parsed.Token() == "" {
		return nil
	}
	err := s.RevokeKubeconfigToken(ctx, parsed.ClusterID(), parsed.Token())
	if errors.Is(err, errMayNotRevoke) {
		shared.Warn(ctx, "A kubeconfig's token could not be revoked", "The %v.", err)
		return nil
	}
	return err
}

var errMayNotRevoke = errors.New("the provider's credential may not delete it, as it is another user's or both are scoped to the cluster")

// RevokeKubeconfigToken deletes a kubeconfig's token, whoever minted it, even after Ctrl-C.
func (s ClusterStore) RevokeKubeconfigToken(ctx context.Context, clusterID, token string) error {
	ctx, cancel := rest.Outliving(ctx, rest.InterruptGrace)
	defer cancel()
	return identity.StillLive(identity.TokenID(token), s.revoke(ctx, clusterID, token))
}

func (s ClusterStore) revoke(ctx context.Context, clusterID, token string) error {
	id := identity.TokenID(token)
	// To delete another user's token this way would seem to succeed.
	_, ownErr := identity.Tokens(s.Clients).Get(ctx, id)
	switch {
	case ownErr == nil:
		return identity.Tokens(s.Clients).Delete(ctx, id)
	case !errors.Is(ownErr, shared.ErrGone) && !errors.Is(ownErr, shared.ErrHidden) && !unauthorized(ownErr):
		return ownErr
	}
	// One that is good for all of Rancher can delete itself, and an admin can delete any.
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

// revokeAsScoped is for a provider whose own token is scoped to the cluster. It goes the way of MintKubeconfig.
func (s ClusterStore) revokeAsScoped(ctx context.Context, clusterID, id string) error {
	if cluster, err := s.Read(ctx, clusterID, rest.Rules{}); err != nil {
		return err
	} else if cluster.Bool("localClusterAuthEndpoint.enabled") {
		return errMayNotRevoke
	}
	file, err := s.generateKubeconfig(ctx, clusterID)
	generated := ParseKubeconfig(file).Token()
	if generated == "" {
		return cmp.Or(err, errMayNotRevoke)
	}
	tokens := identity.Tokens(s.Clients.As(generated, "the kubeconfig"))
	if _, err = tokens.Get(ctx, id); err == nil {
		err = tokens.Delete(ctx, id)
	} else if errors.Is(err, shared.ErrGone) {
		err = errMayNotRevoke
	}
	return errors.Join(err, identity.StillLive(identity.TokenID(generated), tokens.Delete(ctx, identity.TokenID(generated))))
}

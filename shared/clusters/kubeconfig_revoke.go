package clusters

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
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

// A refresh that finds a dead token mints a successor, which Terraform stores only if that plan is applied.
// Each successor's description names the dead token, which only one resource held. So the others can be found.

var successorForm = regexp.MustCompile(` \(succeeds [^)]+\)`)

func successorMark(token string) string {
	if token == "" {
		return ""
	}
	return fmt.Sprintf(" (succeeds %s)", identity.TokenID(token))
}

// TidySuccessors revokes what earlier plans minted in place of a dead kubeconfig. It spares, for 72 hours,
// the tokens that a saved plan is likely to hold: the newest, and those that have been used.
func (s ClusterStore) TidySuccessors(ctx context.Context, dead string) error {
	mark := successorMark(ParseKubeconfig(dead).Token())
	if mark == "" {
		return nil
	}
	return s.revokeChosen(ctx, func(all []wire.Object) []wire.Object {
		successors := slices.DeleteFunc(all, func(token wire.Object) bool { return !strings.Contains(token.String("description"), mark) })
		if len(successors) == 0 {
			return nil
		}
		newest := s.ID(slices.MaxFunc(successors, func(a, b wire.Object) int { return strings.Compare(a.String("created"), b.String("created")) }))
		return slices.DeleteFunc(successors, func(token wire.Object) bool {
			created, _ := time.Parse(time.RFC3339, token.String("created"))
			return s.Clients.Now().Sub(created) < unattendedTTL && (s.ID(token) == newest || token.String("lastUsedAt") != "")
		})
	})
}

// RevokeRivals revokes the tokens that plans minted beside a stored kubeconfig's, or in its place.
// Those plans can no longer be applied.
func (s ClusterStore) RevokeRivals(ctx context.Context, stored string) error {
	token := ParseKubeconfig(stored).Token()
	if token == "" {
		return nil
	}
	return s.revokeChosen(ctx, func(all []wire.Object) []wire.Object {
		marks := []string{successorMark(token)}
		if i := slices.IndexFunc(all, func(other wire.Object) bool { return s.ID(other) == identity.TokenID(token) }); i >= 0 {
			marks = append(marks, successorForm.FindAllString(all[i].String("description"), 1)...)
		}
		return slices.DeleteFunc(all, func(other wire.Object) bool {
			return s.ID(other) == identity.TokenID(token) || !slices.Contains(marks, successorForm.FindString(other.String("description")))
		})
	})
}

func (s ClusterStore) revokeChosen(ctx context.Context, choose func(all []wire.Object) []wire.Object) error {
	all, err := identity.Tokens(s.Clients).List(ctx, nil)
	if unauthorized(err) {
		// A provider that is scoped to the cluster sees no tokens.
		return nil
	} else if err != nil {
		return fmt.Errorf("listing the tokens of plans that were not applied: %w", err)
	}
	for _, token := range choose(all) {
		err = errors.Join(err, identity.StillLive(s.ID(token), identity.Tokens(s.Clients).Delete(ctx, s.ID(token))))
	}
	return err
}

package provisioning

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// A Harvester credential holds a kubeconfig, and modules take that from a cluster's data source. The token of a
// data source lives 72 hours, since nothing revokes it. So the credential gets a token of its own in that one's place.

const harvesterKubeconfig = "harvestercredentialConfig.kubeconfigContent"

// tokenExchange replaces the temporary token in one write of a credential.
type tokenExchange struct {
	clients *shared.Clients
	// written says that the write has a kubeconfig. temporary and lasting are its tokens, if there was an exchange.
	written            bool
	temporary, lasting string
}

// apply changes the body of the write. It mints at most one token, however often the write starts over.
func (x *tokenExchange) apply(ctx context.Context, credential wire.Object) error {
	file := credential.String(harvesterKubeconfig)
	parsed := clusters.ParseKubeconfig(file)
	if x.written = file != ""; parsed.Token() == "" || parsed.ClusterID() == "" {
		return nil
	}
	if x.lasting == "" {
		token, err := identity.Tokens(x.clients).Get(ctx, identity.TokenID(parsed.Token()))
		switch {
		case errors.Is(err, shared.ErrGone), errors.Is(err, shared.ErrHidden):
			// It is another user's, or another Rancher's.
			return nil
		case err != nil:
			return fmt.Errorf("checking how long the token of kubeconfig_content lives: %w", err)
		case !strings.Contains(token.String("description"), clusters.ShortenedMark):
			return nil
		}
		minted, err := clusters.Clusters(x.clients).MintKubeconfig(ctx, parsed.ClusterID(), clusters.KubeconfigTerms{})
		if err != nil {
			return fmt.Errorf("the token of kubeconfig_content lives only 72 hours, and no longer one can be minted. Set kube_config_ttl in the data source that it comes from: %w", err)
		}
		x.temporary, x.lasting = parsed.Token(), clusters.ParseKubeconfig(minted).Token()
		rest.LearnSecrets(ctx, x.lasting)
	}
	credential.Set(harvesterKubeconfig, strings.ReplaceAll(file, x.temporary, x.lasting))
	return nil
}

// finish revokes the token that no credential holds after the write, and notes the one that it does.
func (s CloudCredentialStore) finish(ctx context.Context, x *tokenExchange, credential wire.Object, writeErr error) {
	switch {
	case credential == nil && rest.AsError(writeErr).Structured && !rest.Transient(writeErr):
		s.revoke(ctx, identity.TokenID(x.lasting))
	case credential == nil:
		// Rancher may have stored the kubeconfig, so both tokens are left to expire.
	case x.written:
		s.revoke(ctx, s.Notes.String(ownTokenNote))
		if delete(s.Notes, ownTokenNote); x.lasting != "" && s.Notes != nil {
			s.Notes[ownTokenNote] = identity.TokenID(x.lasting)
		}
	}
}

// ownTokenNote holds the id of the token that was minted for the credential.
const ownTokenNote = "kubeconfig_token"

func (s CloudCredentialStore) revoke(ctx context.Context, tokenID string) {
	if tokenID == "" {
		return
	}
	ctx, cancel := rest.Outliving(ctx, rest.InterruptGrace)
	defer cancel()
	if leftover := identity.StillLive(tokenID, identity.Tokens(s.Clients).Delete(ctx, tokenID)); leftover != nil {
		shared.Warn(ctx, "A kubeconfig token is left over", "No cloud credential holds it any more, and %v.", leftover)
	}
}

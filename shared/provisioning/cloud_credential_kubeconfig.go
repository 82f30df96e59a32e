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

// A Harvester credential holds a kubeconfig, which modules usually take from a cluster's data source. A data source's
// token lives only 72 hours, because nothing revokes it. The provider therefore replaces such a token with a
// longer-lived token that belongs to the credential.

const harvesterKubeconfig = "harvestercredentialConfig.kubeconfigContent"

// tokenExchange replaces the temporary token in one write of a credential.
type tokenExchange struct {
	clients *shared.Clients
	// written is true if the write has a kubeconfig. After an exchange, temporary is the old token and lasting the new
	// one.
	written            bool
	temporary, lasting string
}

// apply puts the lasting token into the body of a write. It mints at most one token, however often the write is
// retried.
func (x *tokenExchange) apply(ctx context.Context, credential wire.Object) error {
	file := credential.String(harvesterKubeconfig)
	parsed := clusters.ParseKubeconfig(file)
	x.written = file != ""
	if parsed.Token() == "" || parsed.ClusterID() == "" {
		return nil
	}
	if x.lasting == "" {
		token, err := identity.Tokens(x.clients).Get(ctx, identity.TokenID(parsed.Token()))
		switch {
		case errors.Is(err, shared.ErrGone), errors.Is(err, shared.ErrHidden):
			// The token belongs to another user, or to another Rancher.
			return nil
		case err != nil:
			return fmt.Errorf("checking how long the token of kubeconfig_content lives: %w", err)
		case !strings.Contains(token.String("description"), clusters.ShortenedMark):
			return nil
		}
		minted, err := clusters.Clusters(x.clients).MintKubeconfig(ctx, parsed.ClusterID(), clusters.KubeconfigTerms{})
		if err != nil {
			return fmt.Errorf("the token in kubeconfig_content lives only 72 hours, and minting a longer-lived token "+
				"failed. Set kube_config_ttl in the data source that gives the kubeconfig: %w", err)
		}
		x.temporary, x.lasting = parsed.Token(), clusters.ParseKubeconfig(minted).Token()
		rest.LearnSecrets(ctx, x.lasting)
	}
	credential.Set(harvesterKubeconfig, strings.ReplaceAll(file, x.temporary, x.lasting))
	return nil
}

// finish revokes the token that the credential does not hold after the write, and records the token that it does hold.
func (s CloudCredentialStore) finish(ctx context.Context, x *tokenExchange, credential wire.Object, writeErr error) {
	switch {
	case credential == nil && rest.AsError(writeErr).Structured && !rest.Transient(writeErr):
		s.revoke(ctx, identity.TokenID(x.lasting))
	case credential == nil:
		// Rancher may have stored the kubeconfig, so both tokens are left to expire.
	case x.written:
		s.revoke(ctx, s.Notes.String(ownTokenNote))
		delete(s.Notes, ownTokenNote)
		if x.lasting != "" && s.Notes != nil {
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
		shared.Warn(ctx, "A kubeconfig token is left over", "No cloud credential uses the token any more, and %v.",
			leftover)
	}
}

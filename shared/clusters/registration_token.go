package clusters

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// commandsLag bounds the wait for a new registration token's commands, which never come without a server-url.
const commandsLag = 30 * time.Second

// RegistrationToken returns the token with which nodes and agents join a cluster, and creates it if there is none.
// It returns nil for a user who may not read it. For a new cluster or a new token, it waits a while for the commands.
func (s ClusterStore) RegistrationToken(ctx context.Context, cluster wire.Object, isNew bool) (wire.Object, error) {
	id, tokens := s.ID(cluster), s.Clients.Management("clusterRegistrationTokens")
	tokens.UniqueFields = []string{"clusterId", "name"}
	tokens.ListedAs = shared.ManagementResource("clusterregistrationtokens")
	var rules rest.Rules
	var token wire.Object
	var err error
	if isNew {
		rules.Lagging = (*rest.Error).LateRights
		token, err = tokens.Read(ctx, id+":default-token", rules)
	} else {
		token, err = tokens.Get(ctx, id+":default-token")
	}
	if rest.AsError(err).NotFound() {
		token, err = tokens.Read(ctx, id+":system", rules)
	}
	if rest.AsError(err).NotFound() && cluster.State() != "removing" {
		isNew = true
		token, err = tokens.Post(ctx, wire.Object{"clusterId": id, "name": "default-token"})
		if rest.AsError(err).Refused(http.StatusConflict) {
			token, err = tokens.Read(ctx, id+":default-token", rules)
		}
	}
	e := rest.AsError(err)
	switch {
	case e.Refused(http.StatusForbidden), e.NotFound():
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading the registration token of cluster %q: %w", id, err)
	case !isNew:
		return tokens.WithoutMarker(token), nil
	}
	briefly := rest.WithWaitTimeout(ctx, min(commandsLag, s.Clients.Config().Timeout))
	token, err = tokens.AwaitReady(briefly, token, func(token wire.Object) (bool, error) {
		return token.String("command") != "" && token.String("nodeCommand") != "", nil
	})
	if errors.Is(err, shared.ErrTimeout) {
		shared.Warn(ctx, "The registration commands are not ready",
			"Rancher has not filled in cluster_registration_token of cluster %q. "+
				"Check that its setting server-url is set, then refresh.", id)
		return token, nil
	}
	return token, err
}

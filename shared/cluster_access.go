package shared

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"sigs.k8s.io/yaml"
)

// commandsLag bounds the wait for a new registration token's commands, which never come without a server-url.
const commandsLag = 30 * time.Second

// awaitsEndpoint reports whether a kubeconfig would still lack the cluster's authorized endpoint.
func awaitsEndpoint(cluster Object) bool {
	return cluster.Bool("localClusterAuthEndpoint.enabled") && !cluster.holds("Connected")
}

// Kubeconfig returns stored while its token is valid, and otherwise a new
// kubeconfig, which mints a token. It asks nothing of the cluster itself, and
// a failure is a warning that keeps stored: a dead cluster must not block a plan.
func (s Clusters) Kubeconfig(ctx context.Context, cluster Object, stored string) string {
	id := s.ID(cluster)
	if cluster.State() == "removing" || awaitsEndpoint(cluster) || stored != "" && s.stillValid(ctx, id, stored) {
		return stored
	}
	file, err := s.generateKubeconfig(ctx, id)
	if err != nil {
		Warn(ctx, "No new kubeconfig", "kube_config of cluster %q stays as it was, and the next refresh tries again. "+
			"Set generate_kube_config = false if it is not needed. Cause: %v.", id, err)
		return stored
	}
	return file
}

// stillValid tries a kubeconfig's token on Rancher. That works whoever minted
// it, and for one scoped to the cluster, where reading the token would not.
func (s Clusters) stillValid(ctx context.Context, id, kubeconfig string) bool {
	var parsed Object
	if yaml.Unmarshal([]byte(kubeconfig), &parsed) != nil {
		return false
	}
	token := parsed.String("users.0.user.token")
	if token == "" {
		// With the setting kubeconfig-generate-token off, a command signs in.
		return parsed.Get("users.0.user.exec") != nil
	}
	look := func() *Error {
		_, err := s.clients.As(token, "kube_config").send(ctx, request{method: http.MethodGet, path: s.objectPath(id)})
		return AsError(err)
	}
	e := look()
	if e.Refused(http.StatusForbidden) && sleep(ctx, secondOpinion) == nil {
		e = look()
	}
	return !e.Refused(http.StatusUnauthorized) && !e.Refused(http.StatusForbidden)
}

// RegistrationToken returns the token with which nodes and agents join a
// cluster, and makes it if there is none. It is nil for a user who may not read
// it. For a new cluster or a new token it waits a while for the commands.
func (s Clusters) RegistrationToken(ctx context.Context, cluster Object, isNew bool) (Object, error) {
	id, tokens := s.ID(cluster), s.clients.Management("clusterRegistrationTokens")
	tokens.unique = []string{"clusterId", "name"}
	var rules retryRules
	if isNew {
		rules.lagging = (*Error).lateRights
	}
	token, err := tokens.get(ctx, id+":default-token", rules)
	if AsError(err).notFound() {
		token, err = tokens.get(ctx, id+":system", rules)
	}
	if AsError(err).notFound() && cluster.State() != "removing" {
		isNew = true
		token, err = tokens.post(ctx, Object{"clusterId": id, "name": "default-token"})
		if AsError(err).Refused(http.StatusConflict) {
			token, err = tokens.get(ctx, id+":default-token", rules)
		}
	}
	switch e := AsError(err); {
	case e.Refused(http.StatusForbidden), e.notFound():
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading the registration token of cluster %q: %w", id, err)
	case !isNew:
		return tokens.withoutMarker(token), nil
	}
	token, err = tokens.await(WithPatience(ctx, min(commandsLag, s.clients.config().Timeout)), token, func(token Object) (bool, error) {
		return token.String("command") != "" && token.String("nodeCommand") != "", nil
	})
	if errors.Is(err, ErrTimeout) {
		Warn(ctx, "The registration commands are not ready",
			"Rancher has not filled in cluster_registration_token of cluster %q. Check that its setting server-url is set, then refresh.", id)
		return token, nil
	}
	return token, err
}

package shared

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"

	"sigs.k8s.io/yaml"
)

// Kubeconfig is a kubeconfig, and what its current context connects with.
type Kubeconfig struct {
	File, Host, Token string
	// CACertificate is PEM, and empty when Rancher's certificate is from a public authority.
	CACertificate string
}

// NewKubeconfig mints a kubeconfig for the provider's user. The caller must hand its token to RevokeKubeconfig.
func (s Clusters) NewKubeconfig(ctx context.Context, id string) (Kubeconfig, error) {
	file, err := s.generateKubeconfig(ctx, id)
	if AsError(err).notFound() {
		return Kubeconfig{}, fmt.Errorf("there is no cluster %q (give its id, not its name): %w", id, err)
	} else if err != nil {
		return Kubeconfig{}, err
	}
	return parseKubeconfig(file)
}

// generateKubeconfig mints a token that looks like any other kubeconfig's, so one whose answer
// was lost cannot be cleared away. Only while Rancher itself is down are the tries more than a few.
func (s Clusters) generateKubeconfig(ctx context.Context, id string) (string, error) {
	r := s.actionRequest(id, "generateKubeconfig", nil)
	r.expect = func(answer Object) bool { return answer.String("config") != "" }
	tries := 0
	rules := retryRules{lagging: (*Error).lateRights, review: func(err error) error {
		e := AsError(err)
		if notSent(err) || !e.stamped && (e.Status == http.StatusBadGateway || e.Status == http.StatusServiceUnavailable) {
			return err
		}
		if tries++; tries >= serverErrorTries {
			return finalError{err}
		}
		return err
	}}
	answer, err := s.clients.callOnce(ctx, r, rules, func(context.Context) (Object, error) {
		Warn(ctx, "A kubeconfig token may be left over",
			"The answer to a request for a kubeconfig of cluster %q was lost, and its token cannot be told from others. "+
				"Nobody has its secret. It lasts until it expires, unless you delete it under Account & API Keys.", id)
		return nil, nil
	})
	return answer.String("config"), err
}

func parseKubeconfig(file string) (Kubeconfig, error) {
	var parsed Object
	if yaml.Unmarshal([]byte(file), &parsed) != nil {
		// The library's error could quote the token.
		return Kubeconfig{}, errors.New("the kubeconfig that Rancher sent is not YAML")
	}
	named := func(kind, name string) Object {
		for _, entry := range parsed.Objects(kind + "s") {
			if entry.String("name") == name {
				return entry.Object(kind)
			}
		}
		return nil
	}
	current := named("context", parsed.String("current-context"))
	cluster := named("cluster", current.String("cluster"))
	config := Kubeconfig{File: file, Host: cluster.String("server"), Token: named("user", current.String("user")).String("token")}
	if config.Token == "" {
		return Kubeconfig{}, errors.New("the kubeconfig that Rancher sent has no token, as when its setting kubeconfig-generate-token is false: " +
			"turn that on, or use an ephemeral rancher2_service_account_token")
	}
	authority, err := base64.StdEncoding.DecodeString(cluster.String("certificate-authority-data"))
	if err != nil {
		return config, fmt.Errorf("the certificate authority in the kubeconfig that Rancher sent: %w", err)
	}
	config.CACertificate = string(authority)
	return config, nil
}

// RevokeKubeconfig deletes the token of a kubeconfig that the provider's user minted, even after Ctrl-C.
func (s Clusters) RevokeKubeconfig(ctx context.Context, token string) error {
	ctx, cancel := outliving(ctx, interruptGrace)
	defer cancel()
	err := s.clients.Tokens().Delete(ctx, TokenID(token))
	if AsError(err).Refused(http.StatusUnauthorized) {
		// The provider's own token is scoped to the cluster, or has been revoked in this run.
		err = s.clients.As(token, "the kubeconfig").Tokens().Delete(ctx, TokenID(token))
	}
	return stillLive(TokenID(token), err)
}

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
